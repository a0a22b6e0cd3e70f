use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use rayon::prelude::*;

use crate::positioned::{read_at, write_at};

/// Bytes under one checksum, which one task reads.
const PIECE: usize = 512 << 10;

/// Arrays set aside in a temporary file, which the system removes however the process ends.
#[derive(Debug)]
pub struct Spill {
    file: File,
    len: AtomicU64,
}

/// The receipt for an array in a [`Spill`].
#[derive(Debug)]
pub struct Spilled<T> {
    start: u64,
    len: usize,
    checksums: Vec<u32>,
    element: PhantomData<T>,
}

impl Spill {
    /// An empty file in the system's temporary folder.
    pub fn new() -> io::Result<Self> {
        Self::new_in(&std::env::temp_dir())
    }

    /// An empty file in this folder.
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(folder)?, len: 0.into() })
    }

    /// Writes an array.
    pub fn put<T: Pod>(&self, array: &[T]) -> io::Result<Spilled<T>> {
        let start = self.len.fetch_add(size_of_val(array) as u64, Relaxed);
        let mut spilled =
            Spilled { start, len: array.len(), checksums: Vec::new(), element: PhantomData };
        self.replace(&mut spilled, array).map(|()| spilled)
    }

    /// Writes an array over one of the same length.
    ///
    /// # Panics
    /// If the lengths differ.
    pub fn replace<T: Pod>(&self, spilled: &mut Spilled<T>, array: &[T]) -> io::Result<()> {
        assert_eq!(spilled.len, array.len(), "the lengths differ");
        let (bytes, start): (&[u8], _) = (bytemuck::cast_slice(array), spilled.start);
        // Writes to one file wait for each other, so only the checksums run beside it.
        let written;
        (written, spilled.checksums) = rayon::join(
            || write_at(&self.file, bytes, start),
            || bytes.par_chunks(PIECE).map(crc32fast::hash).collect(),
        );
        written
    }

    /// Reads one back.
    pub fn get<T: Pod>(&self, spilled: &Spilled<T>) -> io::Result<Vec<T>> {
        let mut array = lsa_sparse::zeroed(spilled.len);
        self.read(spilled, &mut array).map(|()| array)
    }

    /// [`get`](Self::get) into the start of a buffer, which grows if need be.
    pub fn get_into<'a, T: Pod>(
        &self,
        spilled: &Spilled<T>,
        buffer: &'a mut Vec<T>,
    ) -> io::Result<&'a [T]> {
        if buffer.len() < spilled.len {
            *buffer = lsa_sparse::zeroed(spilled.len + spilled.len / 8);
        }
        self.read(spilled, &mut buffer[..spilled.len]).map(|()| &buffer[..spilled.len])
    }

    /// [`get`](Self::get) into a slice of the array's length.
    ///
    /// # Panics
    /// If the lengths differ.
    pub fn read<T: Pod>(&self, spilled: &Spilled<T>, out: &mut [T]) -> io::Result<()> {
        assert_eq!(spilled.len, out.len(), "the lengths differ");
        let pieces = bytemuck::cast_slice_mut::<_, u8>(out).par_chunks_mut(PIECE);
        let start = spilled.start;
        pieces.zip(&spilled.checksums).enumerate().try_for_each(|(at, (piece, &checksum))| {
            read_at(&self.file, piece, start + (at * PIECE) as u64)?;
            match crc32fast::hash(piece) == checksum {
                true => Ok(()),
                false => Err(io::Error::other("a temporary file was changed")),
            }
        })
    }
}
