//! The documents' side of a fit. Each shard of them keeps its own mixes, does what a [`Task`]
//! says, and adds to [`Sums`]; so memory, a disk and a cluster all serve the same solver.

use std::borrow::Cow;

use lsa_core::{CsrView, Error};
use lsa_linalg::{Panel, Real, weighted_row_sum};
use lsa_sparse::check_counts;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::kernel::padded;
use crate::round::Round;
use crate::rows::{raise_panel, row_sums};
use crate::sums::Sums;
use crate::sweep::{Rule, Side, Sweep};

/// Counts that are seen one shard at a time.
pub trait Shards<T: Real>: Sync {
    /// Runs `task` on every shard, and adds up their sums.
    fn run(&self, task: &Task<T>) -> Result<Sums<T>, Error>;
}

/// Consecutive documents, with the parts of them that a task [`needs`](Task::needs).
pub struct Shard<'a, T: Real> {
    /// The documents before these.
    pub first_row: usize,
    /// Documents × terms.
    pub counts: Option<CsrView<'a, T>>,
    /// Their transpose.
    pub by_term: Option<CsrView<'a, T>>,
    /// Two panels with a row for each document, which tasks shape and fill.
    pub state: &'a mut [Panel<T>; 2],
}

/// What a task uses of a [`Shard`]. The rest need not be loaded.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// The counts.
    pub counts: bool,
    /// Their transpose.
    pub by_term: bool,
    /// For each panel of the state, whether it is read.
    pub reads: [bool; 2],
    /// The panel that is changed.
    pub writes: Option<usize>,
}

/// One pass over the documents. It holds only arrays by term.
#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "T: Real + Serialize", deserialize = "T: Real + Deserialize<'de>"))]
pub struct Task<'a, T: Real> {
    pub(crate) step: Step<'a, T>,
    /// The panel of the state that is current.
    pub(crate) now: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "T: Real + Serialize", deserialize = "T: Real + Deserialize<'de>"))]
pub(crate) enum Step<'a, T: Real> {
    /// Sums: the documents, and those that are not empty; then each term's total and its documents.
    Measure,
    /// Sums: each cluster's members; and by term.
    Cluster(Round<'a, T>),
    /// Makes every mix this number.
    Fill { topics: usize, value: f64 },
    /// The next mixes. Sums: the log-likelihood, and the logarithms of the new entries.
    Mixes(Rule<T>, Cow<'a, Panel<T>>),
    /// Sums: the log-likelihood; and the expected counts by term.
    Terms(Rule<T>, Cow<'a, Panel<T>>),
    /// Sums: each topic's tokens.
    Sizes { beta: f64 },
}

impl<T: Real> Task<'_, T> {
    /// What to load before [`run`](Self::run), and what to keep after it.
    pub fn needs(&self) -> Needs {
        let own = self.now;
        let other = 1 - self.now;
        let (counts, by_term, reads, writes) = match &self.step {
            Step::Measure => (true, true, [false; 2], None),
            Step::Cluster(round) => (true, true, [round.centres.is_some(), false], Some(other)),
            Step::Fill { .. } => (true, false, [false; 2], Some(own)),
            Step::Mixes(rule, _) => (true, false, [true, rule.momentum.0 > 0.0], Some(other)),
            Step::Terms(..) => (false, true, [true, false], None),
            Step::Sizes { .. } => (true, false, [true, false], None),
        };
        Needs { counts, by_term, reads: [reads[own], reads[other]], writes }
    }

    /// Does it for one shard.
    ///
    /// # Panics
    /// If the shard lacks something that the task needs.
    pub fn run(&self, shard: Shard<T>, sums: &mut Sums<T>) -> Result<(), Error> {
        let [own, other] =
            shard.state.get_disjoint_mut([self.now, 1 - self.now]).expect("there are two");
        let counts = || shard.counts.expect("it was needed");
        let by_term = || shard.by_term.expect("it was needed");
        match &self.step {
            Step::Measure => {
                check_counts(counts(), T::widen).map_err(|error| error.below(shard.first_row))?;
                let (lengths, totals) = rayon::join(|| row_sums(counts()), || row_sums(by_term()));
                let used = lengths.iter().filter(|&&length| length > 0.0).count();
                let offsets = by_term().proper_indptr().into_owned();
                let holders = offsets.windows(2).map(|pair| (pair[1] - pair[0]) as f64);
                sums.add_numbers(
                    [lengths.len() as f64, used as f64].into_iter().chain(totals).chain(holders),
                );
            }
            Step::Cluster(round) => {
                round.run(shard.first_row, [counts(), by_term()], own, other, sums)
            }
            Step::Fill { topics, value } => {
                own.reshape(counts().rows(), padded::<T>(*topics));
                own.par_rows_mut().for_each(|mix| mix.fill(T::of(*value)));
            }
            Step::Mixes(rule, topics) => {
                other.reshape(own.rows(), own.cols());
                let sweep = Sweep {
                    side: Side::Documents,
                    rule,
                    counts: counts(),
                    own,
                    other: topics,
                    given: None,
                };
                let found = sweep.run(other);
                sums.add_numbers([found.log_likelihood, found.log_entries]);
            }
            Step::Terms(rule, topics) => {
                let sweep = Sweep {
                    side: Side::Partial,
                    rule,
                    counts: by_term(),
                    own: topics,
                    other: own,
                    given: None,
                };
                let found = sweep.run(sums.by_term(topics.rows(), rule.topics));
                sums.add_numbers([found.log_likelihood]);
            }
            Step::Sizes { beta } => {
                // A few rows at a time, so that the mixes need no copy.
                for (first, lengths) in
                    (0..).step_by(1 << 14).zip(row_sums(counts()).chunks(1 << 14))
                {
                    let mut mixes = Panel::<T>::copy_of(own.view().subrows(first, lengths.len()));
                    raise_panel(&mut mixes, beta.recip());
                    sums.add_numbers(weighted_row_sum(mixes.view(), |row| lengths[row]));
                }
            }
        }
        Ok(())
    }
}
