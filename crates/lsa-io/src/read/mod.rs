//! Bytes, then lines, then rows, then records: each step in a file of its own.

mod ahead;
mod archive;
mod delimited;
#[cfg(feature = "documents")]
mod documents;
mod error;
mod fields;
mod folder;
mod header;
mod html;
mod ids;
mod json;
mod layout;
mod lines;
mod markdown;
mod matrix;
mod naming;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "pdf")]
mod pdf;
mod prose;
mod reader;
mod source;
mod stamp;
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
pub use options::{Encoding, InputFormat, Naming, ReadOptions, Unit};
pub use reader::{Reader, Record, Summary};
pub(crate) use table::{Dialect, Origin, Workbook};
pub use table::{Table, TableRow, read_column_names};
pub use test_sets::{read_analogies, read_qrels, read_text_pairs, read_word_pairs};

use std::sync::Arc;

use crate::Value;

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
    /// The page or slide on which it starts, if it is a part of a file that has them.
    page: Option<u32>,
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
    /// Where the names of the columns are, if all rows have the same.
    header: Option<Place>,
    /// How many of the first rows belong to the header.
    further_headers: u64,
    /// The column that was taken for the text, since none had its name.
    chosen_text: Option<String>,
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
        Self {
            rows: Box::new(rows),
            titles: Vec::new(),
            origin: Origin::Other,
            header: None,
            further_headers: 0,
            chosen_text: None,
        }
    }
}
