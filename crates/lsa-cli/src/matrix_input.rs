//! Count matrices as input, with the files that name their rows and columns.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use lsa_io::{Encoding, read_lines, read_matrix_market};
use lsa_model::Collection;

use crate::console::{Console, counted};
use crate::failure::{Usage, refuse};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Reading a count matrix (.mtx, .mtx.gz)")]
pub struct MatrixInput {
    /// File with the label of each document, one a line
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// File with the name of each term, one a line
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// File with the id of each document, one a line [default: the row number]
    #[arg(long, value_name = "FILE")]
    pub ids: Option<PathBuf>,
    /// The file's rows are terms, as R's tm writes them
    #[arg(long)]
    transpose: bool,
}

impl MatrixInput {
    /// The input, if it is a matrix. Otherwise none of these options may be given.
    pub fn path<'a>(&self, inputs: &'a [PathBuf]) -> Result<Option<&'a Path>, Usage> {
        match inputs {
            [only] if lsa_io::is_matrix(only) => Ok(Some(only)),
            _ if inputs.iter().any(|input| lsa_io::is_matrix(input)) => {
                Err(Usage("a count matrix must be the only input".into()))
            }
            _ => refuse(
                &[("--labels, --terms, --ids or --transpose", *self != Self::default())],
                "to text",
            )
            .map(|()| None),
        }
    }

    pub fn read(
        &self,
        path: &Path,
        encoding: Option<Encoding>,
        console: &Console,
    ) -> Result<Collection> {
        let matrix = read_matrix_market(path)?;
        let matrix = if self.transpose { lsa_core::transpose(matrix.view()) } else { matrix };
        let (documents, terms) = matrix.shape();
        let list = |file: &Option<PathBuf>, (wanted, noun), other_side| {
            let Some(file) = file else { return Ok(None) };
            let (mut lines, with_blanks) = read_lines(file, encoding)?;
            if (lines.len()..=with_blanks).contains(&wanted) {
                lines.resize(wanted, String::new());
                return Ok(Some(lines));
            }
            let remedy = match (lines.len() == other_side, self.transpose) {
                (true, false) => "that fits the other side, so try --transpose",
                (true, true) => "that fits the other side, so leave out --transpose",
                (false, _) => "give one line for each, and no header",
            };
            bail!(
                "{}: it has {}, but the matrix has {}; {remedy}",
                file.display(),
                counted(lines.len(), "line"),
                counted(wanted, noun)
            )
        };
        let names = list(&self.terms, (terms, "term"), documents)?;
        let ids = list(&self.ids, (documents, "document"), terms)?;
        let labels = list(&self.labels, (documents, "document"), terms)?;
        let collection = Collection::of_counts(
            matrix.view(),
            names.as_deref(),
            ids.as_deref(),
            labels.as_deref(),
        );
        let unit = if self.transpose { "column" } else { "row" };
        console.note(&format!("Read {}, one per {unit}.", counted(documents, "document")));
        collection.with_context(|| path.display().to_string())
    }
}
