//! The state of a fit, and its iterations.
//!
//! Plain EM updates both factors from the old ones. The accelerated form updates them in turn,
//! each with momentum in the logarithms, where entries on their way to zero move at a steady
//! pace, and lifts tiny entries that have begun to grow. Each sweep also measures the step before it; one that lowered the objective is replaced
//! by a step without momentum, which cannot.

use std::borrow::Cow;
use std::mem::swap;

use lsa_core::Csr;
use lsa_linalg::{Panel, Real, weighted_row_sum};
use rayon::prelude::*;

use crate::data::Data;
use crate::kernel::per_topic;
use crate::rows::raise_panel;
use crate::shard::Step;
use crate::sweep::{Found, Rule, Side, Sweep};
use crate::{PlsiError, PlsiOptions};

/// The share of the last change that is repeated, for the mixes and for the topics.
const MOMENTUM: [f64; 2] = [0.65, 0.7];
/// A growing entry is lifted toward this many tokens.
const LIFT: f64 = 0.5;
/// No term's expected count in a topic falls below this share of a mean topic.
const TERM_FLOOR: f64 = 1e-14;
const MIXES: usize = 0;
const TOPICS: usize = 1;

/// One factor, with each entry to the power `β`.
#[derive(Clone)]
struct Factor<T: Real> {
    /// The entries of the topics. The mixes are with their documents.
    entries: Panel<T>,
    /// What each column is divided by, before the power; 1 for the mixes.
    totals: Vec<f64>,
    /// The prior's part of the objective.
    log_prior: f64,
}

pub(crate) struct Em<'a, T: Real> {
    data: &'a Data<'a, T>,
    options: &'a PlsiOptions,
    beta: f64,
    background: Vec<T>,
    now: [Factor<T>; 2],
    /// The factors before `now`, and then the room for those after it.
    spare: [Factor<T>; 2],
    /// The panel of the documents' state that holds the mixes of `now`.
    current: usize,
    /// Steps in a row that each factor has taken; momentum builds up with them.
    streak: [usize; 2],
    /// The last objective measured, and whether momentum was used since.
    last: (f64, bool),
}

impl<'a, T: Real> Em<'a, T> {
    /// Both factors are padded and positive; the topics have any scale. The mixes sum to 1, and are
    /// even unless they are given, which takes data in memory.
    pub fn new(
        data: &'a Data<'a, T>,
        options: &'a PlsiOptions,
        mixes: Option<Panel<T>>,
        mut topics: Panel<T>,
    ) -> Result<Self, PlsiError> {
        let k = options.topics;
        let beta = options.first_beta();
        match mixes.zip(data.whole()) {
            Some((mut mixes, whole)) => {
                raise_panel(&mut mixes, beta);
                whole.state()[0] = mixes;
            }
            None => drop(data.run(Step::Fill { topics: k, value: (k as f64).powf(-beta) }, 0)?),
        }
        let totals = weighted_row_sum(topics.view(), |_| 1.0)[..k].to_vec();
        raise_panel(&mut topics, beta);
        let factor =
            |entries: Panel<T>, totals| Factor { entries, totals, log_prior: f64::NEG_INFINITY };
        let plain = |entries| factor(entries, vec![1.0; k]);
        Ok(Self {
            data,
            options,
            beta,
            background: background_weights(&data.frequencies, options.background, beta),
            spare: [plain(Panel::default()), plain(Panel::zeros(topics.rows(), topics.cols()))],
            now: [plain(Panel::default()), factor(topics, totals)],
            current: 0,
            streak: [0; 2],
            last: (f64::NEG_INFINITY, false),
        })
    }

    /// One iteration. Returns the objective before its last update.
    pub fn step(&mut self) -> Result<f64, PlsiError> {
        if !self.options.accelerate {
            let objective = self.propose(MIXES, 0.0)?;
            self.propose(TOPICS, 0.0)?;
            [MIXES, TOPICS].into_iter().for_each(|side| self.exchange(side));
            return Ok(objective);
        }
        self.advance(MIXES)?;
        self.advance(TOPICS)?;
        Ok(self.last.0)
    }

    /// Makes sure that the last step, which nothing has measured yet, did no harm.
    pub fn settle(&mut self) -> Result<(), PlsiError> {
        self.streak = [0; 2];
        if self.last.1 { self.advance(MIXES) } else { Ok(()) }
    }

    fn advance(&mut self, side: usize) -> Result<(), PlsiError> {
        // Sparsity has no objective that EM is sure to raise, and so no safeguard.
        let is_safe = self.options.document_prior >= 0.0 && self.options.term_prior >= 0.0;
        let streak = if is_safe { self.streak[side] as f64 } else { 0.0 };
        let mut momentum = MOMENTUM[side].min(streak / (streak + 1.0));
        let mut objective = self.propose(side, momentum)?;
        if self.last.1 && objective < self.last.0 {
            let other = 1 - side;
            self.exchange(other);
            self.propose(other, 0.0)?;
            self.exchange(other);
            (self.streak, momentum) = ([0; 2], 0.0);
            objective = self.propose(side, 0.0)?;
        }
        self.exchange(side);
        self.streak[side] += 1;
        self.last = (objective, momentum > 0.0);
        Ok(())
    }

