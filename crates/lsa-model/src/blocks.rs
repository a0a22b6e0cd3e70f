//! A sparse matrix as blocks of rows: one block in memory, or many that have spilled.

use lsa_core::{Csr, CsrView, Error, Float, Progress, RowBlocks, VisitBlock, VisitBoth};
use lsa_counts::Bounds;
use lsa_sparse::SparseRows;
use lsa_store::{BlockBuffer, SpilledBlocks};

use crate::budget::Place;
use crate::error::Result;

pub(crate) enum Blocks<T> {
    Memory(Csr<T>),
    Spilled(SpilledBlocks<T>),
}

impl<T: Float> Blocks<T> {
    pub fn place(&self) -> Place {
        match self {
            Self::Memory(_) => Place::Memory,
            Self::Spilled(_) => Place::Spilled,
        }
    }

    /// The whole matrix, for work that is only ever planned in memory.
    pub fn whole(&self) -> CsrView<'_, T> {
        match self {
            Self::Memory(matrix) => matrix.view(),
            Self::Spilled(_) => unreachable!("only a method that can spill gets spilled rows"),
        }
    }

    /// Shows each block from the top, and reports progress as `stage`.
    pub fn for_each(
        &self,
        stage: &'static str,
        progress: &dyn Progress,
        mut visit: impl FnMut(CsrView<T>) -> Result<()>,
    ) -> Result<()> {
        let spilled = match self {
            Self::Memory(matrix) => {
                progress.update(stage, 0, None)?;
                return visit(matrix.view());
            }
            Self::Spilled(spilled) => spilled,
        };
        let mut buffer = BlockBuffer::default();
        let blocks = spilled.heights().len();
        for block in 0..blocks {
            progress.update(stage, block, Some(blocks))?;
            visit(spilled.load(block, false, &mut buffer)?)?;
        }
        Ok(())
    }

    /// [`for_each`](Self::for_each), which gives the blocks away.
    pub fn drain(
        self,
        stage: &'static str,
        progress: &dyn Progress,
        mut take: impl FnMut(Csr<T>) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Memory(matrix) => {
                progress.update(stage, 0, None)?;
                take(matrix)
            }
            spilled => spilled.for_each(stage, progress, |block| take(block.to_owned())),
        }
    }

    /// The same rows in another place.
    pub fn move_to(self, place: Place, bounds: &Bounds, progress: &dyn Progress) -> Result<Self> {
        if self.place() == place {
            return Ok(self);
        }
        let mut moved = BlockWriter::new(place, self.shape().1, false, bounds)?;
        self.for_each("moving", progress, |rows| {
            let offsets = rows.proper_indptr();
            let mut ranges = block_ranges(&offsets, bounds);
            ranges.try_for_each(|range| moved.push(rows.slice_outer(range).to_owned()))
        })?;
        Ok(moved.finish())
    }
}

/// Cuts the rows that have these offsets into runs of about one block each.
pub(crate) fn block_ranges(
    offsets: &[u64],
    bounds: &Bounds,
) -> impl Iterator<Item = std::ops::Range<usize>> {
    let rows = offsets.len() - 1;
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        let is_full = |&end: &usize| {
            let entries = offsets[end].wrapping_sub(offsets[start]) as usize;
            entries.saturating_add(bounds.document_weight * (end - start)) >= bounds.block()
        };
        end = (start + 1..rows).find(is_full).unwrap_or(rows);
        (start < end).then_some(start..end)
    })
}

impl<T: Float> RowBlocks for Blocks<T> {
    type Value = T;

    fn shape(&self) -> (usize, usize) {
        match self {
            Self::Memory(matrix) => matrix.shape(),
            Self::Spilled(spilled) => spilled.shape(),
        }
    }

    fn sweep(&self, visit: &mut VisitBlock<T>) -> Result<(), Error> {
        match self {
            Self::Memory(matrix) => visit(matrix.view()),
            Self::Spilled(spilled) => spilled.sweep(visit),
        }
    }

    fn sweep_with_transposes(&self, visit: &mut VisitBoth<T>) -> Result<(), Error> {
        match self {
            Self::Memory(matrix) => visit(matrix.view(), None),
            Self::Spilled(spilled) => spilled.sweep_with_transposes(visit),
        }
    }
}

/// [`Blocks`] in the making.
pub(crate) enum BlockWriter<T> {
    Memory { parts: Vec<Csr<T>>, cols: usize },
    Spilled(SpilledBlocks<T>),
}

impl<T: Float> BlockWriter<T> {
    /// Spilled blocks that are `for_solver` keep their transposes, which each of its sweeps needs.
    pub fn new(place: Place, cols: usize, for_solver: bool, bounds: &Bounds) -> Result<Self> {
        Ok(match place {
            Place::Memory => Self::Memory { parts: Vec::new(), cols },
            Place::Spilled => Self::Spilled(SpilledBlocks::new(&bounds.folder, cols, for_solver)?),
        })
    }

    pub fn push(&mut self, rows: Csr<T>) -> Result<()> {
        match self {
            Self::Memory { parts, .. } => parts.push(rows),
            Self::Spilled(spilled) => spilled.push(rows.view())?,
        }
        Ok(())
    }

    pub fn finish(self) -> Blocks<T> {
        match self {
            Self::Memory { mut parts, .. } if parts.len() == 1 => Blocks::Memory(parts.remove(0)),
            Self::Memory { parts, cols } => {
                let parts = parts.into_iter().map(SparseRows::from).collect();
                Blocks::Memory(SparseRows::stack(parts, cols))
            }
            Self::Spilled(spilled) => Blocks::Spilled(spilled),
        }
    }
}
