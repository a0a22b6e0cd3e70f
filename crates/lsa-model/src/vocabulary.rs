//! The model's terms, and the way from words to its columns.

use lsa_core::{Csr, CsrView};
use lsa_counts::{Lexicon, NO_COLUMN, Strings, Tally, TermStatistics, merge_columns};
use lsa_store::{Array, Container, StringArray};

use crate::Result;
use crate::metadata::require;

/// Spellings belong to terms, and the terms that were not pruned have a column.
pub(crate) struct Vocabulary {
    terms: StringArray,
    pub spellings: StringArray,
    /// By spelling.
    pub term_of: Array<u32>,
    /// By term.
    column_of: Array<u32>,
    /// The most common spelling, by column.
    shown: Array<u32>,
    /// Occurrences, by column.
    pub totals: Array<f64>,
    /// The global weights for documents and for queries, by column.
    pub weights: [Array<f64>; 2],
}

const WEIGHTS: [&str; 2] = ["columns.weights", "columns.query_weights"];

impl Vocabulary {
    pub fn put(
        container: &mut Container,
        lexicon: Lexicon,
        column_of: Vec<u32>,
        statistics: &TermStatistics,
        weights: [Vec<f64>; 2],
    ) {
        let kept = || (0..column_of.len()).filter(|&term| column_of[term] != NO_COLUMN);
        container.put_array(
            "columns.spelling",
            kept().map(|term| statistics.shown[term]).collect::<Vec<_>>(),
        );
        container.put_array(
            "columns.total",
            kept().map(|term| statistics.totals[term]).collect::<Vec<_>>(),
        );
        container.put_strings("terms", lexicon.terms.into_parts());
        container.put_array("terms.column", column_of);
        container.put_strings("spellings", lexicon.spellings.into_parts());
        container.put_array("spellings.term", lexicon.term_of);
        WEIGHTS
            .into_iter()
            .zip(weights)
            .for_each(|(name, weights)| container.put_array(name, weights));
    }

    pub fn open(container: &Container, columns: usize) -> Result<Self> {
        let vocabulary = Self {
            terms: container.strings("terms")?,
            spellings: container.strings("spellings")?,
            term_of: container.array("spellings.term")?,
            column_of: container.array("terms.column")?,
            shown: container.array("columns.spelling")?,
            totals: container.array("columns.total")?,
            weights: [container.array(WEIGHTS[0])?, container.array(WEIGHTS[1])?],
        };
        require(vocabulary.shown.len() == columns, "columns.spelling")?;
        require(vocabulary.term_of.len() == vocabulary.spellings.len(), "spellings.term")?;
        Ok(vocabulary)
    }

    /// How a column's term is shown to people.
    pub fn shown(&self, column: usize) -> Result<&str> {
        Ok(self.spellings.get(self.shown.at(column)? as usize)?)
    }

    pub fn term(&self, column: usize) -> Result<usize> {
        Ok(self.term_of.at(self.shown.at(column)? as usize)? as usize)
    }

    /// For each column, whether it is more than a bare number.
    pub fn has_letter(&self) -> Result<Vec<bool>> {
        (0..self.shown.len())
            .map(|column| Ok(self.shown(column)?.contains(char::is_alphabetic)))
            .collect()
    }

    pub fn column(&self, term: usize) -> Result<u32> {
        let column = self.column_of.at(term)?;
        require(column == NO_COLUMN || (column as usize) < self.shown.len(), "terms.column")?;
        Ok(column)
    }

    /// The column of a term, if it has one.
    pub fn find(&self, term: &str) -> Result<Option<usize>> {
        let column = self.terms.find_sorted(term)?.map(|at| self.column(at)).transpose()?;
        Ok(column.filter(|&column| column != NO_COLUMN).map(|column| column as usize))
    }

    /// Counts of new text, in the model's columns. Unknown and pruned words are dropped.
    pub fn project(&self, tally: &Tally<f64>) -> Result<Csr<f64>> {
        tally.project(self.shown.len(), |term| self.find(term))
    }

    /// Counts of new text, by all of the model's terms.
    pub fn project_to_terms(&self, tally: &Tally<f64>) -> Result<Csr<f64>> {
        tally.project(self.terms.len(), |term| Ok(self.terms.find_sorted(term)?))
    }

    pub fn lexicon(&self) -> Result<Lexicon> {
        let (terms, spellings) = (
            self.terms.iter().collect::<Result<Strings, _>>()?,
            self.spellings.iter().collect::<Result<_, _>>()?,
        );
        require(
            self.term_of.all()?.iter().all(|&term| (term as usize) < terms.len()),
            "spellings.term",
        )?;
        Ok(Lexicon { terms, spellings, term_of: self.term_of.all()?.to_vec() })
    }

    /// The model's own counts by spelling, in its columns.
    pub fn project_own(&self, counts: CsrView<f64>) -> Result<Csr<f64>> {
        let columns = self.term_of.all()?.iter().map(|&term| self.column(term as usize));
        Ok(merge_columns(counts, &columns.collect::<Result<Vec<_>>>()?, self.shown.len()))
    }
}
