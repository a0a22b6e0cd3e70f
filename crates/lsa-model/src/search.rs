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
        let Transformed { vectors, empty } = self.vectors(queries, Role::Query)?;
        let batches =
            (0..queries.len()).step_by(BATCH).map(|first| first..queries.len().min(first + BATCH));
        let best = |cosines: Panel<f32>| -> Vec<_> {
            (0..cosines.rows()).into_par_iter().map(|query| top(cosines.row(query), n)).collect()
        };
        Ok(match vectors {
            Vectors::Dense(vectors) => {
                let space = self.space()?;
                let (index, vectors) = (space.index()?, space.for_cosines(vectors, &empty));
                batches
                    .flat_map(|batch| best(index.cosines(vectors.view().get(batch, ..))))
                    .collect()
            }
            Vectors::Sparse(rows) => {
                let index = SparseIndex::new(self.weighted_documents()?.view());
                batches.flat_map(|batch| best(index.cosines(rows.slice_outer(batch)))).collect()
            }
        })
    }

    /// The `n` documents most like the one with this id. An empty document has none.
    pub fn similar(&self, id: &str, n: usize) -> Result<Vec<Hit>> {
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
