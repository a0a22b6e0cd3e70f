//! The small part of a model: all that is not an array.
//!
//! bincode stores fields by position, so every type reachable from [`Stored`] is part of the
//! file format. To change one, keep a copy of it for the old versions, add a new one, and
//! convert on opening, as `format_1.rs` does.
//! The saved models in `lsa-cli/tests/fixtures` fail if that is forgotten.

use lsa_counts::{Analyzer, Frequency, Language, NO_COLUMN, TermStatistics};
use lsa_lpi::LpiReport;
use lsa_plsi::{HeldOut, Mixing, TopicCurve};
use lsa_store::Container;
use lsa_svd::{Svd, SvdReport};
use serde::{Deserialize, Serialize};

use crate::{FitOptions, Result};

/// A model's options, sizes and convergence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Info {
    /// As they were given.
    pub options: FitOptions,
    /// The rules that text is read by.
    pub analyzer: Analyzer,
    /// The release of the stemmers that made the terms.
    pub stemmers: String,
    /// Rows: documents, or their passages.
    pub documents: usize,
    /// Rows that have no vector, and are nobody's neighbour.
    pub empty_documents: usize,
    /// Terms that the reducer sees.
    pub terms: usize,
    /// Terms before pruning.
    pub all_terms: usize,
    /// Occurrences of all terms.
    pub tokens: f64,
    /// The lower limit that was applied, given or by default.
    pub min_df: Frequency,
    /// The mean sum of a document's counts, and its mean number of terms, after pruning.
    pub mean_size: (f64, f64),
    /// What the method found.
    pub fitted: Fitted,
    /// The PLSI ensemble of a thorough fit.
    pub ensemble: Fitted,
    /// Rows added or removed since the fit.
    pub changed: usize,
}

/// What a method found, beside the vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    Words(SvdFit),
}

impl Fitted {
    /// The number of dimensions, if anything was reduced.
    pub fn dimensions(&self) -> Option<usize> {
        match self {
            Self::None => None,
            Self::Svd(fit) | Self::Words(fit) => Some(fit.singular_values.len()),
            Self::Plsi(fit) => Some(fit.mixing.shares.len()),
            Self::Lpi(fit) => Some(fit.offset.len()),
        }
    }

    /// Whether the solver met its tolerance.
    pub fn converged(&self) -> bool {
        match self {
            Self::None => true,
            Self::Svd(fit) | Self::Words(fit) => fit.converged,
            Self::Plsi(fit) => fit.converged,
            Self::Lpi(fit) => fit.report.converged,
        }
    }

    fn is_consistent(&self) -> bool {
        match self {
            Self::None => true,
            Self::Svd(fit) | Self::Words(fit) => [&fit.projected_mean, &fit.energy]
                .iter()
                .all(|by_dimension| Some(by_dimension.len()) == self.dimensions()),
            Self::Plsi(fit) => fit.mixing.is_consistent(),
            Self::Lpi(fit) => fit.offset.len() == fit.report.eigenvalues.len(),
        }
    }
}

/// What LPI found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LpiFit {
    /// Where the mean document would land, were it not taken away.
    pub offset: Vec<f64>,
    /// Eigenvalues, convergence, and the shape of the graph.
    pub report: LpiReport,
    /// The sampled recall of the graph, if that was approximate.
    pub recall: Option<f64>,
}

/// What PLSI found; [`lsa_plsi::PlsiReport`] explains the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct PlsiFit {
    pub mixing: Mixing,
    pub converged: bool,
    pub log_likelihood: Vec<f64>,
    pub perplexity: f64,
    pub held_out: Option<HeldOut>,
    /// If the number of topics was chosen on held-out documents.
    pub curve: Option<TopicCurve>,
}

/// What LSA or PCA found; [`lsa_svd::Svd`] and [`lsa_svd::SvdReport`] explain the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct SvdFit {
    pub singular_values: Vec<f64>,
    pub projected_mean: Vec<f64>,
    pub power: f64,
    pub converged: bool,
    pub residuals: Vec<f64>,
    pub energy: Vec<f64>,
    pub double_precision: bool,
}

impl SvdFit {
    pub(crate) fn new(svd: &Svd<f32>, report: SvdReport) -> Self {
        let SvdReport { converged, residuals, energy, double_precision, .. } = report;
        let (singular_values, projected_mean) =
            (svd.singular_values().to_vec(), svd.projected_mean().to_vec());
        Self {
            singular_values,
            projected_mean,
            power: svd.power(),
            converged,
            residuals,
            energy,
            double_precision,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Stored {
    V1(crate::format_1::Info),
    V2(Info),
}

const SECTION: &str = "metadata";

impl Info {
    /// Before anything is weighted or reduced.
    pub(crate) fn new(
        options: &FitOptions,
        analyzer: Analyzer,
        documents: usize,
        statistics: &TermStatistics,
        column_of: &[u32],
        min_df: Frequency,
    ) -> Self {
        Self {
            options: options.clone(),
            analyzer,
            stemmers: Language::STEMMERS.into(),
            documents,
            empty_documents: 0,
            terms: column_of.iter().filter(|&&column| column != NO_COLUMN).count(),
            all_terms: statistics.df.len(),
            tokens: statistics.totals.iter().sum(),
            min_df,
            mean_size: (1.0, 1.0),
            fitted: Fitted::None,
            ensemble: Fitted::None,
            changed: 0,
        }
    }

    /// The length of a document's vector: the number of terms, if nothing was reduced.
    pub fn dimensions(&self) -> usize {
        self.fitted.dimensions().unwrap_or(self.terms)
    }

    /// Whether this release may stem a word otherwise than the one that fitted the model.
    pub fn stems_may_differ(&self) -> bool {
        self.analyzer.stem && self.stemmers != Language::STEMMERS
    }

    pub(crate) fn put(self, container: &mut Container) {
        container.put_value(SECTION, &Stored::V2(self));
    }

    pub(crate) fn open(container: &Container) -> Result<Self> {
        let info = match container.value(SECTION)? {
            Stored::V1(info) => info.into(),
            Stored::V2(info) => info,
        };
        require(
            info.dimensions() > 0 && info.fitted.is_consistent() && info.ensemble.is_consistent(),
            SECTION,
        )?;
        Ok(info)
    }
}

/// Checksums catch accidents. This catches a file whose parts do not belong together.
pub(crate) fn require(is_consistent: bool, part: &str) -> Result<()> {
    if is_consistent { Ok(()) } else { Err(lsa_store::StoreError::damaged(part).into()) }
}
