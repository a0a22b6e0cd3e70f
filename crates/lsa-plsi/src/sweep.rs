//! Half of an EM step: new mixes from the topics, or new topics from the mixes.

use lsa_core::CsrView;
use lsa_linalg::{Panel, Real};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::kernel::{Entries, Rows, per_topic};
use crate::math::{raise, weighted_log_sum};

/// Non-zeros and rows of one task. Fixed, so that sums do not depend on the thread count.
const GRAIN: u64 = 8192;
/// Entries by which fetching the other factor's rows runs ahead, across the ends of rows.
const LOOK_AHEAD: usize = 24;
/// No topic's share of a document falls below this.
pub(crate) const MIX_FLOOR: f64 = 1e-10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    /// Rows are scaled to sum to 1.
    Documents,
    /// Rows stay expected counts, of at least `floor`; the caller scales by the column sums.
    Terms { floor: f64 },
    /// The expected counts of some documents are added to the terms' rows.
    Partial,
}

/// All factors hold their entries to the power `beta`.
pub(crate) struct Sweep<'a, T> {
    pub side: Side,
    pub rule: &'a Rule<T>,
    pub counts: CsrView<'a, T>,
    pub own: &'a Panel<T>,
    pub other: &'a Panel<T>,
    /// The expected counts, if shards have added them up. `counts` is then empty.
    pub given: Option<&'a Panel<T>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Rule<T> {
    pub topics: usize,
    /// Makes the term factor's columns into distributions.
    pub scale: Vec<T>,
    /// The background of each term; empty if there is none.
    pub background: Vec<T>,
    pub beta: f64,
    pub prior: f64,
    /// With momentum, what a growing entry is lifted toward. Tempering does that by itself.
    pub lift: f64,
    /// How much of the last change to repeat, and what puts `own` on the scale that it had before.
    pub momentum: (f64, Vec<T>),
}

#[derive(Clone, Default)]
pub(crate) struct Found {
    /// `Σ c·ln p` of the factors as they came.
    pub log_likelihood: f64,
    /// The sum of the new entries' logarithms, if the prior smooths.
    pub log_entries: f64,
    pub columns: Vec<f64>,
}

impl<T: Real> Sweep<'_, T> {
    /// `next` comes holding the factor before `own`, and leaves holding the one after.
    pub fn run(&self, next: &mut Panel<T>) -> Found {
        let offsets = self.counts.proper_indptr();
        let width = next.cols();
        let mut rest = next.as_mut_slice();
        let mut tasks = Vec::new();
        let mut first = 0;
        for end in 1..offsets.len() {
            if offsets[end] - offsets[first] + 4 * (end - first) as u64 >= GRAIN
                || end + 1 == offsets.len()
            {
                let next;
                (next, rest) = rest.split_at_mut((end - first) * width);
                tasks.push(Part { sweep: self, first, offsets: &offsets[first..=end], next });
                first = end;
            }
        }
        let parts: Vec<Found> =
            tasks.into_par_iter().map(|task| Arch::new().dispatch(task)).collect();
        Found {
            log_likelihood: parts.iter().map(|part| part.log_likelihood).sum(),
            log_entries: parts.iter().map(|part| part.log_entries).sum(),
            columns: (0..self.rule.topics)
                .map(|topic| parts.iter().map(|part| part.columns[topic]).sum())
                .collect(),
        }
    }
}

struct Part<'a, T> {
    sweep: &'a Sweep<'a, T>,
    first: usize,
    offsets: &'a [u64],
    next: &'a mut [T],
}

impl<T: Real> WithSimd for Part<'_, T> {
    type Output = Found;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Found {
        let Self { sweep, first, offsets, next } = self;
        let rows = Rows(simd);
        let rule = sweep.rule;
        let width = sweep.own.cols();
        let zero = T::of(0.0);
        let all = offsets[0] as usize..offsets[offsets.len() - 1] as usize;
        let indices = &sweep.counts.indices()[all.clone()];
        let counts = &sweep.counts.data()[all.clone()];
        let prior = per_topic(rule.topics, |_| rule.prior, 0.0);
        let ones = vec![T::of(1.0); rule.topics];
        let mut expected = vec![zero; width];
        let mut columns = vec![zero; width];
        let mut probabilities = vec![zero; all.len()];
        let mut log_entries = 0.0;

        for (at, next) in next.chunks_exact_mut(width).enumerate() {
            let own = sweep.own.row(first + at);
            let range = offsets[at] as usize - all.start..offsets[at + 1] as usize - all.start;
            let entries = Entries {
                indices: &indices[range.clone()],
                counts: &counts[range.clone()],
                later: indices.get(range.start + LOOK_AHEAD..).unwrap_or_default(),
                other: sweep.other.as_slice(),
                background: match sweep.side {
                    Side::Documents => (zero, &rule.background),
                    _ => (*rule.background.get(first + at).unwrap_or(&zero), &[]),
                },
            };
            match (sweep.given, sweep.side) {
                (Some(given), _) => expected.copy_from_slice(given.row(first + at)),
                (_, Side::Partial) if range.is_empty() => continue,
                _ => rows.expect(
                    [own, &rule.scale],
                    &entries,
                    &mut probabilities[range],
                    &mut expected,
                ),
            }
            if sweep.side == Side::Partial {
                rows.add_to(&expected, next);
                continue;
            }
            rows.add_prior(&mut expected, &prior);
            if rule.momentum.0 > 0.0 {
                let total = if sweep.side == Side::Documents {
                    rows.sum(&expected) + T::of(1e-20)
                } else {
                    T::of(1.0)
                };
                if rule.beta == 1.0 {
                    rows.revive(&mut expected, own, total, T::of(rule.lift));
                }
                rows.push(&mut expected, [own, &rule.momentum.1, next], rule.momentum.0);
            }
            match sweep.side {
                Side::Documents | Side::Partial => normalize(rows, &expected, next),
                Side::Terms { floor } => {
                    rows.scale_into(&expected, T::of(1.0), T::of(floor), next);
                    rows.add_to(next, &mut columns);
                }
            }
            if rule.prior > 0.0 {
                log_entries += weighted_log_sum(&ones, &next[..rule.topics]);
            }
            raise(next, rule.beta);
        }
        let log_likelihood = weighted_log_sum(counts, &probabilities);
        Found { log_likelihood, log_entries, columns: columns.into_iter().map(T::widen).collect() }
    }
}

/// From a document's expected counts to its mix.
#[inline(always)]
pub(crate) fn normalize<T: Real, S: Simd>(rows: Rows<S>, expected: &[T], mix: &mut [T]) {
    let total = rows.sum(expected);
    let factor = if total > T::of(1e-35) { T::of(1.0) / total } else { T::of(0.0) };
    rows.scale_into(expected, factor, T::of(MIX_FLOOR), mix);
}
