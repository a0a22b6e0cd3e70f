//! Reading documents for a fit within a [`Budget`].

use std::error::Error;
use std::hash::BuildHasher;

use lsa_core::Progress;
use lsa_counts::{Analyzer, SpillingCorpus, SpillingCounter, TextOptions};
use lsa_sparse::release_freed_memory;
use rayon::prelude::*;

use super::counted::Counted;
use super::plan::{Needs, Plan, bounds_of_fit};
use super::tallied::{OrderUse, Tallied};
use crate::budget::{Budget, Sizes, word_bytes};
use crate::corpus::catalog::{Catalog, Keep};
use crate::corpus::document::{Entry, in_batches};
use crate::corpus::running_text::ReadingMeter;
use crate::error::{ModelError, Result};
use crate::options::FitOptions;
use crate::stored::document_writer::{DocumentSections, DocumentWriter, put_skipped};
use crate::stored::documents::Documents;
use crate::stored::reading_notes::ReadingNotes;

/// Documents that were read for one fit. What did not fit in memory has spilled.
pub struct Intake {
    sections: DocumentSections,
    corpus: SpillingCorpus,
    order: OrderUse,
    copies: usize,
    options: FitOptions,
    budget: Budget,
}

impl Intake {
    /// Reads a stream of documents. It stops at the first error, or as soon as it is clear that
    /// what must stay in memory will not fit.
    pub fn read<E: Error + Send + Sync + 'static>(
        documents: impl Iterator<Item = Result<impl Into<Entry>, E>> + Send,
        text: &TextOptions,
        keep: &Keep,
        options: &FitOptions,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Self> {
        options.validate()?;
        let bounds = bounds_of_fit(options, budget);
        let mut counter = SpillingCounter::new(text, bounds.clone());
        let mut writer = DocumentWriter::new(keep, text.passages.is_some(), budget)?;
        let mut meter = ReadingMeter::default();
        let mut ids = IdHashes::default();
        let mut texts = Vec::new();
        let mut rows = 0;
        in_batches(documents, |batch| -> Result<()> {
            progress.update("reading", rows, None)?;
            budget.require(meter.add(batch, &counter) + writer.resident())?;
            let mut catalog = Catalog::new(keep);
            counter.add(&catalog.enter(batch, text.passages))?;
            rows += catalog.ids.len();
            writer.push(catalog)?;
            ids.extend(batch);
            let filled = batch
                .iter()
                .map(|entry| entry.document.text.trim())
                .filter(|text| !text.is_empty());
            texts.extend(filled.map(|text| ids.hasher.hash_one(text)));
            if counter.spilled_words() > 0 {
                let least = least_sizes(rows, counter.spilled_words(), options);
                Plan::choose(least, Needs::of_fit(options, least), bounds.clone())?;
            }
            Ok(())
        })?;
        budget.require(meter.add(&[], &counter) + writer.resident())?;
        let sections = writer.finish(&[], None)?;
        ids.check(&Documents::open(&sections.container, rows)?)?;
        texts.par_sort_unstable();
        Ok(Self {
            copies: texts.array_windows().filter(|[a, b]| a == b).count(),
            sections,
            corpus: counter.finish()?,
            order: OrderUse { finds_phrases: text.phrases, may_keep: keep.text },
            options: options.clone(),
            budget: budget.clone(),
        })
    }

    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        self.corpus.analyzer()
    }

    /// How many documents have the very text of an earlier one.
    pub fn copies(&self) -> usize {
        self.copies
    }

    /// Notes how the documents were read, so that later input can be read the same way.
    pub fn set_reading(&mut self, notes: &ReadingNotes) {
        notes.put(&mut self.sections.container);
    }

    /// Notes what reading left out: each reason, and how often.
    pub fn set_skipped(&mut self, skipped: &[(String, u64)]) {
        put_skipped(&mut self.sections.container, skipped);
    }

    /// Counts the words and plans the fit, or refuses it if the budget is too small.
    pub fn count(self, progress: &dyn Progress) -> Result<Counted> {
        let Self { sections, corpus, order, options, budget, .. } = self;
        if corpus.has_spilled() {
            release_freed_memory();
        }
        let tallied = Tallied::of_corpus(sections, corpus, order, &options, &budget, progress)?;
        Counted::new(tallied, &options, &budget)
    }
}

/// The least that a fit can come to: most words are seen once, and then pruned.
fn least_sizes(rows: usize, words: usize, options: &FitOptions) -> Sizes {
    let terms = options.terms.max_terms.unwrap_or(usize::MAX).min(words / 8);
    Sizes { rows, terms, entries: rows, labels: 2, resident: word_bytes(words / 2, 0) }
}

/// Finds an id that repeats, without holding the ids.
#[derive(Default)]
struct IdHashes {
    hasher: foldhash::quality::RandomState,
    /// The hash of each document's id, and the document's number.
    hashes: Vec<(u64, usize)>,
}

impl IdHashes {
    fn extend(&mut self, batch: &[Entry]) {
        let hashes = batch.iter().map(|entry| self.hasher.hash_one(&entry.document.id));
        self.hashes.extend(hashes.zip(self.hashes.len()..));
    }

    fn check(mut self, documents: &Documents) -> Result<()> {
        self.hashes.par_sort_unstable();
        let alike = self.hashes.array_windows().filter(|[a, b]| a.0 == b.0);
        let mut suspects: Vec<_> = alike.map(|[a, b]| (b.1, a.1)).collect();
        suspects.sort_unstable();
        let spans = if suspects.is_empty() { Vec::new() } else { documents.spans()? };
        for (second, first) in suspects {
            let id = documents.id(spans[first].start)?;
            if id == documents.id(spans[second].start)? {
                return Err(ModelError::DuplicateId { id: id.into(), first, second });
            }
        }
        Ok(())
    }
}
