//! Names for files that join a collection, so that two files never share one.

use std::io;
use std::path::{Component, Path};

use super::Naming;
use super::source::Source;

/// `sources` are the files that `input` is, or has below it.
pub(super) fn rename(sources: &mut [Source], input: &Path, naming: &Naming) -> io::Result<()> {
    if matches!(naming, Naming::Fresh | Naming::AsGiven) {
        return Ok(());
    }
    // A file keeps its own name even if it is a link, as it does in a folder.
    let given = if input.is_dir() { input } else { input.parent().unwrap_or(input) };
    let resolved = Path::new(".").join(given).canonicalize()?;
    for source in sources {
        let path =
            resolved.join(source.place.path.strip_prefix(given).unwrap_or(&source.place.path));
        let Naming::From(folder) = naming else {
            source.name = path.display().to_string();
            continue;
        };
        let way = pathdiff::diff_paths(&path, folder).unwrap_or(path);
        let parts: Vec<_> = way.iter().map(|part| part.to_string_lossy()).collect();
        source.name = parts.join("/");
        if matches!(way.components().next(), Some(Component::Normal(_))) {
            source.label = (parts.len() > 1).then(|| parts[0].to_string());
        }
    }
    Ok(())
}
