//! A whole table with all its cells, to be written again with more columns.

mod origin;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

pub(crate) use origin::{Dialect, Origin, Workbook};

use super::fields::Selector;
use super::lines::Lines;
use super::source::{Contents, Source};
use super::{Entry, Place, Problem, ReadError, ReadOptions, Row, Rows, Unit, folder, layout, text};
use crate::Value;

/// Every row and column of one file, or of the files of a folder, in order.
pub struct Table {
    /// The names of the columns. They may be empty, or repeat.
    pub columns: Vec<String>,
    /// The rows below the header, blank ones included.
    pub rows: Vec<TableRow>,
    /// The column that was taken for the text, if none had the text field's name.
    pub chosen_text: Option<String>,
    /// The files that could not be read, or only in part, each with the reason.
    pub unread: Vec<String>,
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
    /// As in a [`Row`].
    number: Option<u64>,
}

/// The kinds of files that were read, which tell whether an option had any use, and those that were not.
#[derive(Default)]
struct Seen {
    units: BTreeSet<Unit>,
    has_workbook: bool,
    unread: Vec<String>,
}

/// The columns of a table that has one called `among`; `None` for any other file.
pub fn read_column_names(path: &Path, among: &str, options: &ReadOptions) -> Option<Vec<String>> {
    let options = ReadOptions { encoding: options.encoding, ..ReadOptions::default() };
    let mut selector =
        Selector::new(&ReadOptions { text_fields: vec![among.into()], ..options.clone() });
    let Ok(Contents::Rows(mut rows)) = Source::named(path).open(&options, &mut selector) else {
        return None;
    };
    let names = rows.rows.next()?.ok()?.names;
    selector.finds_text(&names).then(|| names.to_vec())
}

