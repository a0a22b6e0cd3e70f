//! The model as an index for search: BM25 weights of all terms, pruned or not.

use std::ops::Range;

use lsa_core::{Csr, CsrView};
use lsa_counts::{Tally, merge_columns};
use lsa_search::Index;
use lsa_sparse::transpose;
use lsa_store::{Array, Container};
use lsa_weight::{Local, Scheme};

use crate::{Model, ModelError, Result};

pub(crate) const BM25: Scheme = Scheme { local: Local::Bm25 { k1: 1.5, b: 0.75 }, ..Scheme::BM25 };

/// A sparse matrix of weights in the model's file.
pub(crate) struct StoredWeights {
    offsets: Array<u64>,
    indices: Array<u32>,
    weights: Array<f32>,
}

impl StoredWeights {
    pub fn put(container: &mut Container, name: &str, matrix: Csr<f32>) {
        let (offsets, indices, weights) = matrix.into_raw_storage();
        container.put_array(&format!("{name}.offsets"), offsets);
        container.put_array(&format!("{name}.indices"), indices);
        container.put_array(&format!("{name}.weights"), weights);
    }

    pub fn open(container: &Container, name: &str) -> Result<Self> {
        let (offsets, indices) = (
            container.array(&format!("{name}.offsets"))?,
            container.array(&format!("{name}.indices"))?,
        );
        Ok(Self { offsets, indices, weights: container.array(&format!("{name}.weights"))? })
    }

    fn row(&self, row: usize) -> Result<(&[u32], &[f32])> {
        let range: Range<usize> = self.offsets.span(row)?;
        Ok((self.indices.get(range.clone())?, self.weights.get(range)?))
    }

    pub fn all(&self, shape: (usize, usize)) -> Result<Csr<f32>> {
        let matrix = Csr::try_new(
            shape,
            self.offsets.all()?.to_vec(),
            self.indices.all()?.to_vec(),
            self.weights.all()?.to_vec(),
        );
        Ok(matrix.map_err(|_| self.indices.damaged())?)
    }
}

/// Terms × documents.
pub(crate) fn postings(Tally { matrix, lexicon }: &Tally<f64>) -> Result<Csr<f32>> {
    let weigh = |counts: CsrView<f64>| BM25.fit(counts)?.transform::<_, f32>(counts);
    let weights = match lexicon.terms.len() == lexicon.spellings.len() {
        true => weigh(matrix.view())?,
        false => weigh(merge_columns(matrix.view(), &lexicon.term_of, lexicon.terms.len()).view())?,
    };
    Ok(transpose(weights.view()))
}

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
        Ok(self.model.postings.offsets.span(term as usize)?.len())
    }

    /// TF-IDF of unit length.
    fn terms_of(&self, document: usize) -> Result<Vec<(u32, f32)>> {
        let words = self.model.words_of(document)?;
        let weigh = |forms: &[(u32, u32, f64)]| {
            let (term, count) = (forms[0].0, forms.iter().map(|form| form.2).sum::<f64>());
            Ok((
                term,
                (count.ln_1p() * (self.documents() as f64 / self.df(term)? as f64).ln()) as f32,
            ))
        };
        let mut terms = words.chunk_by(|a, b| a.0 == b.0).map(weigh).collect::<Result<Vec<_>>>()?;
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

impl Model {
    /// The documents that hold a column's term.
    pub(crate) fn holders(&self, column: usize) -> Result<usize> {
        match self.info.documents {
            0 => Ok(0),
            _ => Ok(self.postings.offsets.span(self.vocabulary.term(column)?)?.len()),
        }
    }

    /// A document's term, spelling and count for each of its spellings, in the order of the terms.
    pub(crate) fn words_of(&self, document: usize) -> Result<Vec<(u32, u32, f64)>> {
        let counts = self.counts.rows(document..document + 1)?;
        let word = |(&spelling, &count)| {
            Ok((self.vocabulary.term_of.at(spelling as usize)?, spelling, count))
        };
        counts.indices().iter().zip(counts.data()).map(word).collect()
    }
}
