//! What to fit, and the defaults that follow from a collection's size.

use lsa_counts::{Analyzer, Frequency, Lexicon, Pruning, TermStatistics};
use lsa_linalg::Panel;
use lsa_lpi::LpiOptions;
use lsa_neighbors::{EdgeWeight, Search};
use lsa_plsi::{PlsiError, PlsiOptions, Temperature};
use lsa_svd::{Rank, SvdOptions};
use lsa_weight::{Scheme, Weighting};
use serde::{Deserialize, Serialize};

use crate::{ModelError, Result, WordSettings};

/// What to fit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FitOptions {
    /// How to reduce the weighted matrix.
    pub method: Method,
    /// Which terms the reducer sees. The model keeps the counts of all.
    pub terms: TermOptions,
    /// By default TF-IDF: for supervised LPI times [`lsa_weight::class_factors`]. PLSI takes raw counts.
    pub weighting: Option<Weighting>,
    /// Whether to also fit a PLSI ensemble and a neighbour graph, for the best blended search.
    pub thorough: bool,
    /// Seeds the solver.
    pub seed: u64,
    /// Bytes that a fit in memory may use. One that is estimated to need more is refused; an
    /// [`Intake`](crate::Intake) goes through the disk instead.
    pub memory: Option<u64>,
}

impl FitOptions {
    /// Checks what can be checked without the documents.
    pub fn validate(&self) -> Result<()> {
        self.weighting().documents.validate()?;
        self.weighting().queries.validate()?;
        match &self.method {
            Method::None => {}
            Method::Lsa(settings) | Method::Pca(settings) => {
                settings.options(1, false, self.seed).validate()?
            }
            Method::Plsi(settings) => settings.options.validate()?,
            Method::Lpi(settings) => settings.options.validate()?,
            Method::Words(settings) => settings.validate()?,
        }
        Ok(())
    }

    /// A supervised fit has a use for the rarest terms too.
    pub(crate) fn terms_in_force(&self) -> TermOptions {
        let all = self.method.is_supervised().then_some(Frequency::Documents(1));
        TermOptions { min_df: self.terms.min_df.or(all), ..self.terms }
    }

    /// If the terms are limited, the n-grams beyond that limit are not kept.
    pub(crate) fn ngram_pruning(&self, analyzer: &Analyzer) -> Pruning {
        let is_limited = self.terms.max_terms.is_some() && analyzer.shape.vocabulary.is_empty();
        if is_limited { self.terms.pruning(0, &[]) } else { Pruning::default() }
    }

    /// The weighting chosen, or the method's default.
    pub fn weighting(&self) -> Weighting {
        self.weighting.unwrap_or(match self.method {
            Method::Plsi(_) => Scheme::RAW.into(),
            _ => Weighting::default(),
        })
    }
}

/// How to reduce the weighted matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Method {
    /// Not at all: documents are compared by their weighted terms.
    None,
    /// Truncated SVD.
    Lsa(SvdSettings),
    /// Truncated SVD after centring.
    Pca(SvdSettings),
    /// Topics as distributions of words.
    Plsi(PlsiSettings),
    /// A linear map that keeps neighbours, or documents with one label, close.
    Lpi(LpiSettings),
    /// Word vectors, by [`Model::fit_words`](crate::Model::fit_words).
    Words(WordSettings),
}

impl Default for Method {
    fn default() -> Self {
        Self::Lsa(SvdSettings::default())
    }
}

impl Method {
    /// Whether it is fitted to the labels.
    pub fn is_supervised(&self) -> bool {
        matches!(self, Self::Lpi(settings) if settings.supervised)
    }

    /// Lowers a chosen number of dimensions to `most`, and says whether that changed anything.
    pub(crate) fn lower_dimensions(&mut self, most: usize) -> bool {
        let chosen = match self {
            Self::Lsa(SvdSettings { dimensions: Dimensions::Exactly(k), .. })
            | Self::Pca(SvdSettings { dimensions: Dimensions::Exactly(k), .. })
            | Self::Lpi(LpiSettings { dimensions: Some(k), .. }) => std::slice::from_mut(k),
            Self::Plsi(PlsiSettings { topics: TopicCount::Exactly(sizes), .. }) => sizes,
            _ => return false,
        };
        let is_too_many = most > 0 && chosen.iter().any(|&k| k > most);
        chosen.iter_mut().for_each(|k| *k = most.min(*k));
        is_too_many
    }

    /// As the command spells it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Lsa(_) => "lsa",
            Self::Pca(_) => "pca",
            Self::Plsi(_) => "plsi",
            Self::Lpi(_) => "lpi",
            Self::Words(_) => "words",
        }
    }
}

/// How many dimensions to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Dimensions {
    /// For `N` documents the least of `N/4`, `3·√N`, 300 and the rank; but 2 if the rank allows.
    #[default]
    BySize,
    /// This many; an error if the data has fewer.
    Exactly(usize),
    /// The fewest that hold this share of the energy.
    Energy(f64),
}

impl Dimensions {
    pub(crate) fn by_size(documents: usize) -> usize {
        (documents / 4).min((9 * documents).isqrt()).clamp(2, 300)
    }
}

