use faer::reborrow::ReborrowMut;
use faer::{MatMut, MatRef};
use rayon::prelude::*;

use crate::multiply;
use crate::{Magnitude, Operator, Panel, Real};
use lsa_core::{CsrView, Error, RowBlocks};
use lsa_sparse::{check_rows, transpose};

/// [`RowBlocks`] as an [`Operator`]. Each product, `AᵀA·x` included, is one sweep.
#[derive(Debug)]
pub struct BlockOperator<'a, B: ?Sized> {
    source: &'a B,
    magnitude: Magnitude,
}

impl<'a, B: RowBlocks<Value: Real> + ?Sized> BlockOperator<'a, B> {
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

impl<B: RowBlocks<Value: Real> + ?Sized> Operator for BlockOperator<'_, B> {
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
        sweep_with_transposes(self.source, |block, transposed| {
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
        sweep_with_transposes(self.source, |block, transposed| {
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
fn sweep<B: RowBlocks<Value: Real> + ?Sized>(
    source: &B,
    mut visit: impl FnMut(usize, CsrView<B::Value>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut rows = RowCount::of(source);
    source.sweep(&mut |block| visit(rows.add(block.rows())?, block))?;
    rows.end()
}

/// Shows each block with its transpose, which is made here unless the source keeps it.
fn sweep_with_transposes<B: RowBlocks<Value: Real> + ?Sized>(
    source: &B,
    mut visit: impl FnMut(CsrView<B::Value>, CsrView<B::Value>) -> Result<(), Error>,
) -> Result<(), Error> {
    source.sweep_with_transposes(&mut |block, kept| match kept {
        Some(transposed) => visit(block, transposed),
        None => visit(block, transpose(block).view()),
    })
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
