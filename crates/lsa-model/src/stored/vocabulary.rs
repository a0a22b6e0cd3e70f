//! The model's terms, and the way from words to its columns.

use lsa_core::{Csr, CsrView, TermId};
use lsa_counts::{Lexicon, NO_COLUMN, Strings, Tally, TermStatistics, merge_columns};
use lsa_store::{Array, Container, StringArray};

use super::consistency::require;
use crate::error::Result;

/// Spellings belong to terms, and the terms that were not pruned have a column.
pub struct Vocabulary {
    pub(crate) terms: StringArray,
    pub(crate) spellings: StringArray,
    /// The term of each spelling.
    pub(crate) term_of: Array<u32>,
    /// The column of each term.
    column_of: Array<u32>,
    /// The most common spelling, by column.
    shown: Array<u32>,
    /// Occurrences, by column.
    totals: Array<f64>,
    /// The global weights for documents and for queries, by column.
    pub(crate) weights: [Array<f64>; 2],
}

const WEIGHTS: [&str; 2] = ["columns.weights", "columns.query_weights"];

impl Vocabulary {
    pub(crate) fn put(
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

    pub(crate) fn open(container: &Container, columns: usize) -> Result<Self> {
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
    pub fn shown(&self, term: impl Into<TermId>) -> Result<&str> {
        Ok(self.spellings.get(self.shown.at(term.into().0)? as usize)?)
    }

    /// Each word as it was written, in lower case, with its column in
    /// [`unpruned_counts`](crate::Model::unpruned_counts). Those of one term follow each other.
    pub fn spellings(&self) -> Result<Vec<(&str, usize)>> {
        let pairs = self.spellings.iter().zip(self.term_of.all()?);
        pairs.map(|(spelling, &term)| Ok((spelling?, term as usize))).collect()
    }

    pub(crate) fn term(&self, column: usize) -> Result<usize> {
        Ok(self.term_of.at(self.shown.at(column)? as usize)? as usize)
    }

    /// The occurrences of each column's term.
    pub fn totals(&self) -> Result<&[f64]> {
        Ok(self.totals.get(0..self.shown.len())?)
    }

    /// The columns, from the most frequent term down.
    pub fn by_frequency(&self) -> Result<Vec<TermId>> {
        let totals = self.totals()?;
        let mut columns: Vec<TermId> = (0..totals.len()).map(TermId).collect();
        columns.sort_by(|a, b| totals[b.0].total_cmp(&totals[a.0]));
        Ok(columns)
    }

    /// For each column, whether it is more than a bare number.
    pub fn has_letter(&self) -> Result<Vec<bool>> {
        (0..self.shown.len())
            .map(|column| Ok(self.shown(column)?.contains(char::is_alphabetic)))
            .collect()
    }

    pub(crate) fn column(&self, term: usize) -> Result<u32> {
        let column = self.column_of.at(term)?;
        require(column == NO_COLUMN || (column as usize) < self.shown.len(), "terms.column")?;
        Ok(column)
    }

    /// The column of a term, which is folded and stemmed already, if it has one.
    pub fn find(&self, term: &str) -> Result<Option<TermId>> {
        let column = self.terms.find_sorted(term)?.map(|at| self.column(at)).transpose()?;
        Ok(column.filter(|&column| column != NO_COLUMN).map(|column| TermId(column as usize)))
    }

    /// Counts of new text, in the model's columns. Unknown and pruned words are dropped.
    pub fn project(&self, tally: &Tally<f64>) -> Result<Csr<f64>> {
        tally.project(self.shown.len(), |term| Ok(self.find(term)?.map(|column| column.0)))
    }

    pub(crate) fn lexicon(&self) -> Result<Lexicon> {
        let terms = self.terms.iter().collect::<Result<Strings, _>>()?;
        let spellings = self.spellings.iter().collect::<Result<_, _>>()?;
        require(
            self.term_of.all()?.iter().all(|&term| (term as usize) < terms.len()),
            "spellings.term",
        )?;
        Ok(Lexicon { terms, spellings, term_of: self.term_of.all()?.to_vec() })
    }

    /// The model's own counts by spelling, in its columns.
    pub(crate) fn project_own(&self, counts: CsrView<f64>) -> Result<Csr<f64>> {
        let columns = self.term_of.all()?.iter().map(|&term| self.column(term as usize));
        Ok(merge_columns(counts, &columns.collect::<Result<Vec<_>>>()?, self.shown.len()))
    }
}
