//! Keeping a command's outputs apart from its inputs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use clap::ArgMatches;
use lsa_io::{ReadOptions, read_column_names};

use crate::embed::MODEL;
use crate::failure::Usage;
use crate::output;

/// Every other argument that is a path is an input, so that a new option is protected by itself.
const NOT_INPUTS: [&str; 3] = ["output", "report", "temp_dir"];
/// A fit may replace the model that it starts from.
const WARM_START: &str = "warm_start";

/// What a command writes. It tells an earlier output from a file of the user's.
#[derive(Clone, Copy)]
pub enum Product<'a> {
    Model,
    Report,
    Matrix,
    Vectors,
    /// With the name of its last new column, and how such a table is read.
    Annotated(&'a str, &'a ReadOptions),
}

/// The paths of one command line.
#[derive(Default)]
pub struct Files {
    inputs: Vec<PathBuf>,
    warm_start: Option<PathBuf>,
    /// The canonical paths of the outputs that exist already.
    outputs: Mutex<Vec<PathBuf>>,
}

impl Files {
    pub fn of(arguments: &ArgMatches) -> Self {
        let mut files = Self::default();
        let Some((_, arguments)) = arguments.subcommand() else { return files };
        for name in arguments.ids().map(|id| id.as_str()).filter(|id| !NOT_INPUTS.contains(id)) {
            let mut paths = arguments.try_get_many::<PathBuf>(name).into_iter().flatten().flatten();
            match name {
                WARM_START => files.warm_start = paths.next().cloned(),
                _ => files.inputs.extend(paths.cloned()),
            }
        }
        files
    }

    /// What readers of folders pass over: the outputs, and a file that the shell made of standard output.
    pub fn outputs(&self) -> Vec<PathBuf> {
        let mut outputs = self.outputs.lock().unwrap_or_else(PoisonError::into_inner).clone();
        outputs.extend(Path::new("/dev/stdout").canonicalize());
        outputs
    }

    /// Whether the command reads standard input, and so may run for as long as that stays open.
    pub fn has_stream(&self) -> bool {
        self.inputs.iter().any(|input| input.as_os_str() == "-")
    }

    /// Makes sure, before any long work, that `path` can be written and that no input is lost by it.
    pub fn claim(&self, path: &Path, product: Product) -> Result<()> {
        self.claim_with_lists(path, &[], product)
    }

    /// [`claim`](Self::claim), also of the files whose names add these extensions to `path`.
    pub fn claim_with_lists(&self, path: &Path, lists: &[&str], product: Product) -> Result<()> {
        if [MODEL, "-"].map(Path::new).contains(&path) {
            return Ok(());
        }
        let is_own = || path.is_file() && product.is_in(path);
        let lists = lists.iter().map(|extension| path.with_added_extension(extension));
        for path in [path.to_owned()].into_iter().chain(lists) {
            if let Some(target) = path.canonicalize().ok().filter(|target| target.is_file()) {
                if self.names(&target, product) || (self.has_below(&target)? && !is_own()) {
                    let message =
                        format!("{} is also an input; choose another name", path.display());
                    return Err(Usage(message).into());
                }
                self.outputs.lock().unwrap_or_else(PoisonError::into_inner).push(target);
            }
            // Opening a pipe only to try it would end the reader at its other end.
            let is_device = path.exists() && !path.is_file() && !path.is_dir();
            if !is_device {
                output::create(&path)?;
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
        [rows, columns] if output::extension(path) == "vec" => {
            rows.parse::<u64>().and(columns.parse::<u64>()).is_ok()
        }
        _ if start.starts_with(b"\x93NUMPY") => true,
        _ => read_column_names(path, "vector", &ReadOptions::default())
            .is_some_and(|all| all.len() == 2),
    }
}
