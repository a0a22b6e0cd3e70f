//! A word × context matrix, in blocks of rows that are in memory or on disk.

use std::path::Path;

use lsa_core::{Csr, Error, RowBlocks, VisitBlock};

use crate::TermStatistics;

/// What [`WindowOptions::count`](crate::WindowOptions::count) gives. Read it as [`RowBlocks`].
pub struct Pairs {
    /// The lexicon's term for each row.
    pub words: Vec<usize>,
    /// The lexicon's term for each column.
    pub contexts: Vec<usize>,
    /// The statistics of all the lexicon's terms, before subsampling.
    pub statistics: TermStatistics,
    pub(crate) blocks: Blocks,
}

#[derive(Default)]
pub(crate) struct Blocks {
    held: Vec<Csr<f64>>,
    entries: usize,
    /// The blocks after those.
    #[cfg(feature = "spill")]
    spilled: Option<lsa_store::SpilledBlocks<f64>>,
}

impl Blocks {
    /// `room` is the bytes that may be held, and the folder for the rest.
    pub fn push(&mut self, block: Csr<f64>, room: Option<(u64, &Path)>) -> std::io::Result<()> {
        self.entries += block.nnz();
        match room.filter(|room| 12 * self.entries as u64 > room.0) {
            #[cfg(feature = "spill")]
            Some((_, folder)) => match &mut self.spilled {
                Some(spilled) => spilled.push(block.view())?,
                none => none
                    .insert(lsa_store::SpilledBlocks::new(folder, block.cols(), false)?)
                    .push(block.view())?,
            },
            _ => self.held.push(block),
        }
        Ok(())
    }
}

impl Pairs {
    /// Lets the counts go, and keeps `words`, `contexts` and `statistics`.
    pub fn into_terms(self) -> (Vec<usize>, Vec<usize>, TermStatistics) {
        (self.words, self.contexts, self.statistics)
    }

    /// The pairs that occur.
    pub fn entries(&self) -> usize {
        self.blocks.entries
    }

    /// How many blocks are on disk.
    #[cfg(feature = "spill")]
    pub fn spilled_blocks(&self) -> usize {
        self.blocks.spilled.as_ref().map_or(0, |spilled| spilled.heights().len())
    }
}

impl RowBlocks for Pairs {
    type Value = f64;

    fn shape(&self) -> (usize, usize) {
        (self.words.len(), self.contexts.len())
    }

    fn sweep(&self, visit: &mut VisitBlock<f64>) -> Result<(), Error> {
        self.blocks.held.sweep(visit)?;
        #[cfg(feature = "spill")]
        self.blocks.spilled.iter().try_for_each(|spilled| spilled.sweep(visit))?;
        Ok(())
    }
}
