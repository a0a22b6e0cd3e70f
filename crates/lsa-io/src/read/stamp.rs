//! Telling whether a file has changed, without reading it.

use std::hash::{BuildHasher, Hash, Hasher};

use super::source::Source;

/// A number that changes with a file's name in its collection, its size or its times. It is 0 for
/// anything but a regular file.
pub(super) fn stamp_of(source: &Source) -> u64 {
    let file = source.place.path.metadata().ok();
    let Some(file) = file.filter(|file| file.is_file() && !source.place.is_stdin()) else {
        return 0;
    };
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    (&source.name, &source.label, file.len(), file.modified().ok()).hash(&mut hasher);
    // A copy may bring an old time of modification along, but cannot set this one.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (file.ctime(), file.ctime_nsec()).hash(&mut hasher);
    }
    hasher.finish()
}
