//! From counts to topics: starts, stopping, and the final fold-in.

use std::ops::Range;

use lsa_core::{CsrView, Progress, Reducer, Silent};
use lsa_linalg::{Panel, Real};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::em::Em;
use crate::error::require;
use crate::held_out::split_documents;
use crate::{HeldOut, Mixing, Plsi, PlsiError, PlsiOptions, Shards, Temperature, start, tempering};

/// Iterations on all tokens, once held-out ones have chosen where to stop.
const FINAL_ITERATIONS: usize = 5;

/// How a fit went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Real + Serialize", deserialize = "T: Real + Deserialize<'de>"))]
pub struct PlsiReport<T: Real> {
    /// Whether EM stopped by its tolerance, or by held-out tokens, and not by its limit.
    pub converged: bool,
    /// At each iteration of the last run on all of the counts. With tempering or smoothing it is
    /// the objective that takes its place: `Σ c·ln Σ(π·θ)^β / β`, plus the log prior.
    pub log_likelihood: Vec<f64>,
    /// `exp(−log-likelihood / tokens)` of the counts, with the mixes below.
    pub perplexity: f64,
    /// If the options hold documents out: from the topics as they were before seeing them.
    pub held_out: Option<HeldOut>,
    /// The fitted documents' mixes, as [`Reducer::transform`] gives them.
    pub mixes: Panel<T>,
}

pub(crate) struct Trace {
    objectives: Vec<f64>,
    converged: bool,
}

/// What [`PlsiOptions::fit_shards`] gives. The caller folds the documents in.
#[derive(Clone, Debug)]
pub struct ShardedFit<T: Real> {
    /// The topics.
    pub plsi: Plsi<T>,
    /// Whether the solver met its tolerance.
    pub converged: bool,
    /// The log-likelihood at each iteration.
    pub log_likelihood: Vec<f64>,
    /// The sum of the counts.
    pub tokens: f64,
}

/// The mixes, unless they are even, and the topics.
pub(crate) type Start<T> = (Option<Panel<T>>, Panel<T>);
type Fitted<T> = Result<(Plsi<T>, PlsiReport<T>), PlsiError>;

impl PlsiOptions {
    /// Fits topics to `counts`. Reaching the limit on iterations still gives a model.
    pub fn fit<T: Real>(&self, counts: CsrView<T>) -> Fitted<T> {
        self.fit_from(counts, None, &Silent)
    }

    /// [`fit`](Self::fit), calling `progress` before each iteration, and perhaps from a warm start.
    ///
    /// `start` has a row for each term and a column of any scale for each topic. Its zeros do not stick.
    pub fn fit_from<T: Real>(
        &self,
        counts: CsrView<T>,
        start: Option<&Panel<T>>,
        progress: &dyn Progress,
    ) -> Fitted<T> {
        self.fit_passages(counts, &[], &[self.topics], start, progress)
    }

    /// Fits a model for each of `sizes` topics, and joins them into one with all their topics.
    /// The first settles the temperature, and the report's trace is that of the last.
    pub fn fit_ensemble<T: Real>(
        &self,
        counts: CsrView<T>,
        sizes: &[usize],
        progress: &dyn Progress,
    ) -> Fitted<T> {
        self.fit_passages(counts, &[], sizes, None, progress)
    }

    /// Whether [`fit_shards`](Self::fit_shards) can do it: nothing may be held out.
    pub fn suits_shards(&self) -> bool {
        self.held_out == 0.0 && self.temperature != Temperature::HeldOut
    }

    /// Fits a member of each of `sizes` topics to counts on a disk or a cluster. It holds only
    /// arrays by term, and passes over the counts twice in an iteration.
    pub fn fit_shards<T: Real>(
        &self,
        shards: &dyn Shards<T>,
        sizes: &[usize],
        start: Option<&Panel<T>>,
        progress: &dyn Progress,
    ) -> Result<ShardedFit<T>, PlsiError> {
        require(self.suits_shards(), "holding text out", "left to fits in memory")?;
        self.fit_data(&Data::of_shards(shards)?, sizes, start, progress)
    }

