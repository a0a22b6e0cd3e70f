//! What to fit, and the defaults that follow from a collection's size.

use lsa_counts::{Analyzer, Frequency, Lexicon, Pruning, TermStatistics};
use lsa_weight::Weighting;

use crate::budget::Budget;
use crate::error::Result;
use crate::method::Method;
use crate::method::contract::Settings;

/// What to fit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FitOptions {
    /// How to reduce the weighted matrix.
    pub method: Method,
    /// Which terms the reducer sees. The model keeps the counts of all.
    pub terms: TermOptions,
    /// By default TF-IDF: for supervised LPI times [`lsa_weight::class_factors`], and for LPI
    /// of short texts with the root of IDF. PLSI takes raw counts.
    pub weighting: Option<Weighting>,
    /// Whether to also fit a PLSI ensemble and a neighbour graph, for the best blended search.
    pub thorough: bool,
    /// Seeds the solver.
    pub seed: u64,
    /// Bytes that [`Model::fit`](crate::Model::fit) may use. A larger fit spills into the system's
    /// temporary folder, or is refused.
    pub memory: Option<u64>,
}

impl FitOptions {
    /// Checks what can be checked without the documents.
    pub fn validate(&self) -> Result<()> {
        self.weighting().documents.validate()?;
        self.weighting().queries.validate()?;
        self.method.settings().map_or(Ok(()), Settings::validate)
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget::new(self.memory.unwrap_or(u64::MAX))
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

    /// Whether counting leaves some n-grams out, so that a refit needs the order of the words.
    pub(crate) fn loses_ngrams(&self, analyzer: &Analyzer) -> bool {
        self.ngram_pruning(analyzer).max_terms.is_some() && analyzer.shape.has_word_ngrams()
    }

    /// The weighting chosen, or the method's default.
    pub fn weighting(&self) -> Weighting {
        let default = self.method.settings().map(Settings::default_weighting);
        self.weighting.or(default).unwrap_or_default()
    }
}

/// Which terms the reducer sees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
        Pruning {
            min_df: self.min_df.unwrap_or(Frequency::Documents(default_min_df(documents, df))),
            max_df: self.max_df.unwrap_or(Frequency::Share(1.0)),
            max_terms: self.max_terms,
        }
    }
}

/// A large collection can spare the terms that only one document has, unless it has no others.
pub(crate) fn default_min_df(documents: usize, df: &[u64]) -> u64 {
    1 + u64::from(documents >= 1000 && df.iter().any(|&df| df > 1))
}
