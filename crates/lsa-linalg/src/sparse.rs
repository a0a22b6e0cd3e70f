use faer::{MatMut, MatRef};
use rayon::prelude::*;

use crate::{Magnitude, Operator, Real, multiply};
use lsa_core::{Csr, CsrView, Error};
use lsa_sparse::{check_rows, transpose};

/// A sprs matrix as an [`Operator`].
///
/// It keeps a transposed copy, so that both products gather and each output row has one owner.
#[derive(Debug)]
pub struct SparseOperator<'a, S> {
    matrix: CsrView<'a, S>,
    transposed: Csr<S>,
    magnitude: Magnitude,
}

impl<'a, S: Real> SparseOperator<'a, S> {
    /// Fails if `matrix` is stored by columns, or an entry is not finite.
    pub fn new(matrix: CsrView<'a, S>) -> Result<Self, Error> {
        check_rows(matrix, matrix.cols())?;
        let parts: Vec<_> = matrix.data().par_chunks(1 << 16).map(Magnitude::of_slice).collect();
        Ok(Self { matrix, transposed: transpose(matrix), magnitude: parts.into_iter().sum() })
    }
}

impl<S: Real> Operator for SparseOperator<'_, S> {
    fn shape(&self) -> (usize, usize) {
        self.matrix.shape()
    }

    fn magnitude(&self) -> Magnitude {
        self.magnitude
    }

    fn mul<T: Real>(&self, x: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        multiply(self.matrix, x, out);
        Ok(())
    }

    fn tmul<T: Real>(&self, y: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        multiply(self.transposed.view(), y, out);
        Ok(())
    }

    fn energy_about(&self, mean: &[f64]) -> Result<f64, Error> {
        let mut energy = 0.0;
        for (column, mean) in self.transposed.outer_iterator().zip(mean) {
            let zeros = self.matrix.rows() - column.nnz();
            energy += zeros as f64 * mean * mean;
            energy += column.data().iter().map(|entry| (entry.widen() - mean).powi(2)).sum::<f64>();
        }
        Ok(energy)
    }
}
