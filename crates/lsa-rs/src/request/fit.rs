//! All that shapes a model, beside its documents.

use lsa_model::{FitOptions, WordSettings};

use super::checks::{at_least_one, within};
use super::method::{Method, MethodRequest};
use super::terms::TermRequest;
use super::text::TextRequest;
use super::window::WindowRequest;
use crate::error::{Error, Result};

/// How to fit a model of documents.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct FitRequest {
    /// Another field to store, for `topics --by` and `cluster --by`; repeat it for more
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "FIELD", help_heading = "Reading documents")
    )]
    pub keep_field: Vec<String>,
    /// Keep no text, excerpts or word order in the model
    #[cfg_attr(feature = "clap", arg(skip))]
    pub no_text: bool,
    /// The method and its settings
    #[cfg_attr(feature = "clap", command(flatten))]
    pub method: MethodRequest,
    /// How text becomes terms
    #[cfg_attr(feature = "clap", command(flatten))]
    pub text: TextRequest,
    /// Which terms the method sees, and their weights
    #[cfg_attr(feature = "clap", command(flatten))]
    pub terms: TermRequest,
}

/// What a model is mainly for, which decides its method unless the request names one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Search, similarity and vectors: LSA.
    General,
    /// Topics to read: PLSI.
    Topics,
    /// Clusters, perhaps a given number of them: LPI.
    Clusters(Option<usize>),
    /// Questions about the words alone, such as copies and the words of groups: no reduction.
    Words,
    /// Labels for new documents: supervised LPI.
    Labels,
}

impl FitRequest {
    /// With the method that suits the purpose, unless it names one.
    pub fn for_purpose(mut self, purpose: Purpose) -> Self {
        let request = &mut self.method;
        match purpose {
            _ if request.method.is_some() => {}
            Purpose::Topics | Purpose::Clusters(_) | Purpose::Words
                if request.codebook.is_some() => {}
            Purpose::General => {}
            Purpose::Words => request.method = Some(Method::None),
            Purpose::Topics => request.method = Some(Method::Plsi),
            Purpose::Clusters(clusters) => {
                request.method = Some(Method::Lpi);
                request.lpi.groups = clusters;
            }
            Purpose::Labels => {
                request.method = Some(Method::Lpi);
                request.lpi.supervised = true;
            }
        }
        self
    }

    pub(crate) fn options(&self, seed: u64) -> Result<FitOptions> {
        let mut options = FitOptions {
            method: self.method.resolve()?,
            terms: self.terms.terms()?,
            weighting: None,
            thorough: self.method.thorough,
            seed,
            memory: None,
        };
        options.weighting = self.terms.chosen_weighting(options.weighting())?;
        options.validate().map_err(Error::usage)?;
        Ok(options)
    }
}

/// How to fit word vectors.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct WordsRequest {
    /// Number of dimensions [default: 300]
    #[cfg_attr(feature = "clap", arg(short, value_name = "N"))]
    pub k: Option<usize>,
    /// p in (U + w·V)·Σ^p [default: 0.5]
    #[cfg_attr(feature = "clap", arg(long, value_name = "P", allow_negative_numbers = true))]
    pub sigma_power: Option<f64>,
    /// w: how much of a word's vector as a context is added to its own [default: 0.5]
    #[cfg_attr(feature = "clap", arg(long, value_name = "W"))]
    pub context_weight: Option<f64>,
    /// Relative error allowed in each singular value [default: 0.0001]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub tolerance: Option<f64>,
    /// Which words are a word's context
    #[cfg_attr(feature = "clap", command(flatten))]
    pub window: WindowRequest,
    /// How text becomes words
    #[cfg_attr(feature = "clap", command(flatten))]
    pub text: TextRequest,
    /// Which words get a vector, and the kind of PMI
    #[cfg_attr(feature = "clap", command(flatten))]
    pub terms: TermRequest,
}

impl WordsRequest {
    pub(crate) fn settings(&self) -> Result<WordSettings> {
        at_least_one(&[("-k", self.k)])?;
        within("--context-weight", self.context_weight, 0.0..=1.0)?;
        let default = WordSettings::default();
        let (window, pmi) = self.window.options(&self.terms, default.window, Some(default.pmi))?;
        let settings = WordSettings {
            dimensions: self.k,
            window,
            pmi: pmi.ok_or_else(|| Error::usage("word vectors need a PMI --weighting, not raw"))?,
            power: self.sigma_power.unwrap_or(default.power),
            context_weight: self.context_weight.unwrap_or(default.context_weight),
            tolerance: self.tolerance.unwrap_or(default.tolerance),
        };
        let method = lsa_model::Method::Words(settings.clone());
        FitOptions { method, ..FitOptions::default() }.validate().map_err(Error::usage)?;
        Ok(settings)
    }
}