impl Table {
    /// Reads a file with fields, or a folder. Plain text gives the columns `id`, `label` and `text`.
    /// No row is left out, so a broken one is an error whatever the options say.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, ReadError> {
        let place = Place::of(path);
        let mut seen = Seen::default();
        let table = match path.is_dir() {
            true => Self::of_folder(path, options, &mut seen)?,
            false => Self::of_file(&Source::named(path), options, &mut seen)?,
        };
        let table = table.unless_empty(&place)?;
        match options.unused(&seen.units, seen.has_workbook) {
            Some(problem) => Err(place.error(problem)),
            None => Ok(Self { unread: seen.unread, ..table }),
        }
    }

    /// A table of cells that are at hand, as if they were a file called `name`.
    pub fn of_values(
        name: &str,
        columns: Vec<String>,
        rows: Vec<Vec<Value>>,
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        let place = Place::of(Path::new(name));
        let mut selector = Selector::new(options);
        let mut rows = Rows::of_values(columns, rows);
        layout::settle(&mut rows, &mut selector, &place)?;
        Self::of_rows(rows, selector, &place)?.unless_empty(&place)
    }

    fn unless_empty(self, place: &Place) -> Result<Self, ReadError> {
        match self.rows.is_empty() {
            true => Err(place.error(Problem::Empty("give a file or folder with some rows"))),
            false => Ok(self),
        }
    }

    fn of_file(source: &Source, options: &ReadOptions, seen: &mut Seen) -> Result<Self, ReadError> {
        let mut selector = Selector::new(options);
        selector.wants_all = true;
        let unit =
            |alone| options.unit.unwrap_or(if source.in_folder { Unit::File } else { alone });
        let of_text = |lines, unit| Self::of_text(lines, unit, source).map(|table| (table, unit));
        let (table, unit) = match source.open(options, &mut selector)? {
            Contents::Rows(rows) => (Self::of_rows(rows, selector, &source.place)?, Unit::Record),
            Contents::Text(lines) => of_text(lines, unit(Unit::Line))?,
            Contents::Paragraphs(lines, left_out) => {
                seen.unread.extend(left_out.map(|error| format!("part of {error}")));
                of_text(lines, unit(Unit::Paragraph))?
            }
        };
        seen.units.insert(unit);
        seen.has_workbook |= matches!(table.origin, Origin::Workbook(_));
        Ok(table)
    }

    /// The files' tables one below the other, with columns matched by name.
    fn of_folder(path: &Path, options: &ReadOptions, seen: &mut Seen) -> Result<Self, ReadError> {
        let mut columns = Columns::default();
        let mut rows = Vec::new();
        let mut origin = None;
        let mut chosen_text = None;
        for source in folder::sources(path, true, &options.left_out, &mut BTreeMap::new())? {
            let mut table = match Self::of_file(&source, options, seen) {
                Err(error) if source.reason_to_skip(&error.problem).is_some() => {
                    seen.unread.push(error.as_reason());
                    continue;
                }
                table => table?,
            };
            if source.partition.is_none() {
                table.note_source(&source);
            }
            chosen_text = chosen_text.or(table.chosen_text);
            let names = Arc::from(table.columns);
            for row in table.rows {
                let label = row.label.or_else(|| source.label.clone());
                rows.push(TableRow { values: columns.arrange(&names, row.values), label, ..row });
            }
            origin = Some(match origin {
                None if matches!(table.origin, Origin::Workbook(_)) => Origin::Other,
                None => table.origin,
                Some(earlier) => Origin::followed_by(earlier, table.origin),
            });
        }
        let origin = origin.unwrap_or(Origin::Other);
        Ok(Self {
            columns: columns.names,
            rows,
            chosen_text,
            unread: Vec::new(),
            titles: Vec::new(),
            origin,
        })
    }

    /// Adds the columns `id` and `label` where they are lacking, to tell the files' rows apart.
    fn note_source(&mut self, source: &Source) {
        let mut add = |name: &str, value: &dyn Fn(u64) -> Option<String>| {
            if self.columns.iter().any(|column| column.trim().eq_ignore_ascii_case(name)) {
                return;
            }
            self.columns.insert(0, name.into());
            for row in &mut self.rows {
                row.values.insert(0, row.number.and_then(value).map_or(Value::Empty, Value::Text));
            }
        };
        add("label", &|_| source.label.clone());
        add("id", &|number| Some(format!("{}:{number}", source.name)));
        // The stored columns of a Parquet file no longer come first.
        if !matches!(self.origin, Origin::Delimited(_)) {
            self.origin = Origin::Other;
        }
    }

    fn of_rows(rows: Rows, mut selector: Selector, place: &Place) -> Result<Self, ReadError> {
        let Rows { rows: all, titles, origin, chosen_text, .. } = rows;
        let mut columns = Columns::default();
        let mut rows = Vec::new();
        for row in all {
            let row = row?;
            let entry =
                selector.select(&row).map_err(|problem| place.at(row.line).error(problem))?;
            let (text, label) = entry.map_or((None, None), |entry| (Some(entry.text), entry.label));
            let Row { line, number, names, values } = row;
            rows.push(TableRow {
                values: columns.arrange(&names, values),
                text,
                label,
                line,
                number,
            });
        }
        rows.truncate(rows.iter().rposition(|row| row.number.is_some()).map_or(0, |last| last + 1));
        match selector.never_seen() {
            Some(problem) => Err(place.error(problem)),
            None => Ok(Self {
                columns: columns.names,
                rows,
                chosen_text,
                unread: Vec::new(),
                titles,
                origin,
            }),
        }
    }

    fn of_text(lines: Lines, unit: Unit, source: &Source) -> Result<Self, ReadError> {
        let row = |Entry { line, number, text, .. }| {
            let id = match unit {
                _ if !source.in_folder => number.to_string(),
                Unit::File => source.name.clone(),
                _ => format!("{}:{number}", source.name),
            };
            let label = source.label.clone().map_or(Value::Empty, Value::Text);
            let values = vec![Value::Text(id), label, Value::Text(text.clone())];
            TableRow { values, text: Some(text), label: None, line, number: Some(number) }
        };
        let rows = text::entries(lines, unit).map(|entry| entry.map(row));
        Ok(Self {
            columns: ["id", "label", "text"].map(String::from).into(),
            rows: rows.collect::<Result<_, _>>()?,
            chosen_text: None,
            unread: Vec::new(),
            titles: Vec::new(),
            origin: Origin::Other,
        })
    }
}

/// All the columns of rows that each have names of their own, as JSON objects do.
#[derive(Default)]
struct Columns {
    names: Vec<String>,
    /// By a name, and how often it stood before in its row.
    places: HashMap<(String, usize), usize>,
    /// The names of the last row, which the next one usually has too, and their places.
    last: (Arc<[String]>, Vec<usize>),
}

impl Columns {
    /// Moves each value to its column.
    fn arrange(&mut self, names: &Arc<[String]>, values: Vec<Value>) -> Vec<Value> {
        if !Arc::ptr_eq(names, &self.last.0) {
            let mut repeats = HashMap::<&str, usize>::new();
            let mut places = Vec::new();
            for name in names.iter() {
                let repeat = *repeats.entry(name).and_modify(|repeat| *repeat += 1).or_default();
                places.push(*self.places.entry((name.clone(), repeat)).or_insert_with(|| {
                    self.names.push(name.clone());
                    self.names.len() - 1
                }));
            }
            self.last = (names.clone(), places);
        }
        let mut arranged = Vec::with_capacity(values.len());
        for (&at, value) in self.last.1.iter().zip(values) {
            arranged.resize(arranged.len().max(at + 1), Value::Missing);
            arranged[at] = value;
        }
        arranged
    }
}
