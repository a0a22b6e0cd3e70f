//! The layout on disk: a header, a directory, then the sections, each aligned to 64 bytes.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapMut};
use serde::{Deserialize, Serialize};

use crate::container::{decode, encode};
use crate::section::{Backing, CHUNK, Pages, Section};
use crate::{AtomicFile, Container, StoreError};

/// The newest format that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 3;
/// The first byte keeps the file from passing for text.
const MAGIC: [u8; 8] = *b"\x89LSA\r\n\x1a\n";
const ALIGNMENT: usize = 64;
/// A larger file may not fit in memory, so its private copy is a temporary file.
const COPY_IN_MEMORY: u64 = 1 << 30;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    directory_checksum: u32,
    directory_len: u32,
    /// Tells an altered length from a file that is cut short.
    directory_len_inverted: u32,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    len: u64,
    checksums: Vec<u32>,
}

/// Whether `path` is a regular file that starts as a container does.
pub fn is_container(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == MAGIC
}

impl Container {
    /// Writes the file. If that fails, or the process dies, an earlier file at `path` is intact.
    pub fn save(&self, path: &Path) -> Result<(), StoreError> {
        let mut file = AtomicFile::create(path)?;
        self.write_to(&mut file)?;
        Ok(file.commit()?)
    }

    /// Writes the file's bytes.
    pub fn write_to(&self, out: &mut impl Write) -> Result<(), StoreError> {
        let entry = |section: &Arc<Section>| Entry {
            name: section.name.clone(),
            len: section.len() as u64,
            checksums: section.checksums(),
        };
        let directory = encode(&self.sections.values().map(entry).collect::<Vec<_>>());
        let header = Header {
            magic: MAGIC,
            version: FORMAT_VERSION,
            directory_checksum: crc32fast::hash(&directory),
            directory_len: directory.len() as u32,
            directory_len_inverted: !(directory.len() as u32),
        };
        out.write_all(bytemuck::bytes_of(&header))?;
        out.write_all(&directory)?;
        let mut written = size_of::<Header>() + directory.len();
        for section in self.sections.values() {
            let start = written.next_multiple_of(ALIGNMENT);
            out.write_all(&[0; ALIGNMENT][..start - written])?;
            section.copy_to(out)?;
            written = start + section.len();
        }
        Ok(())
    }

    /// Takes a private copy of the file, and checks its header, directory and length. What happens
    /// to the file after that does not matter.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let mut file = open_container(path)?;
        let len = file.metadata()?.len();
        if len <= COPY_IN_MEMORY {
            let mut copy = room_for(len as usize)?;
            file.read_exact(&mut copy)?;
            return Self::of_map(copy.make_read_only()?, Pages::Copied);
        }
        let mut copy = tempfile::tempfile()?;
        std::io::copy(&mut file, &mut copy)?;
        // SAFETY: the copy has no name, and is not written to again.
        #[allow(unsafe_code)]
        Self::of_map(unsafe { Mmap::map(&copy) }?, Pages::Mapped)
    }

    /// [`open`](Self::open) without the copy, so that only what is used is ever read.
    ///
    /// This is for short-lived processes. If the file is overwritten in place meanwhile, as `cp`
    /// does, the process dies of a bus error. [`save`](Self::save) never overwrites in place.
    pub fn map(path: &Path) -> Result<Self, StoreError> {
        let file = open_container(path)?;
        // SAFETY: saving replaces the file by renaming, which leaves the mapped one unchanged.
        #[allow(unsafe_code)]
        Self::of_map(unsafe { Mmap::map(&file) }?, Pages::Mapped)
    }

    /// [`open`](Self::open), for a copy of a file's bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StoreError> {
        let mut copy = room_for(bytes.len())?;
        copy.copy_from_slice(bytes);
        Self::of_map(copy.make_read_only()?, Pages::Copied)
    }

    fn of_map(file: Mmap, pages: fn(Arc<Mmap>) -> Pages) -> Result<Self, StoreError> {
        let file = Arc::new(file);
        let (entries, mut end) = read_directory(&file)?;
        let mut ranges = Vec::new();
        for entry in &entries {
            let start = end.checked_next_multiple_of(ALIGNMENT).unwrap_or(usize::MAX);
            ranges.push((end, start..start.saturating_add(entry.len as usize)));
            end = start.saturating_add(entry.len as usize);
        }
        if leading(&file, end)?.len() < file.len() {
            return Err(StoreError::damaged("the end"));
        }

        let mut container = Self::default();
        for (Entry { name, checksums, .. }, (padding, range)) in entries.into_iter().zip(ranges) {
            let is_padded = file[padding..range.start].iter().all(|&byte| byte == 0);
            if !is_padded || checksums.len() != range.len().div_ceil(CHUNK) {
                return Err(StoreError::damaged(&name));
            }
            container.insert(&name, Backing::checked(pages(file.clone()), range, checksums));
        }
        Ok(container)
    }
}

/// Refuses another kind of file before much of it is read.
fn open_container(path: &Path) -> Result<File, StoreError> {
    if !path.metadata()?.is_file() {
        return Err(StoreError::NotAContainer);
    }
    let mut file = File::open(path)?;
    let mut start = Vec::new();
    (&file).take(MAGIC.len() as u64).read_to_end(&mut start)?;
    file.rewind()?;
    if MAGIC.starts_with(&start) { Ok(file) } else { Err(StoreError::NotAContainer) }
}

fn leading(file: &[u8], len: usize) -> Result<&[u8], StoreError> {
    file.get(..len).ok_or(StoreError::Truncated { found: file.len() as u64, expected: len as u64 })
}

/// The entries, and where they end.
fn read_directory(file: &[u8]) -> Result<(Vec<Entry>, usize), StoreError> {
    if !file.iter().zip(MAGIC).all(|(&found, expected)| found == expected) {
        return Err(StoreError::NotAContainer);
    }
    let header: Header = bytemuck::pod_read_unaligned(leading(file, size_of::<Header>())?);
    if header.version > FORMAT_VERSION {
        return Err(StoreError::NewerVersion { found: header.version });
    }
    if header.version == 0 || header.directory_len != !header.directory_len_inverted {
        return Err(StoreError::damaged("header"));
    }
    let end = size_of::<Header>() + header.directory_len as usize;
    let directory = Some(&leading(file, end)?[size_of::<Header>()..]);
    let entries = directory
        .filter(|bytes| crc32fast::hash(bytes) == header.directory_checksum)
        .and_then(decode);
    Ok((entries.ok_or_else(|| StoreError::damaged("directory"))?, end))
}

/// On huge pages where the system grants them, since a search reads from all over a model.
fn room_for(bytes: usize) -> std::io::Result<MmapMut> {
    let room = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    room.advise(memmap2::Advice::HugePage).ok();
    Ok(room)
}
