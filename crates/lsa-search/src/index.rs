use std::convert::Infallible;

use lsa_core::Csr;
use lsa_linalg::Panel;
use lsa_neighbors::{ROUNDING, inverse_lengths};
use lsa_sparse::transpose;

/// A query, in the terms and spaces of an [`Index`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Terms, and how often each is in the query.
    pub terms: Vec<(u32, f32)>,
    /// Its point in each latent space, which may be zero.
    pub points: Vec<Vec<f32>>,
}

/// Brings a term's stored weights up to date.
pub trait Correction {
    /// The right weight in place of the one that is stored for a document.
    fn of(&self, document: u32, weight: f32) -> f32;

    /// [`of`](Self::of), for up to [`RUN`] postings at once.
    fn apply(&self, documents: &[u32], weights: &mut [f32]);
}

/// The most postings that are corrected at once.
pub const RUN: usize = 256;

/// For an index that needs none.
impl Correction for Infallible {
    fn of(&self, _: u32, _: f32) -> f32 {
        match *self {}
    }

    fn apply(&self, _: &[u32], _: &mut [f32]) {}
}

/// What ranking needs to know of a collection.
pub trait Index {
    /// Why a part could not be read.
    type Error;

    /// The number of documents.
    fn documents(&self) -> usize;

    /// The documents that hold a term, in order, and its weight in each, which is positive.
    fn postings(&self, term: u32) -> Result<(&[u32], &[f32]), Self::Error>;

    /// The postings of documents that came after all those in [`postings`](Self::postings).
    fn later_postings(&self, _term: u32) -> Result<(Vec<u32>, Vec<f32>), Self::Error> {
        Ok(Default::default())
    }

    /// What corrects the weights of a term's [`postings`](Self::postings), in an index that has
    /// changed since they were written.
    fn correction(&self, _term: u32) -> Result<Option<impl Correction>, Self::Error> {
        Ok(None::<Infallible>)
    }

    /// No document has a higher weight for the term than this.
    fn highest_weight(&self, term: u32) -> Result<f32, Self::Error> {
        Ok(self.postings(term)?.1.iter().copied().fold(0.0, f32::max))
    }

    /// How many documents hold a term.
    fn df(&self, term: u32) -> Result<usize, Self::Error> {
        Ok(self.postings(term)?.0.len())
    }

    /// The terms of a document, and its weight for each.
    fn terms_of(&self, document: usize) -> Result<Vec<(u32, f32)>, Self::Error>;

    /// Overwrites `out` with a document's unit vector in a space, or with zeros if it has none.
    fn point(&self, space: usize, document: usize, out: &mut [f32]) -> Result<(), Self::Error>;

    /// Hints that a document's points will soon be read.
    fn prefetch(&self, _document: usize) {}

    /// Overwrites `out`, which has a row for each unit vector and a column for each document, with
    /// numbers that their cosines cannot pass. The tighter they are, the fewer cosines are computed.
    fn ceilings(
        &self,
        _space: usize,
        _units: &Panel<f32>,
        out: &mut Panel<f32>,
    ) -> Result<(), Self::Error> {
        out.as_mut_slice().fill(1.0 + ROUNDING);
        Ok(())
    }

    /// Each document's nearest neighbours and their weights, if those are known. It may lack the
    /// last documents.
    fn graph(&self) -> Option<&Csr<f32>> {
        None
    }
}

/// An [`Index`] in memory, with one latent space.
#[derive(Clone, Debug)]
pub struct MemoryIndex {
    weights: Csr<f32>,
    postings: Csr<f32>,
    vectors: Panel<f32>,
    scales: Vec<f32>,
}

impl MemoryIndex {
    /// From documents × terms of positive weights, and a vector for each document.
    pub fn new(weights: Csr<f32>, vectors: Panel<f32>) -> Self {
        Self {
            postings: transpose(weights.view()),
            scales: inverse_lengths(vectors.view()),
            weights,
            vectors,
        }
    }
}

impl Index for MemoryIndex {
    type Error = Infallible;

    fn documents(&self) -> usize {
        self.weights.rows()
    }

    fn postings(&self, term: u32) -> Result<(&[u32], &[f32]), Infallible> {
        let range = self.postings.indptr().outer_inds_sz(term as usize);
        Ok((&self.postings.indices()[range.clone()], &self.postings.data()[range]))
    }

    fn terms_of(&self, document: usize) -> Result<Vec<(u32, f32)>, Infallible> {
        let row = self.weights.slice_outer(document..document + 1);
        Ok(row.indices().iter().copied().zip(row.data().iter().copied()).collect())
    }

    fn point(&self, _: usize, document: usize, out: &mut [f32]) -> Result<(), Infallible> {
        out.iter_mut()
            .zip(self.vectors.row(document))
            .for_each(|(out, value)| *out = value * self.scales[document]);
        Ok(())
    }
}
