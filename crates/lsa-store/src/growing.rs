//! Arrays that are too large for memory, written piece by piece.

use std::fs::File;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;

use crate::Container;
use crate::section::{Backing, CHUNK, Section};

/// An array in a temporary file, on its way into a [`Container`].
#[derive(Debug)]
pub struct GrowingArray<T> {
    file: File,
    /// What does not yet fill a chunk.
    pending: Vec<u8>,
    checksums: Vec<u32>,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> GrowingArray<T> {
    /// Empty, in this folder.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let file = tempfile::tempfile_in(folder)?;
        Ok(Self { file, pending: Vec::new(), checksums: Vec::new(), len: 0, element: PhantomData })
    }

    /// Appends elements.
    pub fn extend(&mut self, elements: &[T]) -> io::Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(elements);
        self.file.write_all(bytes)?;
        self.len += elements.len();
        let (start, rest) = bytes.split_at(bytes.len().min(CHUNK - self.pending.len()));
        self.pending.extend(start);
        if self.pending.len() == CHUNK {
            let chunks = rest.chunks_exact(CHUNK);
            let remainder = chunks.remainder().to_vec();
            self.checksums
                .extend([&self.pending[..]].into_iter().chain(chunks).map(crc32fast::hash));
            self.pending = remainder;
        }
        Ok(())
    }

    /// The number of elements so far.
    pub fn written(&self) -> u64 {
        self.len as u64
    }
}

impl Container {
    /// Adds or replaces an array, which stays on disk. Saving copies it without keeping it in memory.
    pub fn put_grown<T: Pod>(&mut self, name: &str, array: GrowingArray<T>) -> io::Result<()> {
        let GrowingArray { file, pending, mut checksums, len, .. } = array;
        if len == 0 {
            self.put_array::<u64>(name, Vec::new());
            return Ok(());
        }
        checksums.extend((!pending.is_empty()).then(|| crc32fast::hash(&pending)));
        // SAFETY: the file has no name, and is not written to again.
        #[allow(unsafe_code)]
        let map = Arc::new(unsafe { Mmap::map(&file) }?);
        let (range, checked) = (0..map.len(), checksums.iter().map(|_| false.into()).collect());
        let backing =
            Backing::Mapped { file: map, range, checksums, checked, own_file: Some(file) };
        self.sections.insert(name.into(), Arc::new(Section { name: name.into(), backing }));
        Ok(())
    }
}
