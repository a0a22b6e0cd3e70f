//! A run of bytes, in memory or in a mapped file.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use memmap2::Mmap;
use rayon::prelude::*;

use crate::StoreError;
use crate::positioned::read_at;

/// Bytes under one checksum.
pub(crate) const CHUNK: usize = 32 << 10;

pub(crate) trait OwnedBytes: Send + Sync {
    fn bytes(&self) -> &[u8];
}

pub(crate) struct Section {
    pub name: String,
    pub backing: Backing,
}

pub(crate) enum Backing {
    Owned(Box<dyn OwnedBytes>),
    /// Bytes from a file, each chunk of which is checked when it is first read.
    Checked {
        pages: Pages,
        range: Range<usize>,
        checksums: Vec<u32>,
        checked: Vec<AtomicBool>,
    },
}

impl Backing {
    pub fn checked(pages: Pages, range: Range<usize>, checksums: Vec<u32>) -> Self {
        let checked = checksums.iter().map(|_| false.into()).collect();
        Self::Checked { pages, range, checksums, checked }
    }
}

/// Where the bytes of a file are.
pub(crate) enum Pages {
    /// In a copy that only memory holds.
    Copied(Arc<Mmap>),
    Mapped(Arc<Mmap>),
    /// In a temporary file, which takes no address space until it is read.
    Spilled {
        file: File,
        map: OnceLock<Mmap>,
    },
}

#[allow(unsafe_code)]
impl Pages {
    #[inline]
    fn bytes(&self) -> io::Result<&[u8]> {
        match self {
            Self::Copied(map) | Self::Mapped(map) => Ok(map),
            Self::Spilled { file, map } => match map.get() {
                Some(map) => Ok(map),
                None => {
                    // SAFETY: the file has no name, and is not written to again.
                    let new = unsafe { Mmap::map(file) }?;
                    Ok(map.get_or_init(|| new))
                }
            },
        }
    }

    fn release(&self, _range: &Range<usize>) {
        let _map = match self {
            Self::Copied(_) => None,
            Self::Mapped(map) => Some(&**map),
            Self::Spilled { map, .. } => map.get(),
        };
        #[cfg(unix)]
        if let Some(map) = _map {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: the map is read-only and of a file, so the same bytes are read again.
            unsafe { map.unchecked_advise_range(advice, _range.start, _range.len()) }.ok();
        }
    }
}

impl Section {
    pub fn len(&self) -> usize {
        match &self.backing {
            Backing::Owned(owned) => owned.bytes().len(),
            Backing::Checked { range, .. } => range.len(),
        }
    }

    pub fn release_pages(&self) {
        if let Backing::Checked { pages, range, .. } = &self.backing {
            pages.release(range);
        }
    }

    pub fn damaged(&self) -> StoreError {
        StoreError::damaged(&self.name)
    }

    /// The bytes in `range`, once the chunks that they lie in have been checked.
    #[inline]
    pub fn get(&self, range: Range<usize>) -> Result<&[u8], StoreError> {
        let (all, checksums, checked) = match &self.backing {
            Backing::Owned(owned) => return owned.bytes().get(range).ok_or_else(|| self.damaged()),
            Backing::Checked { pages, range, checksums, checked } => {
                (&pages.bytes()?[range.clone()], checksums, checked)
            }
        };
        let bytes = all.get(range.clone()).ok_or_else(|| self.damaged())?;
        let chunks = range.start / CHUNK..range.end.div_ceil(CHUNK);
        let intact = checked[chunks.clone()].iter().all(|is_checked| is_checked.load(Relaxed))
            || check(all, chunks, checksums, checked);
        if intact { Ok(bytes) } else { Err(self.damaged()) }
    }

    pub fn checksums(&self) -> Vec<u32> {
        match &self.backing {
            Backing::Owned(owned) => {
                owned.bytes().par_chunks(CHUNK).with_min_len(32).map(crc32fast::hash).collect()
            }
            Backing::Checked { checksums, .. } => checksums.clone(),
        }
    }

    pub fn copy_to(&self, out: &mut impl Write) -> Result<(), StoreError> {
        const AT_ONCE: usize = 32;
        let Backing::Checked { pages: Pages::Spilled { file, .. }, checksums, .. } = &self.backing
        else {
            return Ok(out.write_all(self.all()?)?);
        };
        // Not through the map, whose pages would stay resident.
        let mut buffer = vec![0; AT_ONCE * CHUNK];
        for (checksums, start) in checksums.chunks(AT_ONCE).zip((0..).step_by(AT_ONCE * CHUNK)) {
            let bytes = &mut buffer[..(AT_ONCE * CHUNK).min(self.len() - start)];
            read_at(file, bytes, start as u64)?;
            if !bytes.chunks(CHUNK).map(crc32fast::hash).eq(checksums.iter().copied()) {
                return Err(self.damaged());
            }
            out.write_all(bytes)?;
        }
        Ok(())
    }

    pub fn all(&self) -> Result<&[u8], StoreError> {
        self.get(0..self.len())
    }
}

/// Whether these chunks match their checksums. Those that do are marked.
#[cold]
fn check(all: &[u8], chunks: Range<usize>, checksums: &[u32], checked: &[AtomicBool]) -> bool {
    chunks.into_par_iter().with_min_len(32).all(|chunk| {
        let intact = checked[chunk].load(Relaxed)
            || crc32fast::hash(&all[chunk * CHUNK..all.len().min((chunk + 1) * CHUNK)])
                == checksums[chunk];
        checked[chunk].store(intact, Relaxed);
        intact
    })
}
