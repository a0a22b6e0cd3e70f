//! Writers. Each takes any `Write`, and leaves files to the caller.

mod delimited;
mod fields;
mod grid;
mod matrix_market;
mod numpy;
#[cfg(feature = "parquet")]
mod parquet;
mod sheet;
mod table;
mod word2vec;
#[cfg(feature = "xlsx")]
mod xlsx;

pub use fields::{Field, fields_of};
pub use grid::NewColumn;
pub use matrix_market::write_matrix_market;
pub use numpy::{write_npy, write_npz};
#[cfg(feature = "parquet")]
pub use parquet::write_parquet_vectors;
pub use sheet::SheetFormat;
pub use table::{Cell, TableFormat, TableWriter};
pub use word2vec::write_word2vec;

use std::borrow::Cow;
use std::io::{self, Write};

/// `text` on one line, with nothing in it that a terminal would obey.
pub fn plain_text(text: &str) -> Cow<'_, str> {
    // Every command starts with one of these bytes, and this test is vectorised.
    let is_suspect = |byte: u8| (byte < 0x20) | (byte == 0x7f) | (byte == 0xc2) | (byte == 0xe2);
    if !text.bytes().fold(false, |any, byte| any | is_suspect(byte)) || !text.contains(is_command) {
        return text.into();
    }
    let plain = |letter: char| match is_command(letter) {
        true if letter.is_whitespace() => ' ',
        true => char::REPLACEMENT_CHARACTER,
        false => letter,
    };
    text.chars().map(plain).collect::<String>().into()
}

/// Control codes, line separators, and the overrides that reorder what follows them.
fn is_command(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes each item as one line of [`plain_text`].
pub fn write_lines<'a>(
    out: &mut impl Write,
    items: impl IntoIterator<Item = &'a str>,
) -> io::Result<()> {
    items.into_iter().try_for_each(|item| writeln!(out, "{}", plain_text(item)))
}

/// Writes what `format(item, out)` gives for each item below `items`, formatting on all threads.
fn write_in_parallel(
    out: &mut impl Write,
    items: usize,
    format: impl Fn(usize, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    use rayon::prelude::*;
    const TASK: usize = 32;
    const BATCH: usize = 64 * TASK;
    for start in (0..items).step_by(BATCH) {
        let task = |first: usize| {
            let mut bytes = Vec::new();
            (first..items.min(first + TASK))
                .try_for_each(|item| format(item, &mut bytes))
                .map(|()| bytes)
        };
        let tasks = (start..items.min(start + BATCH)).into_par_iter().step_by(TASK);
        for bytes in tasks.map(task).collect::<io::Result<Vec<_>>>()? {
            out.write_all(&bytes)?;
        }
    }
    Ok(())
}
