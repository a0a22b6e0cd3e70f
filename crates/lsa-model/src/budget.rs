//! How much memory a job may take, and the sizes that its need follows from.

use std::path::PathBuf;

use lsa_counts::{Bounds, Lexicon, WordsMet};

use crate::error::{ModelError, Result};

/// A distinct word's numbers, statistics and weights, beside its text.
const WORD: usize = 120;

/// The memory that a job may take. What does not fit spills into temporary files.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    /// The limit, in bytes.
    pub memory: u64,
    /// The folder of the files. They have no names, so they go however the process ends.
    pub temp_dir: PathBuf,
}

impl Budget {
    /// The bytes of every budget that go to the program's code, stacks and small buffers.
    pub const PROGRAM: u64 = 18 << 20;

    /// So many bytes, and the system's temporary folder.
    pub fn new(memory: u64) -> Self {
        Self { memory, temp_dir: std::env::temp_dir() }
    }

    /// A budget that refuses nothing, and never spills.
    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    /// Refuses a step that needs more bytes than are allowed.
    pub fn require(&self, needed: u64) -> Result<()> {
        match needed > self.memory {
            true => Err(ModelError::OverBudget { needed, allowed: self.memory }),
            false => Ok(()),
        }
    }

    /// How to cut rows into blocks, if each row also gets a vector of `dimensions`.
    pub(crate) fn bounds(&self, dimensions: usize) -> Bounds {
        let document_weight = 4 + dimensions / 4;
        Bounds { memory: self.memory, document_weight, folder: self.temp_dir.clone() }
    }
}

/// Where a job keeps its rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Memory,
    Spilled,
}

/// What the memory of a fit depends on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sizes {
    pub rows: usize,
    /// The terms that the method sees.
    pub terms: usize,
    /// The counts that are not zero.
    pub entries: usize,
    /// The distinct labels, if the fit is supervised.
    pub labels: usize,
    /// Bytes that stay in memory wherever the rows are: all words, and the documents' ids and text.
    pub resident: u64,
}

/// The memory for so many distinct words of so many bytes in all, in the copies that a fit makes.
pub(crate) fn word_bytes(words: usize, text: usize) -> u64 {
    (WORD * words + 4 * text) as u64
}

/// The memory for a counter's tables, and for the lexicon that it makes of them.
pub(crate) fn table_bytes(met: WordsMet) -> u64 {
    let in_other_tables =
        48 * (met.copies - met.distinct) + 2 * (met.copied_bytes - met.distinct_bytes);
    word_bytes(met.distinct, met.distinct_bytes) + in_other_tables as u64
}

pub(crate) fn lexicon_bytes(lexicon: &Lexicon) -> u64 {
    word_bytes(lexicon.spellings.len(), lexicon.spellings.bytes())
}
