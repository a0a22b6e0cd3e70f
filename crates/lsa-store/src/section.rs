//! A run of bytes, in memory or in a mapped file.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;
use rayon::prelude::*;

use crate::StoreError;
use crate::spill::read_at;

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
    Mapped {
        file: Arc<Mmap>,
        range: Range<usize>,
        checksums: Vec<u32>,
        checked: Vec<AtomicBool>,
        /// If the section is all of a temporary file.
        own_file: Option<File>,
    },
}

impl Section {
    fn unchecked(&self) -> &[u8] {
        match &self.backing {
            Backing::Owned(owned) => owned.bytes(),
            Backing::Mapped { file, range, .. } => &file[range.clone()],
        }
    }

    pub fn len(&self) -> usize {
        self.unchecked().len()
    }

    pub fn damaged(&self) -> StoreError {
        StoreError::damaged(&self.name)
    }

    /// The bytes in `range`, once the chunks that they lie in have been checked.
    pub fn get(&self, range: Range<usize>) -> Result<&[u8], StoreError> {
        let all = self.unchecked();
        let bytes = all.get(range.clone()).ok_or_else(|| self.damaged())?;
        let Backing::Mapped { checksums, checked, .. } = &self.backing else { return Ok(bytes) };
        let chunks = range.start / CHUNK..range.end.div_ceil(CHUNK);
        let is_checked = |chunk: usize| checked[chunk].load(Relaxed);
        let is_intact = |chunk: usize| {
            let intact = is_checked(chunk)
                || crc32fast::hash(&all[chunk * CHUNK..all.len().min((chunk + 1) * CHUNK)])
                    == checksums[chunk];
            checked[chunk].store(intact, Relaxed);
            intact
        };
        let intact = chunks.clone().all(is_checked)
            || chunks.into_par_iter().with_min_len(32).all(is_intact);
        if intact { Ok(bytes) } else { Err(self.damaged()) }
    }

    pub fn checksums(&self) -> Vec<u32> {
        match &self.backing {
            Backing::Owned(owned) => {
                owned.bytes().par_chunks(CHUNK).with_min_len(32).map(crc32fast::hash).collect()
            }
            Backing::Mapped { checksums, .. } => checksums.clone(),
        }
    }

    pub fn copy_to(&self, out: &mut impl Write) -> Result<(), StoreError> {
        const AT_ONCE: usize = 32;
        let Backing::Mapped { own_file: Some(file), checksums, .. } = &self.backing else {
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
