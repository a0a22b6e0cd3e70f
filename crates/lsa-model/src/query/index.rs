//! The model as an index for search.

use lsa_core::Csr;
use lsa_search::Index;

use super::own_rows::Word;
use crate::error::{ModelError, Result};
use crate::model::Model;

/// A model, with what a batch of searches shares.
pub(crate) struct Searchable<'a> {
    pub model: &'a Model,
    pub graph: Option<Csr<f32>>,
}

impl Index for Searchable<'_> {
    type Error = ModelError;

    fn documents(&self) -> usize {
        self.model.info.documents
    }

    fn postings(&self, term: u32) -> Result<(&[u32], &[f32])> {
        self.model.postings.row(term as usize)
    }

    fn df(&self, term: u32) -> Result<usize> {
        self.model.postings.row_len(term as usize)
    }

    /// TF-IDF of unit length.
    fn terms_of(&self, document: usize) -> Result<Vec<(u32, f32)>> {
        let words = self.model.words_of(document)?;
        let weigh = |forms: &[Word]| {
            let term = forms[0].term;
            let count = forms.iter().map(|form| form.count).sum::<f64>();
            Ok((
                term,
                (count.ln_1p() * (self.documents() as f64 / self.df(term)? as f64).ln()) as f32,
            ))
        };
        let mut terms =
            words.chunk_by(|a, b| a.term == b.term).map(weigh).collect::<Result<Vec<_>>>()?;
        let length =
            terms.iter().map(|term| term.1 * term.1).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        terms.iter_mut().for_each(|term| term.1 /= length);
        Ok(terms)
    }

    fn point(&self, space: usize, document: usize, out: &mut [f32]) -> Result<()> {
        self.model.spaces().nth(space).ok_or(ModelError::NoSpace)?.unit_point(document, out)
    }

    fn graph(&self) -> Option<&Csr<f32>> {
        self.graph.as_ref()
    }
}
