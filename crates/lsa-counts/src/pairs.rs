//! A word × context matrix, in blocks of rows that are in memory or on disk.

use lsa_core::{Csr, Error, RowBlocks, VisitBlock};
#[cfg(feature = "spill")]
use lsa_store::{Spill, Spilled};

use crate::TermStatistics;

/// What [`WindowOptions::count`](crate::WindowOptions::count) gives. Read it as [`RowBlocks`].
pub struct Pairs {
    /// The lexicon's term for each row.
    pub words: Vec<usize>,
    /// The lexicon's term for each column.
    pub contexts: Vec<usize>,
    /// Of all the lexicon's terms, before subsampling.
    pub statistics: TermStatistics,
    pub(crate) blocks: Blocks,
}

#[derive(Default)]
pub(crate) struct Blocks {
    held: Vec<Csr<f64>>,
    /// Bytes that may still be held.
    room: Option<u64>,
    /// The blocks after those.
    #[cfg(feature = "spill")]
    spilled: Option<(Spill, Vec<SpilledBlock>)>,
}

#[cfg(feature = "spill")]
type SpilledBlock = (Spilled<u64>, Spilled<u32>, Spilled<f64>);

impl Blocks {
    pub fn new(room: Option<u64>) -> Self {
        Self { room, ..Self::default() }
    }

    pub fn push(&mut self, block: Csr<f64>) -> std::io::Result<()> {
        self.room = self.room.map(|room| room.saturating_sub(12 * block.nnz() as u64));
        #[cfg(feature = "spill")]
        if self.room == Some(0) {
            let (file, receipts) = match &mut self.spilled {
                Some(spilled) => spilled,
                none => none.insert((Spill::new()?, Vec::new())),
            };
            receipts.push((
                file.put(&block.proper_indptr())?,
                file.put(block.indices())?,
                file.put(block.data())?,
            ));
            return Ok(());
        }
        self.held.push(block);
        Ok(())
    }
}

impl Pairs {
    /// Lets the counts go, and keeps `words`, `contexts` and `statistics`.
    pub fn into_terms(self) -> (Vec<usize>, Vec<usize>, TermStatistics) {
        (self.words, self.contexts, self.statistics)
    }

    /// How many blocks are on disk.
    #[cfg(feature = "spill")]
    pub fn spilled_blocks(&self) -> usize {
        self.blocks.spilled.as_ref().map_or(0, |spilled| spilled.1.len())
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
        if let Some((file, receipts)) = &self.blocks.spilled {
            for (offsets, indices, values) in receipts {
                let read = || {
                    Ok::<_, std::io::Error>((
                        file.get(offsets)?,
                        file.get(indices)?,
                        file.get(values)?,
                    ))
                };
                let (offsets, indices, values) =
                    read().map_err(|error| Error::Source(error.into()))?;
                visit(
                    Csr::new((offsets.len() - 1, self.contexts.len()), offsets, indices, values)
                        .view(),
                )?;
            }
        }
        Ok(())
    }
}
