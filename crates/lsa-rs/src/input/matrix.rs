//! Count matrices as input, with the files that name their rows and columns.

use std::path::{Path, PathBuf};

use lsa_core::Csr;
use lsa_io::{CountMatrix, MatrixFormat, read_lines, read_matrix_within};
use lsa_model::{Budget, Collection, Model, counted};

use super::source::Input;
use crate::context::Context;
use crate::error::{Error, Result, about};
use crate::request::{MatrixRequest, refuse};

/// Reads the input, if it is a count matrix. `model` is the one that it is meant for.
pub(super) fn read(
    input: &Input,
    model: Option<&Model>,
    budget: &Budget,
    context: &Context,
) -> Result<Option<Collection>> {
    let Some((path, format)) = input.matrix_file()? else { return Ok(None) };
    refuse(&[("an option for reading text", input.read.is_for_text())], "to a count matrix")?;
    let request = &input.read.matrix;
    let memory = budget.memory.saturating_sub(Budget::PROGRAM);
    let CountMatrix { mut counts, labels, mut open_from } =
        read_matrix_within(path, format, memory)?;
    let is_svmlight = format == MatrixFormat::SvmLight;
    let transposes_lines = request.transpose && open_from.is_some();
    refuse(&[("--transpose", transposes_lines)], "to a file with a document a line")?;
    refuse(&[("--first-term", request.first_term.is_some() && !is_svmlight)], "to this format")?;
    if request.transpose {
        counts = lsa_sparse::transpose(counts.view());
    }

    let list = |file| List::read(file, input);
    let names = list(&request.terms)?;
    if let Some(names) = &names {
        // Only a file that uses the first or the last term shows where its numbers start.
        let shown = match open_from {
            Some(0) => Some(0),
            _ => (counts.cols() >= names.lines.len()).then_some(1),
        };
        if is_svmlight && first_term(path, shown, request, model, context)? == 0 && shown.is_none()
        {
            let cols = counts.cols() + 1;
            counts = reshaped(counts, 1, cols);
            open_from = Some(0);
        }
        // The last terms may be in no document.
        if open_from.is_some() && names.lines.len() > counts.cols() {
            counts = reshaped(counts, 0, names.lines.len());
        }
    }

    let (documents, terms) = counts.shape();
    let fit = |list: Option<List>, side, other_side| {
        list.map(|list| list.fitted(side, other_side, request.transpose)).transpose()
    };
    // A term keeps its name whether or not this file happens to use a term 0.
    let numbered = || (0..terms).map(|term| format!("t{term:06}")).collect();
    let from_zero = (is_svmlight && open_from == Some(0)).then(numbered);
    let names = fit(names, (terms, "term"), documents)?.or(from_zero);
    let ids = fit(list(&request.ids)?, (documents, "document"), terms)?;
    let labels = fit(list(&request.labels)?, (documents, "document"), terms)?.or(labels);
    let unit = if request.transpose { "column" } else { "row" };
    context.note(format!("Read {}, one per {unit}.", counted(documents, "document")));
    budget.require(Budget::PROGRAM + (36 * counts.nnz() + 250 * terms + 100 * documents) as u64)?;
    let collection =
        Collection::of_counts(counts.view(), names.as_deref(), ids.as_deref(), labels.as_deref());
    let collection = about(Some(path.display()), collection)?;
    Ok(Some(match open_from.filter(|_| is_svmlight && request.terms.is_some()) {
        Some(first) => collection.with_first_term(first as u8),
        None => collection,
    }))
}

/// With each entry moved `shift` columns to the right, in a matrix of `cols` columns.
fn reshaped(matrix: Csr<f64>, shift: u32, cols: usize) -> Csr<f64> {
    let rows = matrix.rows();
    let (offsets, mut indices, counts) = matrix.into_raw_storage();
    indices.iter_mut().for_each(|column| *column += shift);
    Csr::new((rows, cols), offsets, indices, counts)
}

/// A file with a name or a label on each line.
struct List<'a> {
    file: &'a Path,
    lines: Vec<String>,
    /// How many lines it has, with the blank ones at its end.
    with_blanks: usize,
}

impl<'a> List<'a> {
    fn read(file: &'a Option<PathBuf>, input: &Input) -> Result<Option<Self>> {
        let Some(file) = file else { return Ok(None) };
        let (lines, with_blanks) = read_lines(file, input.read.encoding)?;
        Ok(Some(Self { file, lines, with_blanks }))
    }

    /// Its lines, if there is one for each of the `wanted` terms or documents.
    fn fitted(
        mut self,
        (wanted, noun): (usize, &str),
        other_side: usize,
        is_transposed: bool,
    ) -> Result<Vec<String>> {
        if (self.lines.len()..=self.with_blanks).contains(&wanted) {
            self.lines.resize(wanted, String::new());
            return Ok(self.lines);
        }
        let remedy = match (self.lines.len() == other_side, is_transposed) {
            (true, false) => "that fits the other side, so try --transpose",
            (true, true) => "that fits the other side, so leave out --transpose",
            (false, _) => "give one line for each, and no header",
        };
        let lines = counted(self.lines.len(), "line");
        let message =
            format!("it has {lines}, but the matrix has {}; {remedy}", counted(wanted, noun));
        Err(Error::input(message).about(self.file.display()))
    }
}

/// Whether an SVMlight file numbers its terms from 0 or from 1.
fn first_term(
    path: &Path,
    shown: Option<u8>,
    request: &MatrixRequest,
    model: Option<&Model>,
    context: &Context,
) -> Result<u8> {
    const UNCLEAR: &str = "uses neither the first nor the last term, so it does not show whether it numbers them from 0 or from 1";
    let of_model = model.and_then(|model| model.documents().first_term());
    let problem = match (shown, request.first_term.or(of_model)) {
        (Some(shown), Some(expected)) if shown != expected => {
            let source = match request.first_term {
                Some(_) => "--first-term says",
                None => "the model's file was read",
            };
            format!(
                "it numbers its terms from {shown}, but {source} from {expected}; give the right --first-term, when fitting too"
            )
        }
        (Some(first), _) | (None, Some(first)) => return Ok(first),
        (None, None) if model.is_some() => format!("it {UNCLEAR}; say which with --first-term"),
        (None, None) => {
            let path = path.display();
            context
                .warn(format!("{path} {UNCLEAR}; it is read from 1, unless --first-term says 0"));
            return Ok(1);
        }
    };
    Err(Error::input(problem).about(path.display()))
}
