//! What to fit, and the fit itself.

use lsa_core::{CsrView, Reducer, RowBlocks};
use lsa_linalg::Panel;
use lsa_plsi::{Plsi, PlsiError, PlsiOptions, PlsiReport, ShardedFit, Temperature};
use lsa_weight::{Scheme, Weighting};

use super::findings::{PlsiFit, mixes_of};
use super::solve::solve;
use super::themes::{self, ThemeNotes, Themes, sources};
use crate::blocks::Blocks;
use crate::budget::{Place, Sizes};
use crate::error::{ModelError, Result};
use crate::method::contract::{Job, Settings};
use crate::method::lpi::Code;
use crate::method::vectors::TermVectors;

/// How many topics to fit.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum TopicCount {
    /// 12, and for `N` documents at most `N/8`. With a codebook, one for each of its names.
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
        let by_size = (documents / 8).clamp(2, 12);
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
        fit: impl Fn(&[usize]) -> Result<T>,
    ) -> Result<T> {
        let may_shrink = matches!(self, Self::BySize | Self::AtMost(_)) && start.is_none();
        match fit(sizes) {
            Err(ModelError::Plsi(PlsiError::TooManyTopics { max, .. })) if may_shrink => {
                fit(&[max])
            }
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
    /// Themes that are known by their keywords. Any further topics are free.
    pub codebook: Vec<Code>,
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
        Self { topics: TopicCount::BySize, options, codebook: Vec::new() }
    }
}

impl PlsiSettings {
    /// The tempered ensemble of a thorough fit, for a matrix of this rank at most.
    pub(crate) fn ensemble(rank: usize) -> Self {
        let most = (rank / 4).max(1);
        Self {
            topics: TopicCount::Exactly([32, 64, 128].map(|size| size.min(most)).into()),
            options: PlsiOptions { background: 0.0, tolerance: 2e-4, ..Self::default().options },
            codebook: Vec::new(),
        }
    }

    /// Whether its topics are themes, which start from clusters and keep to them. The options that
    /// ask for EM as the textbooks have it turn that off.
    pub fn makes_themes(&self) -> bool {
        let PlsiOptions { accelerate, starts, background, .. } = self.options;
        let is_ensemble = matches!(&self.topics, TopicCount::Exactly(sizes) if sizes.len() > 1);
        self.can_spill() && accelerate && starts == 1 && background > 0.0 && !is_ensemble
    }

    pub(crate) fn fit(&self, job: &mut Job) -> Result<(PlsiFit, TermVectors)> {
        let options = PlsiOptions { seed: job.seed, ..self.options.clone() };
        let sizes = self.sizes_of(job)?;
        // Without room for so many topics, plain EM says so, or makes fewer.
        let has_room = sizes[0] <= job.rows.shape().1 || !self.codebook.is_empty();
        let themes =
            (self.makes_themes() && has_room).then(|| themes::fit(&options, sizes[0], job));
        let (plsi, mut fit, sources) = match (themes.transpose()?.flatten(), job.rows) {
            (Some(Themes { fit, sources, stability }), _) => {
                let (plsi, mut fit) = fold_in(fit, job)?;
                fit.themes.stability = stability;
                (plsi, fit, sources)
            }
            (None, rows) => {
                let (plsi, fit) = match rows {
                    Blocks::Memory(counts) => {
                        self.fit_in_memory(&options, counts.view(), sizes, job)?
                    }
                    Blocks::Spilled(_) => {
                        let fit = |sizes: &[usize]| solve(&options, rows, sizes, job.start, job);
                        fold_in(self.topics.fit_shrinking(&sizes, job.start, fit)?, job)?
                    }
                };
                let sources = job.start.map(|start| sources(start.view(), plsi.topics().view()));
                (plsi, fit, sources.unwrap_or_default())
            }
        };
        if job.names.iter().any(Option::is_some) {
            let name = |&source: &usize| job.names.get(source).cloned().flatten();
            fit.themes.names = sources.iter().map(name).collect();
        }
        fit.themes.unused_keywords = job.labels.keywords.unused.clone();
        let background = plsi.background().to_vec();
        Ok((fit, TermVectors { vectors: plsi.into_topics(), background }))
    }

    /// The topics of each member.
    fn sizes_of(&self, job: &Job) -> Result<Vec<usize>> {
        let names = job.labels.keywords.labels();
        let sizes = self.topics.sizes_from(job.rows.shape().0, job.start)?;
        match self.topics {
            _ if names == 0 || job.start.is_some() => Ok(sizes),
            TopicCount::BySize | TopicCount::AtMost(_) => Ok(vec![names]),
            _ if sizes[0] < names => Err(ModelError::TooFewThemes { asked: sizes[0], names }),
            _ => Ok(sizes),
        }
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
            Ok(options.fit_passages(counts, job.spans, sizes, job.start, job.progress)?)
        })?;
        let PlsiReport { converged, log_likelihood, perplexity, held_out, mixes } = report;
        job.vectors.push(mixes_of(counts, mixes))?;
        let mixing = plsi.mixing().clone();
        Ok((
            plsi,
            PlsiFit {
                mixing,
                converged,
                log_likelihood,
                perplexity,
                held_out,
                curve,
                themes: ThemeNotes::default(),
            },
        ))
    }
}

/// Gives the job's rows their mixes.
fn fold_in(fit: ShardedFit<f32>, job: &mut Job) -> Result<(Plsi<f32>, PlsiFit)> {
    let ShardedFit { plsi, converged, log_likelihood, .. } = fit;
    let [mut sum, mut tokens] = [0.0; 2];
    job.fold_in(|rows| {
        let mixes = plsi.transform(rows)?;
        sum += plsi.log_likelihood(rows, mixes.view());
        tokens += rows.data().iter().copied().map(f64::from).sum::<f64>();
        Ok(mixes_of(rows, mixes))
    })?;
    let fit = PlsiFit {
        mixing: plsi.mixing().clone(),
        converged,
        log_likelihood,
        perplexity: (-sum / tokens).exp(),
        held_out: None,
        curve: None,
        themes: ThemeNotes::default(),
    };
    Ok((plsi, fit))
}

impl Settings for PlsiSettings {
    fn validate(&self) -> Result<()> {
        if !self.codebook.is_empty() && !self.makes_themes() {
            return Err(ModelError::CodebookWithoutThemes);
        }
        Ok(self.options.validate()?)
    }

    fn can_spill(&self) -> bool {
        self.options.suits_shards() && self.topics != TopicCount::HeldOut
    }

    fn expected_dimensions(&self, sizes: Sizes) -> usize {
        match self.topics {
            TopicCount::HeldOut => self.options.topics,
            _ => sizes.labels.max(self.topics.sizes(sizes.rows).iter().sum()),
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
        // The rows that themes are learnt from are a copy, and each has its digest.
        let lessons = match place {
            _ if !self.makes_themes() => 0,
            Place::Memory => 16 * entries + 40 * rows + by_term / 2,
            Place::Spilled => 24 * rows + by_term / 2,
        };
        (by_term + by_row + held_out_copies + lessons) as u64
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
