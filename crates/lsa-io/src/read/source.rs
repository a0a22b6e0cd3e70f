//! One file: its format, and the reader for that.

use std::path::Path;

use super::fields::Selector;
use super::lines::Lines;
use super::{
    Entries, InputFormat, Place, Problem, ReadError, ReadOptions, Unit, delimited, json, text,
};

pub(super) struct Source {
    pub place: Place,
    /// The id of the file, or the start of its records' ids.
    pub name: String,
    /// The subfolder that it is in.
    pub label: Option<String>,
    pub in_folder: bool,
}

impl Source {
    /// `text_unit` is what a document is if the file is plain text.
    pub fn open(
        &self,
        options: &ReadOptions,
        text_unit: Unit,
    ) -> Result<(Entries, Unit), ReadError> {
        let named = match (options.format, &*extension(&self.place.path)) {
            (Some(format), _) => Some(format),
            (_, "jsonl" | "ndjson" | "json") => Some(InputFormat::Json),
            (_, "csv" | "tsv") => Some(InputFormat::Delimited),
            (_, "txt" | "text" | "md") => Some(InputFormat::Text),
            _ if self.in_folder => Some(InputFormat::Text),
            (_, other @ ("xlsx" | "parquet" | "mtx" | "npz" | "zst" | "zip" | "pdf" | "docx")) => {
                return Err(self.place.error(Problem::Unsupported(format!(".{other}"))));
            }
            _ => None,
        };
        let mut lines = Lines::open(&self.place, options.encoding)?;
        if lines.peek()?.contains(&0) {
            return Err(self.place.error(Problem::Binary));
        }
        if named == Some(InputFormat::Json)
            || (named.is_none() && json::starts_with_object(lines.peek()?))
        {
            return Ok((json::entries(lines, Selector::new(options))?, Unit::Record));
        }
        if named == Some(InputFormat::Delimited) {
            return Ok((delimited::entries(lines, Selector::new(options))?, Unit::Record));
        }
        Ok((text::entries(lines, text_unit), text_unit))
    }
}

/// Whether the name is that of a count matrix.
pub fn is_matrix(path: &Path) -> bool {
    matches!(&*extension(path), "mtx" | "mm") && !path.is_dir()
}

/// In lower case, and from before any `.gz`.
fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map_or("", |parts| parts.1).into()
}
