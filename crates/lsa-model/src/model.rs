//! A fitted model: opening it, saving it, and its parts.

use std::path::Path;
use std::sync::OnceLock;

use lsa_core::{Csr, TermId};
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;
use lsa_store::Container;

use crate::error::{ModelError, Result};
use crate::format::open_info;
use crate::info::Info;
use crate::stored::counts::StoredCounts;
use crate::stored::documents::Documents;
use crate::stored::lookups::Lookups;
use crate::stored::space::{ENSEMBLE, MAIN, Space};
use crate::stored::vocabulary::Vocabulary;
use crate::stored::weights::StoredWeights;
use crate::stored::word_order;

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
    /// That graph as a matrix, once a search has needed it.
    pub(crate) neighbors: OnceLock<Csr<f32>>,
    pub(crate) lookups: Lookups,
}

impl Model {
    pub(crate) fn from_container(mut container: Container) -> Result<Self> {
        let info = open_info(&mut container)?;
        let vocabulary = Vocabulary::open(&container, info.terms)?;
        Ok(Self {
            documents: Documents::open(&container, info.documents)?,
            counts: StoredCounts::open(&container, (info.documents, vocabulary.spellings.len()))?,
            space: Space::open(&container, MAIN, &info.fitted, &info)?,
            postings: StoredWeights::open(&container, "postings")?,
            ensemble: Space::open(&container, ENSEMBLE, &info.ensemble, &info)?,
            graph: info
                .options
                .thorough
                .then(|| StoredWeights::open(&container, "graph"))
                .transpose()?,
            neighbors: OnceLock::new(),
            lookups: Lookups::default(),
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

    /// Opens the bytes of a model's file.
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
    pub fn term(&self, term: impl Into<TermId>) -> Result<&str> {
        self.vocabulary.shown(term)
    }

    /// A row for each document.
    pub fn document_vectors(&self) -> Result<MatRef<'_, f32>> {
        self.require_documents()?;
        self.space()?.documents()
    }

    /// A row for each term, such that cosines compare them: `V·Σ` for LSA and PCA, and
    /// `√P(topic|word)` for PLSI.
    pub fn term_vectors(&self) -> Result<Panel<f32>> {
        self.space()?.comparable_terms()
    }

    /// Its terms, and the way from words to its columns.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Its vectors; an error if its method reduces nothing.
    pub fn space(&self) -> Result<&Space> {
        self.space.as_ref().ok_or(ModelError::NoSpace)
    }

    /// Its own space, and then that of a thorough fit.
    pub(crate) fn spaces(&self) -> impl Iterator<Item = &Space> {
        self.space.iter().chain(&self.ensemble)
    }

    /// Refuses a model of word vectors, which has no documents.
    pub fn require_documents(&self) -> Result<()> {
        if self.info.documents > 0 { Ok(()) } else { Err(ModelError::NoDocuments) }
    }

    /// Whether it holds the order of its documents' words, as a model with phrases or with a
    /// limit on n-grams does unless it holds no text.
    pub fn has_word_order(&self) -> bool {
        word_order::is_in(&self.container)
    }

    /// Whether a refit can choose its terms as a fresh fit would. If not, it chooses among the
    /// phrases or n-grams that the model has.
    pub fn can_choose_terms_anew(&self) -> bool {
        let Info { analyzer, options, .. } = &self.info;
        self.has_word_order() || (analyzer.phrases.is_empty() && !options.loses_ngrams(analyzer))
    }
}
