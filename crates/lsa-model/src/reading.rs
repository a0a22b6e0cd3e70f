//! From a stream of documents to a [`Collection`].

use std::convert::Infallible;
use std::error::Error;

use lsa_core::{Progress, Silent};
use lsa_counts::{Corpus, Counter, Pruning, Strings, Tally, TextOptions, passages};
use lsa_sparse::map_entries;
use rayon::prelude::*;

use crate::collection::Catalog;
use crate::running_text::find_phrases;
use crate::word_order::loses_ngrams;
use crate::{Collection, Document, ModelError, Result};

/// Text that is read while the batch before it is counted.
const BATCH_BYTES: usize = 2 << 20;
const BATCH_DOCUMENTS: usize = 8192;
const EXCERPT_CHARS: usize = 160;

/// What reading does beside counting.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    pub finds_phrases: bool,
    pub passages: Option<usize>,
    pub keeps_order: bool,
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
        let extras = Extras {
            finds_phrases: options.phrases,
            passages: options.passages,
            keeps_order: false,
        };
        Self::count(documents, Counter::new(options), extras, progress)
    }

    pub(crate) fn count<E: Error + Send + Sync + 'static>(
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        mut counter: Counter,
        extras: Extras,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut catalog = Catalog { excerpts: Some(Strings::default()), ..Catalog::default() };
        in_batches(documents, |batch| -> Result<()> {
            progress.update("reading", catalog.ids.len(), None)?;
            Ok(counter.add(&catalog.enter(batch, extras.passages))?)
        })?;
        catalog.check_ids()?;
        Self::of_corpus(counter.finish(), catalog, extras, (Pruning::default(), None))
    }

    /// The limits are those of [`Corpus::tally_within`].
    pub(crate) fn of_corpus(
        mut corpus: Corpus,
        catalog: Catalog,
        extras: Extras,
        (pruning, memory): (Pruning, Option<u64>),
    ) -> Result<Self> {
        if extras.finds_phrases {
            find_phrases(&mut corpus);
        }
        let (analyzer, tally) = (corpus.analyzer().clone(), corpus.tally_within(&pruning, memory)?);
        let is_needed = extras.finds_phrases || loses_ngrams(&analyzer, &pruning);
        let keeps_order = catalog.excerpts.is_some() && (extras.keeps_order || is_needed);
        let order = keeps_order.then_some(corpus);
        Ok(Self { analyzer, tally: widen(tally), catalog, order })
    }
}

impl Catalog {
    /// Adds a row for each document, or for each of its passages, and gives their texts.
    pub fn enter<'a>(
        &mut self,
        batch: &'a [Document],
        passage_words: Option<usize>,
    ) -> Vec<&'a str> {
        let cut = |words| {
            batch.par_iter().map(|document| passages(&document.text, words)).collect::<Vec<_>>()
        };
        let (cuts, mut texts) = (passage_words.map(cut), Vec::with_capacity(batch.len()));
        for (at, Document { id, label, text }) in batch.iter().enumerate() {
            let (whole, mut end) = (0..text.len(), 0);
            for range in cuts.as_ref().map_or(std::slice::from_ref(&whole), |cuts| &cuts[at]) {
                let text = &text[range.clone()];
                if cuts.is_some() {
                    let start = end;
                    end += text.chars().count() as u64;
                    self.places.push([start, end]);
                }
                self.ids.push(id);
                self.labels.push(label.as_deref().unwrap_or_default());
                texts.push(text);
            }
        }
        if let Some(excerpts) = &mut self.excerpts {
            excerpts.append(&Strings::build(texts.len(), |at, out| out.push(&excerpt(texts[at]))));
        }
        texts
    }

    pub fn check_ids(&self) -> Result<()> {
        let of_passages = (!self.places.is_empty())
            .then(|| self.first_rows().map(|row| &self.ids[row]).collect());
        let ids: &Strings = of_passages.as_ref().unwrap_or(&self.ids);
        ids.first_repeat().map_or(Ok(()), |(first, second)| {
            Err(ModelError::DuplicateId { id: ids[first].into(), first, second })
        })
    }
}

pub(crate) fn widen(Tally { matrix, lexicon }: Tally) -> Tally<f64> {
    Tally { matrix: map_entries(matrix, f64::from), lexicon }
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
