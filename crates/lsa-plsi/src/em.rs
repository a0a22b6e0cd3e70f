//! The state of a fit, and its iterations.
//!
//! Plain EM updates both factors from the old ones. The accelerated form updates them in turn,
//! each with momentum in the logarithms, where entries on their way to zero move at a steady
//! pace, and lifts tiny entries that have begun to grow. Each sweep also measures the step before it; one that lowered the objective is replaced
//! by a step without momentum, which cannot.

use std::mem::swap;

use lsa_core::{Panel, Real};
use pulp::Arch;
use rayon::prelude::*;

use crate::PlsiOptions;
use crate::data::Data;
use crate::kernel::per_topic;
use crate::math::raise;
use crate::sweep::{Side, Sweep};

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
    /// Steps in a row that each factor has taken; momentum builds up with them.
    streak: [usize; 2],
    /// The last objective measured, and whether momentum was used since.
    last: (f64, bool),
}

impl<'a, T: Real> Em<'a, T> {
    /// Both factors are padded and positive. The mixes sum to 1; the topics have any scale.
    pub fn new(
        data: &'a Data<'a, T>,
        options: &'a PlsiOptions,
        [mixes, topics]: [Panel<T>; 2],
    ) -> Self {
        let factor =
            |entries: Panel<T>, totals| Factor { entries, totals, log_prior: f64::NEG_INFINITY };
        let ones = vec![1.0; options.topics];
        let spare = [&mixes, &topics]
            .map(|like| factor(Panel::zeros(like.rows(), like.cols()), ones.clone()));
        let totals = column_sums(&topics, |_| 1.0)[..options.topics].to_vec();
        let mut em = Self {
            data,
            options,
            beta: 1.0,
            background: Vec::new(),
            now: [factor(mixes, ones), factor(topics, totals)],
            spare,
            streak: [0; 2],
            last: (f64::NEG_INFINITY, false),
        };
        em.set_beta(options.first_beta());
        em
    }

    pub fn set_beta(&mut self, beta: f64) {
        self.now.iter_mut().for_each(|factor| raise_panel(&mut factor.entries, beta / self.beta));
        self.background = background_weights(&self.data.frequencies, self.options.background, beta);
        (self.beta, self.streak, self.last) = (beta, [0; 2], (f64::NEG_INFINITY, false));
    }

    /// One iteration. Returns the objective before its last update.
    pub fn step(&mut self) -> f64 {
        if !self.options.accelerate {
            let objective = self.propose(MIXES, 0.0);
            self.propose(TOPICS, 0.0);
            swap(&mut self.now, &mut self.spare);
            return objective;
        }
        self.advance(MIXES);
        self.advance(TOPICS);
        self.last.0
    }

    /// Makes sure that the last step, which nothing has measured yet, did no harm.
    pub fn settle(&mut self) {
        if self.last.1 {
            self.streak = [0; 2];
            self.advance(MIXES);
        }
    }

    fn advance(&mut self, side: usize) {
        // Sparsity has no objective that EM is sure to raise, and so no safeguard.
        let is_safe = self.options.document_prior >= 0.0 && self.options.term_prior >= 0.0;
        let streak = if is_safe { self.streak[side] as f64 } else { 0.0 };
        let mut momentum = MOMENTUM[side].min(streak / (streak + 1.0));
        let mut objective = self.propose(side, momentum);
        if self.last.1 && objective < self.last.0 {
            let other = 1 - side;
            self.exchange(other);
            self.propose(other, 0.0);
            self.exchange(other);
            (self.streak, momentum) = ([0; 2], 0.0);
            objective = self.propose(side, 0.0);
        }
        self.exchange(side);
        self.streak[side] += 1;
        self.last = (objective, momentum > 0.0);
    }

    fn exchange(&mut self, side: usize) {
        swap(&mut self.now[side], &mut self.spare[side]);
    }

    /// Puts the next factor of one side in `spare`, and returns the objective of `now`.
    fn propose(&mut self, side: usize, momentum: f64) -> f64 {
        let (options, data, beta) = (self.options, self.data, self.beta);
        let (own, next) = (&self.now[side], &mut self.spare[side]);
        let scale =
            per_topic(options.topics, |topic| self.now[TOPICS].totals[topic].powf(-beta), 0.0);
        let rescale = per_topic(
            options.topics,
            |topic| (next.totals[topic] / own.totals[topic]).powf(beta),
            1.0,
        );
        let floor = TERM_FLOOR * data.tokens / options.topics as f64;
        let sweep = Sweep {
            side: [Side::Documents, Side::Terms { floor }][side],
            topics: options.topics,
            counts: [data.by_document, data.by_term.view()][side],
            own: &own.entries,
            other: &self.now[1 - side].entries,
            scale: &scale,
            background: &self.background,
            beta,
            prior: [options.document_prior, options.term_prior][side],
            lift: LIFT * (data.tokens / data.by_term.nnz() as f64).min(1.0),
            momentum: (momentum, &rescale),
        };
        let sums = sweep.run(&mut next.entries);
        if side == TOPICS {
            next.totals = sums.columns;
        }
        let log_totals =
            own.entries.rows() as f64 * next.totals.iter().map(|total| total.ln()).sum::<f64>();
        next.log_prior = sweep.prior.max(0.0) * (sums.log_entries - log_totals);

        let log_priors = self.now.iter().map(|factor| factor.log_prior);
        let has_priors = options.document_prior > 0.0 || options.term_prior > 0.0;
        sums.log_likelihood / beta
            + data.tokens * (1.0 - options.background).ln()
            + if has_priors { log_priors.sum() } else { 0.0 }
    }

    /// The mixes and the topics as distributions, still padded.
    pub fn factors(&self) -> [Panel<T>; 2] {
        self.now.clone().map(|factor| factor.into_distributions(self.beta))
    }

    pub fn into_factors(self) -> [Panel<T>; 2] {
        drop(self.spare);
        self.now.map(|factor| factor.into_distributions(self.beta))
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

pub(crate) fn raise_panel<T: Real>(panel: &mut Panel<T>, power: f64) {
    panel.as_mut_slice().par_chunks_mut(1 << 14).for_each(|part| {
        Arch::new().dispatch(
            #[inline(always)]
            || raise(part, power),
        )
    });
}

/// What the background adds to `Σ (π·θ)^β` for each term, once `1 − share` is taken out.
pub(crate) fn background_weights<T: Real>(frequencies: &[f64], share: f64, beta: f64) -> Vec<T> {
    let weights =
        frequencies.iter().map(|frequency| T::of((frequency * share / (1.0 - share)).powf(beta)));
    if share > 0.0 { weights.collect() } else { Vec::new() }
}

/// `Σ weight(row)·panel[row]`.
pub(crate) fn column_sums<T: Real>(
    panel: &Panel<T>,
    weight: impl Fn(usize) -> f64 + Sync,
) -> Vec<f64> {
    lsa_core::weighted_row_sum(panel.view(), weight)
}
