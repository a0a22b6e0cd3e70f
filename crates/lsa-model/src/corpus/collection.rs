//! Documents that are read and counted in memory, but not yet fitted.

use std::convert::Infallible;
use std::error::Error;
use std::ops::Range;

use lsa_core::{Csr, CsrView, Progress, Silent};
use lsa_counts::{Analyzer, Corpus, Counter, Strings, Tally, TextOptions};
use lsa_sparse::{SparseRows, build_rows, check_counts, map_entries};

use super::catalog::{Catalog, Keep, document_spans};
use super::classes::Classes;
use super::document::{Document, Entry, in_batches};
use super::running_text::find_phrases;
use crate::budget::{Budget, lexicon_bytes, table_bytes};
use crate::error::{ModelError, Result};

/// The memory for each token while it is counted: itself, and its count in two forms.
const TOKEN: u64 = 28;

/// The counts, ids, labels and text of some documents.
#[derive(Clone, Debug)]
pub struct Collection {
    pub(crate) analyzer: Analyzer,
    pub(crate) tally: Tally<f64>,
    pub(crate) catalog: Catalog,
    /// The words in their order, where a refit could not do without that.
    pub(crate) order: Option<Corpus>,
}

/// How [`Collection::count`] reads.
pub(crate) struct Reading<'a> {
    pub counter: Counter,
    pub keep: &'a Keep,
    pub passages: Option<usize>,
    pub finds_phrases: bool,
    pub keeps_order: bool,
    pub budget: &'a Budget,
}

impl Collection {
    /// Reads documents that are at hand.
    pub fn from_documents(
        documents: impl IntoIterator<Item = Document, IntoIter: Send>,
        options: &TextOptions,
    ) -> Result<Self> {
        Self::read(documents.into_iter().map(Ok::<_, Infallible>), options, &Silent)
    }

