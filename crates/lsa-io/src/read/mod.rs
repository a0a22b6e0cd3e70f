//! Bytes, then lines, then records: each step in a file of its own.

mod delimited;
mod error;
mod fields;
mod folder;
mod json;
mod lines;
mod matrix_market;
mod options;
mod reader;
mod source;
mod stream;
mod test_sets;
mod text;

pub use error::{Place, Problem, ReadError};
pub use lines::read_lines;
pub use matrix_market::read_matrix_market;
pub use options::{Encoding, InputFormat, ReadOptions, Unit};
pub use reader::{Reader, Record, Summary};
pub use source::is_matrix;
pub use test_sets::{read_analogies, read_qrels, read_word_pairs};

/// A record as one file gives it, before it is sure to have an id.
struct Entry {
    /// Where it starts.
    line: u64,
    /// Its number in the file, from 1: the id if it has no other.
    number: u64,
    id: Option<String>,
    label: Option<String>,
    text: String,
}

impl Entry {
    fn of_text(line: u64, number: u64, text: String) -> Self {
        Self { line, number, id: None, label: None, text }
    }
}

/// The records of one file.
type Entries = Box<dyn Iterator<Item = Result<Entry, ReadError>> + Send>;
