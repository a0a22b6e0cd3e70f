//! Who may read and write a file. A replacement must not change that.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Opens an existing file without changing it. A read-only one is refused even to the superuser.
pub(crate) fn open_for_writing(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.permissions().readonly() {
        let message = "it is read-only; make it writable, or work on a copy";
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, message));
    }
    File::options().write(true).open(path)
}

/// Gives `new` the owner, group and permissions of the file at `old`, if there is one.
pub(super) fn copy(old: &Path, new: &File) -> io::Result<()> {
    let Ok(metadata) = fs::metadata(old) else { return Ok(()) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only the superuser may give a file away. Others can still keep a group that they are in.
        let group = Some(metadata.gid());
        fchown(new, Some(metadata.uid()), group).or_else(|_| fchown(new, None, group)).ok();
    }
    #[cfg(target_os = "linux")]
    {
        // Without its access list, the file's group would get the rights of the list's mask.
        const ACCESS_LIST: &str = "system.posix_acl_access";
        let mut list = vec![0; 1 << 16];
        if let Ok(len) = rustix::fs::getxattr(old, ACCESS_LIST, &mut list[..]) {
            rustix::fs::fsetxattr(new, ACCESS_LIST, &list[..len], rustix::fs::XattrFlags::empty())?;
        }
    }
    new.set_permissions(metadata.permissions())
}
