//! Files of named vectors.

use std::path::Path;

use anyhow::{Context, Result};
use lsa_io::{Cell, write_lines, write_npy, write_parquet_vectors, write_word2vec};

use crate::console::Console;
use crate::failure::Usage;
use crate::files::Product;
use crate::output::{self, Format, Printer};

#[derive(Clone, Copy)]
pub enum VectorFormat {
    Rows(Format),
    Word2vec,
    /// The names go to `FILE.ids`.
    Npy,
    Parquet,
}

impl VectorFormat {
    pub fn of(path: &Path) -> Result<Self, Usage> {
        Ok(match &*output::extension(path) {
            "tsv" => Self::Rows(Format::Tsv),
            "csv" => Self::Rows(Format::Csv),
            "jsonl" => Self::Rows(Format::Jsonl),
            "vec" => Self::Word2vec,
            "npy" => Self::Npy,
            "parquet" => Self::Parquet,
            _ => {
                let known = ".tsv, .csv or .jsonl; or .parquet, .npy or .vec";
                return Err(Usage(format!(
                    "the extension of {} names no format; use {known}",
                    path.display()
                )));
            }
        })
    }

    /// Makes sure that its files can be written.
    pub fn claim(self, path: &Path, console: &Console) -> Result<()> {
        let lists: &[_] = if let Self::Npy = self { &["ids"] } else { &[] };
        console.files.claim_with_lists(path, lists, Product::Vectors)
    }

    /// `column` is what the names are called.
    pub fn save(self, path: &Path, column: &str, rows: &[(&str, &[f32])]) -> Result<()> {
        let mut file = output::create(path)?;
        let written = match self {
            Self::Word2vec => write_word2vec(&mut file, rows),
            Self::Parquet => write_parquet_vectors(&mut file, column, rows),
            Self::Npy => {
                let mut names = output::create(&path.with_added_extension("ids"))?;
                let vectors: Vec<_> = rows.iter().map(|row| row.1).collect();
                write_npy(&mut file, &vectors)
                    .and_then(|()| write_lines(&mut names, rows.iter().map(|row| row.0)))
                    .and_then(|()| names.commit())
            }
            Self::Rows(format) => {
                let mut printer = Printer::new(&mut file, format, &[column, "vector"]);
                let cells =
                    rows.iter().map(|&(name, vector)| vec![name.into(), Cell::Vector(vector)]);
                printer.write(&cells.collect::<Vec<_>>()).and_then(|()| printer.finish().map(drop))
            }
        };
        written.and_then(|()| file.commit()).with_context(|| output::cannot_write(path))
    }
}
