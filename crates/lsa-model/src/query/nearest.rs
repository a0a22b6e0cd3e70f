//! The model's documents that are nearest by cosine to a vector, or to one of them.

use std::ops::Range;

use lsa_linalg::Panel;
use lsa_neighbors::{Hit, NO_SCORE, SparseIndex, top};
use rayon::prelude::*;

use super::transform::{Transformed, Vectors};
use crate::error::Result;
use crate::method::vectors::Folded;
use crate::model::Model;

/// Queries whose scores are held at once.
const BATCH: usize = 128;

fn batches(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(BATCH).map(move |first| first..rows.end.min(first + BATCH))
}

impl Model {
    /// The `n` documents nearest to each vector, perhaps among some only.
    pub fn nearest(
        &self,
        Transformed { vectors, empty }: Transformed,
        n: usize,
        among: Option<&[bool]>,
    ) -> Result<Vec<Vec<Hit>>> {
        self.require_documents()?;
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
                let index = space.index()?;
                let vectors = Folded { vectors, empty, geometry: space.geometry() }.into_points();
                batches(0..vectors.rows())
                    .flat_map(|batch| best(index.cosines(vectors.view().get(batch, ..))))
                    .collect()
            }
            Vectors::Sparse(rows) => {
                let index = SparseIndex::new(self.weighted_documents()?.view());
                batches(0..rows.rows())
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
        let mut best = vec![NO_SCORE; self.info.documents];
        let mut take = |cosines: Panel<f32>| {
            for scores in cosines.as_slice().chunks(self.info.documents) {
                best.iter_mut().zip(scores).for_each(|(best, &score)| *best = best.max(score));
            }
        };
        match &self.space {
            Some(space) => {
                let index = space.index()?;
                let points = space.points()?;
                batches(rows.clone()).for_each(|batch| take(index.cosines(points.get(batch, ..))));
            }
            None => {
                let all = self.weighted_documents()?;
                let index = SparseIndex::new(all.view());
                batches(rows.clone()).for_each(|batch| take(index.cosines(all.slice_outer(batch))));
            }
        }
        best[rows].fill(NO_SCORE);
        let mut hits =
            top(&best, if self.info.analyzer.passages.is_some() { best.len() } else { n });
        self.documents.keep_best_passages(&mut hits)?;
        hits.truncate(n);
        Ok(hits)
    }
}
