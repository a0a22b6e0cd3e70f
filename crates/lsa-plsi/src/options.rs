use serde::{Deserialize, Serialize};

use crate::PlsiError;
use crate::error::require;

/// The inverse temperature `β`: each topic's claim on a token is `(π·θ)^β`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Temperature {
    /// This `β`, from 0.3 to 1. At 1 it is ordinary EM.
    Fixed(f64),
    /// Lowered from 1 for as long as that helps on held-out tokens, which also decide when to stop.
    HeldOut,
}

/// What to fit. [`PlsiOptions::new`] is plain maximum likelihood.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlsiOptions {
    /// `k`.
    pub topics: usize,
    /// Whether to add momentum, wherever that does not lower the objective. Otherwise each
    /// iteration is one textbook EM step.
    pub accelerate: bool,
    /// Stop once an iteration gains less than this many nats for each token, which is the
    /// relative change in perplexity.
    pub tolerance: f64,
    /// Stop after this many iterations, and report that the fit did not converge.
    pub max_iterations: usize,
    /// Tempering trades training likelihood for that of new text.
    pub temperature: Temperature,
    /// Added to a topic's expected count in each document: above 0 smooths, below 0 makes sparse.
    pub document_prior: f64,
    /// The same, for a term's expected count in each topic.
    pub term_prior: f64,
    /// The share of each document that is drawn from the collection's word frequencies, so that
    /// topics need not explain common words. From 0 to below 1.
    pub background: f64,
    /// Fits from different starts, of which the best is kept.
    pub starts: usize,
    /// The share of documents to set aside at first, to measure held-out perplexity on. The fit
    /// then goes on with all of them. From 0 to 0.5.
    pub held_out: f64,
    /// Seeds the starts, and the choice of what is held out.
    pub seed: u64,
}

impl PlsiOptions {
    /// Accelerated, untempered and unregularised.
    pub fn new(topics: usize) -> Self {
        Self {
            topics,
            accelerate: true,
            tolerance: 2e-4,
            max_iterations: 1000,
            temperature: Temperature::Fixed(1.0),
            document_prior: 0.0,
            term_prior: 0.0,
            background: 0.0,
            starts: 1,
            held_out: 0.0,
            seed: 0,
        }
    }

    /// Checks the ranges of the options, as fitting does first.
    pub fn validate(&self) -> Result<(), PlsiError> {
        require(self.topics > 0, "the number of topics", "at least 1")?;
        require(self.starts > 0, "the number of starts", "at least 1")?;
        require(self.max_iterations > 0, "the limit on iterations", "at least 1")?;
        require((0.0..=1.0).contains(&self.tolerance), "the tolerance", "from 0 to 1")?;
        require(
            (0.0..1.0).contains(&self.background),
            "the background's share",
            "from 0 to below 1",
        )?;
        require((0.0..=0.5).contains(&self.held_out), "the share held out", "from 0 to 0.5")?;
        let priors = [self.document_prior, self.term_prior];
        require(priors.iter().all(|prior| prior.abs() <= 1e6), "each prior", "from -1e6 to 1e6")?;
        require((0.3..=1.0).contains(&self.first_beta()), "the temperature", "from 0.3 to 1")
    }

    pub(crate) fn first_beta(&self) -> f64 {
        match self.temperature {
            Temperature::Fixed(beta) => beta,
            Temperature::HeldOut => 1.0,
        }
    }
}
