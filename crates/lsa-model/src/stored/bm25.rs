//! The weights of the index for search, and what they become once the collection has changed.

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

    #[inline]
    pub fn of_count(self, count: f64, length: f64) -> f32 {
        (count / (count + bm25_half_way(K1, B, length, self.mean_length)) * self.idf) as f32
    }

    /// The inverse of [`of_count`](Self::of_count). It is imprecise only for counts in the
    /// thousands, where the weight hardly depends on them.
    #[inline]
    pub fn count_of(self, weight: f32, length: f64) -> f64 {
        let weight = f64::from(weight);
        let half_way = bm25_half_way(K1, B, length, self.mean_length);
        half_way * weight / (self.idf - weight).max(1e-9 * self.idf)
    }
}
