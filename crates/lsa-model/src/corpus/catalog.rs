//! All that is known of each row, but for its words.

use std::collections::HashSet;
use std::ops::Range;

use lsa_core::{PAGE_BREAK, turn_pages};
use lsa_counts::{Strings, passages};
use rayon::prelude::*;

use super::document::{Document, Entry};
use crate::error::{ModelError, Result};

const EXCERPT_CHARS: usize = 160;

/// What a model stores of its documents, beside their ids, labels and counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Keep {
    /// Whether it stores their text with its excerpts, and the order of the words where a refit needs that.
    pub text: bool,
    /// The names of the [fields](Entry::fields).
    pub fields: Vec<String>,
}

impl Default for Keep {
    fn default() -> Self {
        Self { text: true, fields: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog {
    pub ids: Strings,
    /// Empty for a document without one.
    pub labels: Strings,
    pub excerpts: Option<Strings>,
    /// The whole text of all rows, or of none.
    pub texts: Strings,
    /// If rows are passages, the characters of its document that each spans. Ids then repeat.
    pub places: Vec<[u64; 2]>,
    /// The page or slide on which each row starts, or 0. It may end at the last row that has one.
    pub pages: Vec<u32>,
    /// The [stamp](Entry::stamp) of each row. It may end at the last row that has one.
    pub stamps: Vec<u64>,
    /// More fields, by name.
    pub fields: Vec<(String, Strings)>,
    /// What reading left out, by reason.
    pub skipped: Vec<(String, u64)>,
    /// Whether the rows came as counts, so that no rules of ours were applied to them.
    pub is_from_counts: bool,
    /// The number that a file of counts gave its first term.
    pub first_term: Option<u8>,
}

/// The rows of each document. `places` is empty, or has an entry for each row.
pub(crate) fn document_spans(rows: usize, places: &[[u64; 2]]) -> Vec<Range<usize>> {
    let mut spans = Vec::<Range<usize>>::new();
    for row in 0..rows {
        match spans.last_mut() {
            Some(span) if !starts_document(places, row) => span.end += 1,
            _ => spans.push(row..row + 1),
        }
    }
    spans
}

pub(crate) fn starts_document(places: &[[u64; 2]], row: usize) -> bool {
    places.get(row).is_none_or(|place| place[0] == 0)
}

impl Catalog {
    /// A catalog without rows.
    pub fn new(keep: &Keep) -> Self {
        Self {
            excerpts: keep.text.then(Strings::default),
            fields: keep.fields.iter().map(|name| (name.clone(), Strings::default())).collect(),
            ..Self::default()
        }
    }

    pub fn keep(&self) -> Keep {
        let fields = self.fields.iter().map(|field| field.0.clone()).collect();
        Keep { text: self.excerpts.is_some(), fields }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        let fields = self.fields.iter().map(|field| &field.1);
        let columns =
            [&self.ids, &self.labels, &self.texts].into_iter().chain(&self.excerpts).chain(fields);
        let text: usize = columns.map(|column| column.bytes() + 8 * column.len()).sum();
        let numbers = 16 * self.places.len() + 4 * self.pages.len() + 8 * self.stamps.len();
        (text + numbers) as u64
    }

    /// The row at which each document starts.
    pub fn first_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.ids.len()).filter(|&row| starts_document(&self.places, row))
    }

    /// Adds a row for each document, or for each of its passages, and gives their texts.
    pub fn enter<'a>(&mut self, batch: &'a [Entry], passage_words: Option<usize>) -> Vec<&'a str> {
        let cut = |words| {
            batch.par_iter().map(|entry| passages(entry.as_ref(), words)).collect::<Vec<_>>()
        };
        let cuts = passage_words.map(cut);
        let mut texts = Vec::with_capacity(batch.len());
        for (at, Entry { document: Document { id, label, text }, fields, page, stamp }) in
            batch.iter().enumerate()
        {
            let whole = 0..text.len();
            let mut end = 0;
            let mut page =
                page.or_else(|| (cuts.is_some() && text.contains(PAGE_BREAK)).then_some(1));
            for range in cuts.as_ref().map_or(std::slice::from_ref(&whole), |cuts| &cuts[at]) {
                let text = &text[range.clone()];
                if cuts.is_some() {
                    let start = end;
                    end += text.chars().count() as u64;
                    self.places.push([start, end]);
                }
                if let Some(page) = &mut page {
                    self.pages.resize(self.ids.len(), 0);
                    self.pages.push(turn_pages(page, text));
                }
                if *stamp != 0 {
                    self.stamps.resize(self.ids.len(), 0);
                    self.stamps.push(*stamp);
                }
                self.ids.push(id);
                self.labels.push(label.as_deref().unwrap_or_default());
                for (at, (_, values)) in self.fields.iter_mut().enumerate() {
                    values.push(fields.get(at).map_or("", String::as_str));
                }
                texts.push(text);
            }
        }
        if let Some(excerpts) = &mut self.excerpts {
            excerpts.append(&Strings::build(texts.len(), |at, out| out.push(&excerpt(texts[at]))));
            texts.iter().for_each(|text| self.texts.push(text));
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

    /// Adds the rows of a catalog with the same columns.
    pub fn append(&mut self, other: &Self) {
        if !other.pages.is_empty() {
            self.pages.resize(self.ids.len(), 0);
            self.pages.extend(&other.pages);
        }
        if !other.stamps.is_empty() {
            self.stamps.resize(self.ids.len(), 0);
            self.stamps.extend(&other.stamps);
        }
        self.ids.append(&other.ids);
        self.labels.append(&other.labels);
        self.texts.append(&other.texts);
        self.places.extend(&other.places);
        self.excerpts.iter_mut().zip(&other.excerpts).for_each(|(own, more)| own.append(more));
        self.fields.iter_mut().zip(&other.fields).for_each(|(own, more)| own.1.append(&more.1));
    }

    /// Clears these stamps, whose files have lost a document.
    pub fn clear_stamps(&mut self, broken: &HashSet<u64>) {
        self.stamps.iter_mut().filter(|stamp| broken.contains(stamp)).for_each(|stamp| *stamp = 0);
    }

    /// A catalog of only these rows.
    pub fn select(&self, rows: &[usize]) -> Self {
        let select = |all: &Strings| rows.iter().map(|&row| &all[row]).collect();
        let field = |(name, values): &(String, Strings)| (name.clone(), select(values));
        Self {
            ids: select(&self.ids),
            labels: select(&self.labels),
            excerpts: self.excerpts.as_ref().map(select),
            texts: if self.texts.is_empty() { Strings::default() } else { select(&self.texts) },
            places: rows.iter().filter_map(|&row| self.places.get(row).copied()).collect(),
            pages: match self.pages.is_empty() {
                true => Vec::new(),
                false => {
                    rows.iter().map(|&row| self.pages.get(row).copied().unwrap_or(0)).collect()
                }
            },
            // A stamp stands for all of a file's rows.
            stamps: Vec::new(),
            fields: self.fields.iter().map(field).collect(),
            skipped: self.skipped.clone(),
            is_from_counts: self.is_from_counts,
            first_term: self.first_term,
        }
    }
}

/// The start of `text`, with single spaces.
fn excerpt(text: &str) -> String {
    let mut excerpt = String::with_capacity(EXCERPT_CHARS + 8);
    let mut room = EXCERPT_CHARS;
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
