//! From new text to counts, weights and vectors, by the model's rules.

use std::error::Error;

use lsa_core::{Csr, Progress};
use lsa_counts::{Counter, Tally};
use lsa_linalg::Panel;
use lsa_neighbors::Points;
use lsa_sparse::drop_unused_columns;
use lsa_weight::Weigher;

use crate::budget::Budget;
use crate::corpus::catalog::Keep;
use crate::corpus::collection::{Collection, Reading, widen};
use crate::corpus::document::Document;
use crate::error::{ModelError, Result};
use crate::method::vectors::{Folded, empty_rows};
use crate::model::Model;

/// A vector for each of some texts.
#[derive(Clone, Debug, PartialEq)]
pub enum Vectors {
    /// In the latent space.
    Dense(Panel<f32>),
    /// The weighted terms, for the method `none`.
    Sparse(Csr<f32>),
}

/// What [`Model::transform`] gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Transformed {
    /// A row for each text.
    pub vectors: Vectors,
    /// The rows of texts without a word that the model uses. Their vectors are zero, or for PLSI
    /// the topics' shares.
    pub empty: Vec<usize>,
}

/// Which half of a weighting applies.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Document = 0,
    Query = 1,
}

impl Model {
    /// The vector of each text.
    pub fn transform(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Transformed> {
        self.vectors(self.count(texts)?, Role::Document)
    }

    /// Counts new documents by the model's rules.
    pub fn read<E: Error + Send + Sync + 'static>(
        &self,
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        progress: &dyn Progress,
    ) -> Result<Collection> {
        let reading = Reading {
            counter: Counter::with_analyzer(&self.info.analyzer),
            keep: &Keep::default(),
            passages: None,
            finds_phrases: false,
            keeps_order: false,
            budget: &Budget::unlimited(),
        };
        Collection::count(documents, reading, progress)
    }

    /// [`transform`](Self::transform), for documents from [`read`](Self::read) or a matrix.
    pub fn transform_counted(&self, documents: &Collection) -> Result<Transformed> {
        self.vectors(self.counts_of_collection(documents)?, Role::Document)
    }

    /// [`count`](Self::count), for documents from [`read`](Self::read) or a matrix.
    pub fn counts_of_collection(&self, documents: &Collection) -> Result<Csr<f64>> {
        self.require_own_rules(documents)?;
        self.vocabulary.project(&documents.tally)
    }

    /// Text that was counted by other rules has other terms, and would get wrong vectors.
    pub(crate) fn require_own_rules(&self, documents: &Collection) -> Result<()> {
        let agrees = documents.catalog.is_from_counts || documents.analyzer == self.info.analyzer;
        if agrees { Ok(()) } else { Err(ModelError::OtherRules) }
    }

    /// The counts of texts by their own spellings, whether or not the model knows them.
    pub fn tally(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Tally<f64>> {
        Ok(widen(self.info.analyzer.read(texts)?.tally()))
    }

    /// The counts of texts in the model's columns. Unknown and pruned words are dropped.
    pub fn count(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Csr<f64>> {
        self.vocabulary.project(&self.tally(texts)?)
    }

    /// [`transform`](Self::transform), for counts in the model's columns.
    pub fn transform_counts(&self, counts: Csr<f64>) -> Result<Transformed> {
        self.vectors(counts, Role::Document)
    }

    /// The weights of counts in the model's columns.
    pub fn weigh(&self, counts: Csr<f64>) -> Result<Csr<f32>> {
        self.weigh_as(counts, Role::Document)
    }

    /// The directions of counts in the model's columns, between which the dot product is the cosine.
    pub fn directions(&self, counts: Csr<f64>) -> Result<Points> {
        let weighted = self.weigh(counts)?;
        Ok(match &self.space {
            Some(space) => Points::unit_dense(space.fold_in(weighted)?.into_points().view(), 0.0),
            None => Points::unit_sparse(weighted.view()),
        })
    }

    pub(crate) fn vectors(&self, counts: Csr<f64>, role: Role) -> Result<Transformed> {
        let weighted = self.weigh_as(counts, role)?;
        let Some(space) = &self.space else {
            let empty = empty_rows(weighted.view());
            return Ok(Transformed { vectors: Vectors::Sparse(weighted), empty });
        };
        let Folded { vectors, empty, .. } = space.fold_in(weighted)?;
        Ok(Transformed { vectors: Vectors::Dense(vectors), empty })
    }

    /// Reads only the weights of the terms that occur.
    pub(crate) fn weigh_as(&self, counts: Csr<f64>, role: Role) -> Result<Csr<f32>> {
        let shape = counts.shape();
        let (counts, used) = drop_unused_columns(counts);
        let weighted = self.weigher(role, &used)?.transform(counts.view())?;
        let (offsets, indices, values) = weighted.into_raw_storage();
        let indices = indices.into_iter().map(|column| used[column as usize] as u32).collect();
        Ok(Csr::new(shape, offsets, indices, values))
    }

    /// The model's weighting, for a matrix that has only these of its columns.
    pub(crate) fn weigher(&self, role: Role, columns: &[usize]) -> Result<Weigher> {
        let weighting = self.info.options.weighting();
        let weights = &self.vocabulary.weights[role as usize];
        let term_weights = columns.iter().map(|&column| weights.at(column));
        Ok(Weigher {
            scheme: [weighting.documents, weighting.queries][role as usize],
            term_weights: term_weights.collect::<Result<_, _>>()?,
            mean_length: self.info.mean_size.0,
            mean_distinct: self.info.mean_size.1,
        })
    }
}
