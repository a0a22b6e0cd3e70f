//! Files that appear whole or not at all, and leave nothing behind.
//!
//! The contents go to a file without a name, which the system removes however the process ends.
//! Only the last step, renaming, needs a name, and signals wait until that step is over.

mod access;
mod partial;
mod signals;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(crate) use access::open_for_writing;
use partial::Partial;
use signals::HeldSignals;

/// Linux follows no more symbolic links than this either.
const MOST_LINKS: usize = 40;

/// A file that appears whole on [`commit`](Self::commit), or not at all.
///
/// It keeps the owner and permissions of a file that it replaces, writes through a symbolic link,
/// and refuses a read-only file. A device or a pipe, which cannot be replaced, is written to directly.
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// Where it goes; `None` for a device.
    target: Option<PathBuf>,
}

impl AtomicFile {
    /// Starts a file in the folder of `path`. Dropping it uncommitted leaves nothing.
    pub fn create(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => {
                return Ok(Self { writer: BufWriter::new(File::create(path)?), target: None });
            }
            Ok(_) => drop(open_for_writing(path)?),
            Err(_) => {}
        }
        let target = behind_links(path)?;
        let file = tempfile::tempfile_in(folder_of(&target))?;
        Ok(Self { writer: BufWriter::with_capacity(1 << 18, file), target: Some(target) })
    }

    /// Syncs the contents, and puts the file in its place. It also clears the folder of what
    /// killed writers left there.
    pub fn commit(self) -> io::Result<()> {
        let contents = self.writer.into_inner()?;
        let Some(target) = self.target else { return Ok(()) };
        let folder = folder_of(&target);
        partial::clear_abandoned(folder);
        access::copy(&target, &contents)?;
        contents.sync_all()?;
        {
            let signals = HeldSignals::hold();
            Partial::of(contents, &target, &signals)?.rename_to(&target)?;
        }
        // Not every system can sync a folder, and the file is whole either way.
        if let Ok(folder) = File::open(folder) {
            folder.sync_all().ok();
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Where `path` leads, even if nothing is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&target) else { return Ok(target) };
        target = folder_of(&target).join(next);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
