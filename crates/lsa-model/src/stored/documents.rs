//! What the model's file holds of each document, beside its counts and vector.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use lsa_core::{DocumentId, RowId};
use lsa_counts::Strings;
use lsa_neighbors::Hit;
use lsa_store::{Array, Container, StringArray};

use super::consistency::require;
use super::reading_notes::ReadingNotes;
use super::texts::StoredTexts;
use crate::corpus::catalog::{Catalog, Keep, document_spans, starts_document};
use crate::corpus::classes::Classes;
use crate::error::{ModelError, Result};

/// The ids, labels and excerpts of a model's documents, by row.
pub struct Documents {
    ids: StringArray,
    labels: StringArray,
    excerpts: Option<StringArray>,
    texts: Option<StoredTexts>,
    reading: Option<ReadingNotes>,
    /// Empty, unless rows are passages.
    places: Array<[u64; 2]>,
    /// As in a [`Catalog`].
    pages: Option<Array<u32>>,
    stamps: Option<Array<u64>>,
    fields: Vec<(String, StringArray)>,
    skipped: Vec<(String, u64)>,
    first_term: Option<u8>,
    /// The row at which each document starts, once that is asked of passages.
    first_rows: OnceLock<Vec<usize>>,
}

impl Documents {
    pub(crate) fn open(container: &Container, rows: usize) -> Result<Self> {
        let ids = container.strings("ids")?;
        let labels = container.strings("labels")?;
        require(ids.len() == rows && labels.len() == rows, "ids")?;
        let excerpts =
            container.contains("excerpts").then(|| container.strings("excerpts")).transpose()?;
        let places = container.array("passages")?;
        require(places.is_empty() || places.len() == rows, "passages")?;
        let pages = container.contains("pages").then(|| container.array("pages")).transpose()?;
        // Format 1 has none.
        let names =
            container.contains("fields").then(|| container.strings("fields")).transpose()?;
        let field = |(at, name): (usize, Result<&str, _>)| {
            let values = container.strings(&format!("fields.{at}"))?;
            require(values.len() == rows, "fields")?;
            Ok((name.map_err(ModelError::Store)?.to_owned(), values))
        };
        let fields = names
            .iter()
            .flat_map(StringArray::iter)
            .enumerate()
            .map(field)
            .collect::<Result<_>>()?;
        let skipped = container
            .contains("skipped")
            .then(|| container.value("skipped"))
            .transpose()?
            .unwrap_or_default();
        let first_term =
            container.contains("first_term").then(|| container.value("first_term")).transpose()?;
        Ok(Self {
            texts: StoredTexts::open(container)?,
            reading: ReadingNotes::open(container)?,
            ids,
            labels,
            excerpts,
            places,
            pages,
            stamps: container.contains("stamps").then(|| container.array("stamps")).transpose()?,
            fields,
            skipped,
            first_term,
            first_rows: OnceLock::new(),
        })
    }

    /// The id of a row.
    pub fn id(&self, row: impl Into<RowId>) -> Result<&str> {
        Ok(self.ids.get(row.into().0)?)
    }

    /// The id of each row.
    pub fn ids(&self) -> Result<Vec<&str>> {
        Ok(self.ids.iter().collect::<Result<_, _>>()?)
    }

    /// The label of a row, if it has one.
    pub fn label(&self, row: impl Into<RowId>) -> Result<Option<&str>> {
        Ok(Some(self.labels.get(row.into().0)?).filter(|label| !label.is_empty()))
    }

    /// The labels, numbered.
    pub fn classes(&self) -> Result<Classes> {
        Ok(Classes::of(self.labels.iter().collect::<Result<Vec<_>, _>>()?.into_iter()))
    }

    /// What was left out when the documents were read: each reason, and how often.
    pub fn skipped(&self) -> &[(String, u64)] {
        &self.skipped
    }

    /// What [`Collection::with_first_term`](crate::Collection::with_first_term) noted.
    pub fn first_term(&self) -> Option<u8> {
        self.first_term
    }

