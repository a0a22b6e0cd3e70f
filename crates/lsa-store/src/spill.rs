use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;

/// Arrays set aside in a temporary file, which the system removes however the process ends.
pub struct Spill(Mutex<File>);

/// The receipt for an array in a [`Spill`].
pub struct Spilled<T> {
    start: u64,
    len: usize,
    checksum: u32,
    element: PhantomData<T>,
}

impl Spill {
    /// In the system's temporary folder.
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(|file| Self(file.into()))
    }

    /// Writes an array.
    pub fn put<T: Pod>(&self, array: &[T]) -> io::Result<Spilled<T>> {
        let (mut file, bytes) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), bytemuck::cast_slice(array));
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        Ok(Spilled {
            start,
            len: array.len(),
            checksum: crc32fast::hash(bytes),
            element: PhantomData,
        })
    }

    /// Reads one back.
    pub fn get<T: Pod>(&self, spilled: &Spilled<T>) -> io::Result<Vec<T>> {
        let (mut file, mut array) = (
            self.0.lock().unwrap_or_else(PoisonError::into_inner),
            bytemuck::zeroed_vec(spilled.len),
        );
        file.seek(SeekFrom::Start(spilled.start))?;
        file.read_exact(bytemuck::cast_slice_mut(&mut array))?;
        match crc32fast::hash(bytemuck::cast_slice(&array)) == spilled.checksum {
            true => Ok(array),
            false => Err(io::Error::other("a temporary file was changed")),
        }
    }
}
