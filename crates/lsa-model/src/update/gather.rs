//! The rows of a changed collection: those of the model that stay, and then the new ones.

use std::collections::HashSet;
use std::ops::Range;

use lsa_core::{Csr, Progress};
use lsa_counts::{Bounds, Corpus, Lexicon, SpillingCorpus, merge_columns};
use lsa_sparse::select_rows;

use crate::blocks::block_ranges;
use crate::budget::{Budget, lexicon_bytes, word_bytes};
use crate::corpus::collection::Collection;
use crate::error::{ModelError, Result};
use crate::fit::plan::Plan;
use crate::fit::tallied::{Tallied, TallyWriter, sizes_of};
use crate::model::Model;
use crate::stored::document_writer::{DocumentSections, DocumentWriter};
use crate::stored::word_order;

/// The memory for each token while a word order is read and joined with another.
const ORDER_TOKEN: u64 = 18;

/// It reads the model's file a part at a time, and gives each part's memory back.
pub(super) struct Gather<'a> {
    model: &'a Model,
    new: Option<&'a Collection>,
    /// For each of the model's rows, whether it stays.
    stays: Vec<bool>,
    /// The stamps of the rows that do not.
    broken_stamps: HashSet<u64>,
    /// The documents that new ones take the place of.
    pub replaced: usize,
    pub removed_rows: usize,
    budget: &'a Budget,
}

impl<'a> Gather<'a> {
    pub fn new(
        model: &'a Model,
        new: Option<&'a Collection>,
        remove: &[&str],
        budget: &'a Budget,
    ) -> Result<Self> {
        model.require_documents()?;
        let spellings = &model.vocabulary.spellings;
        let words = word_bytes(spellings.len(), spellings.bytes());
        budget.require(Budget::PROGRAM + 3 * words / 2 + 16 * model.info.documents as u64)?;

        let new_ids: HashSet<&str> = new.into_iter().flat_map(|new| new.ids().iter()).collect();
        let to_remove: HashSet<&str> = remove.iter().copied().collect();
        let mut met = HashSet::new();
        let mut gather = Self {
            model,
            new,
            stays: Vec::new(),
            broken_stamps: HashSet::new(),
            replaced: 0,
            removed_rows: 0,
            budget,
        };
        for rows in gather.batches() {
            for row in rows {
                let id = model.documents.id(row)?;
                let gone = new_ids.get(id).or_else(|| to_remove.get(id));
                met.extend(gone.copied());
                gather.removed_rows += usize::from(to_remove.contains(id));
                gather.stays.push(gone.is_none());
                if gone.is_some() {
                    gather.broken_stamps.insert(model.documents.stamp(row)?);
                }
            }
            model.container.release_pages();
        }
        if let Some(&id) = remove.iter().find(|id| !met.contains(*id)) {
            let example = model.documents.id(0)?.into();
            return Err(ModelError::UnknownDocument { id: id.into(), example });
        }
        if new_ids.is_empty() && !gather.stays.contains(&true) {
            return Err(ModelError::NothingLeft);
        }
        gather.replaced = new_ids.intersection(&met).count();
        Ok(gather)
    }

    pub fn new_rows(&self) -> usize {
        self.new.map_or(0, |new| new.ids().len())
    }

    /// Runs of the model's rows whose text takes a small part of the budget.
    fn batches(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let rows = self.model.info.documents;
        let parts =
            (self.model.documents.bytes() as u64).div_ceil((self.budget.memory / 64).max(1));
        let len = rows.div_ceil(parts.max(1) as usize);
        (0..rows).step_by(len).map(move |first| first..rows.min(first + len))
    }

    fn staying(&self, rows: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        rows.filter(|&row| self.stays[row])
    }

    /// The ids, labels, excerpts and fields.
    pub fn documents(&self) -> Result<DocumentSections> {
        let own = &self.model.documents;
        let mut writer = DocumentWriter::new(&own.keep(), own.has_passages(), self.budget)?;
        for rows in self.batches() {
            let mut catalog = own.catalog(self.staying(rows))?;
            catalog.clear_stamps(&self.broken_stamps);
            writer.push(catalog)?;
            self.model.container.release_pages();
        }
        if let Some(new) = self.new {
            writer.push(new.catalog.clone())?;
        }
        let mut sections = writer.finish(own.skipped(), own.first_term())?;
        own.reading().into_iter().for_each(|notes| notes.put(&mut sections.container));
        Ok(sections)
    }

