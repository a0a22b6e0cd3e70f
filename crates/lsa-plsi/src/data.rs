//! The counts that a fit runs on, and what is known of them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use lsa_core::{Csr, CsrView};
use lsa_linalg::{Panel, Real};
use lsa_sparse::{check_counts, transpose};

use crate::shard::Step;
use crate::{PlsiError, Shard, Shards, Sums, Task};

pub(crate) struct Data<'a, T: Real> {
    source: Source<'a, T>,
    pub documents: usize,
    used_documents: usize,
    /// Each term's share of all tokens, and the documents that hold it.
    pub frequencies: Vec<f64>,
    pub holders: Vec<f64>,
    pub tokens: f64,
}

enum Source<'a, T: Real> {
    Whole(Box<Whole<'a, T>>),
    Shards(&'a dyn Shards<T>),
}

/// All documents as one shard in memory.
pub(crate) struct Whole<'a, T: Real> {
    pub counts: CsrView<'a, T>,
    pub by_term: Csr<T>,
    state: Mutex<[Panel<T>; 2]>,
}

impl<T: Real> Whole<'_, T> {
    pub fn state(&self) -> MutexGuard<'_, [Panel<T>; 2]> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a, T: Real> Data<'a, T> {
    pub fn new(counts: CsrView<'a, T>) -> Result<Self, PlsiError> {
        check_counts(counts, T::widen)?;
        Self::measure(Source::Whole(Box::new(Whole {
            counts,
            by_term: transpose(counts),
            state: Mutex::default(),
        })))
    }

    pub fn of_shards(shards: &'a dyn Shards<T>) -> Result<Self, PlsiError> {
        Self::measure(Source::Shards(shards))
    }

    fn measure(source: Source<'a, T>) -> Result<Self, PlsiError> {
        let numbers = source.run(&Task { step: Step::Measure, now: 0 })?.numbers;
        let (&[documents, used], by_term) = numbers.split_first_chunk().unwrap_or((&[0.0; 2], &[]));
        let (totals, holders) = by_term.split_at(by_term.len() / 2);
        let tokens: f64 = totals.iter().sum();
        if !(1e-10..=1e20).contains(&tokens) {
            return Err(PlsiError::Total { total: tokens });
        }
        let frequencies = totals.iter().map(|total| total / tokens).collect();
        Ok(Self {
            source,
            documents: documents as usize,
            used_documents: used as usize,
            frequencies,
            holders: holders.into(),
            tokens,
        })
    }

    pub fn run(&self, step: Step<T>, now: usize) -> Result<Sums<T>, PlsiError> {
        self.source.run(&Task { step, now })
    }

    pub fn whole(&self) -> Option<&Whole<'a, T>> {
        if let Source::Whole(whole) = &self.source { Some(whole) } else { None }
    }

    pub fn check_topics(&self, sizes: &[usize]) -> Result<(), PlsiError> {
        let max = self.max_topics();
        sizes
            .iter()
            .find(|&&asked| asked > max)
            .map_or(Ok(()), |&asked| Err(PlsiError::TooManyTopics { asked, max }))
    }

    pub fn max_topics(&self) -> usize {
        self.used_documents.min(self.frequencies.iter().filter(|&&share| share > 0.0).count())
    }
}

impl<T: Real> Source<'_, T> {
    fn run(&self, task: &Task<T>) -> Result<Sums<T>, PlsiError> {
        let whole = match self {
            Self::Shards(shards) => return Ok(shards.run(task)?),
            Self::Whole(whole) => whole,
        };
        let mut sums = Sums::default();
        let counts = Some(whole.counts.view());
        let by_term = Some(whole.by_term.view());
        task.run(Shard { first_row: 0, counts, by_term, state: &mut whole.state() }, &mut sums)?;
        Ok(sums)
    }
}
