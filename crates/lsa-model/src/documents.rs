//! What the model's file holds of each document, beside its counts and vector.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use lsa_counts::{Analyzer, Strings, Tally};
use lsa_neighbors::Hit;
use lsa_store::{Array, Container, StringArray};

use crate::collection::{Catalog, document_spans};
use crate::metadata::require;
use crate::{Classes, Collection, ModelError, Result};

/// The ids, labels and excerpts of a model's documents, by row.
pub struct Documents {
    ids: StringArray,
    labels: StringArray,
    excerpts: Option<StringArray>,
    /// Empty, unless rows are passages.
    places: Array<[u64; 2]>,
    fields: Vec<(String, StringArray)>,
    skipped: Vec<(String, u64)>,
    first_term: Option<u8>,
}

impl Documents {
    pub(crate) fn put(container: &mut Container, catalog: Catalog) {
        let Catalog { ids, labels, excerpts, places, fields, skipped, first_term, .. } = catalog;
        first_term.iter().for_each(|number| container.put_value("first_term", number));
        container.put_value("skipped", &skipped);
        container.put_strings(
            "fields",
            Strings::from_iter(fields.iter().map(|field| &field.0)).into_parts(),
        );
        for (at, (_, values)) in fields.into_iter().enumerate() {
            container.put_strings(&format!("fields.{at}"), values.into_parts());
        }
        container.put_array("passages", places);
        container.put_strings("ids", ids.into_parts());
        container.put_strings("labels", labels.into_parts());
        if let Some(excerpts) = excerpts {
            container.put_strings("excerpts", excerpts.into_parts());
        }
    }

    pub(crate) fn open(container: &Container, rows: usize) -> Result<Self> {
        let (ids, labels) = (container.strings("ids")?, container.strings("labels")?);
        require(ids.len() == rows && labels.len() == rows, "ids")?;
        let excerpts =
            container.contains("excerpts").then(|| container.strings("excerpts")).transpose()?;
        let places = container.array("passages")?;
        require(places.is_empty() || places.len() == rows, "passages")?;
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
        Ok(Self { ids, labels, excerpts, places, fields, skipped, first_term })
    }

    /// The id of a row.
    pub fn id(&self, row: usize) -> Result<&str> {
        Ok(self.ids.get(row)?)
    }

    /// The id of each row.
    pub fn ids(&self) -> Result<Vec<&str>> {
        Ok(self.ids.iter().collect::<Result<_, _>>()?)
    }

    /// The label of a row, if it has one.
    pub fn label(&self, row: usize) -> Result<Option<&str>> {
        Ok(Some(self.labels.get(row)?).filter(|label| !label.is_empty()))
    }

    /// The labels, numbered.
    pub fn classes(&self) -> Result<Classes> {
        Ok(Classes::of(self.labels.iter().collect::<Result<Vec<_>, _>>()?.into_iter()))
    }

    /// What was left out when the documents were read: each reason, and how often.
    pub fn skipped(&self) -> &[(String, u64)] {
        &self.skipped
    }

    /// What [`Collection::with_first_term`] noted.
    pub fn first_term(&self) -> Option<u8> {
        self.first_term
    }

    /// The names of the fields that were kept.
    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| &*field.0)
    }

    /// Each row's value of a field that was kept, or of `label`. The name's letter case is free.
    pub fn field(&self, name: &str) -> Result<Vec<&str>> {
        let all = || {
            self.fields.iter().map(|field| (&*field.0, &field.1)).chain([("label", &self.labels)])
        };
        let found = all().find(|field| field.0 == name);
        match found.or_else(|| all().find(|field| field.0.to_lowercase() == name.to_lowercase())) {
            Some((_, values)) => Ok(values.iter().collect::<Result<_, _>>()?),
            None => Err(ModelError::UnknownField {
                name: name.into(),
                known: all().map(|field| field.0.into()).collect(),
            }),
        }
    }

    /// The start of a row's text, if the model holds excerpts.
    pub fn excerpt(&self, row: usize) -> Result<Option<&str>> {
        Ok(self.excerpts.as_ref().map(|excerpts| excerpts.get(row)).transpose()?)
    }

    /// Whether the model holds excerpts.
    pub fn has_excerpts(&self) -> bool {
        self.excerpts.is_some()
    }

    /// If the row is a passage: its first character in its document, and the one after its last.
    pub fn passage(&self, row: usize) -> Result<Option<[u64; 2]>> {
        Ok((!self.places.is_empty()).then(|| self.places.at(row)).transpose()?)
    }

    /// The id of a row; for a passage followed by `#` and its first character.
    pub fn name(&self, row: usize) -> Result<Cow<'_, str>> {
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

    /// Whether rows are passages.
    pub fn has_passages(&self) -> bool {
        !self.places.is_empty()
    }

    /// The highest id that is a whole number, or 0.
    pub fn highest_number(&self) -> Result<u64> {
        self.ids.iter().try_fold(0, |highest, id| Ok(id?.parse().unwrap_or(0).max(highest)))
    }

    /// The row of an id, or those of its passages.
    pub fn rows(&self, id: &str) -> Result<Range<usize>> {
        let mut rows: Option<Range<usize>> = None;
        for (row, candidate) in self.ids.iter().enumerate() {
            match candidate? == id {
                true => rows.get_or_insert(row..row).end += 1,
                false if rows.is_some() => break,
                false => {}
            }
        }
        let example = self.id(0)?;
        rows.ok_or_else(|| ModelError::UnknownDocument { id: id.into(), example: example.into() })
    }

    /// How many of the best rows to look through for a few typical documents.
    pub(crate) fn rows_to_find(&self, documents: usize) -> usize {
        documents.saturating_mul(if self.has_passages() { 64 } else { 1 }).min(self.ids.len())
    }

    /// Keeps the first hit of each document.
    pub(crate) fn keep_best_passages(&self, hits: &mut Vec<Hit>) -> Result<()> {
        if self.has_passages() {
            let ids = hits.iter().map(|hit| self.id(hit.row)).collect::<Result<Vec<_>>>()?;
            let (mut ids, mut seen) = (ids.into_iter(), BTreeSet::new());
            hits.retain(|_| seen.insert(ids.next()));
        }
        Ok(())
    }

    pub(crate) fn collection(&self, analyzer: Analyzer, tally: Tally<f64>) -> Result<Collection> {
        let all = |strings: &StringArray| strings.iter().collect::<Result<Strings, _>>();
        let excerpts = self.excerpts.as_ref().map(all).transpose()?;
        require(
            excerpts.as_ref().is_none_or(|excerpts| excerpts.len() == self.ids.len()),
            "excerpts",
        )?;
        let field = |(name, values): &(String, StringArray)| Ok((name.clone(), all(values)?));
        let catalog = Catalog {
            ids: all(&self.ids)?,
            labels: all(&self.labels)?,
            excerpts,
            skipped: self.skipped.clone(),
            is_from_counts: false,
            first_term: self.first_term,
            places: self.places.all()?.to_vec(),
            fields: self.fields.iter().map(field).collect::<Result<_>>()?,
        };
        Ok(Collection { analyzer, tally, catalog, order: None })
    }
}