    /// The words in order, if both the model and the new documents have that.
    pub fn order(&self, bounds: &Bounds) -> Result<Option<SpillingCorpus>> {
        let Model { container, info, .. } = self.model;
        let new = self.new.filter(|_| self.new_rows() > 0).map(|new| new.order.as_ref());
        if !self.model.has_word_order() || new.is_some_and(|order| order.is_none()) {
            return Ok(None);
        }
        let tokens = word_order::tokens(container) + new.flatten().map_or(0, Corpus::tokens);
        self.budget
            .require(Budget::PROGRAM + ORDER_TOKEN * tokens as u64 + 80 * info.documents as u64)?;
        let own = word_order::open(container, &info.analyzer, self.staying(0..info.documents))?;
        container.release_pages();
        let all = |corpus: &Corpus| (0..corpus.documents()).collect::<Vec<_>>();
        let joined = own.map(|own| match new.flatten() {
            Some(new) => Corpus::gather(&[(&own, &all(&own)), (new, &all(new))]),
            None => own,
        });
        Ok(joined.map(|corpus| SpillingCorpus::new(corpus, bounds.clone())))
    }

    /// The counts, without the words and phrases that only the rows that are gone held.
    pub fn counts(
        &self,
        sections: DocumentSections,
        bounds: &Bounds,
        progress: &dyn Progress,
    ) -> Result<Tallied> {
        let own = self.model.vocabulary.lexicon()?;
        let mut is_used = vec![false; own.spellings.len()];
        let mut entries = 0;
        self.for_each_block(bounds, progress, |rows| {
            mark_used(&rows, &mut is_used);
            entries += rows.nnz();
            Ok(())
        })?;
        let mut parts = vec![(&own, is_used)];
        if let Some(new) = self.new.map(Collection::tally) {
            let mut is_used = vec![false; new.matrix.cols()];
            mark_used(&new.matrix, &mut is_used);
            entries += new.matrix.nnz();
            parts.push((&new.lexicon, is_used));
        }
        let all_words = parts.iter().map(|part| lexicon_bytes(part.0)).sum::<u64>();
        self.budget.require(Budget::PROGRAM + sections.resident + 3 * all_words / 2)?;
        let borrowed: Vec<_> = parts.iter().map(|part| (part.0, &part.1[..])).collect();
        let (lexicon, numbers) = Lexicon::joined(&borrowed);
        drop(own);

        let sizes = sizes_of(&sections, &lexicon, self.stays.len() + self.new_rows(), entries);
        let mut writer = TallyWriter::new(Plan::place_of_counts(sizes, self.budget), bounds);
        let spellings = lexicon.spellings.len();
        self.for_each_block(bounds, progress, |rows| {
            writer.push(&lexicon, merge_columns({ rows }.view(), &numbers[0], spellings))
        })?;
        if let Some(new) = self.new.map(|new| &new.tally.matrix) {
            for rows in block_ranges(&new.proper_indptr(), bounds) {
                writer
                    .push(&lexicon, merge_columns(new.slice_outer(rows), &numbers[1], spellings))?;
            }
        }
        let mut analyzer = self.model.info.analyzer.clone();
        // A phrase that only removed documents held would give their words away.
        analyzer.phrases.retain(|phrase| lexicon.terms.find_sorted(phrase).is_some());
        writer.finish(sections, analyzer, lexicon)
    }

    /// Shows the counts of the rows that stay, by the model's spellings.
    fn for_each_block(
        &self,
        bounds: &Bounds,
        progress: &dyn Progress,
        mut visit: impl FnMut(Csr<f64>) -> Result<()>,
    ) -> Result<()> {
        let ranges: Vec<_> = block_ranges(self.model.counts.offsets()?, bounds).collect();
        for rows in ranges {
            progress.update("gathering", rows.start, Some(self.stays.len()))?;
            let mut block = self.model.counts.rows(rows.clone())?;
            self.model.container.release_pages();
            let staying: Vec<_> = self.staying(rows.clone()).map(|row| row - rows.start).collect();
            if staying.len() < rows.len() {
                block = select_rows(block.view(), &staying);
            }
            if block.rows() > 0 {
                visit(block)?;
            }
        }
        Ok(())
    }
}

fn mark_used(counts: &Csr<f64>, is_used: &mut [bool]) {
    counts.indices().iter().for_each(|&spelling| is_used[spelling as usize] = true);
}
