//! The model's documents that are nearest by cosine to a vector, or to one of them.

use std::ops::Range;

use lsa_linalg::Panel;
use lsa_neighbors::{DenseIndex, Hit, NO_SCORE, SparseIndex, inverse_lengths, top};
use lsa_search::Index;

use super::index::Searchable;
use super::search::Scope;
use super::snapshot::Snapshot;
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
        Snapshot::from(self).similar_to_all(&[id], &[], Scope::top(n))
    }
}

impl Snapshot<'_> {
    /// [`Model::similar`], by the mean cosine with the documents in `like`, less half of that with
    /// those in `unlike`.
    pub fn similar_to_all(self, like: &[&str], unlike: &[&str], scope: Scope) -> Result<Vec<Hit>> {
        self.model.require_documents()?;
        let mut scores = vec![0.0; self.rows()];
        let mut is_known = vec![false; scores.len()];
        let mut given = Vec::new();
        for (ids, weight) in [(like, 1.0), (unlike, -0.5)] {
            for id in ids {
                let rows = self.rows_of(id)?;
                for (row, cosine) in self.best_cosines(rows.clone())?.into_iter().enumerate() {
                    if cosine > NO_SCORE {
                        scores[row] += weight * cosine / ids.len() as f32;
                        is_known[row] |= weight > 0.0;
                    }
                }
                given.push(rows);
            }
        }
        given.into_iter().for_each(|rows| is_known[rows].fill(false));
        let among = self.staying_among(scope.among);
        for (row, score) in scores.iter_mut().enumerate() {
            let is_allowed = among.as_ref().is_none_or(|among| among.contains(row));
            *score = if is_allowed && is_known[row] { *score } else { NO_SCORE };
        }
        let has_passages = self.model.documents.has_passages();
        let mut hits = top(&scores, if has_passages { scores.len() } else { scope.top });
        self.keep_passages(&mut hits, scope.passages)?;
        hits.truncate(scope.top);
        Ok(hits)
    }

    /// Each row's highest cosine with one of these.
    fn best_cosines(self, rows: Range<usize>) -> Result<Vec<f32>> {
        let mut best = vec![NO_SCORE; self.rows()];
        let mut take = |first_row: usize, cosines: Panel<f32>| {
            for query in 0..cosines.rows() {
                let pairs = best[first_row..].iter_mut().zip(cosines.row(query));
                pairs.for_each(|(best, &score)| *best = best.max(score));
            }
        };
        let Some(space) = &self.model.space else {
            let all = self.weighted_rows()?;
            let index = SparseIndex::new(all.view());
            batches(rows).for_each(|batch| take(0, index.cosines(all.slice_outer(batch))));
            return Ok(best);
        };
        let index = Searchable::new(self);
        let points = |rows: Range<usize>| -> Result<_> {
            let mut points = Panel::zeros(rows.len(), space.dimensions());
            for (at, row) in rows.enumerate() {
                index.point(0, row, points.row_mut(at))?;
            }
            Ok(points)
        };
        let stored = self.model.info.documents;
        let added = points(stored..self.rows())?;
        let scales = inverse_lengths(added.view());
        for batch in batches(rows) {
            let own = points(batch)?;
            take(0, space.index()?.cosines(own.view()));
            take(stored, DenseIndex::new(added.view(), &scales).cosines(own.view()));
        }
        Ok(best)
    }
}
