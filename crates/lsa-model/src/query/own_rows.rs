//! The model's own rows, as counts, weights and points.

use std::collections::BTreeMap;

use lsa_core::{Csr, CsrView, RowId, Silent, TermId};
use lsa_counts::{NO_COLUMN, merge_columns};
use lsa_lpi::Lpi;
use lsa_neighbors::Points;

use crate::error::Result;
use crate::method::Method;
use crate::method::lpi::LpiSettings;
use crate::model::Model;
use crate::stored::consistency::require;

/// One spelling in one row.
pub(crate) struct Word {
    pub term: u32,
    pub spelling: u32,
    pub count: f64,
}

impl Model {
    /// The counts of all rows, in the model's columns.
    pub fn document_counts(&self) -> Result<Csr<f64>> {
        self.require_documents()?;
        self.vocabulary.project_own(self.counts.rows(0..self.info.documents)?.view())
    }

    /// The counts of all rows in all terms, also those that were pruned.
    pub fn unpruned_counts(&self) -> Result<Csr<f64>> {
        self.require_documents()?;
        let counts = self.counts.rows(0..self.info.documents)?;
        let term_of = self.vocabulary.term_of.all()?;
        let terms = self.info.all_terms;
        require(
            terms <= term_of.len() && term_of.iter().all(|&term| (term as usize) < terms),
            "spellings",
        )?;
        Ok(merge_columns(counts.view(), term_of, terms))
    }

    /// The counts of one row, in the model's columns. Only that row is read.
    pub fn counts_of(&self, row: impl Into<RowId>) -> Result<Csr<f64>> {
        let mut counts = BTreeMap::new();
        for word in self.words_of(row.into().0)? {
            *counts.entry(self.vocabulary.column(word.term as usize)?).or_insert(0.0) += word.count;
        }
        counts.remove(&NO_COLUMN);
        let (columns, counts): (Vec<_>, Vec<_>) = counts.into_iter().unzip();
        Ok(Csr::new((1, self.info.terms), vec![0, columns.len() as u64], columns, counts))
    }

    /// The matrix that the method saw.
    pub fn weighted_documents(&self) -> Result<Csr<f32>> {
        self.weigh(self.document_counts()?)
    }

    /// The documents at unit length, so that their dot product is their similarity. Empty ones are zero.
    pub fn document_points(&self) -> Result<Points> {
        Ok(match &self.space {
            Some(space) => Points::unit_dense(space.points()?, 0.0),
            None => Points::unit_sparse(self.weighted_documents()?.view()),
        })
    }

    /// If the model is an LPI with too few dimensions for so many clusters, a wider one of its
    /// `weighted` documents.
    pub fn wider_map(&self, weighted: CsrView<f32>, clusters: usize) -> Result<Option<Lpi<f32>>> {
        let Method::Lpi(settings) = &self.info.options.method else { return Ok(None) };
        let unlabelled = vec![None; weighted.rows()];
        let fit = |wider: LpiSettings| {
            wider.fit(weighted, weighted, &unlabelled, self.info.options.seed, &Silent)
        };
        Ok(settings.widened(weighted.rows(), clusters).map(fit).transpose()?.map(|fit| fit.0))
    }

    /// How many documents have no vector, in any of their passages.
    pub fn empty_documents(&self) -> Result<usize> {
        if !self.documents.has_passages() {
            return Ok(self.info.empty_documents);
        }
        let points = self.document_points()?;
        let spans = self.documents.spans()?.into_iter();
        Ok(spans.filter(|rows| rows.clone().all(|row| points.is_zero(row))).count())
    }

    /// How many rows hold a term.
    pub fn holders(&self, term: impl Into<TermId>) -> Result<usize> {
        match self.info.documents {
            0 => Ok(0),
            _ => self.postings.row_len(self.vocabulary.term(term.into().0)?),
        }
    }

    /// The words of a row, in the order of their terms.
    pub(crate) fn words_of(&self, row: usize) -> Result<Vec<Word>> {
        let counts = self.counts.rows(row..row + 1)?;
        let word = |(&spelling, &count)| {
            Ok(Word { term: self.vocabulary.term_of.at(spelling as usize)?, spelling, count })
        };
        counts.indices().iter().zip(counts.data()).map(word).collect()
    }
}
