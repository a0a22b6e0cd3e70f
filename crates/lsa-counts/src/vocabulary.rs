//! A fitted vocabulary, which gives new text the columns of the collection.

use std::convert::Infallible;
use std::sync::OnceLock;

use hashbrown::HashMap;
use lsa_core::Csr;

use crate::{Analyzer, CountError, Counts, NO_COLUMN, Pruning, Strings, Tally, TextOptions};

/// The rules that a collection was read by, and the term of each column.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    analyzer: Analyzer,
    terms: Strings,
    words: Strings,
    /// It is made on first use, since many callers only want the counts of the fit.
    columns: OnceLock<HashMap<String, u32>>,
}

impl Vocabulary {
    /// Reads `texts`, and keeps the terms that `pruning` lets through. Also gives their counts.
    pub fn fit(
        texts: &[impl AsRef<str> + Sync],
        options: &TextOptions,
        pruning: &Pruning,
    ) -> Result<(Self, Csr<u32>), CountError> {
        let corpus = options.read(texts)?;
        Self::of_tally(corpus.analyzer().clone(), &corpus.tally(), pruning)
    }

    /// [`fit`](Self::fit), for text that was already counted by these rules.
    pub fn of_tally(
        analyzer: Analyzer,
        tally: &Tally,
        pruning: &Pruning,
    ) -> Result<(Self, Csr<u32>), CountError> {
        let statistics = tally.statistics();
        let allowed = analyzer.vocabulary();
        let column_of =
            tally.lexicon.columns(tally.matrix.rows(), &statistics, pruning, allowed.as_ref())?;
        let Counts { matrix, terms: words, column_of } = tally.in_columns(&statistics, column_of);
        let kept = tally.lexicon.terms.iter().zip(column_of).filter(|term| term.1 != NO_COLUMN);
        let terms = kept.map(|term| term.0).collect();
        Ok((Self { analyzer, terms, words, columns: OnceLock::new() }, matrix))
    }

    /// With a column for each of these terms, which are as `analyzer` makes them: folded and stemmed.
    pub fn new(analyzer: Analyzer, terms: Strings) -> Self {
        Self { analyzer, words: terms.clone(), terms, columns: OnceLock::new() }
    }

    /// The rules that text is read by.
    pub fn analyzer(&self) -> &Analyzer {
        &self.analyzer
    }

    /// The term of each column.
    pub fn terms(&self) -> &Strings {
        &self.terms
    }

    /// How to show each column to people: by its term's most common spelling.
    pub fn words(&self) -> &Strings {
        &self.words
    }

    /// Texts × columns. Words without a column are dropped.
    pub fn transform(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Csr<u32>, CountError> {
        Ok(self.project(&self.analyzer.read(texts)?.tally()))
    }

    /// [`transform`](Self::transform), for text that was already counted by its rules.
    pub fn project(&self, tally: &Tally) -> Csr<u32> {
        let columns =
            self.columns.get_or_init(|| self.terms.iter().map(String::from).zip(0..).collect());
        let column = |term: &str| Ok::<_, Infallible>(columns.get(term).map(|&at| at as usize));
        let Ok(counts) = tally.project(self.terms.len(), column);
        counts
    }
}
