//! The methods. Each owns its settings, its fit, its fold-in, its memory estimate and its summary,
//! and this file is the only one that tells them apart.

pub mod contract;
pub mod lpi;
pub mod plsi;
pub mod summary;
pub mod svd;
pub mod vectors;
pub mod words;

use contract::{Findings, Job, Settings};
use lpi::{Code, Labeller, LpiFit, LpiSettings};
use plsi::{PlsiFit, PlsiSettings, ThemeNotes};
use svd::{SvdFit, SvdSettings};
use vectors::{Geometry, TermVectors};
use words::{WordFit, WordSettings};

use crate::error::{ModelError, Result};

/// How to reduce the weighted matrix.
#[derive(Clone, Debug, PartialEq)]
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
    /// Its name, as users choose it.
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

    /// Its name in full.
    pub fn title(&self) -> &'static str {
        match self {
            Self::None => "Weighted terms, not reduced",
            Self::Lsa(_) => "Latent semantic analysis",
            Self::Pca(_) => "Principal component analysis",
            Self::Plsi(_) => "Probabilistic latent semantic indexing",
            Self::Lpi(_) => "Locality preserving indexing",
            Self::Words(_) => "Word vectors",
        }
    }

    /// `None` if it reduces nothing.
    pub(crate) fn settings(&self) -> Option<&dyn Settings> {
        match self {
            Self::None => None,
            Self::Lsa(settings) | Self::Pca(settings) => Some(settings),
            Self::Plsi(settings) => Some(settings),
            Self::Lpi(settings) => Some(settings),
            Self::Words(settings) => Some(settings),
        }
    }

    fn settings_mut(&mut self) -> Option<&mut dyn Settings> {
        match self {
            Self::None => None,
            Self::Lsa(settings) | Self::Pca(settings) => Some(settings),
            Self::Plsi(settings) => Some(settings),
            Self::Lpi(settings) => Some(settings),
            Self::Words(settings) => Some(settings),
        }
    }

    /// `None` if it reduces nothing.
    pub(crate) fn fit(&self, job: &mut Job) -> Result<Option<(Fitted, TermVectors)>> {
        fn found<F>(kind: fn(F) -> Fitted, fit: (F, TermVectors)) -> Option<(Fitted, TermVectors)> {
            Some((kind(fit.0), fit.1))
        }
        Ok(match self {
            Self::None => None,
            Self::Lsa(settings) => found(Fitted::Svd, settings.fit(false, job)?),
            Self::Pca(settings) => found(Fitted::Svd, settings.fit(true, job)?),
            Self::Plsi(settings) => found(Fitted::Plsi, settings.fit(job)?),
            Self::Lpi(settings) => found(Fitted::Lpi, settings.fit_job(job)?),
            Self::Words(_) => return Err(ModelError::NeedsRunningText),
        })
    }

    /// Whether it is fitted to the labels.
    pub fn is_supervised(&self) -> bool {
        self.settings().is_some_and(Settings::is_supervised)
    }

    /// The codebook that it is fitted to; empty if there is none.
    pub fn codebook(&self) -> &[Code] {
        match self {
            Self::Lpi(settings) if settings.supervised => &settings.codebook,
            Self::Plsi(settings) => &settings.codebook,
            _ => &[],
        }
    }

    /// Whether it is PLSI, with the options under which [its topics are themes](PlsiSettings::makes_themes).
    pub fn makes_themes(&self) -> bool {
        matches!(self, Self::Plsi(settings) if settings.makes_themes())
    }

    /// Whether it builds on each document's nearest neighbours, unless labels take their place.
    pub(crate) fn uses_neighbors(&self) -> bool {
        matches!(self, Self::Lpi(_))
    }

    /// Lowers a chosen number of dimensions to `most`, and says whether that changed anything.
    pub(crate) fn lower_dimensions(&mut self, most: usize) -> bool {
        let chosen = self.settings_mut().map(Settings::chosen_dimensions).unwrap_or_default();
        let is_too_many = most > 0 && chosen.iter().any(|&k| k > most);
        chosen.iter_mut().for_each(|k| *k = most.min(*k));
        is_too_many
    }
}

/// What a method found, beside the vectors.
#[derive(Clone, Debug, PartialEq)]
pub enum Fitted {
    /// Nothing was reduced.
    None,
    /// LSA or PCA.
    Svd(SvdFit),
    /// PLSI.
    Plsi(PlsiFit),
    /// LPI.
    Lpi(LpiFit),
    /// Word vectors.
    Words(WordFit),
}

impl Fitted {
    /// `None` if nothing was reduced.
    pub(crate) fn findings(&self) -> Option<&dyn Findings> {
        match self {
            Self::None => None,
            Self::Svd(fit) => Some(fit),
            Self::Plsi(fit) => Some(fit),
            Self::Lpi(fit) => Some(fit),
            Self::Words(fit) => Some(fit),
        }
    }

    /// The number of dimensions, if anything was reduced.
    pub fn dimensions(&self) -> Option<usize> {
        self.findings().map(Findings::dimensions)
    }

    /// Whether the solver met its tolerance.
    pub fn converged(&self) -> bool {
        self.findings().is_none_or(Findings::converged)
    }

    /// What its vectors mean, if anything was reduced.
    pub fn geometry(&self) -> Option<Geometry> {
        self.findings().map(Findings::geometry)
    }

    /// Each dimension's share of the energy or of the tokens, if the fit measures that.
    pub fn shares(&self) -> Option<&[f64]> {
        self.findings()?.shares()
    }

    /// What labels its vectors, if it was fitted to labels.
    pub fn labeller(&self) -> Option<&Labeller> {
        self.findings()?.labeller()
    }

    /// What it says of its topics, if it has topics.
    pub fn themes(&self) -> Option<&ThemeNotes> {
        self.findings()?.themes()
    }

    /// The keywords of its codebook that no document has.
    pub fn unused_keywords(&self) -> &[String] {
        let of_labels = self.labeller().map(|labeller| &labeller.unused_keywords);
        of_labels.or(self.themes().map(|themes| &themes.unused_keywords)).map_or(&[], Vec::as_slice)
    }

    /// Above 0 if directions near the origin are noise, which clustering should discount.
    pub fn cluster_softness(&self) -> f32 {
        self.findings().map_or(0.0, Findings::cluster_softness)
    }
}
