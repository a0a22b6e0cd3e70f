//! The weights of the index for search, and what they become once the collection has changed.

use lsa_search::{Correction, RUN};
use lsa_sparse::vectorized;
use lsa_weight::{Local, Scheme, bm25_half_way};

const K1: f64 = 1.5;
const B: f64 = 0.75;

pub(crate) const BM25: Scheme = Scheme { local: Local::Bm25 { k1: K1, b: B }, ..Scheme::BM25 };

/// How one term is weighted in one state of a collection.
#[derive(Clone, Copy)]
pub(crate) struct TermWeight {
    /// No row has so high a weight.
    pub idf: f64,
    mean_length: f64,
}

impl TermWeight {
    pub fn new(df: usize, rows: usize, tokens: f64) -> Self {
        let idf = BM25.of_term(rows as f64, df as f64, 0.0);
        Self { idf, mean_length: tokens / rows as f64 }
    }

    #[inline(always)]
    pub fn of_count(self, count: f64, length: f64) -> f32 {
        (count / (count + bm25_half_way(K1, B, length, self.mean_length)) * self.idf) as f32
    }

    /// The inverse of [`of_count`](Self::of_count). It is imprecise only for counts in the
    /// thousands, where the weight hardly depends on them.
    #[inline(always)]
    fn count_of(self, weight: f32, length: f64) -> f64 {
        let weight = f64::from(weight);
        let half_way = bm25_half_way(K1, B, length, self.mean_length);
        half_way * weight / (self.idf - weight).max(1e-9 * self.idf)
    }
}

/// Any change alters every weight. A stored weight gives its count back, and so the weight that a
/// fresh fit would have.
pub(crate) struct Reweighing<'a> {
    pub before: TermWeight,
    pub now: TermWeight,
    /// The sum of the counts of each row.
    pub lengths: &'a [f64],
    pub are_whole: bool,
}

impl Reweighing<'_> {
    fn length(&self, row: u32) -> f64 {
        self.lengths.get(row as usize).copied().unwrap_or(0.0)
    }

    #[inline(always)]
    fn reweigh(&self, weight: f32, length: f64) -> f32 {
        // Adding this leaves no bits for a fraction, and so rounds without a call.
        let rounder = if self.are_whole { f64::EPSILON.recip() } else { 0.0 };
        self.now.of_count(self.before.count_of(weight, length) + rounder - rounder, length)
    }
}

impl Correction for Reweighing<'_> {
    #[inline]
    fn of(&self, row: u32, weight: f32) -> f32 {
        self.reweigh(weight, self.length(row))
    }

    fn apply(&self, rows: &[u32], weights: &mut [f32]) {
        let mut lengths = [0.0; RUN];
        lengths.iter_mut().zip(rows).for_each(|(length, &row)| *length = self.length(row));
        vectorized(
            #[inline(always)]
            || {
                for (weight, &length) in weights.iter_mut().zip(&lengths) {
                    *weight = self.reweigh(*weight, length);
                }
            },
        );
    }
}
