//! Getting a model: from its file, or by fitting one to documents.

use std::path::PathBuf;

use clap::Args;
use lsa_rs::request::{
    Condition, FitRequest, GroupRequest, Purpose, ReadRequest, Relation, refuse,
};
use lsa_rs::{Context, Input, Model, Result};

use crate::session::input;

/// A saved model, or documents to fit one to.
#[derive(Args)]
pub struct ModelSource {
    /// A model file; or documents, to fit a model in memory with the options of `lsa fit`
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    #[command(flatten)]
    pub read: ReadRequest,
    #[command(flatten)]
    pub fit: FitRequest,
}

impl ModelSource {
    /// For a command that reads no other documents.
    pub fn load(&self, purpose: Purpose, context: &Context) -> Result<Model> {
        self.refuse_unused_options()?;
        self.load_beside_input(purpose, context)
    }

    /// For a command that reads no other documents: a saved model has no use for these options.
    pub fn refuse_unused_options(&self) -> Result<()> {
        self.refuse_if_saved(
            "an option for reading documents",
            self.read != ReadRequest::default(),
        )?;
        self.refuse_fit_options()
    }

    fn refuse_fit_options(&self) -> Result<()> {
        self.refuse_if_saved("an option for fitting", self.fit != FitRequest::default())
    }

    fn refuse_if_saved(&self, option: &str, is_given: bool) -> Result<()> {
        refuse(&[(option, is_given && self.is_saved())], "to a saved model")
    }

    /// For a command whose reading options also serve its other input.
    pub fn load_beside_input(&self, purpose: Purpose, context: &Context) -> Result<Model> {
        if !self.is_saved() {
            let documents = self.input(std::slice::from_ref(&self.path));
            return context.fit(documents, &self.fit.clone().for_purpose(purpose));
        }
        self.refuse_fit_options()?;
        context.open_for_one_job(&self.path)
    }

    /// Documents that are read with the same options.
    pub fn input(&self, paths: &[PathBuf]) -> Input {
        input(paths, &self.read)
    }

    /// Takes the conditions of `--where` that are about the model's documents, and not about reading them.
    pub fn take_conditions(&mut self) -> Vec<Condition> {
        if self.is_saved() {
            return std::mem::take(&mut self.read.filters);
        }
        let taken: Vec<_> =
            self.read.filters.extract_if(.., |filter| filter.relation != Relation::Is).collect();
        for Condition { field, .. } in &taken {
            let is_kept =
                ["id", "label"].contains(&&**field) || self.fit.keep_field.contains(field);
            self.fit.keep_field.extend((!is_kept).then(|| field.clone()));
        }
        taken
    }

    /// Makes a fit keep the field that its documents will be grouped by.
    pub fn keep_field_of(&mut self, groups: &GroupRequest) {
        if !self.is_saved() {
            self.fit.keep_field.extend(groups.field_to_keep().cloned());
        }
    }

    /// The extension counts too, so that a damaged model is not taken for documents.
    pub fn is_saved(&self) -> bool {
        let is_named_so = self.path.extension().is_some_and(|extension| extension == "lsa");
        lsa_store::is_container(&self.path) || (is_named_so && !self.path.is_dir())
    }
}
