//! Reading and writing at a place in a file, from several threads at once.

use std::fs::File;
use std::io;

pub(crate) fn read_at(file: &File, mut out: &mut [u8], mut at: u64) -> io::Result<()> {
    while !out.is_empty() {
        #[cfg(unix)]
        let len = std::os::unix::fs::FileExt::read_at(file, out, at);
        #[cfg(windows)]
        let len = std::os::windows::fs::FileExt::seek_read(file, out, at);
        let len = progress(len)?;
        (out, at) = (&mut out[len..], at + len as u64);
    }
    Ok(())
}

pub(crate) fn write_at(file: &File, mut bytes: &[u8], mut at: u64) -> io::Result<()> {
    while !bytes.is_empty() {
        #[cfg(unix)]
        let len = std::os::unix::fs::FileExt::write_at(file, bytes, at);
        #[cfg(windows)]
        let len = std::os::windows::fs::FileExt::seek_write(file, bytes, at);
        let len = progress(len)?;
        (bytes, at) = (&bytes[len..], at + len as u64);
    }
    Ok(())
}

fn progress(len: io::Result<usize>) -> io::Result<usize> {
    match len {
        Ok(0) => Err(io::ErrorKind::UnexpectedEof.into()),
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(0),
        other => other,
    }
}