    /// The names of the fields that were kept.
    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| &*field.0)
    }

    /// Each row's value of a field that was kept, or of `label`. The name's letter case is free.
    pub fn field(&self, name: &str) -> Result<Vec<&str>> {
        Ok(self.column(name)?.iter().collect::<Result<_, _>>()?)
    }

    /// [`field`](Self::field), for one row.
    pub fn field_of(&self, row: impl Into<RowId>, name: &str) -> Result<&str> {
        Ok(self.column(name)?.get(row.into().0)?)
    }

    fn column(&self, name: &str) -> Result<&StringArray> {
        let all = || {
            self.fields.iter().map(|field| (&*field.0, &field.1)).chain([("label", &self.labels)])
        };
        let found = all().find(|field| field.0 == name);
        match found.or_else(|| all().find(|field| field.0.to_lowercase() == name.to_lowercase())) {
            Some((_, values)) => Ok(values),
            None => Err(ModelError::UnknownField {
                name: name.into(),
                known: all().map(|field| field.0.into()).collect(),
            }),
        }
    }

    /// The start of a row's text, if the model holds excerpts.
    pub fn excerpt(&self, row: impl Into<RowId>) -> Result<Option<&str>> {
        Ok(self.excerpts.as_ref().map(|excerpts| excerpts.get(row.into().0)).transpose()?)
    }

    /// The whole text of some rows, which are in order and distinct, each passed through `convert`.
    /// A text is empty if the model does not hold it, as one from 0.1.0 does not.
    pub fn texts<T: Send>(
        &self,
        rows: &[usize],
        convert: impl Fn(String) -> T + Sync,
    ) -> Result<Vec<T>> {
        match &self.texts {
            Some(texts) => texts.map(rows, convert),
            None => Ok(rows.iter().map(|_| convert(String::new())).collect()),
        }
    }

    /// [`texts`](Self::texts), for one row.
    pub fn text(&self, row: impl Into<RowId>) -> Result<String> {
        Ok(self.texts(&[row.into().0], |text| text)?.remove(0))
    }

    /// How they were read. A model from 0.1.0 does not say.
    pub fn reading(&self) -> Option<&ReadingNotes> {
        self.reading.as_ref()
    }

    /// Whether the model holds whole texts.
    pub fn has_texts(&self) -> bool {
        self.texts.is_some()
    }

    /// A row's value of each field that was kept.
    pub fn fields_of(&self, row: impl Into<RowId>) -> Result<Vec<(&str, &str)>> {
        let RowId(row) = row.into();
        self.fields.iter().map(|(name, values)| Ok((&**name, values.get(row)?))).collect()
    }

    /// Whether the model holds excerpts.
    pub fn has_excerpts(&self) -> bool {
        self.excerpts.is_some()
    }

    /// If the row is a passage: its first character in its document, and the one after its last.
    pub fn passage(&self, row: impl Into<RowId>) -> Result<Option<[u64; 2]>> {
        Ok((!self.places.is_empty()).then(|| self.places.at(row.into().0)).transpose()?)
    }

    /// The page or slide on which a row starts, if it is a part of a file that has them.
    pub fn page(&self, row: impl Into<RowId>) -> Result<Option<u32>> {
        let RowId(row) = row.into();
        let pages = self.pages.as_ref().filter(|pages| row < pages.len());
        Ok(pages.map(|pages| pages.at(row)).transpose()?.filter(|&page| page > 0))
    }

    /// Whether any row has a page.
    pub fn has_pages(&self) -> bool {
        self.pages.is_some()
    }

    /// The id of a row; for a passage followed by `#` and its first character.
    pub fn name(&self, row: impl Into<RowId>) -> Result<Cow<'_, str>> {
        let row = row.into();
        let id = self.id(row)?;
        Ok(self.passage(row)?.map_or(id.into(), |[start, _]| format!("{id}#{start}").into()))
    }

    /// How many documents there are, however many passages they have.
    pub fn count(&self) -> Result<usize> {
        Ok(self.ids.len() - self.places.all()?.iter().filter(|place| place[0] > 0).count())
    }

    /// The rows of each document: one, or those of its passages.
    pub fn spans(&self) -> Result<Vec<Range<usize>>> {
        Ok(document_spans(self.ids.len(), self.places.all()?))
    }

    /// The document that a row is, or is a passage of.
    pub fn document_of(&self, row: impl Into<RowId>) -> Result<DocumentId> {
        let RowId(row) = row.into();
        if !self.has_passages() {
            return Ok(DocumentId(row));
        }
        let places = self.places.all()?;
        let first_rows = self.first_rows.get_or_init(|| {
            (0..places.len()).filter(|&row| starts_document(places, row)).collect()
        });
        Ok(DocumentId(first_rows.partition_point(|&first| first <= row).saturating_sub(1)))
    }

    /// Whether rows are passages.
    pub fn has_passages(&self) -> bool {
        !self.places.is_empty()
    }

    /// The row of an id, or those of its passages.
    pub fn rows(&self, id: &str) -> Result<Range<usize>> {
        let is_other = |other: &Result<&str, _>| other.as_ref().is_ok_and(|other| *other != id);
        match self.ids.iter().take_while(is_other).count() {
            first if first < self.ids.len() => self.id(first).and(self.rows_from(first)),
            _ => Err(ModelError::UnknownDocument { id: id.into(), example: self.id(0)?.into() }),
        }
    }

    /// The rows of the document that starts at a row.
    pub(crate) fn rows_from(&self, first: usize) -> Result<Range<usize>> {
        let places = self.places.all()?;
        let later = (first + 1..places.len()).take_while(|&row| !starts_document(places, row));
        Ok(first..first + 1 + later.count())
    }

    /// How many of the best rows to look through for a few typical documents.
    pub fn rows_to_find(&self, documents: usize) -> usize {
        documents.saturating_mul(if self.has_passages() { 64 } else { 1 }).min(self.ids.len())
    }

    /// Keeps the first hit of each document.
    pub fn keep_best_passages(&self, hits: &mut Vec<Hit>) -> Result<()> {
        if self.has_passages() { keep_passages(hits, 1, |row| self.id(row)) } else { Ok(()) }
    }

    /// The stamp of the file that a row was read from, or 0. All documents of that file are here.
    pub fn stamp(&self, row: impl Into<RowId>) -> Result<u64> {
        let RowId(row) = row.into();
        let stamps = self.stamps.as_ref().filter(|stamps| row < stamps.len());
        Ok(stamps.map_or(Ok(0), |stamps| stamps.at(row))?)
    }

    pub(crate) fn keep(&self) -> Keep {
        Keep { text: self.has_excerpts(), fields: self.field_names().map(String::from).collect() }
    }

    /// The length of all its text, in bytes.
    pub(crate) fn bytes(&self) -> usize {
        let fields = self.fields.iter().map(|field| &field.1);
        let columns = [&self.ids, &self.labels].into_iter().chain(&self.excerpts).chain(fields);
        let texts = self.texts.as_ref().map_or(0, StoredTexts::bytes);
        texts + columns.map(|column| column.bytes() + 8 * column.len()).sum::<usize>()
    }

    /// A copy of these rows.
    pub(crate) fn catalog(&self, rows: impl Iterator<Item = usize> + Clone) -> Result<Catalog> {
        let select = |all: &StringArray| -> Result<Strings> {
            rows.clone().map(|row| Ok(all.get(row)?)).collect()
        };
        let field = |(name, values): &(String, StringArray)| Ok((name.clone(), select(values)?));
        let places = rows.clone().filter(|_| self.has_passages()).map(|row| self.places.at(row));
        let pages =
            rows.clone().filter(|_| self.has_pages()).map(|row| Ok(self.page(row)?.unwrap_or(0)));
        let stamps = rows.clone().filter(|_| self.stamps.is_some()).map(|row| self.stamp(row));
        let with_text: Vec<_> = rows.clone().filter(|_| self.texts.is_some()).collect();
        Ok(Catalog {
            texts: self.texts(&with_text, |text| text)?.into(),
            pages: pages.collect::<Result<_>>()?,
            stamps: stamps.collect::<Result<_>>()?,
            ids: select(&self.ids)?,
            labels: select(&self.labels)?,
            excerpts: self.excerpts.as_ref().map(select).transpose()?,
            skipped: self.skipped.clone(),
            is_from_counts: false,
            first_term: self.first_term,
            places: places.collect::<Result<_, _>>()?,
            fields: self.fields.iter().map(field).collect::<Result<_>>()?,
        })
    }
}

/// Keeps the first so many hits of each document, given the id of each row.
pub(crate) fn keep_passages<'a>(
    hits: &mut Vec<Hit>,
    most: usize,
    id: impl Fn(usize) -> Result<&'a str>,
) -> Result<()> {
    let mut ids = hits.iter().map(|hit| id(hit.row)).collect::<Result<Vec<_>>>()?.into_iter();
    let mut seen = BTreeMap::new();
    hits.retain(|_| *seen.entry(ids.next()).and_modify(|count| *count += 1).or_insert(1) <= most);
    Ok(())
}
