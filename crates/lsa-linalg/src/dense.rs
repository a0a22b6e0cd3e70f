#![allow(unsafe_code)]

use std::any::TypeId;

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::{Magnitude, Operator, Panel, Real};
use lsa_core::Error;

/// Output rows of one task. Fixed, so that results do not depend on the thread count.
const TILE_ROWS: usize = 128;
/// Columns that are multiplied, and perhaps converted to the block's precision, at a time.
const TILE_COLS: usize = 1024;
/// The parts of a long sum that are taken side by side.
const PARTS: usize = 8;

/// A faer matrix of any layout as an [`Operator`].
#[derive(Debug)]
pub struct DenseOperator<'a, S> {
    matrix: MatRef<'a, S>,
    magnitude: Magnitude,
    gram: Option<Mat<f64>>,
}

impl<'a, S: Real> DenseOperator<'a, S> {
    /// Fails if an entry is not finite.
    pub fn new(matrix: MatRef<'a, S>) -> Result<Self, Error> {
        let lines = if matrix.col_stride() == 1 { matrix } else { matrix.transpose() };
        let of_line = |line: faer::RowRef<S>| match line.try_as_row_major() {
            Some(line) => Magnitude::of_slice(line.as_slice()),
            None => Magnitude::of(line.iter().copied()),
        };
        let parts = lines.par_row_chunks(TILE_ROWS).map(|part| part.row_iter().map(of_line).sum());
        let magnitude: Magnitude = parts.collect::<Vec<_>>().into_iter().sum();
        if !magnitude.energy.is_finite() {
            check_dense(matrix)?;
        }
        Ok(Self { matrix, magnitude, gram: None })
    }

    /// Forms `AᵀA` once, in `f64`. That is far faster for a tall matrix, but blurs the singular
    /// values below about `1e-5·σ₁`.
    pub fn squared(&self) -> Self {
        let (rows, cols) = self.matrix.shape();
        let part = |rows: MatRef<S>| {
            let mut sum = Mat::zeros(cols, cols);
            let mut scratch = Panel::default();
            for first in (0..rows.nrows()).step_by(TILE_COLS) {
                let tile = rows.subrows(first, TILE_COLS.min(rows.nrows() - first));
                let tile = converted::<S, f64>(tile, &mut scratch);
                let lower = BlockStructure::TriangularLower;
                let whole = BlockStructure::Rectangular;
                let left = tile.transpose();
                triangular::matmul(
                    &mut sum,
                    lower,
                    Accum::Add,
                    left,
                    whole,
                    tile,
                    whole,
                    1.0,
                    Par::Seq,
                );
            }
            sum
        };
        // Equal parts, which threads share evenly; few enough that their sums stay small.
        let count = (rows / (4 * cols).max(1)).min(PARTS).next_power_of_two();
        let parts: Vec<_> =
            self.matrix.par_row_chunks(rows.div_ceil(count).max(1)).map(part).collect();
        let lower =
            parts.into_iter().reduce(|a, b| a + b).unwrap_or_else(|| Mat::zeros(cols, cols));
        let gram = Mat::from_fn(cols, cols, |row, col| lower[(row.max(col), row.min(col))]);
        Self { gram: Some(gram), ..*self }
    }
}

