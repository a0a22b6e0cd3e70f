use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::{Error, Magnitude, Operator, Panel, Real};

/// Output rows of one task. Fixed, so that results do not depend on the thread count.
const TILE_ROWS: usize = 128;
/// Columns that are converted to the block's precision at a time.
const TILE_COLS: usize = 1024;

/// A faer matrix of any layout as an [`Operator`].
#[derive(Debug)]
pub struct DenseOperator<'a, S> {
    matrix: MatRef<'a, S>,
    magnitude: Magnitude,
}

impl<'a, S: Real> DenseOperator<'a, S> {
    /// Fails if an entry is not finite.
    pub fn new(matrix: MatRef<'a, S>) -> Result<Self, Error> {
        for (row, values) in matrix.row_iter().enumerate() {
            if let Some(column) = values.iter().position(|value| !value.widen().is_finite()) {
                return Err(Error::NonFinite { row, column, value: values[column].widen() });
            }
        }
        let magnitude = matrix.row_iter().map(|row| Magnitude::of(row.iter().copied())).sum();
        Ok(Self { matrix, magnitude })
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

    fn tmul<T: Real>(&self, y: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        product(self.matrix.transpose(), y, out);
        Ok(())
    }
}

fn product<S: Real, T: Real>(a: MatRef<S>, x: MatRef<T>, out: MatMut<T>) {
    let tasks = out.par_row_chunks_mut(TILE_ROWS).zip(a.par_row_chunks(TILE_ROWS));
    tasks.for_each(|(mut out, rows)| {
        out.fill(T::of(0.0));
        for start in (0..rows.ncols()).step_by(TILE_COLS) {
            let len = TILE_COLS.min(rows.ncols() - start);
            let tile = Panel::<T>::copy_of(rows.subcols(start, len));
            matmul(&mut out, Accum::Add, tile.view(), x.subrows(start, len), T::of(1.0), Par::Seq);
        }
    });
}
