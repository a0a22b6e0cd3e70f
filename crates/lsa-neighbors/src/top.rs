//! Picking the best few of many scores.

use std::ops::Range;

use lsa_linalg::Panel;
use rayon::prelude::*;

/// The score of a row that must not be ranked.
pub const NO_SCORE: f32 = f32::NEG_INFINITY;

/// A row and its score.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Hit {
    /// Counted from 0.
    pub row: usize,
    /// Higher is better.
    pub score: f32,
}

/// Keeps the `n` best of the hits offered, in any order. Ties go to the lower row.
#[derive(Clone, Debug)]
pub struct TopN {
    n: usize,
    hits: Vec<Hit>,
    /// Scores below this cannot be among the best.
    floor: f32,
}

impl TopN {
    /// An empty list.
    pub fn new(n: usize) -> Self {
        Self { n, hits: Vec::new(), floor: if n == 0 { f32::INFINITY } else { f32::MIN } }
    }

    /// An empty list that takes only scores above `least`.
    pub fn above(n: usize, least: f32) -> Self {
        let empty = Self::new(n);
        Self { floor: empty.floor.max(least.next_up()), ..empty }
    }

    /// A score below this cannot be among the best.
    pub fn floor(&self) -> f32 {
        self.floor
    }

    /// Raises the [`floor`](Self::floor) as far as the hits so far allow.
    pub fn tighten(&mut self) {
        if self.n > 0 && self.hits.len() >= self.n {
            self.floor = self.hits.select_nth_unstable_by(self.n - 1, better_first).1.score;
            self.hits.truncate(self.n);
        }
    }

    /// Offers one row. [`NO_SCORE`] and NaN are passed over.
    #[inline]
    pub fn offer(&mut self, row: usize, score: f32) {
        if score >= self.floor {
            self.hits.push(Hit { row, score });
            if self.hits.len() > self.n.saturating_mul(2) {
                self.tighten();
            }
        }
    }

    /// Offers consecutive rows, from `first_row` on.
    #[inline]
    pub fn offer_all(&mut self, first_row: usize, scores: &[f32]) {
        const GROUP: usize = 32;
        for (group, scores) in scores.chunks(GROUP).enumerate() {
            // Most groups have nothing to offer, and this test is vectorised.
            if scores.iter().fold(false, |any, &score| any | (score >= self.floor)) {
                for (at, &score) in scores.iter().enumerate() {
                    self.offer(first_row + group * GROUP + at, score);
                }
            }
        }
    }

    /// The hits, best first.
    pub fn into_hits(mut self) -> Vec<Hit> {
        self.hits.sort_unstable_by(better_first);
        self.hits.truncate(self.n);
        self.hits
    }
}

fn better_first(a: &Hit, b: &Hit) -> std::cmp::Ordering {
    // Adding 0 makes −0 equal to 0.
    (b.score + 0.0).total_cmp(&(a.score + 0.0)).then(a.row.cmp(&b.row))
}

/// The `n` best of a score for each row, best first.
pub fn top(scores: &[f32], n: usize) -> Vec<Hit> {
    let mut best = TopN::new(n);
    best.offer_all(0, scores);
    best.into_hits()
}

/// The [`top`] of each of some queries. `scores` gives those of a few queries at a time.
pub(crate) fn top_of_batches(
    queries: usize,
    n: usize,
    among: Option<&[bool]>,
    scores: impl Fn(Range<usize>) -> Panel<f32>,
) -> Vec<Vec<Hit>> {
    const BATCH: usize = 128;
    let of_query = |scores: &mut [f32]| {
        let rows = scores.iter_mut().zip(among.unwrap_or_default());
        rows.filter(|row| !row.1).for_each(|row| *row.0 = NO_SCORE);
        top(scores, n)
    };
    let mut all = Vec::with_capacity(queries);
    for first in (0..queries).step_by(BATCH) {
        all.par_extend(scores(first..queries.min(first + BATCH)).par_rows_mut().map(of_query));
    }
    all
}
