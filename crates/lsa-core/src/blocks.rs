use faer::reborrow::ReborrowMut;
use faer::{MatMut, MatRef};

use crate::{Csr, CsrView, Error, Magnitude, Operator, Panel, Real};
use crate::{check_rows, multiply, transpose};

/// What a solver does with one block of rows.
pub type VisitBlock<'a, S> = dyn FnMut(CsrView<S>) -> Result<(), Error> + 'a;

/// A sparse matrix that is seen one block of rows at a time: from memory, a disk or elsewhere.
pub trait RowBlocks: Sync {
    /// The type of the stored entries.
    type Value: Real;

    /// Rows of all blocks together, and columns.
    fn shape(&self) -> (usize, usize);

    /// Shows each block to `visit`, from the top, and stops at the first error.
    fn sweep(&self, visit: &mut VisitBlock<Self::Value>) -> Result<(), Error>;
}

impl<S: Real> RowBlocks for [Csr<S>] {
    type Value = S;

    fn shape(&self) -> (usize, usize) {
        (self.iter().map(Csr::rows).sum(), self.first().map_or(0, Csr::cols))
    }

    fn sweep(&self, visit: &mut VisitBlock<S>) -> Result<(), Error> {
        self.iter().try_for_each(|block| visit(block.view()))
    }
}

/// [`RowBlocks`] as an [`Operator`]. Each product, `AᵀA·x` included, is one sweep.
#[derive(Debug)]
pub struct BlockOperator<'a, B: ?Sized> {
    source: &'a B,
    magnitude: Magnitude,
}

impl<'a, B: RowBlocks + ?Sized> BlockOperator<'a, B> {
    /// Sweeps the blocks once, to check and measure them.
    pub fn new(source: &'a B) -> Result<Self, Error> {
        let mut parts = Vec::new();
        sweep(source, |first_row, block| {
            parts.push(Magnitude::of(block.data().iter().copied()));
            check_rows(block, source.shape().1).map_err(|error| error.below(first_row))
        })?;
        Ok(Self { source, magnitude: parts.into_iter().sum() })
    }
}

impl<B: RowBlocks + ?Sized> Operator for BlockOperator<'_, B> {
    fn shape(&self) -> (usize, usize) {
        self.source.shape()
    }

    fn magnitude(&self) -> Magnitude {
        self.magnitude
    }

    fn mul<T: Real>(&self, x: MatRef<T>, mut out: MatMut<T>) -> Result<(), Error> {
        sweep(self.source, |first_row, block| {
            multiply(block, x, out.rb_mut().subrows_mut(first_row, block.rows()));
            Ok(())
        })
    }

    fn tmul<T: Real>(&self, y: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        let mut sum = TransposedSum::new(out);
        sweep(self.source, |first_row, block| {
            sum.add(block, y.subrows(first_row, block.rows()));
            Ok(())
        })
    }

    fn gram<T: Real>(
        &self,
        x: MatRef<T>,
        out: MatMut<T>,
        scratch: &mut Panel<T>,
    ) -> Result<(), Error> {
        let mut sum = TransposedSum::new(out);
        sweep(self.source, |_, block| {
            scratch.reshape(block.rows(), x.ncols());
            multiply(block, x, scratch.view_mut());
            sum.add(block, scratch.view());
            Ok(())
        })
    }
}

/// Shows each block with the number of its first row, and holds the source to its row count.
fn sweep<B: RowBlocks + ?Sized>(
    source: &B,
    mut visit: impl FnMut(usize, CsrView<B::Value>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut got, expected) = (0, source.shape().0);
    source.sweep(&mut |block| {
        got += block.rows();
        match got <= expected {
            true => visit(got - block.rows(), block),
            false => Err(Error::RowMismatch { got, expected }),
        }
    })?;
    if got == expected { Ok(()) } else { Err(Error::RowMismatch { got, expected }) }
}

/// `Σ blockᵀ·y`.
struct TransposedSum<'a, T> {
    total: MatMut<'a, T>,
    term: Panel<T>,
}

impl<'a, T: Real> TransposedSum<'a, T> {
    fn new(mut total: MatMut<'a, T>) -> Self {
        total.fill(T::of(0.0));
        Self { term: Panel::zeros(total.nrows(), total.ncols()), total }
    }

    fn add<S: Real>(&mut self, block: CsrView<S>, y: MatRef<T>) {
        multiply(transpose(block).view(), y, self.term.view_mut());
        self.total += self.term.view();
    }
}
