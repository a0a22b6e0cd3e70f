//! Reads documents from the files that people have, and writes results for the tools they use.
//!
//! ```
//! use lsa_io::{ReadOptions, Reader};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("notes.jsonl");
//! std::fs::write(&path, r#"{"ID": 7, "Text": "A first note."}"#)?;
//!
//! let records = Reader::open(&[path], &ReadOptions::default())?.collect::<Result<Vec<_>, _>>()?;
//! assert_eq!((&*records[0].id, &*records[0].text), ("7", "A first note."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Readers stream. Their errors name the file, the line and the `lsa` flag that would help.

// Some of what a table keeps serves only one of the optional formats.
#![cfg_attr(not(all(feature = "parquet", feature = "xlsx")), allow(dead_code))]

#[cfg(feature = "parquet")]
mod arrow_schema;
mod read;
mod value;
mod write;

pub use read::{
    CountMatrix, Encoding, InputFormat, MatrixFormat, Naming, Place, Problem, ReadError,
    ReadOptions, Reader, Record, Summary, Table, TableRow, Unit, files_below, hush_caught_panics,
    is_catching_panics, is_matrix, read_analogies, read_column_names, read_lines, read_matrix,
    read_matrix_market, read_matrix_within, read_qrels, read_text_pairs, read_word_pairs,
};
pub use value::Value;
#[cfg(feature = "parquet")]
pub use write::write_parquet_vectors;
pub use write::{
    Cell, Field, NewColumn, SheetFormat, TableFormat, TableWriter, fields_of, plain_text,
    write_lines, write_matrix_market, write_npy, write_npz, write_word2vec,
};

/// A name that is not among those an option takes.
#[derive(Debug, thiserror::Error)]
#[error("`{name}` is not {expected}")]
pub struct UnknownName {
    name: String,
    expected: String,
}

/// Looks `name` up in `names`, in any letter case.
fn parse_name<T: Copy>(name: &str, names: &[(&str, T)]) -> Result<T, UnknownName> {
    names.iter().find(|entry| entry.0.eq_ignore_ascii_case(name)).map(|entry| entry.1).ok_or_else(
        || {
            let names: Vec<_> = names.iter().map(|entry| entry.0).collect();
            UnknownName { name: name.into(), expected: format!("one of {}", names.join(", ")) }
        },
    )
}
