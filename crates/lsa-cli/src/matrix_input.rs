//! Count matrices as input, with the files that name their rows and columns.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use lsa_io::{CountMatrix, Encoding, InputFormat, MatrixFormat, read_lines, read_matrix};
use lsa_model::{Collection, Model};

use crate::console::{Console, counted};
use crate::failure::{Usage, refuse};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Reading a count matrix (Matrix Market, .npz, UCI, LDA-C, SVMlight)")]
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
    /// The number of the first term in an SVMlight file [default: as the file or the model shows]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    first_term: Option<u8>,
}

impl MatrixInput {
    /// The input, if it is a matrix. Otherwise none of these options may be given.
    pub fn file<'a>(
        &self,
        inputs: &'a [PathBuf],
        named: Option<InputFormat>,
    ) -> Result<Option<(&'a Path, MatrixFormat)>, Usage> {
        let format = |path: &PathBuf| match named {
            None => MatrixFormat::of(path),
            Some(InputFormat::Matrix(format)) => Some(format),
            Some(_) => None,
        };
        match (inputs, inputs.iter().find_map(format)) {
            ([only], Some(format)) => Ok(Some((only, format))),
            (_, Some(_)) => Err(Usage("a count matrix must be the only input".into())),
            _ => refuse(
                &[(
                    "--labels, --terms, --ids, --transpose or --first-term",
                    *self != Self::default(),
                )],
                "to text",
            )
            .map(|()| None),
        }
    }

    pub fn read(
        &self,
        (path, format): (&Path, MatrixFormat),
        encoding: Option<Encoding>,
        model: Option<&Model>,
        console: &Console,
    ) -> Result<Collection> {
        let CountMatrix { counts, labels, mut open_from } = read_matrix(path, format)?;
        refuse(
            &[("--transpose", self.transpose && open_from.is_some())],
            "to a file with a document a line",
        )?;
        let mut matrix = if self.transpose { lsa_sparse::transpose(counts.view()) } else { counts };
        let names = self.terms.as_ref().map(|file| read_lines(file, encoding)).transpose()?;
        if format == MatrixFormat::SvmLight {
            let shown = match &names {
                _ if open_from == Some(0) => Some(0),
                Some((names, _)) if matrix.cols() < names.len() => None,
                // Without names, a term is called by its number, wherever those start.
                _ => Some(1),
            };
            if names.is_some()
                && self.numbering(path, shown, model, console)? == 0
                && shown.is_none()
            {
                let (shape, (offsets, indices, counts)) =
                    (matrix.shape(), matrix.into_raw_storage());
                let indices = indices.into_iter().map(|column| column + 1).collect();
                matrix = lsa_core::Csr::new((shape.0, shape.1 + 1), offsets, indices, counts);
                open_from = Some(0);
            }
        } else {
            refuse(&[("--first-term", self.first_term.is_some())], "to this format")?;
        }
        // The last terms may be in no document.
        if let Some((names, _)) =
            names.as_ref().filter(|names| open_from.is_some() && names.0.len() > matrix.cols())
        {
            let (rows, (offsets, indices, counts)) = (matrix.rows(), matrix.into_raw_storage());
            matrix = lsa_core::Csr::new((rows, names.len()), offsets, indices, counts);
        }
        let (documents, terms) = matrix.shape();
        let read = |file: &Option<PathBuf>| {
            file.as_ref().map(|file| read_lines(file, encoding)).transpose()
        };
        let list = |file: &Option<PathBuf>,
                    lines: Option<(Vec<String>, usize)>,
                    (wanted, noun),
                    other_side| {
            let Some((file, (mut lines, with_blanks))) = file.as_ref().zip(lines) else {
                return Ok(None);
            };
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
        // A term keeps its name whether or not this file happens to use a term 0.
        let numbered = || (0..terms).map(|term| format!("t{term:06}")).collect();
        let from_zero = (format == MatrixFormat::SvmLight && open_from == Some(0)).then(numbered);
        let names = list(&self.terms, names, (terms, "term"), documents)?.or(from_zero);
        let ids = list(&self.ids, read(&self.ids)?, (documents, "document"), terms)?;
        let labels =
            list(&self.labels, read(&self.labels)?, (documents, "document"), terms)?.or(labels);
        let collection = Collection::of_counts(
            matrix.view(),
            names.as_deref(),
            ids.as_deref(),
            labels.as_deref(),
        );
        let unit = if self.transpose { "column" } else { "row" };
        console.note(&format!("Read {}, one per {unit}.", counted(documents, "document")));
        let collection = collection.with_context(|| path.display().to_string())?;
        Ok(match open_from.filter(|_| format == MatrixFormat::SvmLight && self.terms.is_some()) {
            Some(first) => collection.with_first_term(first as u8),
            None => collection,
        })
    }

    /// Whether an SVMlight file numbers its terms from 0 or from 1. It has `shown` that only if it
    /// uses the first or the last of them.
    fn numbering(
        &self,
        path: &Path,
        shown: Option<u8>,
        model: Option<&Model>,
        console: &Console,
    ) -> Result<u8> {
        let path = path.display();
        let of_model = model.and_then(|model| model.documents().first_term());
        let unclear = "uses neither the first nor the last term, so it does not show whether it numbers them from 0 or from 1";
        match (shown, self.first_term.or(of_model)) {
            (Some(shown), Some(expected)) => {
                let source = if self.first_term.is_some() {
                    "--first-term says"
                } else {
                    "the model's file was read"
                };
                ensure!(
                    shown == expected,
                    "{path}: it numbers its terms from {shown}, but {source} from {expected}; give the right --first-term, when fitting too"
                );
                Ok(shown)
            }
            (Some(first), None) | (None, Some(first)) => Ok(first),
            (None, None) if model.is_some() => {
                bail!("{path}: it {unclear}; say which with --first-term")
            }
            (None, None) => {
                console.warn(&format!(
                    "{path} {unclear}; it is read from 1, unless --first-term says 0"
                ));
                Ok(1)
            }
        }
    }
}
