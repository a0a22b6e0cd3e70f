//! Making a model's collection equal to its source.

use lsa_model::{Change, Differences, counted};

use super::update::STALE;
use crate::error::{Error, Result};
use crate::input::{Input, again};
use crate::model::Model;
use crate::request::AddRequest;
use crate::rows::Synced;

impl Model {
    /// Adds, replaces and removes documents so that it holds just those of the input. That is read
    /// with the options of the fit, unless it has its own, and files that have not changed are passed
    /// over. It fits again once much has changed. Clones are not changed.
    pub fn sync(&mut self, input: impl Into<Input>, request: &AddRequest) -> Result<Synced> {
        let budget = self.context.budget()?;
        let old = self.parts()?;
        self.ask(old.require_documents())?;
        let read = again::read(old, input.into(), &budget, &self.context)?;
        let Differences { added, changed, renamed, removed, unchanged, gone, changed_rows } =
            self.ask(old.differences(&read.unchanged, &read.documents))?;
        let mut synced = Synced { added, changed, renamed, removed, unchanged, refitted: false };
        self.context.note(describe(&synced));
        let is_same = added + changed + gone.len() == 0
            && !read.has_new_stamps
            && old.documents().reading() == Some(&read.notes);
        if is_same && !request.refit {
            return Ok(synced);
        }

        let changed_rows = old.info().changed + changed_rows;
        let is_stale = changed_rows as f64 > STALE * old.info().documents as f64;
        if is_stale {
            self.context.note("So much has changed since the fit that the model is fitted again.");
        }
        let change = Change {
            add: Some(&read.documents).filter(|new| !new.ids().is_empty()),
            remove: &gone.iter().map(String::as_str).collect::<Vec<_>>(),
            refit: request.refit || is_stale,
            ..self.change(&budget)
        };
        let (new, drift) = self.change_at_once(&change, Error::from)?;
        synced.refitted = change.refit || drift.new_labels > 0;
        let new = new.with_history(&read.notes, if synced.refitted { 0 } else { changed_rows });
        self.replace_parts(self.ask(new)?);
        Ok(synced)
    }
}

fn describe(synced: &Synced) -> String {
    let &Synced { added, changed, renamed, removed, unchanged, .. } = synced;
    if added + changed + renamed + removed == 0 {
        return format!("Nothing has changed in the {}.", counted(unchanged, "document"));
    }
    format!(
        "Documents: {added} new, {changed} changed, {renamed} renamed, {removed} removed, {unchanged} unchanged."
    )
}
