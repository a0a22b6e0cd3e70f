//! Ranking the model's documents by their cosine with a query, or with one of them.

use lsa_core::Panel;
use lsa_neighbors::{Hit, NO_SCORE, SparseIndex, top};
use rayon::prelude::*;

use crate::model::Role;
use crate::{Model, Result, Transformed, Vectors};

/// Queries whose scores are held at once.
const BATCH: usize = 64;

impl Model {
    /// The `n` best documents for each query. A query without a known word gets none.
    pub fn search(&self, queries: &[impl AsRef<str> + Sync], n: usize) -> Result<Vec<Vec<Hit>>> {
        self.nearest(self.vectors(&self.tally(queries)?, Role::Query)?, n, None)
    }

    /// The `n` documents nearest to each vector, perhaps among some only.
    pub(crate) fn nearest(
        &self,
        Transformed { vectors, empty }: Transformed,
        n: usize,
        among: Option<&[bool]>,
    ) -> Result<Vec<Vec<Hit>>> {
        self.require_documents()?;
        let batches =
            |len: usize| (0..len).step_by(BATCH).map(move |first| first..len.min(first + BATCH));
        let best = |mut cosines: Panel<f32>| -> Vec<_> {
            let of_query = |scores: &mut [f32]| {
                scores
                    .iter_mut()
                    .zip(among.unwrap_or_default())
                    .filter(|pair| !pair.1)
                    .for_each(|pair| *pair.0 = NO_SCORE);
                top(scores, n)
            };
            cosines.par_rows_mut().map(of_query).collect()
        };
        Ok(match vectors {
            Vectors::Dense(vectors) => {
                let space = self.space()?;
                let (index, vectors) = (space.index()?, space.for_cosines(vectors, &empty));
                batches(vectors.rows())
                    .flat_map(|batch| best(index.cosines(vectors.view().get(batch, ..))))
                    .collect()
            }
            Vectors::Sparse(rows) => {
                let index = SparseIndex::new(self.weighted_documents()?.view());
                batches(rows.rows())
                    .flat_map(|batch| best(index.cosines(rows.slice_outer(batch))))
                    .collect()
            }
        })
    }

    /// The `n` documents most like the one with this id. An empty document has none.
    pub fn similar(&self, id: &str, n: usize) -> Result<Vec<Hit>> {
        self.require_documents()?;
        let row = self.documents.row(id)?;
        let mut cosines = match &self.space {
            Some(space) => space.index()?.cosines(space.points()?.subrows(row, 1)),
            None => {
                let rows = self.weighted_documents()?;
                SparseIndex::new(rows.view()).cosines(rows.slice_outer(row..row + 1))
            }
        };
        cosines.row_mut(0)[row] = NO_SCORE;
        Ok(top(cosines.row(0), n))
    }
}
