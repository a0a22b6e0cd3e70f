//! What all rankings share: the documents that may be found, and the best of them by some score.

use std::borrow::Cow;

use lsa_neighbors::{Hit, TopN};
use lsa_sparse::vectorized;

use crate::Index;

/// Some of a collection's documents, as a bit for each.
pub use fixedbitset::FixedBitSet as RowSet;

/// The documents of one word of a [`RowSet`].
pub(crate) const GROUP: usize = usize::BITS as usize;
/// Reading one document's vector costs as much as finding the ceilings of so many.
const CEILINGS_A_COSINE: usize = 48;

/// Ranks for one query after another, reusing its memory. Make one for each thread.
pub struct Ranker<'a, I> {
    pub(crate) index: &'a I,
    pub(crate) among: Option<Cow<'a, RowSet>>,
    /// Room for a score for each document.
    pub(crate) scores: Vec<f32>,
}

impl<'a, I: Index> Ranker<'a, I> {
    /// If `among` is given, only the documents that it marks are found.
    pub fn new(index: &'a I, among: Option<&[bool]>) -> Self {
        let marked = |marks: &[bool]| (0..marks.len()).filter(|&row| marks[row]).collect();
        Self { index, among: among.map(marked).map(Cow::Owned), scores: Vec::new() }
    }

    /// [`new`](Self::new), for a set that is at hand.
    pub fn within(index: &'a I, among: Option<&'a RowSet>) -> Self {
        Self { index, among: among.map(Cow::Borrowed), scores: Vec::new() }
    }

    /// Up to so many cosines are quicker to compute than to narrow down by their ceilings.
    pub(crate) fn affordable_cosines(&self) -> usize {
        self.index.documents() / CEILINGS_A_COSINE
    }

    /// Some hits whose cosines are wanted in turn. Their points are fetched a few hits ahead.
    pub(crate) fn fetching(&self, hits: &[Hit]) -> impl Iterator<Item = Hit> {
        const AHEAD: usize = 3;
        hits.iter().enumerate().map(move |(at, &hit)| {
            hits.get(at + AHEAD).inspect(|later| self.index.prefetch(later.row));
            hit
        })
    }

    /// Shows the documents that may be found and have at least the score `floor`. `visit` returns
    /// the floor for the rest.
    fn for_each_above(&self, scores: &[f32], mut floor: f32, mut visit: impl FnMut(Hit) -> f32) {
        let words = self.among.as_deref().map(RowSet::as_slice);
        vectorized(
            #[inline(always)]
            || {
                for (group, scores) in scores.chunks(GROUP).enumerate() {
                    let mut allowed = words.map_or(!0, |words| *words.get(group).unwrap_or(&0));
                    // Most groups have nothing to offer, and this test is vectorised.
                    if allowed == 0 || !scores.iter().fold(false, |any, &x| any | (x >= floor)) {
                        continue;
                    }
                    let marks = scores.iter().enumerate();
                    allowed &= marks.fold(0, |high, (at, &x)| high | usize::from(x >= floor) << at);
                    for at in ones(allowed) {
                        floor = visit(Hit { row: group * GROUP + at, score: scores[at] });
                    }
                }
            },
        )
    }

    /// The documents that may be found and have at least the score `least`, from the best. `None` if
    /// they are more than `most`.
    pub(crate) fn few_above(&self, scores: &[f32], least: f32, most: usize) -> Option<Vec<Hit>> {
        let mut all = TopN::new(usize::MAX);
        let mut count = 0;
        self.for_each_above(scores, least, |hit| {
            all.offer(hit.row, hit.score);
            count += 1;
            if count > most { f32::INFINITY } else { least }
        });
        (count <= most).then(|| all.into_hits())
    }

    /// Up to `n` of the documents that may be found, with the highest scores above `least`.
    pub(crate) fn best(&self, scores: &[f32], n: usize, least: f32) -> Vec<Hit> {
        let mut best = TopN::above(n, least);
        self.for_each_above(scores, best.floor(), |hit| {
            best.offer(hit.row, hit.score);
            best.floor()
        });
        best.into_hits()
    }

    /// Fills `best`, which keeps `n` hits, by a `score` that is costly to compute. No document's
    /// score is above its ceiling, so few need theirs.
    pub(crate) fn best_under(
        &self,
        ceilings: &[f32],
        n: usize,
        mut best: TopN,
        mut score: impl FnMut(usize) -> Result<f32, I::Error>,
    ) -> Result<Vec<Hit>, I::Error> {
        // The first round finds a floor, and the second takes all that could still reach it.
        let mut done = 0;
        for depth in [n.saturating_mul(4), usize::MAX] {
            let contenders = self.best(ceilings, depth, best.floor().next_down());
            for hit in self.fetching(&contenders[done.min(contenders.len())..]) {
                if hit.score < best.floor() {
                    break;
                }
                best.offer(hit.row, score(hit.row)?);
            }
            best.tighten();
            done = contenders.len();
            if done < depth || contenders.last().is_none_or(|last| last.score < best.floor()) {
                break;
            }
        }
        Ok(best.into_hits())
    }
}

/// The places of a word's bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn ones(mut word: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(at)
    })
}

/// The size of a set, by the processor's own instruction for that.
pub(crate) fn count(rows: &RowSet) -> usize {
    vectorized(
        #[inline(always)]
        || rows.as_slice().iter().map(|word| word.count_ones() as usize).sum(),
    )
}
