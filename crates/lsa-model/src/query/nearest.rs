//! The model's documents that are nearest by cosine to a vector, or to one of them.

use std::ops::Range;

use lsa_linalg::Panel;
use lsa_neighbors::{Hit, NO_SCORE, SparseIndex, top};

use super::search::Scope;
use super::transform::{Transformed, Vectors};
use crate::error::Result;
use crate::method::vectors::Folded;
use crate::model::Model;

/// Passages whose scores are held at once.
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
        Ok(match vectors {
            Vectors::Dense(vectors) => {
                let space = self.space()?;
                let points = Folded { vectors, empty, geometry: space.geometry() }.into_points();
                space.index()?.nearest(points.view(), n, among)
            }
            Vectors::Sparse(rows) => {
                SparseIndex::new(self.weighted_documents()?.view()).nearest(rows.view(), n, among)
            }
        })
    }

    /// The `n` other documents most like the one with this id. An empty document has none.
    /// Between documents that were cut into passages, the closest pair counts.
    pub fn similar(&self, id: &str, n: usize) -> Result<Vec<Hit>> {
        self.similar_to_all(&[id], &[], n, Scope::default())
    }

    /// [`similar`](Self::similar), by the mean cosine with the documents in `like`, less half of that
    /// with those in `unlike`.
    pub fn similar_to_all(
        &self,
        like: &[&str],
        unlike: &[&str],
        n: usize,
        scope: Scope,
    ) -> Result<Vec<Hit>> {
        self.require_documents()?;
        let mut scores = vec![0.0; self.info.documents];
        let mut is_allowed = scope.among.map_or_else(|| vec![true; scores.len()], <[_]>::to_vec);
        let mut is_known = vec![false; scores.len()];
        for (ids, weight) in [(like, 1.0), (unlike, -0.5)] {
            for id in ids {
                let rows = self.documents.rows(id)?;
                for (row, cosine) in self.best_cosines(rows.clone())?.into_iter().enumerate() {
                    if cosine > NO_SCORE {
                        scores[row] += weight * cosine / ids.len() as f32;
                        is_known[row] |= weight > 0.0;
                    }
                }
                is_allowed[rows].fill(false);
            }
        }
        for (row, score) in scores.iter_mut().enumerate() {
            *score = if is_allowed[row] && is_known[row] { *score } else { NO_SCORE };
        }
        let mut hits = top(&scores, if self.documents.has_passages() { scores.len() } else { n });
        self.documents.keep_passages(&mut hits, scope.passages)?;
        hits.truncate(n);
        Ok(hits)
    }

    /// Each row's highest cosine with one of these.
    fn best_cosines(&self, rows: Range<usize>) -> Result<Vec<f32>> {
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
                batches(rows).for_each(|batch| take(index.cosines(points.get(batch, ..))));
            }
            None => {
                let all = self.weighted_documents()?;
                let index = SparseIndex::new(all.view());
                batches(rows).for_each(|batch| take(index.cosines(all.slice_outer(batch))));
            }
        }
        Ok(best)
    }
}
