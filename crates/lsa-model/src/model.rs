//! A fitted model: opening, saving and folding in.

use std::error::Error;
use std::path::Path;

use lsa_core::{Csr, Progress};
use lsa_counts::{Counter, Tally};
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;
use lsa_neighbors::Points;
use lsa_sparse::drop_unused_columns;
use lsa_store::Container;
use lsa_weight::Weigher;

use crate::postings::StoredWeights;
use crate::reading::widen;
use crate::space::{ENSEMBLE, MAIN, Space, empty_rows};
use crate::sparse::StoredCounts;
use crate::vocabulary::Vocabulary;
use crate::{Collection, Document, Documents, Info, ModelError, Result};

/// A fitted pipeline, with its documents.
///
/// Each part of a saved model is checked when a question first needs it. So any question can fail,
/// if that part of the file is damaged.
pub struct Model {
    pub(crate) container: Container,
    pub(crate) info: Info,
    pub(crate) documents: Documents,
    pub(crate) vocabulary: Vocabulary,
    /// Documents × spellings, before pruning.
    pub(crate) counts: StoredCounts,
    pub(crate) space: Option<Space>,
    /// Terms × documents, before pruning.
    pub(crate) postings: StoredWeights,
    /// What a thorough fit adds.
    pub(crate) ensemble: Option<Space>,
    pub(crate) graph: Option<StoredWeights>,
}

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
    pub(crate) fn from_container(container: Container) -> Result<Self> {
        let info = Info::open(&container)?;
        let vocabulary = Vocabulary::open(&container, info.terms)?;
        Ok(Self {
            documents: Documents::open(&container, info.documents)?,
            counts: StoredCounts::open(
                &container,
                "counts",
                (info.documents, vocabulary.spellings.len()),
            )?,
            space: Space::open(&container, MAIN, &info.fitted, &info)?,
            postings: StoredWeights::open(&container, "postings")?,
            ensemble: Space::open(&container, ENSEMBLE, &info.ensemble, &info)?,
            graph: info
                .options
                .thorough
                .then(|| StoredWeights::open(&container, "graph"))
                .transpose()?,
            vocabulary,
            info,
            container,
        })
    }

    /// Loads a saved model. What happens to the file after that does not matter.
    pub fn open(path: &Path) -> Result<Self> {
        Self::from_container(Container::open(path)?)
    }

    /// Maps a saved model, so that each question reads only what it needs. This is for short-lived
    /// processes: they die if the file is overwritten in place meanwhile, as `cp` does.
    pub fn map(path: &Path) -> Result<Self> {
        Self::from_container(Container::map(path)?)
    }

    /// From the bytes of a model's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_container(Container::from_bytes(bytes)?)
    }

    /// Writes the model to one file. If that fails, an earlier file at `path` is intact.
    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(self.container.save(path)?)
    }

    /// Writes the bytes of the model's file.
    pub fn write_to(&self, out: &mut impl std::io::Write) -> Result<()> {
        Ok(self.container.write_to(out)?)
    }

    /// Checks the whole file now, rather than each part on first use.
    pub fn verify(&self) -> Result<()> {
        Ok(self.container.verify()?)
    }

    /// Options, sizes and convergence.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// Ids, labels and excerpts.
    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    /// The most common spelling of a column's term.
    pub fn term(&self, column: usize) -> Result<&str> {
        self.vocabulary.shown(column)
    }

    /// A row for each document.
    pub fn document_vectors(&self) -> Result<MatRef<'_, f32>> {
        self.require_documents()?;
        self.space()?.documents()
    }

    /// The vector of each text.
    pub fn transform(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Transformed> {
        self.vectors(&self.tally(texts)?, Role::Document)
    }

    /// Counts new documents by the model's rules.
    pub fn read<E: Error + Send + Sync + 'static>(
        &self,
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        progress: &dyn Progress,
    ) -> Result<Collection> {
        Collection::count(
            documents,
            Counter::with_analyzer(&self.info.analyzer),
            Default::default(),
            progress,
        )
    }

    /// [`transform`](Self::transform), for documents from [`read`](Self::read) or a matrix.
    pub fn transform_counted(&self, documents: &Collection) -> Result<Transformed> {
        self.require_own_rules(documents)?;
        self.vectors(&documents.tally, Role::Document)
    }

    /// Text that was counted by other rules has other terms, and would get wrong vectors.
    pub(crate) fn require_own_rules(&self, documents: &Collection) -> Result<()> {
        let agrees = documents.catalog.is_from_counts || documents.analyzer == self.info.analyzer;
        if agrees { Ok(()) } else { Err(ModelError::OtherRules) }
    }

    pub(crate) fn tally(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Tally<f64>> {
        Ok(widen(self.info.analyzer.read(texts)?.tally()))
    }

    pub(crate) fn require_documents(&self) -> Result<()> {
        if self.info.documents > 0 { Ok(()) } else { Err(ModelError::NoDocuments) }
    }

    pub(crate) fn spaces(&self) -> impl Iterator<Item = &Space> {
        self.space.iter().chain(&self.ensemble)
    }

    pub(crate) fn space(&self) -> Result<&Space> {
        self.space.as_ref().ok_or(ModelError::NoSpace)
    }

    pub(crate) fn vectors(&self, tally: &Tally<f64>, role: Role) -> Result<Transformed> {
        self.vectors_of(self.vocabulary.project(tally)?, role)
    }

    /// Of counts in the model's columns.
    pub(crate) fn vectors_of(&self, counts: Csr<f64>, role: Role) -> Result<Transformed> {
        let weighted = self.weigh(counts, role)?;
        Ok(match &self.space {
            Some(space) => {
                let (vectors, empty) = space.fold_in(weighted)?;
                Transformed { vectors: Vectors::Dense(vectors), empty }
            }
            None => Transformed {
                empty: empty_rows(weighted.view()),
                vectors: Vectors::Sparse(weighted),
            },
        })
    }

    /// The directions of counts in the model's columns, between which the dot product is the cosine.
    pub(crate) fn directions(&self, counts: Csr<f64>) -> Result<Points> {
        let weighted = self.weigh(counts, Role::Document)?;
        Ok(match &self.space {
            Some(space) => Points::unit_dense(space.points_of(weighted)?.view(), 0.0),
            None => Points::unit_sparse(weighted.view()),
        })
    }

    /// The documents at unit length, so that their dot product is their similarity. Empty ones are zero.
    pub fn document_points(&self) -> Result<Points> {
        Ok(match &self.space {
            Some(space) => Points::unit_dense(space.points()?, 0.0),
            None => Points::unit_sparse(self.weighted_documents()?.view()),
        })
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

    /// The matrix that the reducer saw.
    pub(crate) fn weighted_documents(&self) -> Result<Csr<f32>> {
        self.require_documents()?;
        let counts = self.counts.rows(0..self.info.documents)?;
        self.weigh(self.vocabulary.project_own(counts.view())?, Role::Document)
    }

    /// Reads only the weights of the terms that occur.
    pub(crate) fn weigh(&self, counts: Csr<f64>, role: Role) -> Result<Csr<f32>> {
        let (shape, weighting) = (counts.shape(), self.info.options.weighting());
        let (counts, used) = drop_unused_columns(counts);
        let weights = &self.vocabulary.weights[role as usize];
        let weigher = Weigher {
            scheme: [weighting.documents, weighting.queries][role as usize],
            term_weights: used
                .iter()
                .map(|&column| weights.at(column))
                .collect::<Result<_, _>>()?,
            mean_length: self.info.mean_size.0,
            mean_distinct: self.info.mean_size.1,
        };
        let (offsets, indices, values) = weigher.transform(counts.view())?.into_raw_storage();
        let indices = indices.into_iter().map(|column| used[column as usize] as u32).collect();
        Ok(Csr::new(shape, offsets, indices, values))
    }
}
