//! Adding and removing documents.

use std::path::Path;

use lsa_model::{Change, Drift, ModelError, counted};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::files;
use crate::input::{Input, reading};
use crate::model::Model;
use crate::notes::describe_fit;
use crate::request::{AddRequest, RemoveRequest};

/// Beyond this share of changed documents, a refit is advised.
const STALE: f64 = 0.3;

impl Context {
    /// Changes the model in a file. It holds the file's lock from opening to saving, so that a
    /// second writer builds on the first. If `change` fails, the file stays as it was.
    pub fn change_file(
        &self,
        path: &Path,
        change: impl FnOnce(&mut Model) -> Result<()>,
    ) -> Result<()> {
        let _lock = files::lock(path)?;
        let mut model = self.open_for_one_job(path)?;
        change(&mut model)?;
        model.save_locked(path)?;
        let info = model.parts.info();
        let documents = counted(model.parts.documents().count()?, "document");
        let share = (info.changed as f64 / info.documents as f64).min(1.0);
        let advice =
            if share > STALE { "; `lsa add --refit` would renew its dimensions" } else { "" };
        self.note(format!(
            "Saved {} with {documents}, {:.0}% changed since it was fitted{advice}.",
            path.display(),
            100.0 * share
        ));
        Ok(())
    }
}

impl Model {
    /// Folds documents in. One with a known id replaces the old one. Clones are not changed.
    pub fn add(&mut self, documents: impl Into<Input>, request: &AddRequest) -> Result<()> {
        let budget = self.context.budget()?;
        let new = reading::additions(&self.parts, documents.into(), &budget, &self.context)?;
        let change = Change {
            add: Some(&new),
            refit: request.refit,
            budget: Some(&budget),
            ..self.change()
        };
        let (changed, drift) = self.ask(self.parts.change(&change, &self.context))?;
        let is_refitted = request.refit || drift.new_labels > 0;
        self.describe_drift(drift, request.refit);
        self.replace_with(changed, is_refitted);
        Ok(())
    }

    /// Fits again to the documents that it holds, as a fresh fit with its options would.
    pub fn refit(&mut self) -> Result<()> {
        let budget = self.context.budget()?;
        let change = Change { refit: true, budget: Some(&budget), ..self.change() };
        let (changed, _) = self.ask(self.parts.change(&change, &self.context))?;
        self.replace_with(changed, true);
        Ok(())
    }

    /// Takes documents out, and by default fits again so that nothing of them stays.
    pub fn remove(&mut self, ids: &[impl AsRef<str>], request: &RemoveRequest) -> Result<()> {
        if ids.is_empty() {
            return Err(Error::usage("give the id of at least one document"));
        }
        let ids: Vec<&str> = ids.iter().map(AsRef::as_ref).collect();
        let budget = self.context.budget()?;
        let refit = !request.keep_dimensions;
        let change = Change { remove: &ids, refit, budget: Some(&budget), ..self.change() };
        let explain = |error: ModelError| match refit && error.is_fit_failure() {
            true => Error::from(error)
                .because("the rest cannot be fitted again (--keep-dimensions skips that)"),
            false => error.into(),
        };
        let (changed, _) = self.ask(self.parts.change(&change, &self.context).map_err(explain))?;
        self.replace_with(changed, refit);
        Ok(())
    }

    fn change(&self) -> Change<'static> {
        Change { seed: self.context.seed, ..Change::default() }
    }

    fn describe_drift(&self, drift: Drift, asked_for_refit: bool) {
        let is_refitted = asked_for_refit || drift.new_labels > 0;
        if drift.replaced > 0 {
            let replaced = counted(drift.replaced, "document");
            let stale = if is_refitted {
                ""
            } else {
                " The dimensions reflect the old text until a --refit."
            };
            self.context.note(format!("Replaced {replaced} that had the same id.{stale}"));
        }
        if !is_refitted {
            let unknown = 100.0 * drift.unknown;
            let usual = 100.0 * drift.usual_unknown;
            self.context.note(format!(
                "Drift: the dimensions do not know {unknown:.1}% of the new words, against {usual:.1}% before."
            ));
        } else if !asked_for_refit {
            let labels = counted(drift.new_labels, "new label");
            self.context.note(format!("The model is fitted again, to learn {labels}."));
        }
    }

    fn replace_with(&mut self, changed: lsa_model::Model, is_refitted: bool) {
        if is_refitted {
            describe_fit(changed.info(), &self.context);
            if self.parts.info().options.method != changed.info().options.method {
                let k = changed.info().dimensions();
                self.context.warn(format!(
                    "the documents now give only {k} dimensions, so -k is lowered to that"
                ));
            }
            if !self.parts.can_choose_terms_anew() {
                self.context.warn(
                    "the model holds no word order, so it keeps to the phrases or n-grams that it had; a fresh fit chooses them anew",
                );
            }
        }
        self.parts = changed.into();
    }
}
