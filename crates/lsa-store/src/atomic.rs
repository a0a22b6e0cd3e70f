use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file that appears whole on [`commit`](Self::commit), or not at all.
///
/// It keeps the permissions of a file that it replaces, and writes through a symbolic link.
/// A device or a pipe, which cannot be replaced, is written to directly.
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// The temporary file, and where it goes.
    rename: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Starts a temporary file beside `path`. Dropping it uncommitted removes that.
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::create(path)?), rename: None });
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        // Made by hand, since tempfile's own files are private whatever the umask says.
        let create = |path: &Path| File::create_new(path);
        let (file, temporary) =
            tempfile::Builder::new().prefix(".lsa-").make_in(folder, create)?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self {
            writer: BufWriter::with_capacity(1 << 18, file),
            rename: Some((temporary, target)),
        })
    }

    /// Syncs the contents, and puts the file in its place.
    pub fn commit(self) -> io::Result<()> {
        let file = self.writer.into_inner()?;
        let Some((temporary, target)) = self.rename else { return Ok(()) };
        file.sync_all()?;
        drop(file);
        temporary.persist(&target)?;
        // Not every system can sync a folder, and the file is whole either way.
        if let Some(folder) = target.parent().and_then(|folder| File::open(folder).ok()) {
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