    /// [`fit_shards`](Self::fit_shards), for counts in memory whose own mixes are not wanted.
    pub fn fit_topics<T: Real>(
        &self,
        counts: CsrView<T>,
        sizes: &[usize],
        start: Option<&Panel<T>>,
        progress: &dyn Progress,
    ) -> Result<ShardedFit<T>, PlsiError> {
        require(self.held_out == 0.0, "holding documents out", "left to a fit that gives mixes")?;
        rayon::scope(|_| self.fit_data(&Data::new(counts)?, sizes, start, progress))
    }

    fn fit_data<T: Real>(
        &self,
        data: &Data<T>,
        sizes: &[usize],
        start: Option<&Panel<T>>,
        progress: &dyn Progress,
    ) -> Result<ShardedFit<T>, PlsiError> {
        self.check_members(sizes, start, data.frequencies.len())?;
        data.check_topics(sizes)?;
        let (members, Trace { objectives, converged }) =
            self.train_members(data, sizes, |_| start, progress)?;
        Ok(ShardedFit {
            plsi: Plsi::ensemble(members),
            converged,
            log_likelihood: objectives,
            tokens: data.tokens,
        })
    }

    fn check_members<T: Real>(
        &self,
        sizes: &[usize],
        start: Option<&Panel<T>>,
        terms: usize,
    ) -> Result<(), PlsiError> {
        require(!sizes.is_empty(), "the number of members", "at least 1")?;
        sizes.iter().try_for_each(|&topics| {
            let options = Self { topics, ..self.clone() };
            options.validate().and_then(|()| options.check_start(start, terms))
        })
    }

    fn check_start<T: Real>(
        &self,
        start: Option<&Panel<T>>,
        terms: usize,
    ) -> Result<(), PlsiError> {
        let Some(start) = start else { return Ok(()) };
        require(
            (start.rows(), start.cols()) == (terms, self.topics),
            "the start",
            "terms × topics",
        )?;
        let is_valid = |entry: &T| (0.0..f64::INFINITY).contains(&entry.widen());
        require(start.as_slice().iter().all(is_valid), "the start", "finite and not negative")
    }

    /// [`fit_from`](Self::fit_from) or [`fit_ensemble`](Self::fit_ensemble), for rows that are
    /// passages. `documents` has the rows of each, which are held out together. If it is empty,
    /// each row is a document.
    pub fn fit_passages<T: Real>(
        &self,
        counts: CsrView<T>,
        documents: &[Range<usize>],
        sizes: &[usize],
        start: Option<&Panel<T>>,
        progress: &dyn Progress,
    ) -> Fitted<T> {
        self.check_members(sizes, start, counts.cols())?;
        // Inside the pool, the many short parallel steps need not wake it each time.
        rayon::scope(|_| {
            let data = Data::new(counts)?;
            data.check_topics(sizes)?;
            let mut held_out = None;
            let mut earlier = Vec::new();
            if self.held_out > 0.0 {
                let [training, test] = split_documents(counts, documents, self.held_out, self.seed);
                let training =
                    Data::new(training.view()).map_err(|_| PlsiError::TooLittleToHoldOut)?;
                (earlier, _) = self.train_members(&training, sizes, |_| start, progress)?;
                held_out = Some(Plsi::ensemble(earlier.clone()).held_out(test.view(), self.seed)?);
            }
            let start_of = |member: usize| earlier.get(member).map(Plsi::topics).or(start);
            let (members, trace) = self.train_members(&data, sizes, start_of, progress)?;

            progress.update("folding in", 0, None)?;
            let plsi = Plsi::ensemble(members);
            let mixes = plsi.transform(counts)?;
            let perplexity = (-plsi.log_likelihood(counts, mixes.view()) / data.tokens).exp();
            let Trace { objectives: log_likelihood, converged } = trace;
            Ok((plsi, PlsiReport { converged, log_likelihood, perplexity, held_out, mixes }))
        })
    }

