//! What to fit, and the fit itself.

use lsa_core::{CsrView, Reducer, RowBlocks};
use lsa_linalg::Panel;
use lsa_plsi::{Plsi, PlsiError, PlsiOptions, PlsiReport, ShardedFit, Temperature};
use lsa_store::SpilledBlocks;
use lsa_weight::{Scheme, Weighting};

use super::findings::{PlsiFit, mixes_of};
use super::spilled_mixes::SpilledMixes;
use crate::blocks::Blocks;
use crate::budget::{Place, Sizes};
use crate::error::{ModelError, Result};
use crate::method::contract::{Job, Settings};
use crate::method::vectors::TermVectors;

/// How many topics to fit.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum TopicCount {
    /// For `N` documents 12; but at most `N/8`, and `√N/6` up to 100 if that is more.
    #[default]
    BySize,
    /// This many, or an ensemble with a member of each size.
    Exactly(Vec<usize>),
    /// The number that does best on held-out documents.
    HeldOut,
    /// As [`BySize`](Self::BySize), but no more than this.
    AtMost(usize),
}

impl From<usize> for TopicCount {
    fn from(topics: usize) -> Self {
        Self::Exactly(vec![topics])
    }
}

impl TopicCount {
    /// The topics of each member. If they are to be chosen on held-out documents, a guess.
    fn sizes(&self, documents: usize) -> Vec<usize> {
        let by_size = (documents / 8).clamp(2, 12).max((documents.isqrt() / 6).min(100));
        match self {
            Self::BySize | Self::HeldOut => vec![by_size],
            Self::AtMost(most) => vec![by_size.min(*most)],
            Self::Exactly(sizes) => sizes.clone(),
        }
    }

    /// Fits members of these sizes. A default number shrinks to what the data can give.
    fn fit_shrinking<T>(
        &self,
        sizes: &[usize],
        start: Option<&Panel<f32>>,
        fit: impl Fn(&[usize]) -> Result<T, PlsiError>,
    ) -> Result<T, PlsiError> {
        let may_shrink = matches!(self, Self::BySize | Self::AtMost(_)) && start.is_none();
        match fit(sizes) {
            Err(PlsiError::TooManyTopics { max, .. }) if may_shrink => fit(&[max]),
            result => result,
        }
    }

    /// [`sizes`](Self::sizes), unless a warm start says otherwise.
    fn sizes_from(&self, documents: usize, start: Option<&Panel<f32>>) -> Result<Vec<usize>> {
        match (self, start) {
            (_, None) => Ok(self.sizes(documents)),
            (Self::BySize | Self::AtMost(_), Some(start)) => Ok(vec![start.cols()]),
            (Self::Exactly(sizes), Some(start)) if *sizes == [start.cols()] => Ok(sizes.clone()),
            _ => Err(ModelError::UnsuitableStart),
        }
    }
}

/// The options of PLSI.
#[derive(Clone, Debug, PartialEq)]
pub struct PlsiSettings {
    /// How many topics to fit.
    pub topics: TopicCount,
    /// The options of the solver. Their `topics` is the most that [`TopicCount::HeldOut`] tries, and the seed is
    /// that of the whole fit.
    pub options: PlsiOptions,
}

/// Tempering and a background theme give topics that people can read.
impl Default for PlsiSettings {
    fn default() -> Self {
        let options = PlsiOptions {
            background: 0.6,
            temperature: Temperature::Fixed(0.75),
            tolerance: 5e-5,
            ..PlsiOptions::new(256)
        };
        Self { topics: TopicCount::BySize, options }
    }
}

impl PlsiSettings {
    /// The tempered ensemble of a thorough fit, for a matrix of this rank at most.
    pub(crate) fn ensemble(rank: usize) -> Self {
        let most = (rank / 4).max(1);
        Self {
            topics: TopicCount::Exactly([32, 64, 128].map(|size| size.min(most)).into()),
            options: PlsiOptions { background: 0.0, tolerance: 2e-4, ..Self::default().options },
        }
    }

