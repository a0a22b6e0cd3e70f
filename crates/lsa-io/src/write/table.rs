//! Rows of results as TSV, CSV or JSON Lines.

use std::borrow::Cow;
use std::io::{self, Write};

use super::{is_command, plain_text, write_in_parallel};

/// One value in a row of results.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Nothing: JSON's null.
    Empty,
    /// True or false.
    Flag(bool),
    /// A whole number.
    Whole(u64),
    /// Written with the digits of an `f32`.
    Single(f32),
    /// Written with the digits of an `f64`.
    Double(f64),
    /// Text, which stays text in a terminal and a spreadsheet.
    Text(Cow<'a, str>),
    /// A JSON array; elsewhere one field, with commas between the items.
    List(Vec<Cell<'a>>),
    /// A JSON object; elsewhere one field, with commas between the values.
    Record(Vec<(Cow<'a, str>, Cell<'a>)>),
    /// A JSON array; elsewhere a field for each number.
    Vector(&'a [f32]),
}

macro_rules! cell_from {
    ($($from:ty => $convert:expr),* $(,)?) => {$(
        impl<'a> From<$from> for Cell<'a> {
            fn from(value: $from) -> Self {
                $convert(value)
            }
        }
    )*};
}

cell_from! {
    bool => Cell::Flag,
    u64 => Cell::Whole,
    usize => |count| Cell::Whole(count as u64),
    f32 => Cell::Single,
    f64 => Cell::Double,
    &'a str => |text| Cell::Text(Cow::Borrowed(text)),
    String => |text| Cell::Text(Cow::Owned(text)),
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl<'a, T: Into<Cell<'a>>> FromIterator<T> for Cell<'a> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl Cell<'_> {
    fn write_json(&self, out: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Empty => out.extend(b"null"),
            Self::Flag(value) => serde_json::to_writer(out, value)?,
            Self::Whole(value) => serde_json::to_writer(out, value)?,
            Self::Single(value) => serde_json::to_writer(out, value)?,
            Self::Double(value) => serde_json::to_writer(out, value)?,
            Self::Vector(values) => serde_json::to_writer(out, values)?,
            Self::Text(text) => write_inert_json(&serde_json::to_string(text)?, out)?,
            Self::List(items) => {
                out.push(b'[');
                separated(out, b",", items, Self::write_json)?;
                out.push(b']');
            }
            Self::Record(fields) => {
                write_object(fields.iter().map(|(name, cell)| (&**name, cell)), out)?
            }
        }
        Ok(())
    }

    fn write_plain(&self, out: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => out.write_all(plain_text(text).as_bytes()),
            Self::List(items) => separated(out, b", ", items, Self::write_plain),
            Self::Record(fields) => {
                separated(out, b", ", fields, |field, out| field.1.write_plain(out))
            }
            _ => self.write_json(out),
        }
    }

    fn write_field(&self, format: TableFormat, out: &mut Vec<u8>) -> io::Result<()> {
        if let Self::Vector(values) = self {
            return separated(out, format.separator(), *values, |&value, out| {
                Self::Single(value).write_json(out)
            });
        }
        let mut field = Vec::new();
        self.write_plain(&mut field)?;
        match format {
            // A bare quote would make pandas and R run on into the next rows.
            TableFormat::Tsv if !field.contains(&b'"') => out.write_all(&field),
            TableFormat::Tsv => write_quoted_field(&field, b'\t', false, out),
            _ => write_quoted_field(&field, b',', starts_formula(&field), out),
        }
    }
}

/// On one line. JSON itself escapes only the first 32 of the codes that a terminal obeys.
pub(super) fn write_inert_json(json: &str, out: &mut Vec<u8>) -> io::Result<()> {
    let mut written = 0;
    for (at, command) in json.match_indices(is_command) {
        out.extend(&json.as_bytes()[written..at]);
        match command.chars().next() {
            // These can only be space between values.
            None | Some('\0'..' ') => out.push(b' '),
            Some(letter) => write!(out, "\\u{:04x}", letter as u32)?,
        }
        written = at + command.len();
    }
    out.write_all(&json.as_bytes()[written..])
}

/// Whether a spreadsheet would take the field for a formula.
pub(super) fn starts_formula(field: &[u8]) -> bool {
    let is_number = || {
        str::from_utf8(field)
            .is_ok_and(|text| text.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite))
    };
    matches!(field.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..]) && !is_number()
}

