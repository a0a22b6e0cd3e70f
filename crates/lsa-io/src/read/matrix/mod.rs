//! Counts that were made elsewhere.

mod entries;
mod market;
mod npz;
mod rows;

use std::path::Path;

use lsa_core::Csr;

use super::lines::Lines;
use super::source::{bare_name, extension};
use super::{Place, Problem, ReadError};

/// The format of a file of counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixFormat {
    /// Coordinate or array; real, integer or pattern; general or symmetric.
    MatrixMarket,
    /// What `scipy.sparse.save_npz` writes of a CSR, CSC or COO matrix.
    Npz,
    /// UCI's bag of words: three sizes, then `document term count` from 1.
    Uci,
    /// A document a line: its number of terms, then `term:count` from 0.
    LdaC,
    /// A document a line: its label, then `term:count` from 1, or from 0 if that occurs.
    SvmLight,
}

impl MatrixFormat {
    /// By the file's name; for `.dat`, which many things are called, also by its first line.
    pub fn of(path: &Path) -> Option<Self> {
        let format = match &*extension(path) {
            "mtx" | "mm" => Self::MatrixMarket,
            "npz" => Self::Npz,
            "uci" => Self::Uci,
            "txt" if bare_name(path).starts_with("docword.") => Self::Uci,
            "ldac" | "lda-c" | "lda_c" | "blei" => Self::LdaC,
            "dat" if path.is_file() && rows::starts_as_lda_c(path) => Self::LdaC,
            "svmlight" | "svm" | "libsvm" => Self::SvmLight,
            _ => return None,
        };
        (!path.is_dir()).then_some(format)
    }
}

/// Whether the name is that of a count matrix.
pub fn is_matrix(path: &Path) -> bool {
    MatrixFormat::of(path).is_some()
}

/// A file of counts.
#[derive(Clone, Debug, PartialEq)]
pub struct CountMatrix {
    /// Finite, and not negative. Repeated entries are added up.
    pub counts: Csr<f64>,
    /// The label of each row, if the file has more than one label.
    pub labels: Option<Vec<String>>,
    /// For a format that declares no width, so that there may be more terms than columns: the
    /// number that the file gives its first column.
    ///
    /// An SVMlight file that never uses 0 is read as if it counted from 1, which it may not.
    pub open_from: Option<usize>,
}

/// Reads a matrix of counts, compressed or not.
pub fn read_matrix(path: &Path, format: MatrixFormat) -> Result<CountMatrix, ReadError> {
    read_matrix_within(path, format, u64::MAX)
}

/// [`read_matrix`], which refuses a matrix that would not fit in so many bytes of memory.
pub fn read_matrix_within(
    path: &Path,
    format: MatrixFormat,
    memory: u64,
) -> Result<CountMatrix, ReadError> {
    let place = Place::of(path);
    let lines = || Ok(Lines::open(&place, None)?.within(memory));
    let counts = match format {
        MatrixFormat::Npz => npz::read(&place, memory)?,
        MatrixFormat::MatrixMarket => market::read(lines()?)?,
        MatrixFormat::Uci => market::read_uci(lines()?)?,
        MatrixFormat::LdaC | MatrixFormat::SvmLight => {
            return rows::read(lines()?, format == MatrixFormat::SvmLight);
        }
    };
    Ok(CountMatrix { counts, labels: None, open_from: None })
}

/// [`read_matrix`] for Matrix Market.
pub fn read_matrix_market(path: &Path) -> Result<Csr<f64>, ReadError> {
    read_matrix(path, MatrixFormat::MatrixMarket).map(|matrix| matrix.counts)
}

fn invalid(lines: &Lines, what: impl Into<String>) -> ReadError {
    lines.place.at(lines.number.max(1)).error(Problem::Matrix(what.into()))
}

/// Most counts are small and whole, which is much faster to parse.
fn parse_count(word: &str) -> Option<f64> {
    word.parse::<u32>().map(f64::from).or_else(|_| word.parse()).ok()
}
