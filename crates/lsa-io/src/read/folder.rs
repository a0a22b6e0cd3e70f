//! The files below a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use walkdir::{DirEntry, WalkDir};

use super::source::{Source, extension};
use super::{Place, Problem, ReadError};
use crate::Value;

type Skipped = BTreeMap<&'static str, u64>;

/// The files that a reader would look at.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let sources = walk(folder, true, &[], &mut Skipped::new())?;
    Ok(sources.iter().map(|source| source.place.path.to_path_buf()).collect())
}

/// In order of their names. What is skipped is counted by reason, but for the files `left_out`.
pub(super) fn sources(
    folder: &Path,
    is_only_input: bool,
    left_out: &[PathBuf],
    skipped: &mut Skipped,
) -> Result<Vec<Source>, ReadError> {
    let mut sources = walk(folder, is_only_input, left_out, skipped)?;
    let below = |source: &Source| -> PathBuf {
        source.place.path.strip_prefix(folder).unwrap_or(&source.place.path).into()
    };
    let found = sources.len();
    let is_part = |source: &Source| matches!(&*extension(&source.place.path), "parquet" | "pq");
    // Spark and Hadoop write `_SUCCESS` and their logs beside the parts of a table.
    let is_log = |source: &Source| {
        below(source).iter().any(|name| name.as_encoded_bytes().starts_with(b"_"))
    };
    let reason = if sources.iter().all(|source| is_part(source) || is_log(source))
        && sources.iter().any(|source| !is_log(source))
    {
        sources.retain(|source| !is_log(source));
        sources.iter_mut().for_each(|part| part.partition = Some(partition(&below(part))));
        "beside the parts of a table"
    } else if ["corpus.jsonl", "queries.jsonl"].iter().all(|name| folder.join(name).is_file()) {
        sources.retain(|source| !is_of_beir_tests(&below(source)));
        "with BEIR's queries or judgements"
    } else {
        return Ok(sources);
    };
    if sources.len() < found {
        *skipped.entry(reason).or_default() += (found - sources.len()) as u64;
    }
    Ok(sources)
}

fn is_of_beir_tests(path: &Path) -> bool {
    let splits = ["queries.jsonl", "train.tsv", "dev.tsv", "test.tsv"];
    path.starts_with("qrels") || splits.map(Path::new).contains(&path)
}

/// The columns that a part's folders stand for, as in `lang=en/part-0.parquet`.
fn partition(path: &Path) -> Vec<(String, Value)> {
    let column = |folder: &std::ffi::OsStr| {
        let (name, value) = folder.to_str()?.split_once('=')?;
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let value = match value.parse::<i64>() {
            _ if value == "__HIVE_DEFAULT_PARTITION__" => Value::Empty,
            Ok(number) if number.to_string() == value => Value::Whole(number),
            _ => Value::Text(decoded(value)),
        };
        Some((decoded(name), value))
    };
    path.parent().into_iter().flatten().filter_map(column).collect()
}

fn walk(
    folder: &Path,
    is_only_input: bool,
    left_out: &[PathBuf],
    skipped: &mut Skipped,
) -> Result<Vec<Source>, ReadError> {
    // Resolving every path would be slow for a million files, and few could match.
    let is_left_out = |entry: &DirEntry| {
        let may_be =
            |path: &PathBuf| entry.path_is_symlink() || path.file_name() == Some(entry.file_name());
        left_out.iter().any(may_be)
            && entry.path().canonicalize().is_ok_and(|path| left_out.contains(&path))
    };
    let mut sources = Vec::new();
    let mut walk =
        WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let reason = match entry {
            Err(error) if error.loop_ancestor().is_some() => "link loop",
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !path.exists()) => {
                "broken link"
            }
            Err(error) => {
                let place = Place::of(error.path().unwrap_or(folder));
                let cause =
                    error.into_io_error().unwrap_or_else(|| std::io::ErrorKind::Other.into());
                return Err(place.error(Problem::Open(cause)));
            }
            // Office keeps a hidden `~$` file beside one that is open.
            Ok(entry)
                if entry.file_name().as_encoded_bytes().starts_with(b".")
                    || entry.file_name().as_encoded_bytes().starts_with(b"~$") =>
            {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                "hidden"
            }
            Ok(entry) if entry.file_type().is_dir() || is_left_out(&entry) => continue,
            Ok(entry) if !entry.file_type().is_file() => "not a regular file",
            Ok(entry) => {
                let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
                sources.push(Source {
                    place: Place::of(entry.path()),
                    name: if is_only_input {
                        parts.join("/")
                    } else {
                        entry.path().display().to_string()
                    },
                    label: (parts.len() > 1).then(|| parts[0].to_string()),
                    in_folder: true,
                    partition: None,
                    stamp: 0,
                });
                continue;
            }
        };
        *skipped.entry(reason).or_default() += 1;
    }
    Ok(sources)
}
