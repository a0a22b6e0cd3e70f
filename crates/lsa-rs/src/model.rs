//! A fitted model, with the context that its questions are asked in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsa_analysis::Filters;
use lsa_core::Progress;
use lsa_model::{LiveModel, Snapshot};

use crate::context::Context;
use crate::error::{Error, Result, about};
use crate::files;

/// A fitted pipeline with its documents. Clones are cheap, and threads can share one.
#[derive(Clone)]
pub struct Model {
    pub(crate) live: Arc<LiveModel>,
    /// What searches have learned about the fields of `live`.
    pub(crate) filters: Arc<Filters>,
    /// Whether it is saved after one change, so that holding that beside the model gains nothing.
    pub(crate) is_changed_once: bool,
    /// The file that errors name: its own, or that of its documents.
    pub(crate) path: Option<PathBuf>,
    pub(crate) context: Context,
}

impl Context {
    /// Loads a saved model. What happens to the file after that does not matter.
    pub fn open(&self, path: &Path) -> Result<Model> {
        self.opened(path, lsa_model::Model::open(path))
    }

    /// Opens a saved model for a short job, which then reads only the parts that it needs. The
    /// process dies if the file is overwritten in place meanwhile, as `cp` does.
    pub fn open_for_one_job(&self, path: &Path) -> Result<Model> {
        // A job that reads standard input may run for as long as that stays open.
        match self.files.inputs.iter().any(|input| input == Path::new("-")) {
            true => self.open(path),
            false => self.opened(path, lsa_model::Model::map(path)),
        }
    }

    fn opened(
        &self,
        path: &Path,
        parts: Result<lsa_model::Model, impl Into<Error>>,
    ) -> Result<Model> {
        let parts = about(Some(path.display()), parts)?;
        if parts.info().stems_may_differ() {
            self.warn(
                "the model was fitted with other stemmers, so some words may not match; refit it",
            );
        }
        Ok(self.model_of(parts, Some(path.into())))
    }

    pub(crate) fn model_of(&self, parts: lsa_model::Model, path: Option<PathBuf>) -> Model {
        let live = Arc::new(parts.into());
        Model { live, filters: Arc::default(), is_changed_once: false, path, context: self.clone() }
    }
}

impl From<lsa_model::Model> for Model {
    fn from(parts: lsa_model::Model) -> Self {
        Context::default().model_of(parts, None)
    }
}

impl Model {
    /// [`Context::open`], in the default context.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Context::default().open(path.as_ref())
    }

    /// Opens the bytes of a model's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(lsa_model::Model::from_bytes(bytes)?.into())
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.ask(self.parts()?.write_to(&mut bytes))?;
        Ok(bytes)
    }

    /// Writes it to one file, once any change to that file has ended. If this fails, an earlier
    /// file is intact.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.context.update("saving", 0, None)?;
        // A change that is under way would otherwise put its older model over this one.
        let _lock = files::lock(path)?;
        self.save_locked(path)
    }

    pub(crate) fn save_locked(&self, path: &Path) -> Result<()> {
        self.parts()?.save(path).map_err(|error| Error::from(error).writing(path))
    }

    /// The same model, whose questions are asked in another context.
    pub fn with_context(&self, context: Context) -> Self {
        Self { context, ..self.clone() }
    }

    /// What lies below: its ids, terms, counts and vectors, for `lsa-analysis` or your own code.
    /// After an `add` or a `remove`, the first call works the changes in.
    pub fn parts(&self) -> Result<&lsa_model::Model> {
        match self.live.settled() {
            Some(parts) => Ok(parts),
            None => self.ask(self.live.settle(&self.context.budget()?, &self.context)),
        }
    }

    /// Its rows as a search sees them, with no change to work in first.
    pub fn snapshot(&self) -> Snapshot<'_> {
        self.live.snapshot()
    }

    pub(crate) fn replace_parts(&mut self, parts: lsa_model::Model) {
        self.live = Arc::new(parts.into());
        self.filters = Arc::default();
    }

    /// Names the model in the error of a question to it.
    pub(crate) fn ask<T>(&self, answer: Result<T, impl Into<Error>>) -> Result<T> {
        about(self.path.as_deref().map(Path::display), answer)
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let info = self.snapshot().model().info();
        let mut fields = formatter.debug_struct("Model");
        fields
            .field("method", &info.options.method.name())
            .field("rows", &self.snapshot().staying_rows().count_ones(..));
        fields.field("terms", &info.terms).field("k", &info.dimensions()).finish()
    }
}
