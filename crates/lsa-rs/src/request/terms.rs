//! Which terms a method sees, and how they are weighted.

use std::str::FromStr;

use lsa_model::{Frequency, TermOptions, Weighting};
use lsa_weight::{Association, Local, Scheme, WeightError};

use super::checks::{at_least_one, refuse};
use crate::error::{Error, Result};

/// Which terms a method sees, and how they are weighted.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Terms and weights"))]
pub struct TermRequest {
    /// Leave out terms in fewer documents: a number, or a share such as 0.01 [default: 1, and 2
    /// from 1,000 documents on]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub min_df: Option<Frequency>,
    /// Leave out terms in more documents: a number, or a share such as 0.5
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_df: Option<Frequency>,
    /// Keep only this many of the most frequent terms
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_terms: Option<usize>,
    /// tfidf, tfidf-log10, tfidf-log10-plain, raw, binary, log, sklearn, sklearn-sublinear,
    /// gensim, log-entropy, bm25, or SMART letters such as lnc.ltc [default: tfidf; raw for counts and plsi].
    /// For windows: raw, pmi, ppmi, npmi or signed-pmi [default: raw; ppmi for words]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub weighting: Option<WeightingName>,
    /// Base of the weighting's logarithms [default: its own]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub log_base: Option<f64>,
    /// How slowly repeats saturate in bm25 [default: 1.2]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub k1: Option<f64>,
    /// How much length matters in bm25, from 0 to 1 [default: 0.75]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub b: Option<f64>,
}

/// A weighting, which is parsed from its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WeightingName {
    /// One of documents × terms.
    Documents(Weighting),
    /// One of words × contexts.
    Pairs(Association),
}

impl FromStr for WeightingName {
    type Err = WeightError;

    fn from_str(name: &str) -> Result<Self, WeightError> {
        Ok(Self::Pairs(match name {
            "pmi" => Association::Pmi,
            "ppmi" => Association::Ppmi,
            "npmi" => Association::Npmi,
            "signed-pmi" => Association::Signed,
            _ => return name.parse().map(Self::Documents),
        }))
    }
}

impl TermRequest {
    /// The weighting of word × context counts; `None` for raw ones.
    pub(crate) fn association(&self, default: Option<Association>) -> Result<Option<Association>> {
        refuse(
            &[("--log-base, --k1 or --b", self.log_base.or(self.k1).or(self.b).is_some())],
            "to windows",
        )?;
        match self.weighting {
            None => Ok(default),
            Some(WeightingName::Pairs(association)) => Ok(Some(association)),
            Some(WeightingName::Documents(raw)) if raw.documents == Scheme::RAW => Ok(None),
            Some(_) => {
                Err(Error::usage("for windows, --weighting is raw, pmi, ppmi, npmi or signed-pmi"))
            }
        }
    }

    pub(crate) fn terms(&self) -> Result<TermOptions> {
        at_least_one(&[("--max-terms", self.max_terms)])?;
        Ok(TermOptions { min_df: self.min_df, max_df: self.max_df, max_terms: self.max_terms })
    }

    /// `None` if no option touches it.
    pub(crate) fn chosen_weighting(&self, default: Weighting) -> Result<Option<Weighting>> {
        let is_chosen = self.weighting.is_some() || self.log_base.or(self.k1).or(self.b).is_some();
        is_chosen.then(|| self.weighting(default)).transpose()
    }

    pub(crate) fn weighting(&self, default: Weighting) -> Result<Weighting> {
        let mut weighting = match self.weighting {
            None => default,
            Some(WeightingName::Documents(weighting)) => weighting,
            Some(WeightingName::Pairs(_)) => {
                return Err(Error::usage(
                    "a PMI --weighting is for word vectors, and for counts with --window",
                ));
            }
        };
        for scheme in [&mut weighting.documents, &mut weighting.queries] {
            scheme.log_base = self.log_base.unwrap_or(scheme.log_base);
            match &mut scheme.local {
                Local::Bm25 { k1, b } => (*k1, *b) = (self.k1.unwrap_or(*k1), self.b.unwrap_or(*b)),
                _ => refuse(
                    &[("--k1", self.k1.is_some()), ("--b", self.b.is_some())],
                    "without --weighting bm25",
                )?,
            }
            scheme.validate().map_err(Error::usage)?;
        }
        Ok(weighting)
    }
}