/// The options of LSA and PCA; [`SvdOptions`] explains them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SvdSettings {
    /// How many dimensions to keep.
    pub dimensions: Dimensions,
    /// `p` in `a·V·Σ^(p−1)`.
    pub power: f64,
    /// The relative error allowed in each singular value.
    pub tolerance: f64,
}

impl Default for SvdSettings {
    fn default() -> Self {
        Self { dimensions: Dimensions::BySize, power: 1.0, tolerance: SvdOptions::TOLERANCE }
    }
}

impl SvdSettings {
    pub(crate) fn options(&self, documents: usize, center: bool, seed: u64) -> SvdOptions {
        let rank = match self.dimensions {
            Dimensions::BySize => Rank::AtMost(Dimensions::by_size(documents)),
            Dimensions::Exactly(k) => Rank::Exactly(k),
            Dimensions::Energy(share) => Rank::Energy(share),
        };
        SvdOptions {
            center,
            power: self.power,
            tolerance: self.tolerance,
            seed,
            ..SvdOptions::new(rank)
        }
    }
}

/// The options of LPI.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LpiSettings {
    /// By default one fewer than the labels if supervised; and otherwise, for `N` documents,
    /// `√N/3` from 2 to 100.
    pub dimensions: Option<usize>,
    /// Whether the graph comes from the labels. Documents without one take part through their neighbours.
    pub supervised: bool,
    /// For each document. By default 25, and `N/8` if that is less.
    pub neighbors: Option<usize>,
    /// The weight of an edge.
    pub weight: EdgeWeight,
    /// How neighbours are found.
    pub search: Search,
    /// The rest. Their dimensions and seed are not used.
    pub options: LpiOptions,
}

impl Default for LpiSettings {
    fn default() -> Self {
        let (weight, search) = (EdgeWeight::Cosine, Search::BySize);
        Self {
            dimensions: None,
            supervised: false,
            neighbors: None,
            weight,
            search,
            options: LpiOptions::new(1),
        }
    }
}

/// How many topics to fit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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

impl TopicCount {
    /// Of each member. If they are to be chosen on held-out documents, a guess.
    pub(crate) fn sizes(&self, documents: usize) -> Vec<usize> {
        let by_size = (documents / 8).clamp(2, 12).max((documents.isqrt() / 6).min(100));
        match self {
            Self::BySize | Self::HeldOut => vec![by_size],
            Self::AtMost(most) => vec![by_size.min(*most)],
            Self::Exactly(sizes) => sizes.clone(),
        }
    }

    /// Fits members of these sizes. A default number shrinks to what the data can give.
    pub(crate) fn fit_shrinking<T>(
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
    pub(crate) fn sizes_from(
        &self,
        documents: usize,
        start: Option<&Panel<f32>>,
    ) -> Result<Vec<usize>> {
        match (self, start) {
            (_, None) => Ok(self.sizes(documents)),
            (Self::BySize | Self::AtMost(_), Some(start)) => Ok(vec![start.cols()]),
            (Self::Exactly(sizes), Some(start)) if *sizes == [start.cols()] => Ok(sizes.clone()),
            _ => Err(ModelError::UnsuitableStart),
        }
    }
}

/// The options of PLSI.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlsiSettings {
    /// How many topics to fit.
    pub topics: TopicCount,
    /// The rest. Their `topics` is the most that [`TopicCount::HeldOut`] tries, and the seed is
    /// that of the [`FitOptions`].
    pub options: PlsiOptions,
}

impl PlsiSettings {
    pub(crate) fn solver(&self, seed: u64) -> PlsiOptions {
        PlsiOptions { seed, ..self.options.clone() }
    }
}

/// For topics that people can read: tempered, and with a background theme.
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

/// Which terms the reducer sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TermOptions {
    /// By default 1, and 2 from 1,000 documents on unless that leaves no term or the fit is supervised.
    pub min_df: Option<Frequency>,
    /// By default no limit.
    pub max_df: Option<Frequency>,
    /// By default no limit.
    pub max_terms: Option<usize>,
}

impl TermOptions {
    /// The column of each term, and the lower limit that was applied.
    pub(crate) fn columns(
        &self,
        analyzer: &Analyzer,
        lexicon: &Lexicon,
        documents: usize,
        statistics: &TermStatistics,
    ) -> Result<(Vec<u32>, Frequency)> {
        let vocabulary = analyzer.vocabulary();
        let min_df = self.min_df.or(vocabulary.as_ref().map(|_| Frequency::Documents(1)));
        let pruning = Self { min_df, ..*self }.pruning(documents, &statistics.df);
        Ok((lexicon.columns(documents, statistics, &pruning, vocabulary.as_ref())?, pruning.min_df))
    }

    pub(crate) fn pruning(&self, documents: usize, df: &[u64]) -> Pruning {
        let can_spare_single = documents >= 1000 && df.iter().any(|&df| df > 1);
        Pruning {
            min_df: self.min_df.unwrap_or(Frequency::Documents(1 + u64::from(can_spare_single))),
            max_df: self.max_df.unwrap_or(Frequency::Share(1.0)),
            max_terms: self.max_terms,
        }
    }
}
