//! The hidden name that a finished file has just before it takes its place.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

use tempfile::TempPath;

use super::signals::HeldSignals;
use super::{access, folder_of};

const PREFIX: &str = ".lsa-";
const RANDOM_LETTERS: usize = 6;
const SUFFIX: &str = ".partial";
/// Bytes that are copied between two looks for a signal.
const STEP: u64 = 8 << 20;

/// Dropping it removes the name.
pub(super) struct Partial {
    name: TempPath,
    /// Its lock tells other writers that it is not abandoned.
    _locked: File,
}

impl Partial {
    /// Names `contents` in the folder of `target`.
    pub fn of(contents: File, target: &Path, signals: &HeldSignals) -> io::Result<Self> {
        // Where locks fail, nobody can take the file for abandoned either.
        contents.try_lock().ok();
        match names().make_in(folder_of(target), |name| link(&contents, name)) {
            Ok(linked) => Ok(Self { name: linked.into_temp_path(), _locked: contents }),
            Err(_) => Self::copy_of(contents, target, signals),
        }
    }

    /// For the systems that cannot give a name to a file without one, such as macOS and NFS.
    fn copy_of(mut contents: File, target: &Path, signals: &HeldSignals) -> io::Result<Self> {
        // Made by hand, since tempfile's own files are private whatever the umask says.
        let create = |name: &Path| File::create_new(name);
        let (mut copy, name) = names().make_in(folder_of(target), create)?.into_parts();
        copy.try_lock().ok();
        access::copy(target, &copy)?;
        contents.rewind()?;
        while io::copy(&mut (&contents).take(STEP), &mut copy)? > 0 {
            if signals.have_come() {
                return Err(io::ErrorKind::Interrupted.into());
            }
        }
        copy.sync_all()?;
        Ok(Self { name, _locked: copy })
    }

    pub fn rename_to(mut self, target: &Path) -> io::Result<()> {
        // On Windows, tempfile's `persist` fails while a reader has the target open.
        fs::rename(&self.name, target)?;
        self.name.disable_cleanup(true);
        Ok(())
    }
}

fn names() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX);
    builder
}

#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};
    let own_path = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, own_path, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Removes the partial files of writers that were killed. Failing to is no reason to stop a write.
pub(super) fn clear_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(rest) = name.to_str().and_then(|name| name.strip_prefix(PREFIX)) else { continue };
        let path = entry.path();
        let is_partial = match rest.split_at_checked(RANDOM_LETTERS) {
            Some((_, SUFFIX)) => true,
            // Release 0.1.0 used no suffix, so only the contents show that such a file is ours.
            Some((_, "")) => crate::is_container(&path),
            _ => false,
        };
        // An empty one may be so new that its writer has yet to lock it.
        let has_contents = || entry.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let is_unlocked = || File::open(&path).is_ok_and(|file| file.try_lock_shared().is_ok());
        if is_partial && has_contents() && is_unlocked() {
            fs::remove_file(&path).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_copy_is_whole_and_safe_from_other_writers_until_it_is_renamed() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("out");
        let bytes = vec![7; STEP as usize + 1];
        let mut contents = tempfile::tempfile().unwrap();
        contents.write_all(&bytes).unwrap();

        let partial = Partial::copy_of(contents, &target, &HeldSignals::hold()).unwrap();
        clear_abandoned(folder.path());
        partial.rename_to(&target).unwrap();
        assert!(fs::read(&target).unwrap() == bytes);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