/// In quotes if need be. A guarded field gets a leading `'`, which makes a spreadsheet keep it as text.
pub(super) fn write_quoted_field(
    field: &[u8],
    delimiter: u8,
    is_guarded: bool,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let guard: &[u8] = if is_guarded { b"'" } else { b"" };
    // Semicolons and tabs too, since some spreadsheets split at them.
    let needs_quotes = field.iter().any(|byte| b"\",;\t\r\n".contains(byte) || *byte == delimiter);
    let quote: &[u8] = if needs_quotes { b"\"" } else { b"" };
    out.extend([quote, guard].concat());
    separated(out, b"\"\"", field.split(|&byte| byte == b'"'), |part, out| out.write_all(part))?;
    out.write_all(quote)
}

pub(super) fn separated<T>(
    out: &mut Vec<u8>,
    separator: &[u8],
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(T, &mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        out.extend(if index > 0 { separator } else { &[] });
        write(item, out)
    })
}

/// A format for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// Tab-separated, with a header. Only a field that holds a quote is quoted.
    Tsv,
    /// Comma-separated, with a header. Text that would be a formula gets a leading `'`.
    Csv,
    /// A JSON object for each row.
    Jsonl,
}

impl TableFormat {
    fn separator(self) -> &'static [u8] {
        if self == Self::Tsv { b"\t" } else { b"," }
    }
}

/// Writes rows under named columns.
pub struct TableWriter<W> {
    out: W,
    format: TableFormat,
    columns: Vec<String>,
    needs_header: bool,
}

impl<W: Write> TableWriter<W> {
    /// A [`Cell::Vector`] in the column `v` gets the headers `v1`, `v2` and so on.
    pub fn new(out: W, format: TableFormat, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|&name| name.into()).collect();
        Self { out, format, columns, needs_header: format != TableFormat::Jsonl }
    }

    /// Writes rows that have a cell for each column.
    pub fn write(&mut self, rows: &[Vec<Cell>]) -> io::Result<()> {
        let Some(first) = rows.first() else { return Ok(()) };
        self.write_header(first)?;
        let format = self.format;
        let columns = &self.columns;
        write_in_parallel(&mut self.out, rows.len(), |row, out| {
            write_row(format, columns, &rows[row], out)
        })
    }

    /// Flushes, and gives the output back. A table without rows still gets its header.
    pub fn finish(mut self) -> io::Result<W> {
        self.write_header(&[])?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn write_header(&mut self, first_row: &[Cell]) -> io::Result<()> {
        if !std::mem::take(&mut self.needs_header) {
            return Ok(());
        }
        let mut names = Vec::new();
        let mut line = Vec::new();
        for (index, name) in self.columns.iter().enumerate() {
            match first_row.get(index) {
                Some(Cell::Vector(values)) => {
                    names.extend((1..=values.len()).map(|at| format!("{name}{at}").into()))
                }
                _ => names.push(name.as_str().into()),
            }
        }
        write_row(self.format, &[], &names, &mut line)?;
        self.out.write_all(&line)
    }
}

fn write_row(
    format: TableFormat,
    columns: &[String],
    cells: &[Cell],
    out: &mut Vec<u8>,
) -> io::Result<()> {
    if format != TableFormat::Jsonl {
        separated(out, format.separator(), cells, |cell, out| cell.write_field(format, out))?;
        return out.write_all(b"\n");
    }
    write_object(columns.iter().map(String::as_str).zip(cells), out)?;
    out.write_all(b"\n")
}

fn write_object<'a>(
    fields: impl Iterator<Item = (&'a str, &'a Cell<'a>)>,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    out.push(b'{');
    separated(out, b",", fields, |(name, cell), out| {
        Cell::from(name).write_json(out)?;
        out.push(b':');
        cell.write_json(out)
    })?;
    out.write_all(b"}")
}
