//! How a model's collection differs from its source, read again.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::quality::FixedState;

use crate::corpus::collection::Collection;
use crate::error::{ModelError, Result};
use crate::format::put_info;
use crate::info::Info;
use crate::model::Model;
use crate::stored::reading_notes::ReadingNotes;

/// What became of each document.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Differences {
    /// Documents with a new id and new contents.
    pub added: usize,
    /// Those with a known id, and another text, label or field.
    pub changed: usize,
    /// Those with a new id, and the contents of one that is gone.
    pub renamed: usize,
    /// Those that are gone, and not renamed.
    pub removed: usize,
    /// Those that are as they were.
    pub unchanged: usize,
    /// The ids that are gone, also by renaming.
    pub gone: Vec<String>,
    /// The rows that came or went. Contents that only got another id do not count.
    pub changed_rows: usize,
}

/// One document, by digests.
struct Summary<'a> {
    id: &'a str,
    rows: usize,
    /// Of its text; or of its words, if the model holds no text.
    contents: u64,
    /// Of its label and fields.
    notes: u64,
}

fn digest(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Model {
    /// The stamps of the files whose documents it holds.
    pub fn stamps(&self) -> Result<HashSet<u64>> {
        (0..self.info.documents).map(|row| self.documents.stamp(row)).collect()
    }

    /// Compares its documents with those of the files that have the `unchanged` stamps, and `read`.
    pub fn differences(&self, unchanged: &HashSet<u64>, read: &Collection) -> Result<Differences> {
        let new = self.summaries_of(read);
        let new_ids: HashSet<&str> = new.iter().map(|document| document.id).collect();
        let mut found = Differences::default();
        let mut doubtful = Vec::new();
        for span in self.documents.spans()? {
            let id = self.documents.id(span.start)?;
            if !unchanged.contains(&self.documents.stamp(span.start)?) {
                doubtful.push(span);
            } else if new_ids.contains(id) {
                return Err(ModelError::IdInTwoFiles { id: id.into() });
            } else {
                found.unchanged += 1;
            }
        }
        let old = self.own_summaries(&doubtful)?;
        let by_id: HashMap<_, _> = old.iter().map(|document| (document.id, document)).collect();
        let gone = || old.iter().filter(|document| !new_ids.contains(document.id));

        let mut old_contents = Tallies::of(old.iter());
        let mut gone_contents = Tallies::of(gone());
        for document in &new {
            found.changed_rows += if old_contents.take(document) { 0 } else { document.rows };
            *match by_id.get(document.id) {
                Some(old) if (old.contents, old.notes) == (document.contents, document.notes) => {
                    &mut found.unchanged
                }
                Some(_) => &mut found.changed,
                None if gone_contents.take(document) => &mut found.renamed,
                None => &mut found.added,
            } += 1;
        }
        for document in gone() {
            found.changed_rows += if old_contents.take(document) { document.rows } else { 0 };
            found.gone.push(document.id.into());
        }
        found.removed = found.gone.len() - found.renamed;
        Ok(found)
    }

    /// The same model, with these notes and this count of rows that changed since its fit.
    pub fn with_history(&self, reading: &ReadingNotes, changed: usize) -> Result<Self> {
        let mut container = self.container.clone();
        reading.put(&mut container);
        put_info(&mut container, Info { changed, ..self.info.clone() });
        Self::from_container(container)
    }

    fn own_summaries(&self, spans: &[Range<usize>]) -> Result<Vec<Summary<'_>>> {
        let documents = &self.documents;
        let rows: Vec<usize> = spans.iter().cloned().flatten().collect();
        let by_words = |&row: &usize| {
            let spelling = |spelling: u32| self.vocabulary.spellings.get(spelling as usize);
            let words = self.words_of(row)?.into_iter();
            let words = words.map(|word| Ok((spelling(word.spelling)?, word.count.to_bits())));
            Ok(digest(words.collect::<Result<Vec<_>>>()?))
        };
        let digests = match documents.has_texts() {
            true => documents.texts(&rows, |text| digest(text.as_str()))?,
            false => rows.iter().map(by_words).collect::<Result<_>>()?,
        };
        let mut rest = &digests[..];
        let summary = |span: &Range<usize>| {
            let fields: Vec<_> = documents.fields_of(span.start)?.iter().map(|it| it.1).collect();
            Ok(Summary {
                id: documents.id(span.start)?,
                rows: span.len(),
                contents: digest(rest.split_off(..span.len()).unwrap_or_default()),
                notes: digest((documents.label(span.start)?.unwrap_or_default(), fields)),
            })
        };
        spans.iter().map(summary).collect()
    }

    fn summaries_of<'a>(&self, read: &'a Collection) -> Vec<Summary<'a>> {
        let Collection { catalog, tally, .. } = read;
        let of_row = |row: usize| {
            if self.documents.has_texts() {
                return digest(if catalog.texts.is_empty() { "" } else { &catalog.texts[row] });
            }
            let counts = tally.matrix.slice_outer(row..row + 1);
            let word = |(&spelling, count): (&u32, &f64)| {
                (&tally.lexicon.spellings[spelling as usize], count.to_bits())
            };
            digest(counts.indices().iter().zip(counts.data()).map(word).collect::<Vec<_>>())
        };
        let summary = |span: Range<usize>| {
            let fields: Vec<_> = catalog.fields.iter().map(|it| &it.1[span.start]).collect();
            Summary {
                id: &catalog.ids[span.start],
                rows: span.len(),
                notes: digest((&catalog.labels[span.start], fields)),
                contents: digest(span.map(of_row).collect::<Vec<_>>()),
            }
        };
        read.spans().into_iter().map(summary).collect()
    }
}

/// How many documents have each digest of contents.
struct Tallies(HashMap<u64, usize>);

impl Tallies {
    fn of<'a>(documents: impl Iterator<Item = &'a Summary<'a>>) -> Self {
        let mut counts = HashMap::new();
        documents.for_each(|document| *counts.entry(document.contents).or_default() += 1);
        Self(counts)
    }

    /// Counts one such document off, if any is left.
    fn take(&mut self, document: &Summary) -> bool {
        let count = self.0.get_mut(&document.contents).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_some()
    }
}