    fn train_members<'s, T: Real>(
        &self,
        data: &Data<T>,
        sizes: &[usize],
        start_of: impl Fn(usize) -> Option<&'s Panel<T>>,
        progress: &dyn Progress,
    ) -> Result<(Vec<Plsi<T>>, Trace), PlsiError> {
        let mut members = Vec::<Plsi<T>>::new();
        let mut all = Trace { objectives: Vec::new(), converged: true };
        for (member, &topics) in sizes.iter().enumerate() {
            let temperature = members
                .first()
                .map_or(self.temperature, |first| Temperature::Fixed(first.mixing().beta));
            let seed = self.seed.wrapping_add((member as u64) << 32);
            let (plsi, trace) = Self { topics, temperature, seed, ..self.clone() }.train(
                data,
                start_of(member),
                progress,
            )?;
            all = Trace { converged: all.converged && trace.converged, ..trace };
            members.push(plsi);
        }
        Ok((members, all))
    }

    /// The best of the starts. A warm start is the only one.
    pub(crate) fn train<T: Real>(
        &self,
        data: &Data<T>,
        warm: Option<&Panel<T>>,
        progress: &dyn Progress,
    ) -> Result<(Plsi<T>, Trace), PlsiError> {
        let mut best = self.train_once(data, warm, progress)?;
        for start in (1..self.starts as u64).filter(|_| warm.is_none()) {
            let next = Self { seed: self.seed.wrapping_add(start), ..self.clone() }
                .train_once(data, None, progress)?;
            if next.1.objectives.last() > best.1.objectives.last() {
                best = next;
            }
        }
        Ok(best)
    }

    fn train_once<T: Real>(
        &self,
        data: &Data<T>,
        warm: Option<&Panel<T>>,
        progress: &dyn Progress,
    ) -> Result<(Plsi<T>, Trace), PlsiError> {
        if self.temperature != Temperature::HeldOut {
            return self.iterate(
                data,
                (None, start::topics(data, self, warm, progress)?),
                progress,
            );
        }
        let (beta, factors) = tempering::search(data, self, warm, progress)?;
        let options = Self {
            temperature: Temperature::Fixed(beta),
            max_iterations: FINAL_ITERATIONS,
            ..self.clone()
        };
        let (plsi, trace) = options.iterate(data, factors, progress)?;
        Ok((plsi, Trace { converged: true, ..trace }))
    }

    fn iterate<T: Real>(
        &self,
        data: &Data<T>,
        (mixes, topics): Start<T>,
        progress: &dyn Progress,
    ) -> Result<(Plsi<T>, Trace), PlsiError> {
        let mut em = Em::new(data, self, mixes, topics)?;
        let mut trace = Trace { objectives: Vec::new(), converged: false };
        while !trace.converged && trace.objectives.len() < self.max_iterations {
            progress.update("fitting", trace.objectives.len(), None)?;
            trace.objectives.push(em.step()?);
            // Over two iterations, since one that loses its momentum gains little.
            if let [.., earlier, _, last] = trace.objectives[..] {
                trace.converged = (last - earlier).abs() < 2.0 * self.tolerance * data.tokens;
            }
        }
        em.settle()?;
        Ok((self.finish(data, em.finish()?), trace))
    }

    /// Drops the padding, and puts the largest topic first.
    fn finish<T: Real>(&self, data: &Data<T>, (sizes, padded): (Vec<f64>, Panel<T>)) -> Plsi<T> {
        let mut order: Vec<usize> = (0..self.topics).collect();
        order.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
        let mut topics = Panel::zeros(padded.rows(), self.topics);
        topics.par_rows_mut().enumerate().for_each(|(term, row)| {
            let padded = padded.row(term);
            row.iter_mut().zip(&order).for_each(|(out, &topic)| *out = padded[topic]);
        });
        let total: f64 = sizes.iter().sum();
        let mixing = Mixing {
            members: vec![self.topics],
            shares: order.iter().map(|&topic| sizes[topic] / total).collect(),
            beta: self.first_beta(),
            document_prior: self.document_prior,
            background: self.background,
        };
        Plsi::from_parts(topics, data.frequencies.clone(), mixing)
    }
}
