//! A whole table with all its cells, to be written again with more columns.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::fields::Selector;
use super::source::{Contents, Source};
use super::{Entry, Place, Problem, ReadError, ReadOptions, Reader, Record, Row, Rows, Unit, text};
use crate::Value;

/// Every row and column of one file, in order.
pub struct Table {
    /// The names of the columns. They may be empty, or repeat.
    pub columns: Vec<String>,
    /// The rows below the header, blank ones included.
    pub rows: Vec<TableRow>,
    /// The rows above the header.
    pub(crate) titles: Vec<Vec<Value>>,
    pub(crate) origin: Origin,
}

/// A row of a [`Table`].
pub struct TableRow {
    /// Its cells. Those at the end may be left out, if they are empty.
    pub values: Vec<Value>,
    /// Its text fields, joined; `None` if the row is blank or a filter leaves it out.
    pub text: Option<String>,
    /// Its label, if it has one.
    pub label: Option<String>,
    pub(crate) line: u64,
}

/// What it takes to write a table in the format that it came in, and lose nothing.
#[allow(dead_code)] // Which parts are used depends on the features.
pub(crate) enum Origin {
    Delimited(char),
    Workbook {
        bytes: Vec<u8>,
        sheet: String,
        other_sheets: usize,
        header_row: u64,
    },
    #[cfg(feature = "parquet")]
    Parquet(bytes::Bytes),
    Other,
}

impl Table {
    /// Reads a file with fields. Plain text and folders give the columns `id`, `label` and `text`.
    /// No row is left out, so a broken one is an error whatever the options say.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, ReadError> {
        let mut selector = Selector::new(options);
        selector.wants_all = true;
        let source = Source::named(path);
        if path.is_dir() {
            return Self::of_documents(Reader::open(&[path], options)?);
        }
        let (lines, unit) = match source.open(options, &selector)? {
            Contents::Rows(rows) => return Self::of_rows(rows, selector, &source.place),
            Contents::Text(lines) => (lines, Unit::Line),
            Contents::Paragraphs(lines) => (lines, Unit::Paragraph),
        };
        let record =
            |entry: Entry| Record { id: entry.number.to_string(), label: None, text: entry.text };
        let entries = text::entries(lines, options.unit.unwrap_or(unit));
        Self::of_documents(entries.map(|entry| entry.map(record)))
    }

    /// Of cells that are at hand, as if they were a file called `name`.
    pub fn of_values(
        name: &str,
        columns: Vec<String>,
        rows: Vec<Vec<Value>>,
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        Self::of_rows(
            Rows::of_values(columns, rows),
            Selector::new(options),
            &Place::of(Path::new(name)),
        )
    }

    fn of_rows(rows: Rows, mut selector: Selector, place: &Place) -> Result<Self, ReadError> {
        let Rows { rows, titles, origin } = rows;
        let mut table = Self { columns: Vec::new(), rows: Vec::new(), titles, origin };
        let (mut first_names, mut places, mut used) = (None::<Arc<[String]>>, HashMap::new(), 0);
        for row in rows {
            let row = row?;
            let entry =
                selector.select(&row).map_err(|problem| place.at(row.line).error(problem))?;
            let Row { line, number, names, mut values } = row;
            let first_names = first_names.get_or_insert_with(|| {
                table.columns = names.to_vec();
                places = names.iter().cloned().zip(0..).collect();
                names.clone()
            });
            // JSON objects each have names of their own.
            if *first_names != names {
                for (name, value) in names.iter().zip(std::mem::take(&mut values)) {
                    let at = *places.entry(name.clone()).or_insert_with(|| {
                        table.columns.push(name.clone());
                        table.columns.len() - 1
                    });
                    values.resize(values.len().max(at + 1), Value::Missing);
                    values[at] = value;
                }
            }
            let (text, label) = entry.map_or((None, None), |entry| (Some(entry.text), entry.label));
            table.rows.push(TableRow { values, text, label, line });
            used = if number.is_some() { table.rows.len() } else { used };
        }
        table.rows.truncate(used);
        let empty = (used == 0).then_some(Problem::Empty("give a file with some rows"));
        selector.never_seen().or(empty).map_or(Ok(table), |problem| Err(place.error(problem)))
    }

    fn of_documents(
        records: impl Iterator<Item = Result<Record, ReadError>>,
    ) -> Result<Self, ReadError> {
        let row = |(record, line): (Result<Record, _>, u64)| {
            let Record { id, label, text } = record?;
            let values = vec![
                Value::Text(id),
                label.clone().map_or(Value::Empty, Value::Text),
                Value::Text(text.clone()),
            ];
            Ok(TableRow { values, text: Some(text), label, line })
        };
        Ok(Self {
            columns: ["id", "label", "text"].map(String::from).into(),
            rows: records.zip(1..).map(row).collect::<Result<_, ReadError>>()?,
            titles: Vec::new(),
            origin: Origin::Other,
        })
    }
}
