//! An array that is written piece by piece, and moves to a temporary file when it outgrows its room.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bytemuck::Pod;

use crate::Container;
use crate::section::{Backing, CHUNK, Pages};

type Piece<T> = Box<dyn AsRef<[T]> + Send + Sync>;

/// An array on its way into a [`Container`].
pub struct SpillingArray<T> {
    pieces: Vec<Piece<T>>,
    len: usize,
    room: u64,
    folder: PathBuf,
    spilled: Option<ChecksummedFile>,
}

impl<T: Pod + Send + Sync> SpillingArray<T> {
    /// An empty array, which stays in memory up to `room` bytes and then spills into `folder`.
    pub fn new(folder: &Path, room: u64) -> Self {
        Self { pieces: Vec::new(), len: 0, room, folder: folder.into(), spilled: None }
    }

    /// Appends elements. An array that is one piece and stays in memory is never copied.
    pub fn push(&mut self, piece: impl AsRef<[T]> + Send + Sync + 'static) -> io::Result<()> {
        self.len += piece.as_ref().len();
        self.pieces.push(Box::new(piece));
        if (self.len * size_of::<T>()) as u64 <= self.room {
            return Ok(());
        }
        let file = match &mut self.spilled {
            Some(file) => file,
            none => none.insert(ChecksummedFile::new(&self.folder)?),
        };
        let mut pieces = self.pieces.drain(..);
        pieces.try_for_each(|piece| file.write(bytemuck::cast_slice((*piece).as_ref())))
    }

    /// The number of elements so far.
    pub fn written(&self) -> u64 {
        self.len as u64
    }

    /// The memory that it takes.
    pub fn bytes_in_memory(&self) -> u64 {
        if self.spilled.is_some() { 0 } else { (self.len * size_of::<T>()) as u64 }
    }

    /// Adds the array to a container. If it has spilled, saving copies it without holding it in memory.
    pub fn put(mut self, container: &mut Container, name: &str) {
        if let Some(ChecksummedFile { file, pending, mut checksums }) = self.spilled {
            checksums.extend((!pending.is_empty()).then(|| crc32fast::hash(&pending)));
            let pages = Pages::Spilled { file, map: Default::default() };
            let backing = Backing::checked(pages, 0..self.len * size_of::<T>(), checksums);
            container.insert(name, backing);
        } else if self.pieces.len() == 1 {
            container.put_array(name, OnePiece(self.pieces.remove(0)));
        } else {
            let mut joined = Vec::with_capacity(self.len);
            self.pieces.into_iter().for_each(|piece| joined.extend_from_slice((*piece).as_ref()));
            container.put_array(name, joined);
        }
    }
}

struct OnePiece<T>(Piece<T>);

impl<T> AsRef<[T]> for OnePiece<T> {
    fn as_ref(&self) -> &[T] {
        (*self.0).as_ref()
    }
}

struct ChecksummedFile {
    file: File,
    /// The bytes that do not yet fill a chunk, and so have no checksum.
    pending: Vec<u8>,
    checksums: Vec<u32>,
}

impl ChecksummedFile {
    fn new(folder: &Path) -> io::Result<Self> {
        let file = tempfile::tempfile_in(folder)?;
        Ok(Self { file, pending: Vec::new(), checksums: Vec::new() })
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        let (start, rest) = bytes.split_at(bytes.len().min(CHUNK - self.pending.len()));
        self.pending.extend(start);
        if self.pending.len() == CHUNK {
            let (chunks, remainder) = rest.as_chunks::<CHUNK>();
            self.checksums.push(crc32fast::hash(&self.pending));
            self.checksums.extend(chunks.iter().map(|chunk| crc32fast::hash(chunk)));
            self.pending = remainder.to_vec();
        }
        Ok(())
    }
}
