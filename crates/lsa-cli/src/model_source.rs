//! Getting a model: from its file, or by fitting one to documents.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use lsa_model::{Budget, Document, FitOptions, Intake, Model, ModelError};

use crate::args::{Common, ModelArgs, ReadArgs};
use crate::console::Console;
use crate::embed::MODEL;
use crate::failure::refuse;
use crate::input::{describe_language, intake, naming};
use crate::method::MethodName;
use crate::summary::describe_fit;

/// Documents, and how to fit a model to them.
pub struct Fitting<'a> {
    pub inputs: &'a [PathBuf],
    pub read: &'a ReadArgs,
    pub args: &'a ModelArgs,
    /// The method, unless the arguments name one.
    pub method: MethodName,
    pub keep_text: bool,
}

impl Fitting<'_> {
    pub fn run(&self, common: &Common, console: &Console) -> Result<Model> {
        self.fit(common, console, |options| {
            intake(self.inputs, self.read, &self.args.text, &self.args.keep_field, options, console)
        })
    }

    fn fit(
        &self,
        common: &Common,
        console: &Console,
        read: impl FnOnce((&FitOptions, &Budget)) -> Result<Intake>,
    ) -> Result<Model> {
        let options = self.args.options(self.method, common)?;
        let open = |path: &PathBuf| Model::open(path).with_context(|| path.display().to_string());
        let earlier = self.args.method.plsi.warm_start.as_ref().map(open).transpose()?;
        let budget = common.budget();
        let mut intake = read((&options, &budget))?;
        if !self.keep_text {
            intake.drop_excerpts();
        }
        if intake.is_streamed() {
            let (megabytes, folder) = (budget.memory >> 20, budget.temp_dir.display());
            console.note(&format!(
                "That is too much for {megabytes} MB of memory, so it goes through {folder}."
            ));
        }
        let model = intake.fit(earlier.as_ref(), console).with_context(|| naming(self.inputs))?;
        describe_fit(model.info(), console);
        Ok(model)
    }
}

/// A saved model, or documents to fit one to in memory.
#[derive(Args)]
pub struct ModelSource {
    /// A model file; or documents, to fit a model in memory with the options of `lsa fit`
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    #[command(flatten)]
    pub read: ReadArgs,
    #[command(flatten)]
    args: ModelArgs,
}

impl ModelSource {
    /// For a command that reads no other documents. `method` is the one that suits it.
    pub fn load(
        &self,
        method: MethodName,
        common: &Common,
        console: &Console,
    ) -> Result<Arc<Model>> {
        if is_model(&self.path) {
            refuse(
                &[("an option for reading documents", self.read != ReadArgs::default())],
                "to a saved model",
            )?;
        }
        self.load_beside_input(method, common, console)
    }

    /// For a command whose reading options also serve its other input.
    pub fn load_beside_input(
        &self,
        method: MethodName,
        common: &Common,
        console: &Console,
    ) -> Result<Arc<Model>> {
        if !is_model(&self.path) {
            let (inputs, read, args) = (std::slice::from_ref(&self.path), &self.read, &self.args);
            return Fitting { inputs, read, args, method, keep_text: true }
                .run(common, console)
                .map(Arc::new);
        }
        refuse(
            &[("an option for fitting", self.args != ModelArgs::default())],
            "to a saved model",
        )?;
        let model = match console.host_of(&self.path, MODEL) {
            Some(host) => host.model()?,
            None => open(&self.path, console)?.into(),
        };
        if model.info().stems_may_differ() {
            console.warn(
                "the model was fitted with other stemmers, so some words may not match; refit it",
            );
        }
        Ok(model)
    }

    /// Fits to the documents of the path, which the caller has read.
    pub fn fit_to(
        &self,
        documents: impl Iterator<Item = Document> + Send,
        method: MethodName,
        common: &Common,
        console: &Console,
    ) -> Result<Model> {
        let (inputs, read, args) = (std::slice::from_ref(&self.path), &self.read, &self.args);
        Fitting { inputs, read, args, method, keep_text: false }.fit(
            common,
            console,
            |(options, budget)| {
                let (documents, text) = (
                    documents.map(Ok::<_, ModelError>),
                    args.text.options_for(options, read.encoding)?,
                );
                let intake = Intake::read(documents, &text, options, budget, console)?;
                console.note(&describe_language(intake.analyzer()));
                Ok(intake)
            },
        )
    }

    pub fn is_saved(&self) -> bool {
        is_model(&self.path)
    }

    /// Makes a fit in memory keep this field.
    pub fn suggest_field(&mut self, field: &str) {
        if !self.is_saved() {
            self.args.keep_field.push(field.into());
        }
    }

    /// Few enough topics to read, for a fit in memory that names neither a number nor a method.
    pub fn suggest_dozen(&mut self) {
        if !self.is_saved() {
            self.args.method.suggest_dozen();
        }
    }

    /// A number of dimensions for a fit in memory that names neither one nor a method.
    pub fn suggest_k(&mut self, k: Option<usize>) {
        if !is_model(&self.path) {
            self.args.method.suggest_k(k);
        }
    }

    /// Makes a fit in memory use the labels, unless it names a method.
    pub fn suggest_supervised(&mut self) {
        if !is_model(&self.path) {
            self.args.method.suggest_supervised();
        }
    }

    /// Names the model in the error of a question to it.
    pub fn ask<T>(&self, answer: Result<T, ModelError>) -> Result<T> {
        answer.with_context(|| self.path.display().to_string())
    }
}

/// Mapping is quickest, but a command that waits on a stream must survive the file being overwritten.
pub fn open(path: &Path, console: &Console) -> Result<Model> {
    let model = if console.files.has_stream() { Model::open(path) } else { Model::map(path) };
    model.with_context(|| path.display().to_string())
}

/// By its extension too, so that a damaged model is not taken for documents.
fn is_model(path: &Path) -> bool {
    path == Path::new(MODEL)
        || lsa_store::is_container(path)
        || (path.extension().is_some_and(|extension| extension == "lsa") && !path.is_dir())
}