    pub(crate) fn fit(&self, job: &mut Job) -> Result<(PlsiFit, TermVectors)> {
        let options = PlsiOptions { seed: job.seed, ..self.options.clone() };
        let sizes = self.topics.sizes_from(job.rows.shape().0, job.start)?;
        let (plsi, fit) = match job.rows {
            Blocks::Memory(counts) => self.fit_in_memory(&options, counts.view(), sizes, job)?,
            Blocks::Spilled(counts) => self.fit_spilled(&options, counts, sizes, job)?,
        };
        let background = plsi.background().to_vec();
        Ok((fit, TermVectors { vectors: plsi.into_topics(), background }))
    }

    /// Only this can hold text out, and it gets the mixes from the solver.
    fn fit_in_memory(
        &self,
        options: &PlsiOptions,
        counts: CsrView<f32>,
        sizes: Vec<usize>,
        job: &mut Job,
    ) -> Result<(Plsi<f32>, PlsiFit)> {
        let curve = (self.topics == TopicCount::HeldOut)
            .then(|| options.choose_topics_of_passages(counts, job.spans, job.progress))
            .transpose()?;
        let sizes = curve.as_ref().map_or(sizes, |curve| vec![curve.best]);
        let (plsi, report) = self.topics.fit_shrinking(&sizes, job.start, |sizes| {
            options.fit_passages(counts, job.spans, sizes, job.start, job.progress)
        })?;
        let PlsiReport { converged, log_likelihood, perplexity, held_out, mixes } = report;
        job.vectors.push(mixes_of(counts, mixes))?;
        let mixing = plsi.mixing().clone();
        Ok((plsi, PlsiFit { mixing, converged, log_likelihood, perplexity, held_out, curve }))
    }

    fn fit_spilled(
        &self,
        options: &PlsiOptions,
        counts: &SpilledBlocks<f32>,
        sizes: Vec<usize>,
        job: &mut Job,
    ) -> Result<(Plsi<f32>, PlsiFit)> {
        let blocks = SpilledMixes::new(counts, &job.budget.temp_dir)?;
        let fit = |sizes: &[usize]| options.fit_shards(&blocks, sizes, job.start, job.progress);
        let ShardedFit { plsi, converged, log_likelihood, tokens } =
            self.topics.fit_shrinking(&sizes, job.start, fit)?;
        drop(blocks);
        let mut sum = 0.0;
        job.fold_in(|rows| {
            let mixes = plsi.transform(rows)?;
            sum += plsi.log_likelihood(rows, mixes.view());
            Ok(mixes_of(rows, mixes))
        })?;
        let fit = PlsiFit {
            mixing: plsi.mixing().clone(),
            converged,
            log_likelihood,
            perplexity: (-sum / tokens).exp(),
            held_out: None,
            curve: None,
        };
        Ok((plsi, fit))
    }
}

impl Settings for PlsiSettings {
    fn validate(&self) -> Result<()> {
        Ok(self.options.validate()?)
    }

    fn can_spill(&self) -> bool {
        self.options.suits_shards() && self.topics != TopicCount::HeldOut
    }

    fn expected_dimensions(&self, sizes: Sizes) -> usize {
        match self.topics {
            TopicCount::HeldOut => self.options.topics,
            _ => self.topics.sizes(sizes.rows).iter().sum(),
        }
    }

    fn bytes_needed(&self, sizes: Sizes, place: Place) -> u64 {
        let Sizes { rows, terms, entries, .. } = sizes;
        let width = self.expected_dimensions(sizes).min(rows).min(terms).next_multiple_of(16);
        // Each factor is held twice, and the terms' once more for the sums and for the best start.
        let by_term = 16 * terms * width;
        let by_row = match place {
            Place::Memory => 12 * rows * width,
            Place::Spilled => 0,
        };
        let held_out_copies = if self.can_spill() { 0 } else { 24 * entries + by_term / 4 };
        (by_term + by_row + held_out_copies) as u64
    }

    fn chosen_dimensions(&mut self) -> &mut [usize] {
        match &mut self.topics {
            TopicCount::Exactly(sizes) => sizes,
            TopicCount::BySize | TopicCount::HeldOut | TopicCount::AtMost(_) => &mut [],
        }
    }

    fn default_weighting(&self) -> Weighting {
        Scheme::RAW.into()
    }

    fn takes_warm_start(&self) -> bool {
        true
    }
}
