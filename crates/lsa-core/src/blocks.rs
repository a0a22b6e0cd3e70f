use faer::reborrow::ReborrowMut;
use faer::{MatMut, MatRef};
use rayon::prelude::*;

use crate::{Csr, CsrView, Error, Magnitude, Operator, Panel, Real};
use crate::{check_rows, multiply, transpose};

/// What a solver does with one block of rows.
pub type VisitBlock<'a, S> = dyn FnMut(CsrView<S>) -> Result<(), Error> + 'a;

/// What a solver does with one block of rows and its transpose.
pub type VisitBoth<'a, S> = dyn FnMut(CsrView<S>, CsrView<S>) -> Result<(), Error> + 'a;

/// A sparse matrix that is seen one block of rows at a time: from memory, a disk or elsewhere.
pub trait RowBlocks: Sync {
    /// The type of the stored entries.
    type Value: Real;

    /// Rows of all blocks together, and columns.
    fn shape(&self) -> (usize, usize);

    /// Shows each block to `visit`, from the top, and stops at the first error.
    fn sweep(&self, visit: &mut VisitBlock<Self::Value>) -> Result<(), Error>;

    /// [`sweep`](Self::sweep), with each block's transpose. A source that keeps those need not make them.
    fn sweep_with_transposes(&self, visit: &mut VisitBoth<Self::Value>) -> Result<(), Error> {
        self.sweep(&mut |block| visit(block, transpose(block).view()))
    }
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
            parts.push(Magnitude::of_slice(block.data()));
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
        let mut rows = RowCount::of(self.source);
        self.source.sweep_with_transposes(&mut |block, transposed| {
            rows.add(block.rows())
                .map(|first_row| sum.add(transposed, y.subrows(first_row, block.rows())))
        })?;
        rows.end()
    }

    fn gram<T: Real>(
        &self,
        x: MatRef<T>,
        out: MatMut<T>,
        scratch: &mut Panel<T>,
    ) -> Result<(), Error> {
        let mut sum = TransposedSum::new(out);
        let mut rows = RowCount::of(self.source);
        self.source.sweep_with_transposes(&mut |block, transposed| {
            scratch.reshape(block.rows(), x.ncols());
            multiply(block, x, scratch.view_mut());
            sum.add(transposed, scratch.view());
            rows.add(block.rows()).map(drop)
        })?;
        rows.end()
    }

    fn is_streamed(&self) -> bool {
        true
    }
}

/// Shows each block with the number of its first row.
fn sweep<B: RowBlocks + ?Sized>(
    source: &B,
    mut visit: impl FnMut(usize, CsrView<B::Value>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut rows = RowCount::of(source);
    source.sweep(&mut |block| visit(rows.add(block.rows())?, block))?;
    rows.end()
}

/// Holds a source to the number of rows that it declares.
struct RowCount {
    got: usize,
    expected: usize,
}

impl RowCount {
    fn of(source: &(impl RowBlocks + ?Sized)) -> Self {
        Self { got: 0, expected: source.shape().0 }
    }

    /// Gives the number of the first of these rows.
    fn add(&mut self, rows: usize) -> Result<usize, Error> {
        self.got += rows;
        if self.got > self.expected { self.end().map(|()| 0) } else { Ok(self.got - rows) }
    }

    fn end(&self) -> Result<(), Error> {
        let &Self { got, expected } = self;
        if got == expected { Ok(()) } else { Err(Error::RowMismatch { got, expected }) }
    }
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

    fn add<S: Real>(&mut self, transposed: CsrView<S>, y: MatRef<T>) {
        multiply(transposed, y, self.term.view_mut());
        let parts =
            self.total.rb_mut().par_row_chunks_mut(4096).zip(self.term.view().par_row_chunks(4096));
        parts.for_each(|(mut total, term)| total += term);
    }
}
