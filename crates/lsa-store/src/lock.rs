use std::fs::File;
use std::io;
use std::path::Path;

use crate::atomic::open_for_writing;

/// The right to replace a file. Others that ask for it wait until this is dropped; readers do not.
pub struct WriteLock {
    _held: File,
}

impl WriteLock {
    /// Waits for the existing file at `path`.
    #[cfg(unix)]
    pub fn acquire(path: &Path) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;
        loop {
            // NFS grants an exclusive lock only to a handle that may write.
            let file = open_for_writing(path)?;
            file.lock()?;
            // The last holder may have put another file in its place meanwhile.
            let held = file.metadata()?;
            let current = path.metadata()?;
            if (held.dev(), held.ino()) == (current.dev(), current.ino()) {
                return Ok(Self { _held: file });
            }
        }
    }

    /// Waits for the existing file at `path`. A lock on the file itself would keep readers out here.
    #[cfg(not(unix))]
    pub fn acquire(path: &Path) -> io::Result<Self> {
        open_for_writing(path)?;
        let file = File::create(path.canonicalize()?.with_added_extension("lock"))?;
        file.lock().map(|()| Self { _held: file })
    }
}
