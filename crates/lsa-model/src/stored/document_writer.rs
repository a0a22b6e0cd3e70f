//! Writes what [`Documents`](super::documents::Documents) reads, a batch of rows at a time.

use std::path::Path;

use bytemuck::Pod;
use lsa_counts::Strings;
use lsa_store::{Container, SpillingArray};

use super::texts::TextWriter;
use crate::budget::Budget;
use crate::corpus::catalog::{Catalog, Keep};
use crate::error::Result;

pub(crate) struct DocumentWriter {
    ids: StringWriter,
    labels: StringWriter,
    excerpts: Option<StringWriter>,
    texts: Option<TextWriter>,
    fields: Vec<(String, StringWriter)>,
    /// `None` unless rows are passages.
    places: Option<SpillingArray<[u64; 2]>>,
    /// It ends at the last row that has a page.
    pages: SpillingArray<u32>,
    /// It ends at the last row that has a stamp.
    stamps: SpillingArray<u64>,
    rows: usize,
}

/// The sections of a model's documents.
pub(crate) struct DocumentSections {
    pub container: Container,
    /// The bytes of them that did not spill.
    pub resident: u64,
}

impl DocumentWriter {
    /// Together the columns hold an eighth of the budget at most, and then spill.
    pub fn new(keep: &Keep, has_passages: bool, budget: &Budget) -> Result<Self> {
        let room = budget.memory / 8 / (4 + keep.fields.len() as u64);
        let column = || StringWriter::new(&budget.temp_dir, room);
        let field = |name: &String| Ok((name.clone(), column()?));
        Ok(Self {
            ids: column()?,
            labels: column()?,
            excerpts: keep.text.then(column).transpose()?,
            texts: keep.text.then(|| TextWriter::new(&budget.temp_dir, room)),
            fields: keep.fields.iter().map(field).collect::<Result<_>>()?,
            places: has_passages.then(|| SpillingArray::new(&budget.temp_dir, room)),
            pages: SpillingArray::new(&budget.temp_dir, room / 4),
            stamps: SpillingArray::new(&budget.temp_dir, room / 4),
            rows: 0,
        })
    }

    /// The sections of a whole catalog.
    pub fn of_catalog(mut catalog: Catalog, budget: &Budget) -> Result<DocumentSections> {
        let mut writer = Self::new(&catalog.keep(), !catalog.places.is_empty(), budget)?;
        let skipped = std::mem::take(&mut catalog.skipped);
        let first_term = catalog.first_term;
        writer.push(catalog)?;
        writer.finish(&skipped, first_term)
    }

    /// Adds rows. A column that they lack is empty, and one that the writer lacks is dropped.
    pub fn push(&mut self, rows: Catalog) -> Result<()> {
        let Catalog { ids, labels, excerpts, texts, mut places, pages, stamps, mut fields, .. } =
            rows;
        let len = ids.len();
        let blank = || std::iter::repeat_n("", len).collect();
        self.ids.push(ids)?;
        self.labels.push(labels)?;
        if let Some(column) = &mut self.excerpts {
            column.push(excerpts.unwrap_or_else(blank))?;
        }
        if let Some(column) = &mut self.texts {
            column.push(&if texts.is_empty() { blank() } else { texts })?;
        }
        for (name, column) in &mut self.fields {
            let given = fields.iter().position(|field| field.0 == *name);
            column.push(given.map_or_else(blank, |at| fields.remove(at).1))?;
        }
        if let Some(column) = &mut self.places {
            places.resize(len, [0, 0]);
            column.push(places)?;
        }
        push_sparse(&mut self.pages, self.rows, pages)?;
        push_sparse(&mut self.stamps, self.rows, stamps)?;
        self.rows += len;
        Ok(())
    }

    /// The memory that it takes.
    pub fn resident(&self) -> u64 {
        let fields = self.fields.iter().map(|field| &field.1);
        let columns = [&self.ids, &self.labels].into_iter().chain(&self.excerpts).chain(fields);
        let places = self.places.as_ref().map_or(0, SpillingArray::bytes_in_memory);
        let texts = self.texts.as_ref().map_or(0, TextWriter::resident);
        columns.map(StringWriter::resident).sum::<u64>()
            + texts
            + places
            + self.pages.bytes_in_memory()
            + self.stamps.bytes_in_memory()
    }

    pub fn finish(
        self,
        skipped: &[(String, u64)],
        first_term: Option<u8>,
    ) -> Result<DocumentSections> {
        let resident = self.resident();
        let mut container = Container::default();
        first_term.iter().for_each(|number| container.put_value("first_term", number));
        put_skipped(&mut container, skipped);
        self.ids.put(&mut container, "ids");
        self.labels.put(&mut container, "labels");
        if let Some(excerpts) = self.excerpts {
            excerpts.put(&mut container, "excerpts");
        }
        self.texts.into_iter().try_for_each(|texts| texts.put(&mut container))?;
        let names: Strings = self.fields.iter().map(|field| &field.0).collect();
        container.put_strings("fields", names.into_parts());
        for (at, (_, values)) in self.fields.into_iter().enumerate() {
            values.put(&mut container, &format!("fields.{at}"));
        }
        if self.pages.written() > 0 {
            self.pages.put(&mut container, "pages");
        }
        if self.stamps.written() > 0 {
            self.stamps.put(&mut container, "stamps");
        }
        match self.places {
            Some(places) => places.put(&mut container, "passages"),
            None => container.put_array::<[u64; 2]>("passages", Vec::new()),
        }
        Ok(DocumentSections { container, resident })
    }
}

/// Writes values from a row on, to a column that ends at its last value other than 0.
fn push_sparse<T: Pod + Default + PartialEq + Send + Sync>(
    column: &mut SpillingArray<T>,
    first_row: usize,
    mut values: Vec<T>,
) -> Result<()> {
    if let Some(last) = values.iter().rposition(|value| *value != T::default()) {
        values.truncate(last + 1);
        column.push(vec![T::default(); first_row - column.written() as usize])?;
        column.push(values)?;
    }
    Ok(())
}

pub(crate) fn put_skipped(container: &mut Container, skipped: &[(String, u64)]) {
    container.put_value("skipped", &skipped);
}

struct StringWriter {
    text: SpillingArray<u8>,
    offsets: SpillingArray<u64>,
}

impl StringWriter {
    fn new(folder: &Path, room: u64) -> Result<Self> {
        let mut offsets = SpillingArray::new(folder, room / 4);
        offsets.push([0])?;
        Ok(Self { text: SpillingArray::new(folder, room), offsets })
    }

    fn push(&mut self, strings: Strings) -> Result<()> {
        let (text, offsets) = strings.into_parts();
        let start = self.text.written();
        self.offsets.push(offsets[1..].iter().map(|end| start + end).collect::<Vec<_>>())?;
        Ok(self.text.push(text.into_bytes())?)
    }

    fn resident(&self) -> u64 {
        self.text.bytes_in_memory() + self.offsets.bytes_in_memory()
    }

    fn put(self, container: &mut Container, name: &str) {
        self.text.put(container, name);
        self.offsets.put(container, &format!("{name}.offsets"));
    }
}