impl<S: Real> Operator for DenseOperator<'_, S> {
    fn shape(&self) -> (usize, usize) {
        self.matrix.shape()
    }

    fn magnitude(&self) -> Magnitude {
        self.magnitude
    }

    fn mul<T: Real>(&self, x: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        product(self.matrix, x, out);
        Ok(())
    }

    fn tmul<T: Real>(&self, y: MatRef<T>, mut out: MatMut<T>) -> Result<(), Error> {
        let (rows, cols) = self.matrix.shape();
        // Few columns make too few tasks, so the sum over the rows is split too.
        let height = if rows > PARTS * cols { rows.div_ceil(PARTS).max(TILE_COLS) } else { rows };
        let part = |(a, y): (MatRef<S>, MatRef<T>)| {
            let mut sum = Panel::zeros(cols, y.ncols());
            product(a.transpose(), y, sum.view_mut());
            sum
        };
        let parts = self.matrix.par_row_chunks(height.max(1)).zip(y.par_row_chunks(height.max(1)));
        out.fill(T::of(0.0));
        parts.map(part).collect::<Vec<_>>().iter().for_each(|sum| out += sum.view());
        Ok(())
    }

    fn gram<T: Real>(
        &self,
        x: MatRef<T>,
        out: MatMut<T>,
        scratch: &mut Panel<T>,
    ) -> Result<(), Error> {
        if let Some(gram) = &self.gram {
            product(gram.as_ref(), x, out);
            return Ok(());
        }
        scratch.reshape(self.shape().0, x.ncols());
        self.mul(x, scratch.view_mut())?;
        self.tmul(scratch.view(), out)
    }

    fn energy_about(&self, mean: &[f64]) -> Result<f64, Error> {
        let of_row = |row: faer::RowRef<S>| -> f64 {
            row.iter().zip(mean).map(|(entry, mean)| (entry.widen() - mean).powi(2)).sum()
        };
        let parts = self.matrix.par_row_chunks(TILE_ROWS);
        let sums: Vec<f64> = parts.map(|part| part.row_iter().map(of_row).sum()).collect();
        Ok(sums.iter().sum())
    }

    fn is_streamed(&self) -> bool {
        self.gram.is_some()
    }
}

/// `a·x`, or the place of an entry of `a` that is not finite.
pub fn multiply_dense<T: Real>(a: MatRef<T>, x: MatRef<T>) -> Result<Panel<T>, Error> {
    if a.ncols() != x.nrows() {
        return Err(Error::TermMismatch { got: a.ncols(), expected: x.nrows() });
    }
    let mut out = Panel::zeros(a.nrows(), x.ncols());
    product(a, x, out.view_mut());
    // Such an entry spoils its whole row of the product, which is less to look through.
    if !out.view().subcols(0, x.ncols().min(1)).is_all_finite() {
        check_dense(a)?;
    }
    Ok(out)
}

fn check_dense<S: Real>(matrix: MatRef<S>) -> Result<(), Error> {
    for (row, values) in matrix.row_iter().enumerate() {
        if let Some(column) = values.iter().position(|value| !value.widen().is_finite()) {
            return Err(Error::NonFinite { row, column, value: values[column].widen() });
        }
    }
    Ok(())
}

fn product<S: Real, T: Real>(a: MatRef<S>, x: MatRef<T>, out: MatMut<T>) {
    let tasks = out.par_row_chunks_mut(TILE_ROWS).zip(a.par_row_chunks(TILE_ROWS));
    tasks.for_each_init(Panel::default, |scratch, (mut out, rows)| {
        out.fill(T::of(0.0));
        for start in (0..rows.ncols()).step_by(TILE_COLS) {
            let len = TILE_COLS.min(rows.ncols() - start);
            let tile = converted::<S, T>(rows.subcols(start, len), scratch);
            matmul(&mut out, Accum::Add, tile, x.subrows(start, len), T::of(1.0), Par::Seq);
        }
    });
}

/// `tile` itself, or a copy in the other precision that is laid out as it is.
fn converted<'a, S: Real, T: Real>(
    tile: MatRef<'a, S>,
    scratch: &'a mut Panel<T>,
) -> MatRef<'a, T> {
    let (rows, cols) = tile.shape();
    let strides = (tile.row_stride(), tile.col_stride());
    if TypeId::of::<S>() == TypeId::of::<T>() {
        // SAFETY: the types are one and the same, and so is the view.
        return unsafe {
            MatRef::from_raw_parts(tile.as_ptr().cast(), rows, cols, strides.0, strides.1)
        };
    }
    let lines = if strides.1 == 1 { tile } else { tile.transpose() };
    scratch.reshape(lines.nrows(), lines.ncols());
    faer::zip!(scratch.view_mut(), lines)
        .for_each(|faer::unzip!(out, value)| *out = T::of(value.widen()));
    if strides.1 == 1 { scratch.view() } else { scratch.view().transpose() }
}
