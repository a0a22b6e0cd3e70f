//! Bytes, then lines, then rows, then records: each step in a file of its own.

mod archive;
mod delimited;
mod error;
mod fields;
mod folder;
mod html;
mod ids;
mod json;
mod lines;
mod markdown;
mod matrix;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
mod reader;
mod source;
mod stream;
mod table;
mod test_sets;
mod text;
#[cfg(feature = "xlsx")]
mod xlsx;

pub use error::{Place, Problem, ReadError, hush_caught_panics, is_catching_panics};
pub use folder::files_below;
pub use lines::read_lines;
pub use matrix::{
    CountMatrix, MatrixFormat, is_matrix, read_matrix, read_matrix_market, read_matrix_within,
};
pub use options::{Encoding, InputFormat, ReadOptions, Unit};
pub use reader::{Reader, Record, Summary};
pub(crate) use table::{Dialect, Origin, Workbook};
pub use table::{Table, TableRow, read_column_names};
pub use test_sets::{read_analogies, read_qrels, read_text_pairs, read_word_pairs};

use std::sync::Arc;

use crate::Value;

/// A table's header is the first of this many rows that names the text field. Titles may come before it.
const HEADER_ROWS: u64 = 20;

/// A record as one file gives it, before it is sure to have an id.
#[derive(Default)]
struct Entry {
    /// Where it starts.
    line: u64,
    /// Its number in the file, from 1: the id if it has no other.
    number: u64,
    id: Option<String>,
    label: Option<String>,
    text: String,
    kept: Vec<String>,
}

impl Entry {
    fn of_text(line: u64, number: u64, text: String) -> Self {
        Self { line, number, text, ..Self::default() }
    }
}

/// One record of a file with fields. It may have fewer values than names.
struct Row {
    line: u64,
    /// As in an [`Entry`]; `None` for a blank row, which is no document.
    number: Option<u64>,
    names: Arc<[String]>,
    values: Vec<Value>,
}

/// After an error that is [`Problem::is_local`], it goes on with the next item.
type Items<T> = Box<dyn Iterator<Item = Result<T, ReadError>> + Send>;

/// A file with fields.
struct Rows {
    rows: Items<Row>,
    /// The rows above the header.
    titles: Vec<Vec<Value>>,
    origin: Origin,
}

impl Rows {
    fn of_values(columns: Vec<String>, rows: Vec<Vec<Value>>) -> Self {
        let names = Arc::<[String]>::from(columns);
        let row = move |(values, line)| {
            Ok(Row { line, number: Some(line), names: names.clone(), values })
        };
        Self::new(rows.into_iter().zip(1..).map(row))
    }

    fn new(rows: impl Iterator<Item = Result<Row, ReadError>> + Send + 'static) -> Self {
        Self { rows: Box::new(rows), titles: Vec::new(), origin: Origin::Other }
    }
}
