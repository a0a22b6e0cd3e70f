//! Adding and removing documents.

use std::path::Path;
use std::sync::Arc;

use lsa_model::{Budget, Change, Drift, ModelError, counted};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::files;
use crate::input::{Input, reading};
use crate::model::Model;
use crate::notes::describe_fit;
use crate::request::{AddRequest, RemoveRequest};

/// Beyond this share of changed documents, a refit is advised.
pub(super) const STALE: f64 = 0.3;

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
        model.is_changed_once = true;
        // The model may lie in a folder that the change reads.
        model.context.files.outputs.extend(path.canonicalize());
        let before = model.live.clone();
        change(&mut model)?;
        if Arc::ptr_eq(&before, &model.live) {
            return Ok(());
        }
        drop(before);
        model.save_locked(path)?;
        let info = model.parts()?.info();
        let documents = counted(model.parts()?.documents().count()?, "document");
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
    ///
    /// A small change is held beside the model, where searches see it at once. It is worked in by
    /// the first save or question about the whole collection.
    pub fn add(&mut self, documents: impl Into<Input>, request: &AddRequest) -> Result<()> {
        let budget = self.context.recent_budget()?;
        let highest = match self.defers() {
            true => self.live.highest_number(),
            false => self.parts()?.highest_number(),
        };
        let model = self.snapshot().model();
        let new = reading::additions(
            model,
            documents.into(),
            self.ask(highest)?,
            &budget,
            &self.context,
        )?;
        let change = Change { add: Some(&new), refit: request.refit, ..self.change(&budget) };
        let drift = self.apply(&change, Error::from)?;
        self.describe_drift(drift, request.refit);
        Ok(())
    }

    /// Fits again to the documents that it holds, as a fresh fit with its options would.
    pub fn refit(&mut self) -> Result<()> {
        let budget = self.context.budget()?;
        self.apply(&Change { refit: true, ..self.change(&budget) }, Error::from).map(drop)
    }

    /// Takes documents out, and by default fits again so that nothing of them stays.
    pub fn remove(&mut self, ids: &[impl AsRef<str>], request: &RemoveRequest) -> Result<()> {
        if ids.is_empty() {
            return Err(Error::usage("give the id of at least one document"));
        }
        let ids: Vec<&str> = ids.iter().map(AsRef::as_ref).collect();
        let budget = self.context.recent_budget()?;
        let refit = !request.keep_dimensions;
        let change = Change { remove: &ids, refit, ..self.change(&budget) };
        let explain = |error: ModelError| match refit && error.is_fit_failure() {
            true => Error::from(error)
                .because("the rest cannot be fitted again (--keep-dimensions skips that)"),
            false => error.into(),
        };
        self.apply(&change, explain).map(drop)
    }

    /// Whether adding or removing so many rows would most likely only be held beside it.
    pub fn has_room_for(&self, rows: usize) -> bool {
        let is_supervised = self.snapshot().model().info().options.method.is_supervised();
        rows <= self.live.room() && !is_supervised
    }

    pub(super) fn change<'a>(&self, budget: &'a Budget) -> Change<'a> {
        Change { seed: self.context.seed, budget: Some(budget), ..Change::default() }
    }

    /// Whether small changes are held beside the model. A limit on memory is better checked at once.
    fn defers(&self) -> bool {
        !self.is_changed_once && self.context.memory.is_none()
    }

    /// `explain` gets the error of a change that is not held beside the model.
    fn apply(
        &mut self,
        change: &Change,
        explain: impl FnOnce(ModelError) -> Error,
    ) -> Result<Drift> {
        let deferred = self.defers().then(|| self.live.defer(change));
        if let Some((live, drift)) = self.ask(deferred.transpose())?.flatten() {
            self.live = live.into();
            self.filters = self.filters.after_change().into();
            return Ok(drift);
        }
        let (changed, drift) = self.change_at_once(change, explain)?;
        self.replace_parts(changed);
        Ok(drift)
    }

    pub(super) fn change_at_once(
        &self,
        change: &Change,
        explain: impl FnOnce(ModelError) -> Error,
    ) -> Result<(lsa_model::Model, Drift)> {
        let old = self.parts()?;
        let (changed, drift) = self.ask(old.change(change, &self.context).map_err(explain))?;
        if change.refit || drift.new_labels > 0 {
            self.describe_refit(old, &changed);
        }
        Ok((changed, drift))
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

    fn describe_refit(&self, old: &lsa_model::Model, new: &lsa_model::Model) {
        describe_fit(new.info(), &self.context);
        if old.info().options.method != new.info().options.method {
            let k = new.info().dimensions();
            self.context.warn(format!(
                "the documents now give only {k} dimensions, so -k is lowered to that"
            ));
        }
        if !old.can_choose_terms_anew() {
            self.context.warn(
                "the model holds no word order, so it keeps to the phrases or n-grams that it had; a fresh fit chooses them anew",
            );
        }
    }
}
