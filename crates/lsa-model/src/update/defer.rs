//! Notes a change beside a model, at the cost of the change alone.

use std::ops::Range;
use std::sync::Arc;

use lsa_linalg::Panel;

use crate::budget::Budget;
use crate::corpus::collection::Collection;
use crate::error::{ModelError, Result};
use crate::method::vectors::Folded;
use crate::model::Model;
use crate::query::own_rows::Word;
use crate::query::snapshot::Snapshot;
use crate::stored::document_writer::DocumentWriter;
use crate::stored::documents::Documents;
use crate::stored::pending::{AddedRow, Batch, Pending, Posting, TermChange};

/// Pending changes, while more are noted.
pub(super) struct Deferred<'a> {
    model: &'a Model,
    pub pending: Pending,
}

impl<'a> Deferred<'a> {
    pub fn after(Snapshot { model, pending }: Snapshot<'a>) -> Result<Self> {
        if let Some(pending) = pending {
            return Ok(Self { model, pending: pending.clone() });
        }
        let documents = model.documents.count()?;
        let staying = Snapshot::from(model).staying_rows();
        let pending =
            Pending { documents, staying, tokens: model.info.tokens, ..Pending::default() };
        Ok(Self { model, pending })
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot { model: self.model, pending: Some(&self.pending) }
    }

    /// Takes out the rows of one document.
    pub fn remove(&mut self, rows: Range<usize>) -> Result<()> {
        for row in rows.clone() {
            for forms in self.snapshot().words_of(row)?.chunk_by(|a, b| a.term == b.term) {
                self.pending.tokens -= count_of(forms);
                self.change_term(forms[0].term, |change| change.removed += 1);
            }
        }
        let id = self.snapshot().id(rows.start)?.to_owned();
        let document = self.snapshot().document_of(rows.start)? as u32;
        let Pending { ids, numbered, staying, removed, removed_documents, .. } = &mut self.pending;
        ids.remove_mut(&id);
        if let Ok(number) = id.parse() {
            numbered.remove_mut(&(number, rows.start));
        }
        staying.remove_range(rows.clone());
        let at = removed.partition_point(|&row| (row as usize) < rows.start);
        removed.splice(at..at, rows.map(|row| row as u32));
        removed_documents.insert(removed_documents.partition_point(|&it| it < document), document);
        Ok(())
    }

    /// Adds documents, none of whose ids is in the collection.
    pub fn add(&mut self, new: &Collection) -> Result<()> {
        let batch = Arc::new(self.batch_of(new)?);
        let first_row = self.snapshot().rows();
        for span in new.spans() {
            let id = &new.ids()[span.start];
            let rows = first_row + span.start..first_row + span.end;
            if let Ok(number) = id.parse() {
                self.pending.numbered.insert_mut((number, rows.start));
            }
            self.pending.ids.insert_mut(id.into(), rows);
            span.into_iter().try_for_each(|at| self.add_row(&batch, at))?;
            self.pending.documents += 1;
        }
        Ok(())
    }

    fn add_row(&mut self, batch: &Arc<Batch>, at: usize) -> Result<()> {
        let row = self.snapshot().rows();
        let length = batch.tally.matrix.slice_outer(at..at + 1).data().iter().sum();
        let document = self.pending.documents;
        self.pending.added.push_back_mut(AddedRow { batch: batch.clone(), at, document });
        self.pending.staying.grow_and_insert(row);
        self.pending.tokens += length;
        for forms in self.snapshot().words_of(row)?.chunk_by(|a, b| a.term == b.term) {
            let posting = Posting { row: row as u32, count: count_of(forms), length };
            self.change_term(forms[0].term, |change| change.added.push(posting));
        }
        Ok(())
    }

    fn change_term(&mut self, term: u32, edit: impl FnOnce(&mut TermChange)) {
        let mut change = self.pending.terms.get(&term).cloned().unwrap_or_default();
        edit(&mut change);
        self.pending.terms.insert_mut(term, change);
    }

    fn batch_of(&mut self, new: &Collection) -> Result<Batch> {
        let model = self.model;
        let mut terms = Vec::new();
        for term in new.tally.lexicon.terms.iter() {
            let next = (model.vocabulary.terms.len() + self.pending.new_terms.size()) as u32;
            let known = self.snapshot().number_of(term)?;
            if known.is_none() {
                self.pending.new_terms.insert_mut(term.into(), next);
            }
            terms.push(known.unwrap_or(next));
        }

        let counts = model.vocabulary.project(&new.tally)?;
        let raw = model.ensemble.as_ref().map(|space| (space, counts.map(|&count| count as f32)));
        let weighted = model.space.as_ref().zip(Some(model.weigh(counts)?));
        let points = weighted.into_iter().chain(raw).map(|(space, rows)| space.fold_in(rows));
        let points: Result<Vec<Panel<f32>>, ModelError> =
            points.map(|folded| folded.map(Folded::into_unit_points)).collect();

        let own = &model.documents;
        let mut writer =
            DocumentWriter::new(&own.keep(), own.has_passages(), &Budget::unlimited())?;
        writer.push(new.catalog.clone())?;
        let documents = Documents::open(&writer.finish(&[], None)?.container, new.ids().len())?;
        let Collection { tally, order, .. } = new;
        Ok(Batch { documents, tally: tally.clone(), order: order.clone(), terms, points: points? })
    }
}

fn count_of(forms: &[Word]) -> f64 {
    forms.iter().map(|form| form.count).sum()
}
