//! The files below a folder.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use super::source::Source;
use super::{Place, Problem, ReadError};

/// In order of their names. What is left out is counted in `skipped`, by reason.
pub(super) fn sources(
    folder: &Path,
    is_only_input: bool,
    skipped: &mut BTreeMap<&'static str, u64>,
) -> Result<Vec<Source>, ReadError> {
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
            Ok(entry) if entry.file_type().is_dir() => continue,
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
                });
                continue;
            }
        };
        *skipped.entry(reason).or_default() += 1;
    }
    Ok(sources)
}
