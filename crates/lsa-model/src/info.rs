//! The small part of a model: all that is not an array.

use lsa_counts::{Analyzer, Frequency, Language, NO_COLUMN, TermStatistics};

use crate::method::Fitted;
use crate::method::summary::Summary;
use crate::options::FitOptions;

/// A model's options, sizes and convergence.
#[derive(Clone, Debug, PartialEq)]
pub struct Info {
    /// The options of the fit, as they were given.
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

impl Info {
    /// What is known before anything is weighted or reduced.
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

    /// What the method found, for showing.
    pub fn summary(&self) -> Summary {
        self.fitted.findings().map(|findings| findings.summary(self.tokens)).unwrap_or_default()
    }
}
