//! The formulas. `c` is a count, `N` the number of documents, `df` the number that hold a term.

use serde::{Deserialize, Serialize};

use crate::WeightError;

/// The weight of a count. Below 1, where `log c` turns negative, the logarithmic ones give `c`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Local {
    /// `c`
    Raw,
    /// `1`
    Binary,
    /// `1 + log c`
    Log,
    /// `log(1 + c)`
    LogOnePlus,
    /// `1 + log(1 + log c)`
    DoubleLog,
    /// `0.5 + 0.5·c / (the row's largest count)`
    Augmented,
    /// `(1 + log c) / (1 + log(the row's mean count))`
    LogAverage,
    /// `c / (c + k1·(1 − b + b·length / mean length))`, as in Lucene
    Bm25 {
        /// How slowly repeats saturate.
        k1: f64,
        /// How much length matters, from 0 to 1.
        b: f64,
    },
    /// `1 + log c` even below 1, as in scikit-learn
    PlainLog,
}

/// The count that [`Local::Bm25`] gives the weight ½, in a row of this length.
#[inline]
pub fn bm25_half_way(k1: f64, b: f64, length: f64, mean_length: f64) -> f64 {
    k1 * (1.0 - b + b * length / mean_length)
}

/// The weight of a term. A term that no document holds gets 0 where the formula has no value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Global {
    /// `1`
    None,
    /// `log(N/df)`
    Idf,
    /// `log(1 + N/df)`
    SmoothIdf,
    /// `log((1 + N)/(1 + df)) + 1`, as in scikit-learn
    SklearnIdf,
    /// `max(0, log((N − df)/df))`
    Probabilistic,
    /// `log(1 + (N − df + 0.5)/(df + 0.5))`, as in Lucene
    Bm25,
    /// `1 + Σ p·ln p / ln N`, where `p` is a document's share of the term's occurrences
    Entropy,
    /// `log(N/df) + 1`, as in scikit-learn without smoothing
    IdfPlusOne,
}

/// What each row is divided by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Norm {
    /// Nothing.
    None,
    /// The sum of its entries.
    L1,
    /// Its Euclidean length.
    L2,
    /// `(1 − slope)·(mean distinct terms in a document) + slope·(its distinct terms)`
    PivotedUnique {
        /// From 0 to 1.
        slope: f64,
    },
}

/// One way to weight counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scheme {
    /// The weight of a count.
    pub local: Local,
    /// The weight of a term.
    pub global: Global,
    /// What each row is divided by.
    pub norm: Norm,
    /// The base of each `log` in the formulas.
    pub log_base: f64,
}

impl Scheme {
    /// Checks the ranges of the parameters, as fitting does first.
    pub fn validate(&self) -> Result<(), WeightError> {
        let require = |ok: bool, name, allowed| match ok {
            true => Ok(()),
            false => Err(WeightError::InvalidParameter { name, allowed }),
        };
        if let Local::Bm25 { k1, b } = self.local {
            require((0.0..f64::INFINITY).contains(&k1), "k1", "finite and not negative")?;
            require((0.0..=1.0).contains(&b), "b", "from 0 to 1")?;
        }
        if let Norm::PivotedUnique { slope } = self.norm {
            require((0.0..=1.0).contains(&slope), "the slope", "from 0 to 1")?;
        }
        require(self.log_base > 1.0 && self.log_base.is_finite(), "the log base", "above 1")
    }

    pub(crate) fn log(&self, value: f64) -> f64 {
        value.ln() / self.log_base.ln()
    }

    pub(crate) fn dampen(&self, count: f64) -> f64 {
        if count < 1.0 { count } else { 1.0 + self.log(count) }
    }

    /// The part of the local weight that depends on the count alone, which is above 0.
    pub(crate) fn of_count(&self, count: f64) -> f64 {
        match self.local {
            Local::Raw | Local::Augmented | Local::Bm25 { .. } => count,
            Local::Binary => 1.0,
            Local::Log | Local::LogAverage => self.dampen(count),
            Local::PlainLog => 1.0 + self.log(count),
            Local::LogOnePlus => self.log(1.0 + count),
            Local::DoubleLog => self.dampen(self.dampen(count)),
        }
    }

    /// The global weight of one term. `entropy` is its `−Σ p·ln p`, which few schemes use.
    pub fn of_term(&self, documents: f64, df: f64, entropy: f64) -> f64 {
        match self.global {
            Global::None => 1.0,
            Global::SklearnIdf => self.log((1.0 + documents) / (1.0 + df)) + 1.0,
            Global::Bm25 => self.log(1.0 + (documents - df + 0.5) / (df + 0.5)),
            _ if df == 0.0 => 0.0,
            Global::Idf => self.log(documents / df),
            Global::IdfPlusOne => self.log(documents / df) + 1.0,
            Global::SmoothIdf => self.log(1.0 + documents / df),
            Global::Probabilistic => self.log((documents - df) / df).max(0.0),
            Global::Entropy if documents <= 1.0 => 1.0,
            // An evenly spread term weighs exactly 0, or scaling its row would blow rounding up.
            Global::Entropy => {
                Some(1.0 - entropy / documents.ln()).filter(|&w| w > 1e-12).unwrap_or(0.0)
            }
        }
    }
}