    fn exchange(&mut self, side: usize) {
        swap(&mut self.now[side], &mut self.spare[side]);
        self.current ^= usize::from(side == MIXES);
    }

    /// Puts the next factor of one side in `spare`, and returns the objective of `now`.
    fn propose(&mut self, side: usize, momentum: f64) -> Result<f64, PlsiError> {
        let options = self.options;
        let data = self.data;
        let beta = self.beta;
        let own = &self.now[side];
        let next = &self.spare[side];
        let scale =
            per_topic(options.topics, |topic| self.now[TOPICS].totals[topic].powf(-beta), 0.0);
        let rescale = per_topic(
            options.topics,
            |topic| (next.totals[topic] / own.totals[topic]).powf(beta),
            1.0,
        );
        let prior = [options.document_prior, options.term_prior][side];
        let rule = Rule {
            topics: options.topics,
            scale,
            background: self.background.clone(),
            beta,
            prior,
            lift: LIFT * (data.tokens / data.holders.iter().sum::<f64>()).min(1.0),
            momentum: (momentum, rescale),
        };
        let found = if side == MIXES { self.next_mixes(rule)? } else { self.next_topics(rule)? };
        let next = &mut self.spare[side];
        let rows = [data.documents, data.frequencies.len()][side];
        next.totals = found.columns;
        let log_totals = rows as f64 * next.totals.iter().map(|total| total.ln()).sum::<f64>();
        next.log_prior = prior.max(0.0) * (found.log_entries - log_totals);

        let log_priors = self.now.iter().map(|factor| factor.log_prior);
        let has_priors = options.document_prior > 0.0 || options.term_prior > 0.0;
        Ok(found.log_likelihood / beta
            + data.tokens * (1.0 - options.background).ln()
            + if has_priors { log_priors.sum() } else { 0.0 })
    }

    fn next_mixes(&self, rule: Rule<T>) -> Result<Found, PlsiError> {
        let step = Step::Mixes(rule, Cow::Borrowed(&self.now[TOPICS].entries));
        let sums = self.data.run(step, self.current)?.numbers;
        Ok(Found {
            log_likelihood: sums[0],
            log_entries: sums[1],
            columns: vec![1.0; self.options.topics],
        })
    }

    fn next_topics(&mut self, rule: Rule<T>) -> Result<Found, PlsiError> {
        let side =
            Side::Terms { floor: TERM_FLOOR * self.data.tokens / self.options.topics as f64 };
        let own = &self.now[TOPICS].entries;
        let next = &mut self.spare[TOPICS].entries;
        // With all documents at hand, each term is done in one go.
        if let Some(whole) = self.data.whole() {
            let counts = whole.by_term.view();
            let other = &whole.state()[self.current];
            return Ok(Sweep { side, rule: &rule, counts, own, other, given: None }.run(next));
        }
        let sums = self.data.run(Step::Terms(rule.clone(), Cow::Borrowed(own)), self.current)?;
        let nothing = Csr::zero((own.rows(), 0));
        let sweep = Sweep {
            side,
            rule: &rule,
            counts: nothing.view(),
            own,
            other: own,
            given: Some(&sums.by_term),
        };
        Ok(Found { log_likelihood: sums.numbers[0], ..sweep.run(next) })
    }

    /// The mixes and the topics as distributions, still padded. The mixes are empty unless the data is in memory.
    pub fn factors(&self) -> [Panel<T>; 2] {
        let mut factors = self.now.clone();
        factors[MIXES].entries =
            self.data.whole().map(|whole| whole.state()[self.current].clone()).unwrap_or_default();
        factors.map(|factor| factor.into_distributions(self.beta))
    }

    /// Each topic's tokens, and the topics as distributions, still padded.
    pub fn finish(self) -> Result<(Vec<f64>, Panel<T>), PlsiError> {
        let mut sizes = self.data.run(Step::Sizes { beta: self.beta }, self.current)?.numbers;
        let [_, topics] = self.now;
        self.data.whole().iter().for_each(|whole| *whole.state() = Default::default());
        sizes.truncate(self.options.topics);
        Ok((sizes, topics.into_distributions(self.beta)))
    }
}

impl<T: Real> Factor<T> {
    fn into_distributions(mut self, beta: f64) -> Panel<T> {
        raise_panel(&mut self.entries, beta.recip());
        let scale: Vec<T> = self.totals.iter().map(|total| T::of(total.recip())).collect();
        self.entries.par_rows_mut().for_each(|row| {
            row.iter_mut().zip(&scale).for_each(|(entry, &scale)| *entry *= scale);
        });
        self.entries
    }
}

/// What the background adds to `Σ (π·θ)^β` for each term, once `1 − share` is taken out.
pub(crate) fn background_weights<T: Real>(frequencies: &[f64], share: f64, beta: f64) -> Vec<T> {
    let weights =
        frequencies.iter().map(|frequency| T::of((frequency * share / (1.0 - share)).powf(beta)));
    if share > 0.0 { weights.collect() } else { Vec::new() }
}
