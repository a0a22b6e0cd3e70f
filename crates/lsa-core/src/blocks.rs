use crate::{Csr, CsrView, Error, Float};

/// What a solver does with one block of rows.
pub type VisitBlock<'a, S> = dyn FnMut(CsrView<S>) -> Result<(), Error> + 'a;

/// What a solver does with one block of rows, and with its transpose if the source keeps that.
pub type VisitBoth<'a, S> = dyn FnMut(CsrView<S>, Option<CsrView<S>>) -> Result<(), Error> + 'a;

/// A sparse matrix that is seen one block of rows at a time: from memory, a disk or elsewhere.
pub trait RowBlocks: Sync {
    /// The type of the stored entries.
    type Value: Float;

    /// Rows of all blocks together, and columns.
    fn shape(&self) -> (usize, usize);

    /// Shows each block to `visit`, from the top, and stops at the first error.
    fn sweep(&self, visit: &mut VisitBlock<Self::Value>) -> Result<(), Error>;

    /// [`sweep`](Self::sweep), with each block's transpose if the source keeps those.
    fn sweep_with_transposes(&self, visit: &mut VisitBoth<Self::Value>) -> Result<(), Error> {
        self.sweep(&mut |block| visit(block, None))
    }
}

impl<S: Float> RowBlocks for [Csr<S>] {
    type Value = S;

    fn shape(&self) -> (usize, usize) {
        (self.iter().map(Csr::rows).sum(), self.first().map_or(0, Csr::cols))
    }

    fn sweep(&self, visit: &mut VisitBlock<S>) -> Result<(), Error> {
        self.iter().try_for_each(|block| visit(block.view()))
    }
}
