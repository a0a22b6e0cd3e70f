//! Documents, read and counted but not yet fitted.

use std::convert::Infallible;
use std::error::Error;

use lsa_core::{Csr, CsrView, Progress, Silent, check_counts};
use lsa_counts::{Analyzer, Counter, Strings, Tally, TextOptions, passages};
use rayon::prelude::*;

use crate::running_text::find_phrases;
use crate::{ModelError, Result};

/// Text that is read while the batch before it is counted.
const BATCH_BYTES: usize = 2 << 20;
const BATCH_DOCUMENTS: usize = 8192;
const EXCERPT_CHARS: usize = 160;

/// A text, with its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// Unique in its collection.
    pub id: String,
    /// Its class, if it has one.
    pub label: Option<String>,
    /// What is counted.
    pub text: String,
}

impl Document {
    /// Without a label.
    pub fn new(id: impl ToString, text: impl Into<String>) -> Self {
        Self { id: id.to_string(), label: None, text: text.into() }
    }
}

impl AsRef<str> for Document {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// The counts, ids, labels and excerpts of some documents. Their full text is gone.
#[derive(Clone, Debug)]
pub struct Collection {
    pub(crate) analyzer: Analyzer,
    pub(crate) tally: Tally<f64>,
    pub(crate) ids: Strings,
    /// Empty for a document without one.
    pub(crate) labels: Strings,
    pub(crate) excerpts: Option<Strings>,
    /// If rows are passages, the characters of its document that each spans. Ids then repeat.
    pub(crate) places: Vec<[u64; 2]>,
}

/// What reading does beside counting.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    pub finds_phrases: bool,
    pub passages: Option<usize>,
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
        Self::count(
            documents,
            Counter::new(options),
            Extras { finds_phrases: options.phrases, passages: options.passages },
            progress,
        )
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
        let analyzer = TextOptions::default().analyzer(None);
        Ok(Self {
            analyzer,
            tally: Tally::of_matrix(counts, &terms),
            ids,
            labels,
            excerpts: None,
            places: Vec::new(),
        })
    }

    /// Some rows of collections that were read by the same rules, one after another.
    pub(crate) fn gather(parts: &[(&Self, &[usize])]) -> Self {
        let strings = |of: fn(&Self) -> Option<&Strings>| -> Strings {
            parts
                .iter()
                .flat_map(|&(part, rows)| {
                    rows.iter().map(move |&row| of(part).map_or("", |all| &all[row]))
                })
                .collect()
        };
        Self {
            analyzer: parts[0].0.analyzer.clone(),
            tally: Tally::gather(
                &parts.iter().map(|&(part, rows)| (&part.tally, rows)).collect::<Vec<_>>(),
            ),
            ids: strings(|part| Some(&part.ids)),
            labels: strings(|part| Some(&part.labels)),
            places: parts
                .iter()
                .flat_map(|&(part, rows)| {
                    rows.iter().map(|&row| part.places.get(row).copied().unwrap_or_default())
                })
                .filter(|_| !parts[0].0.places.is_empty())
                .collect(),
            excerpts: parts[0].0.excerpts.is_some().then(|| strings(|part| part.excerpts.as_ref())),
        }
    }

    pub(crate) fn count<E: Error + Send + Sync + 'static>(
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        mut counter: Counter,
        extras: Extras,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let ([mut documents_ids, mut ids, mut labels, mut excerpts], mut places) =
            (<[Strings; 4]>::default(), Vec::new());
        in_batches(documents, |batch| -> Result<()> {
            progress.update("reading", documents_ids.len(), None)?;
            let cut = |words| {
                batch.par_iter().map(|document| passages(&document.text, words)).collect::<Vec<_>>()
            };
            let (cuts, mut texts) = (extras.passages.map(cut), Vec::with_capacity(batch.len()));
            for (at, Document { id, label, text }) in batch.iter().enumerate() {
                documents_ids.push(id);
                let (whole, mut end) = (0..text.len(), 0);
                for range in cuts.as_ref().map_or(std::slice::from_ref(&whole), |cuts| &cuts[at]) {
                    let text = &text[range.clone()];
                    if cuts.is_some() {
                        let start = end;
                        end += text.chars().count() as u64;
                        places.push([start, end]);
                    }
                    ids.push(id);
                    labels.push(label.as_deref().unwrap_or_default());
                    excerpts.push(&excerpt(text));
                    texts.push(text);
                }
            }
            Ok(counter.add(&texts)?)
        })?;
        if let Some((first, second)) = documents_ids.first_repeat() {
            return Err(ModelError::DuplicateId { id: documents_ids[first].into(), first, second });
        }
        let mut corpus = counter.finish();
        if extras.finds_phrases {
            find_phrases(&mut corpus);
        }
        let analyzer = corpus.analyzer().clone();
        let tally = corpus.tally();
        drop(corpus);
        Ok(Self { analyzer, tally: widen(tally), ids, labels, excerpts: Some(excerpts), places })
    }

    /// With the ids that follow `highest` in place of its own.
    pub fn numbered_after(self, highest: u64) -> Self {
        Self {
            ids: (1..=self.ids.len() as u64)
                .map(|row| highest.saturating_add(row).to_string())
                .collect(),
            ..self
        }
    }

    /// Leaves the excerpts out, so that a model of it holds no running text.
    pub fn without_excerpts(self) -> Self {
        Self { excerpts: None, ..self }
    }

    /// The documents' ids, in order.
    pub fn ids(&self) -> &Strings {
        &self.ids
    }

    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        &self.analyzer
    }
}

pub(crate) fn widen(Tally { matrix, lexicon }: Tally) -> Tally<f64> {
    let (shape, (offsets, indices, counts)) = (matrix.shape(), matrix.into_raw_storage());
    Tally {
        matrix: Csr::new(shape, offsets, indices, counts.into_iter().map(f64::from).collect()),
        lexicon,
    }
}

/// Hands `documents` to `consume` a few megabytes at a time, reading the next batch meanwhile.
pub fn in_batches<E: Error + Send + Sync + 'static, F: From<ModelError> + Send>(
    documents: impl Iterator<Item = Result<Document, E>> + Send,
    mut consume: impl FnMut(&[Document]) -> Result<(), F> + Send,
) -> Result<(), F> {
    let mut documents = documents.fuse();
    let mut next_batch = || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES && batch.len() < BATCH_DOCUMENTS {
            let Some(document) = documents.next() else { break };
            let document = document.map_err(|error| ModelError::Input(error.into()))?;
            bytes += document.text.len();
            batch.push(document);
        }
        Ok::<_, ModelError>(batch)
    };
    let mut batch = next_batch()?;
    while !batch.is_empty() {
        let (next, consumed) = rayon::join(&mut next_batch, || consume(&batch));
        consumed?;
        batch = next?;
    }
    Ok(())
}

/// The start of `text`, with single spaces.
fn excerpt(text: &str) -> String {
    let (mut excerpt, mut room) = (String::with_capacity(EXCERPT_CHARS + 8), EXCERPT_CHARS);
    let mut after_space = false;
    for letter in text.trim_start().chars() {
        if letter.is_whitespace() {
            after_space = true;
        } else if room <= usize::from(after_space) {
            excerpt.push('…');
            break;
        } else {
            if std::mem::take(&mut after_space) {
                excerpt.push(' ');
                room -= 1;
            }
            excerpt.push(letter);
            room -= 1;
        }
    }
    excerpt
}
