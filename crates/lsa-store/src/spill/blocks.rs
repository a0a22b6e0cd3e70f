//! A sparse matrix on disk, in blocks of rows.

use std::io;
use std::path::Path;

use bytemuck::Pod;
use lsa_core::sprs::CompressedStorage::CSR;
use lsa_core::{CsrView, Error, Float, RowBlocks, VisitBlock, VisitBoth};
use lsa_sparse::transpose;

use crate::{Spill, Spilled};

/// Checksummed blocks of rows in a temporary file. Only the block that is in use is in memory.
#[derive(Debug)]
pub struct SpilledBlocks<T> {
    spill: Spill,
    cols: usize,
    has_transposes: bool,
    /// Each block, and then perhaps its transpose.
    blocks: Vec<Vec<Block<T>>>,
}

#[derive(Debug)]
struct Block<T> {
    shape: (usize, usize),
    offsets: Spilled<u64>,
    indices: Spilled<u32>,
    values: Spilled<T>,
}

/// Room for one block, to be used again for the next.
#[derive(Default)]
pub struct BlockBuffer<T>(Vec<u64>, Vec<u32>, Vec<T>);

impl<T: Pod + Send + Sync> SpilledBlocks<T> {
    /// Transposes double the size, and spare solvers making them in each sweep.
    pub fn new(folder: &Path, cols: usize, has_transposes: bool) -> io::Result<Self> {
        Ok(Self { spill: Spill::new_in(folder)?, cols, has_transposes, blocks: Vec::new() })
    }

    /// Adds the next rows.
    ///
    /// # Panics
    /// If they have another number of columns, or are stored by columns.
    pub fn push(&mut self, rows: CsrView<T>) -> io::Result<()> {
        assert!(rows.is_csr() && rows.cols() == self.cols, "the rows do not fit");
        let transposed = self.has_transposes.then(|| transpose(rows));
        let put = |block: CsrView<T>| {
            Ok(Block {
                shape: block.shape(),
                offsets: self.spill.put(&block.proper_indptr())?,
                indices: self.spill.put(block.indices())?,
                values: self.spill.put(block.data())?,
            })
        };
        let both =
            [Some(rows), transposed.as_ref().map(|block| block.view())].into_iter().flatten();
        self.blocks.push(both.map(put).collect::<io::Result<_>>()?);
        Ok(())
    }

    /// The rows of each block.
    pub fn heights(&self) -> impl ExactSizeIterator<Item = usize> {
        self.blocks.iter().map(|both| both[0].shape.0)
    }

    /// Reads a block, or its transpose.
    ///
    /// # Panics
    /// If there is no such block, or no transposes.
    pub fn load<'a>(
        &self,
        block: usize,
        transposed: bool,
        buffer: &'a mut BlockBuffer<T>,
    ) -> io::Result<CsrView<'a, T>> {
        let Block { shape, offsets, indices, values } =
            &self.blocks[block][usize::from(transposed)];
        let offsets = self.spill.get_into(offsets, &mut buffer.0)?;
        let indices = self.spill.get_into(indices, &mut buffer.1)?;
        let values = self.spill.get_into(values, &mut buffer.2)?;
        // SAFETY: by their checksums these are the arrays of a valid matrix that this process
        // wrote, to a file without a name.
        #[allow(unsafe_code)]
        Ok(unsafe { CsrView::new_unchecked(CSR, *shape, offsets, indices, values) })
    }
}

impl<T: Float> RowBlocks for SpilledBlocks<T> {
    type Value = T;

    fn shape(&self) -> (usize, usize) {
        (self.heights().sum(), self.cols)
    }

    fn sweep(&self, visit: &mut VisitBlock<T>) -> Result<(), Error> {
        let mut buffer = BlockBuffer::default();
        (0..self.blocks.len()).try_for_each(|block| visit(self.load(block, false, &mut buffer)?))
    }

    fn sweep_with_transposes(&self, visit: &mut VisitBoth<T>) -> Result<(), Error> {
        if !self.has_transposes {
            return self.sweep(&mut |block| visit(block, None));
        }
        let [mut rows, mut columns] = <[BlockBuffer<T>; 2]>::default();
        (0..self.blocks.len()).try_for_each(|block| {
            visit(self.load(block, false, &mut rows)?, Some(self.load(block, true, &mut columns)?))
        })
    }
}
