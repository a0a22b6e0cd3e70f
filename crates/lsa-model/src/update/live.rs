//! A model that takes small changes quickly.

use std::sync::{Arc, OnceLock};

use lsa_core::{Progress, once};

use super::change::{Change, Drift};
use super::defer::Deferred;
use super::settle::settle;
use crate::budget::Budget;
use crate::error::Result;
use crate::model::Model;
use crate::query::snapshot::Snapshot;
use crate::stored::pending::Pending;

/// So many rows may be pending, and as many more as this part of the model's. Working them in then
/// costs each of them what a fixed number of rows cost, however large the model is.
const PENDING_ROWS: usize = 1024;
const PENDING_PART: usize = 32;

/// A model, and changes that are held beside it. It never changes: a change gives a new one, which
/// shares nearly all of its memory.
pub struct LiveModel {
    model: Arc<Model>,
    pending: Option<Pending>,
    settled: OnceLock<Model>,
}

impl From<Model> for LiveModel {
    fn from(model: Model) -> Self {
        Self { model: model.into(), pending: None, settled: OnceLock::new() }
    }
}

impl LiveModel {
    /// What a search needs, which costs nothing.
    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot { model: &self.model, pending: self.pending.as_ref() }
    }

    /// The model with all changes worked in, if that is at hand.
    pub fn settled(&self) -> Option<&Model> {
        if self.pending.is_some() { self.settled.get() } else { Some(&self.model) }
    }

    /// The model with all changes worked in. The first call goes over the whole collection.
    pub fn settle(&self, budget: &Budget, progress: &dyn Progress) -> Result<&Model> {
        let Some(pending) = &self.pending else { return Ok(&self.model) };
        once(&self.settled, || settle(&self.model, pending, budget, progress))
    }

    /// [`Model::highest_number`], which only the first call takes long to find.
    pub fn highest_number(&self) -> Result<u64> {
        let stored = self.model.lookups.numbered(&self.model.documents)?;
        let stored = stored.iter().rfind(|(_, row)| self.snapshot().stays(*row as usize));
        let added = self.pending.as_ref().and_then(|pending| pending.numbered.last());
        Ok(stored.map(|it| it.0).max(added.map(|it| it.0)).unwrap_or(0))
    }

    /// How many more rows may be added or removed before the changes must be worked in.
    pub fn room(&self) -> usize {
        let held = self.pending.as_ref().map_or(0, |it| it.added.len() + it.removed.len());
        (PENDING_ROWS + self.model.info.documents / PENDING_PART).saturating_sub(held)
    }

    /// Holds a change beside the model. `None` if it needs [`Model::change`]: it refits, it is
    /// large, or it leaves too little.
    pub fn defer(&self, change: &Change) -> Result<Option<(Self, Drift)>> {
        let model = &*self.model;
        model.require_documents()?;
        change.add.into_iter().try_for_each(|new| model.require_own_rules(new))?;
        let more = change.add.map_or(0, |new| new.ids().len()) + change.remove.len();
        if change.refit || more > self.room() {
            return Ok(None);
        }
        let mut drift = model.drift(change.add)?;
        if drift.new_labels > 0 {
            return Ok(None);
        }

        let mut deferred = Deferred::after(self.snapshot())?;
        let gone = change.remove.iter().map(|id| deferred.snapshot().rows_of(id));
        for rows in gone.collect::<Result<Vec<_>>>()? {
            // An id may be given twice.
            if deferred.snapshot().stays(rows.start) {
                deferred.remove(rows)?;
            }
        }
        if let Some(new) = change.add {
            for id in new.ids().iter() {
                if let Some(rows) = deferred.snapshot().find(id)? {
                    deferred.remove(rows)?;
                    drift.replaced += 1;
                }
            }
            deferred.add(new)?;
        }
        // A row with a vector must stay, or working the changes in could fail later.
        if deferred.pending.removed.len() + model.info.empty_documents >= model.info.documents {
            return Ok(None);
        }
        let pending = Some(deferred.pending);
        Ok(Some((Self { model: self.model.clone(), pending, settled: OnceLock::new() }, drift)))
    }
}
