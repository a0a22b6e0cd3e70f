//! Writing files, and keeping a job's outputs apart from its inputs.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use lsa_io::{ReadOptions, read_column_names};
use lsa_store::{AtomicFile, WriteLock};

use crate::error::{Error, Result};

/// What a job writes. It tells an earlier output from a file of the user's.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Product<'a> {
    Model,
    #[cfg(feature = "report")]
    Report,
    Matrix,
    Vectors,
    /// With the name of its last new column, and how such a table is read.
    Annotated(&'a str, &'a ReadOptions),
}

/// The paths of one job.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// No output may replace one of these, or a file below one. `-` is standard input.
    pub inputs: Vec<PathBuf>,
    /// The model that a fit starts from, which only another model may replace.
    pub warm_start: Option<PathBuf>,
    /// The canonical paths of files that readers of folders pass over.
    pub outputs: Vec<PathBuf>,
}

impl Files {
    /// Makes sure, before any long work, that `path` can be written and that no input is lost by it.
    pub fn claim(&mut self, path: &Path, product: Product) -> Result<()> {
        self.claim_with_lists(path, &[], product)
    }

    /// [`claim`](Self::claim), also of the files whose names add these extensions to `path`.
    pub fn claim_with_lists(
        &mut self,
        path: &Path,
        lists: &[&str],
        product: Product,
    ) -> Result<()> {
        if path == Path::new("-") {
            return Ok(());
        }
        let is_own = || path.is_file() && product.is_in(path);
        let lists = lists.iter().map(|extension| path.with_added_extension(extension));
        for path in [path.to_owned()].into_iter().chain(lists) {
            if let Some(target) = path.canonicalize().ok().filter(|target| target.is_file()) {
                if self.names(&target, product) || (self.has_below(&target)? && !is_own()) {
                    let message =
                        format!("{} is also an input; choose another name", path.display());
                    return Err(Error::usage(message));
                }
                self.outputs.push(target);
            }
            // Opening a pipe only to try it would end the reader at its other end.
            let is_device = path.exists() && !path.is_file() && !path.is_dir();
            if !is_device {
                create(&path)?;
            }
        }
        Ok(())
    }

    fn names(&self, target: &Path, product: Product) -> bool {
        let warm_start = self.warm_start.iter().filter(|_| !matches!(product, Product::Model));
        self.inputs.iter().chain(warm_start).any(|input| {
            is_at(if input.as_os_str() == "-" { Path::new("/dev/stdin") } else { input }, target)
        })
    }

    /// Whether reading an input folder would come to `target`, perhaps through a link.
    fn has_below(&self, target: &Path) -> Result<bool> {
        let may_be = |file: &&PathBuf| file.file_name() == target.file_name() || file.is_symlink();
        for folder in self.inputs.iter().filter(|input| input.is_dir()) {
            if lsa_io::files_below(folder)?.iter().filter(may_be).any(|file| is_at(file, target)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn is_at(path: &Path, target: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| path == target)
}

impl Product<'_> {
    /// Whether the file is one of this kind.
    fn is_in(self, path: &Path) -> bool {
        let mut start = Vec::new();
        File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).ok();
        match self {
            Self::Model => lsa_store::is_container(path),
            #[cfg(feature = "report")]
            Self::Report => lsa_report::is_page(&start),
            Self::Matrix => start.starts_with(b"%%MatrixMarket") || start.starts_with(b"PK"),
            Self::Vectors => holds_vectors(path, &start),
            Self::Annotated(column, options) => read_column_names(path, column, options).is_some(),
        }
    }
}

fn holds_vectors(path: &Path, start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start);
    let first_line = text.lines().next().unwrap_or_default();
    let words: Vec<_> =
        first_line.split([',', '\t', ' ']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["id" | "word", "vector"] | ["id" | "word", "vector1", ..] => true,
        // word2vec's text starts with its two sizes.
        [rows, columns] if extension(path) == "vec" => {
            rows.parse::<u64>().and(columns.parse::<u64>()).is_ok()
        }
        _ if start.starts_with(b"\x93NUMPY") => true,
        _ => read_column_names(path, "vector", &ReadOptions::default())
            .is_some_and(|all| all.len() == 2),
    }
}

/// Starts an output file. It appears only when it is committed.
pub fn create(path: &Path) -> Result<AtomicFile> {
    AtomicFile::create(path).map_err(|error| Error::from(error).writing(path))
}

/// Writes a whole file, or nothing. `-` is standard output.
pub(crate) fn write(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> Result<()> {
    if path == Path::new("-") {
        let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout());
        return Ok(write(&mut out).and_then(|()| out.flush())?);
    }
    let mut file = create(path)?;
    let written = write(&mut file).and_then(|()| file.commit());
    written
        .map_err(|error| Error::from(error).about(format_args!("cannot write {}", path.display())))
}

/// Waits for the other writers of a model. Where there is no file yet, there is nothing to lock.
pub(crate) fn lock(path: &Path) -> Result<Option<WriteLock>> {
    let lock = path.is_file().then(|| WriteLock::acquire(path)).transpose();
    let subject = format_args!("cannot lock {} for writing", path.display());
    lock.map_err(|error| Error::from(error).about(subject))
}

/// A path's extension, in lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The error for an output whose extension is none of the `known` ones.
pub(crate) fn unknown_extension(path: &Path, known: &str) -> Error {
    Error::usage(format!("the extension of {} names no format; use {known}", path.display()))
}

/// What a report calls a file: its name, without the folders above it.
#[cfg(feature = "report")]
pub(crate) fn title(path: Option<&Path>) -> String {
    let name = path.filter(|&path| path != Path::new("-")).and_then(Path::file_name);
    name.map_or("Model".into(), |name| name.to_string_lossy().into())
}
