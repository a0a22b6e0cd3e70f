//! The rows and terms of a model together with its pending changes, as a search sees them.

use std::borrow::Cow;
use std::ops::Range;

use lsa_core::{Csr, DocumentId, RowId};
use lsa_counts::{NO_COLUMN, Tally, merge_columns};
use lsa_neighbors::Hit;
use lsa_search::RowSet;
use lsa_sparse::SparseRows;
use rayon::prelude::*;

use super::own_rows::Word;
use super::transform::{Role, Transformed};
use crate::error::{ModelError, Result};
use crate::model::Model;
use crate::stored::documents::{Documents, keep_passages};
use crate::stored::pending::{AddedRow, Pending, TermChange};

/// A collection at one moment. Rows that were added since its model was made follow the model's,
/// and rows that were removed leave gaps.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) model: &'a Model,
    pub(crate) pending: Option<&'a Pending>,
}

impl<'a> From<&'a Model> for Snapshot<'a> {
    fn from(model: &'a Model) -> Self {
        Self { model, pending: None }
    }
}

impl<'a> Snapshot<'a> {
    /// The model without the changes. Its rules and dimensions are those of the snapshot.
    pub fn model(self) -> &'a Model {
        self.model
    }

    /// The number of rows, with the gaps.
    pub fn rows(self) -> usize {
        self.model.info.documents + self.pending.map_or(0, |pending| pending.added.len())
    }

    /// The rows that are no gaps.
    pub fn staying_rows(self) -> RowSet {
        let all = || {
            let mut all = RowSet::with_capacity(self.rows());
            all.insert_range(..);
            all
        };
        self.pending.map_or_else(all, |pending| pending.staying.clone())
    }

    /// [`staying_rows`](Self::staying_rows); `None` if there are no gaps.
    fn staying(self) -> Option<&'a RowSet> {
        self.pending.filter(|pending| !pending.removed.is_empty()).map(|pending| &pending.staying)
    }

    /// The rows among these that are no gaps. `None` stands for all.
    pub(crate) fn staying_among(self, among: Option<&'a RowSet>) -> Option<Cow<'a, RowSet>> {
        let Some((among, staying)) = among.zip(self.staying()) else {
            return among.or(self.staying()).map(Cow::Borrowed);
        };
        let mut both = staying.clone();
        both.intersect_with(among);
        Some(Cow::Owned(both))
    }

    pub(crate) fn added(self, row: usize) -> Option<&'a AddedRow> {
        self.pending?.added.get(row.checked_sub(self.model.info.documents)?)
    }

    /// What holds a row's id, text and fields, and its number there.
    pub fn locate(self, row: usize) -> (&'a Documents, usize) {
        match self.added(row) {
            Some(added) => (&added.batch.documents, added.at),
            None => (&self.model.documents, row),
        }
    }

    /// The id of a row.
    pub fn id(self, row: usize) -> Result<&'a str> {
        let (documents, row) = self.locate(row);
        documents.id(row)
    }

    /// [`Documents::texts`], for rows of the snapshot.
    pub fn texts<T: Send>(
        self,
        rows: &[usize],
        convert: impl Fn(String) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (stored, added) =
            rows.split_at(rows.partition_point(|&row| row < self.model.info.documents));
        let mut texts = self.model.documents.texts(stored, &convert)?;
        for (documents, row) in added.iter().map(|&row| self.locate(row)) {
            texts.push(convert(documents.text(row)?));
        }
        Ok(texts)
    }

    /// The rows of the document with this id, if there is one.
    pub(crate) fn find(self, id: &str) -> Result<Option<Range<usize>>> {
        if let Some(rows) = self.pending.and_then(|pending| pending.ids.get(id)) {
            return Ok(Some(rows.clone()));
        }
        let rows = self.model.lookups.rows(&self.model.documents, id)?;
        Ok(rows.filter(|rows| self.stays(rows.start)))
    }

    /// [`find`](Self::find), with an error for an unknown id.
    pub(crate) fn rows_of(self, id: &str) -> Result<Range<usize>> {
        if self.pending.is_none() {
            return self.model.documents.rows(id);
        }
        let Some(rows) = self.find(id)? else {
            let example = self.id((0..self.rows()).find(|&row| self.stays(row)).unwrap_or(0))?;
            return Err(ModelError::UnknownDocument { id: id.into(), example: example.into() });
        };
        Ok(rows)
    }

    pub(crate) fn stays(self, row: usize) -> bool {
        self.staying().is_none_or(|staying| staying.contains(row))
    }

    /// The number of a row's document, with the gaps.
    pub(crate) fn document_of(self, row: usize) -> Result<usize> {
        match self.added(row) {
            Some(added) => Ok(added.document),
            None => Ok(self.model.documents.document_of(row)?.0),
        }
    }

    /// The numbers that a row and its document have once the gaps are closed.
    pub fn place_of(self, row: usize) -> Result<(RowId, DocumentId)> {
        let document = self.document_of(row)?;
        let Some(pending) = self.pending else { return Ok((RowId(row), DocumentId(document))) };
        let closed = |gaps: &[u32], at: usize| at - gaps.partition_point(|&gap| gap < at as u32);
        let document = closed(&pending.removed_documents, document);
        Ok((RowId(closed(&pending.removed, row)), DocumentId(document)))
    }

    /// Keeps the first so many hits of each document.
    pub fn keep_passages(self, hits: &mut Vec<Hit>, most: usize) -> Result<()> {
        match self.model.documents.has_passages() {
            true => keep_passages(hits, most, |row| self.id(row)),
            false => Ok(()),
        }
    }

    /// The number of a term, even if only removed rows hold it.
    pub(crate) fn number_of(self, term: &str) -> Result<Option<u32>> {
        let stored = self.model.vocabulary.terms.find_sorted(term)?.map(|term| term as u32);
        Ok(stored.or_else(|| self.pending?.new_terms.get(term).copied()))
    }

    /// The number of a term that some row holds.
    pub(crate) fn term(self, term: &str) -> Result<Option<u32>> {
        let Some(term) = self.number_of(term)? else { return Ok(None) };
        Ok((self.change_of(term).is_none() || self.holders(term)? > 0).then_some(term))
    }

    /// The column of a term, if the model's dimensions know it.
    pub(crate) fn column(self, term: u32) -> Result<Option<usize>> {
        let is_stored = (term as usize) < self.model.vocabulary.terms.len();
        let column = is_stored.then(|| self.model.vocabulary.column(term as usize)).transpose()?;
        Ok(column.map(|column| column as usize).filter(|&column| column < self.model.info.terms))
    }

    pub(crate) fn change_of(self, term: u32) -> Option<&'a TermChange> {
        self.pending?.terms.get(&term)
    }

    /// The model's rows that hold a term, with the removed ones, and its stored weight in each.
    pub(crate) fn stored_postings(self, term: u32) -> Result<(&'a [u32], &'a [f32])> {
        match (term as usize) < self.model.vocabulary.terms.len() {
            true => self.model.postings.row(term as usize),
            false => Ok((&[], &[])),
        }
    }

    /// How many [`stored_postings`](Self::stored_postings) a term has. They are not read.
    pub(crate) fn stored_holders(self, term: u32) -> Result<usize> {
        match (term as usize) < self.model.vocabulary.terms.len() {
            true => self.model.postings.row_len(term as usize),
            false => Ok(0),
        }
    }

    /// How many rows hold a term.
    pub(crate) fn holders(self, term: u32) -> Result<usize> {
        let stored = self.stored_holders(term)?;
        let changed = |it: &TermChange| (stored + it.added.len()).saturating_sub(it.removed);
        Ok(self.change_of(term).map_or(stored, changed))
    }

    /// The words of a row. Those of one term follow each other.
    pub(crate) fn words_of(self, row: usize) -> Result<Vec<Word>> {
        let Some(AddedRow { batch, at, .. }) = self.added(row) else {
            return self.model.words_of(row);
        };
        let counts = batch.tally.matrix.slice_outer(*at..at + 1);
        let word = |(&spelling, &count)| {
            let term = batch.tally.lexicon.term_of[spelling as usize];
            Word { term: batch.terms[term as usize], spelling, count }
        };
        Ok(counts.indices().iter().zip(counts.data()).map(word).collect())
    }

    /// How one of a row's [words](Self::words_of) is spelled.
    pub(crate) fn spelling(self, row: usize, spelling: u32) -> Result<&'a str> {
        match self.added(row) {
            Some(added) => Ok(&added.batch.tally.lexicon.spellings[spelling as usize]),
            None => Ok(self.model.vocabulary.spellings.get(spelling as usize)?),
        }
    }

    /// Counts of new text in the model's columns, without the terms that no row holds any more.
    pub(crate) fn project(self, tally: &Tally<f64>) -> Result<Csr<f64>> {
        self.in_columns(tally, &self.terms_of(tally)?)
    }

    /// The [number](Self::term) of each term of some new text.
    pub(crate) fn terms_of(self, tally: &Tally<f64>) -> Result<Vec<Option<u32>>> {
        let terms = &tally.lexicon.terms;
        let places = (0..terms.len()).into_par_iter().with_min_len(1024);
        places.map(|at| self.term(&terms[at])).collect()
    }

    /// [`project`](Self::project), given the [numbers](Self::terms_of) of the terms.
    pub(crate) fn in_columns(self, tally: &Tally<f64>, terms: &[Option<u32>]) -> Result<Csr<f64>> {
        let column = |term: &Option<u32>| {
            let column = term.map_or(Ok(None), |term| self.column(term))?;
            Ok(column.map_or(NO_COLUMN, |column| column as u32))
        };
        let columns =
            tally.lexicon.by_spelling(&terms.iter().map(column).collect::<Result<Vec<_>>>()?);
        Ok(merge_columns(tally.matrix.view(), &columns, self.model.info.terms))
    }

    /// The vector of each text.
    pub fn transform(self, texts: &[impl AsRef<str> + Sync]) -> Result<Transformed> {
        self.model.vectors(self.project(&self.model.tally(texts)?)?, Role::Document)
    }

    /// The weights of all rows, in the model's columns.
    pub(crate) fn weighted_rows(self) -> Result<Csr<f32>> {
        let mut parts = vec![SparseRows::from(self.model.weighted_documents()?)];
        let added = self.pending.iter().flat_map(|pending| &pending.added);
        for AddedRow { batch, .. } in added.filter(|row| row.at == 0) {
            parts.push(self.model.weigh(self.model.vocabulary.project(&batch.tally)?)?.into());
        }
        Ok(SparseRows::stack(parts, self.model.info.terms))
    }
}