    /// Reads a stream of documents, and stops at its first error.
    pub fn read<E: Error + Send + Sync + 'static>(
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        options: &TextOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let reading = Reading {
            counter: Counter::new(options),
            keep: &Keep::default(),
            passages: options.passages,
            finds_phrases: options.phrases,
            keeps_order: options.phrases,
            budget: &Budget::unlimited(),
        };
        Self::count(documents, reading, progress)
    }

    pub(crate) fn count<E: Error + Send + Sync + 'static>(
        documents: impl Iterator<Item = Result<impl Into<Entry>, E>> + Send,
        reading: Reading,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let Reading { mut counter, keep, passages, finds_phrases, keeps_order, budget } = reading;
        let mut catalog = Catalog::new(keep);
        in_batches(documents, |batch| -> Result<()> {
            progress.update("reading", catalog.ids.len(), None)?;
            counter.add(&catalog.enter(batch, passages))?;
            let longer = counter.tokens() as u64 * (counter.ngram_lengths() as u64 - 1);
            let counts = TOKEN * counter.tokens() as u64 + 300 * longer;
            budget.require(
                Budget::PROGRAM + 2 * catalog.bytes() + table_bytes(counter.words()) + counts,
            )
        })?;
        catalog.check_ids()?;
        let mut corpus = counter.finish();
        if finds_phrases {
            find_phrases(&mut corpus);
        }
        Ok(Self {
            analyzer: corpus.analyzer().clone(),
            tally: widen(corpus.tally()),
            order: (keep.text && keeps_order).then_some(corpus),
            catalog,
        })
    }

    /// From a matrix that was counted elsewhere. Without names the terms are `t000001` and so on,
    /// and the ids are the row numbers from 1. An empty label is none.
    pub fn of_counts(
        counts: CsrView<f64>,
        terms: Option<&[String]>,
        ids: Option<&[String]>,
        labels: Option<&[String]>,
    ) -> Result<Self> {
        check_counts(counts, f64::from)?;
        let named = |side,
                     names: Option<&[String]>,
                     len: usize,
                     default: &dyn Fn(usize) -> String| {
            let names: Strings = names
                .map_or_else(|| (1..=len).map(default).collect(), |names| names.iter().collect());
            let repeated = names.first_repeat().map(|(first, _)| &names[first]);
            let is_short = names.len() < len || names.iter().any(str::is_empty);
            let bad =
                repeated.or(names.iter().nth(len)).or(is_short.then_some("")).map(String::from);
            bad.map_or(Ok(names), |name| Err(ModelError::Names(side, name)))
        };
        let digits = counts.cols().to_string().len().max(6);
        let terms = named("terms", terms, counts.cols(), &|column| format!("t{column:0digits$}"))?;
        let ids = named("documents", ids, counts.rows(), &|row| row.to_string())?;
        let labels = labels.map_or_else(|| ids.iter().map(|_| "").collect(), Strings::from_iter);
        if labels.len() != ids.len() {
            return Err(ModelError::NoLabels);
        }
        let analyzer =
            TextOptions { tokenizer: lsa_counts::Tokenizer::Unicode, ..TextOptions::default() }
                .analyzer(None);
        let catalog = Catalog { ids, labels, is_from_counts: true, ..Catalog::default() };
        // A stored zero would count toward its term's documents.
        let nonzero = counts.data().contains(&0.0).then(|| without_zeros(counts));
        let counts = nonzero.as_ref().map_or(counts, Csr::view);
        Ok(Self { analyzer, tally: Tally::of_matrix(counts, &terms), catalog, order: None })
    }

    /// What reading only these rows would have given.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            analyzer: self.analyzer.clone(),
            tally: self.tally.select(rows),
            catalog: self.catalog.select(rows),
            order: self.order.as_ref().map(|order| Corpus::gather(&[(order, rows)])),
        }
    }

    /// The rows of each document.
    pub fn spans(&self) -> Vec<Range<usize>> {
        document_spans(self.catalog.ids.len(), &self.catalog.places)
    }

    /// With one row for each document, however many passages it had.
    pub fn into_whole_documents(self) -> Self {
        let spans = self.spans();
        let firsts: Vec<usize> = self.catalog.first_rows().collect();
        let catalog = self.catalog.select(&firsts);
        Self {
            tally: Tally { matrix: sum_rows(self.tally.matrix.view(), &spans), ..self.tally },
            catalog: Catalog { places: Vec::new(), pages: Vec::new(), ..catalog },
            order: None,
            analyzer: self.analyzer,
        }
    }

    /// Notes whether its file numbered the terms from 0 or from 1, which a later file may not show.
    pub fn with_first_term(mut self, number: u8) -> Self {
        self.catalog.first_term = Some(number);
        self
    }

    /// With the ids that follow `highest` in place of its own.
    pub fn numbered_after(mut self, highest: u64) -> Self {
        let numbers = 1..=self.ids().len() as u64;
        self.catalog.ids = numbers.map(|row| highest.saturating_add(row).to_string()).collect();
        self
    }

    /// Leaves out the excerpts and the order of the words, so that a model of it holds no running text.
    pub fn without_excerpts(mut self) -> Self {
        self.order = None;
        self.catalog.excerpts = None;
        self.catalog.texts = Strings::default();
        self
    }

    /// The counts of each row, by spelling.
    pub fn tally(&self) -> &Tally<f64> {
        &self.tally
    }

    /// The label of each row; empty where it has none.
    pub fn labels(&self) -> &Strings {
        &self.catalog.labels
    }

    /// The labels, numbered.
    pub fn classes(&self) -> Classes {
        Classes::of(self.catalog.labels.iter())
    }

    /// About how many bytes of memory it takes.
    pub fn bytes(&self) -> u64 {
        let order = self.order.as_ref().map_or(0, Corpus::tokens);
        let numbers = 12 * self.tally.matrix.nnz() + 8 * self.ids().len() + 4 * order;
        self.catalog.bytes() + lexicon_bytes(&self.tally.lexicon) / 2 + numbers as u64
    }

    /// The documents' ids, in order.
    pub fn ids(&self) -> &Strings {
        &self.catalog.ids
    }

    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        &self.analyzer
    }
}

/// A row for each span, with the sum of its rows.
pub fn sum_rows(counts: CsrView<f64>, spans: &[Range<usize>]) -> Csr<f64> {
    build_rows((spans.len(), counts.cols()), |at, out| {
        let rows = counts.slice_outer(spans[at].clone());
        let mut entries: Vec<_> = rows.indices().iter().zip(rows.data()).collect();
        entries.sort_by_key(|entry| entry.0);
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            out.push(*run[0].0, run.iter().map(|entry| entry.1).sum());
        }
    })
}

fn without_zeros(counts: CsrView<f64>) -> Csr<f64> {
    build_rows(counts.shape(), |row, out: &mut SparseRows<f64>| {
        let entries = counts.outer_view(row).expect("the row exists");
        let nonzero = entries.iter().filter(|entry| *entry.1 != 0.0);
        nonzero.for_each(|(column, &count)| out.push(column as u32, count));
    })
}

pub(crate) fn widen(Tally { matrix, lexicon }: Tally) -> Tally<f64> {
    Tally { matrix: map_entries(matrix, f64::from), lexicon }
}
