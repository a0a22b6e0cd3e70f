//! The model's documents that are nearest by cosine to a vector, or to one of them.

use lsa_core::Panel;
use lsa_neighbors::{Hit, NO_SCORE, SparseIndex, top};
use rayon::prelude::*;

use crate::{Model, Result, Transformed, Vectors};

/// Queries whose scores are held at once.
const BATCH: usize = 128;

impl Model {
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

    /// The `n` other documents most like the one with this id. An empty document has none.
    /// Between documents that were cut into passages, the closest pair counts.
    pub fn similar(&self, id: &str, n: usize) -> Result<Vec<Hit>> {
        self.require_documents()?;
        let rows = self.documents.rows(id)?;
        let cosines = match &self.space {
            Some(space) => space.index()?.cosines(space.points()?.get(rows.clone(), ..)),
            None => {
                let all = self.weighted_documents()?;
                SparseIndex::new(all.view()).cosines(all.slice_outer(rows.clone()))
            }
        };
        let mut best: Vec<f32> = cosines
            .view()
            .col_iter()
            .map(|column| column.iter().copied().fold(NO_SCORE, f32::max))
            .collect();
        best[rows].fill(NO_SCORE);
        let mut hits =
            top(&best, if self.info.analyzer.passages.is_some() { best.len() } else { n });
        self.documents.keep_best_passages(&mut hits)?;
        hits.truncate(n);
        Ok(hits)
    }
}
