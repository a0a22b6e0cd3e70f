use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{MatMut, MatRef};
use rayon::prelude::*;

use crate::{Error, Magnitude, Operator, Panel, Real};

/// Rows of one task. Fixed, so that sums do not depend on the thread count.
const CHUNK: usize = 2048;

/// `A − 1·μᵀ`, where `μ` holds the column means. A sparse `A` stays sparse.
#[derive(Debug)]
pub struct Centered<'a, A> {
    inner: &'a A,
    mean: Vec<f64>,
    /// What stands for the `1`.
    along: Vec<f64>,
}

impl<'a, A: Operator> Centered<'a, A> {
    /// Finds the column means with one product.
    pub fn new(inner: &'a A) -> Result<Self, Error> {
        Self::along(inner, vec![1.0; inner.shape().0])
    }

    /// `A − w·μᵀ`, whose columns are orthogonal to `w`. If `A` is `diag(w)·X`, then `μ` is the mean
    /// of the rows of `X` with the weights `w²`.
    pub fn along(inner: &'a A, along: Vec<f64>) -> Result<Self, Error> {
        let mut sums = Panel::zeros(inner.shape().1, 1);
        inner.tmul(Panel::from_fn(along.len(), 1, |row, _| along[row]).view(), sums.view_mut())?;
        let weight = squared_length(&along).max(f64::MIN_POSITIVE);
        Ok(Self { inner, mean: sums.as_slice().iter().map(|sum| sum / weight).collect(), along })
    }

    /// `μᵀ·x`: where the mean row lands.
    pub fn mean_times<T: Real>(&self, x: MatRef<T>) -> Vec<f64> {
        weighted_row_sum(x, |row| self.mean[row])
    }

    /// The column means.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }
}

impl<A: Operator> Operator for Centered<'_, A> {
    fn shape(&self) -> (usize, usize) {
        self.inner.shape()
    }

    fn magnitude(&self) -> Magnitude {
        let inner = self.inner.magnitude();
        let removed = squared_length(&self.along) * squared_length(&self.mean);
        Magnitude {
            energy: (inner.energy - removed).max(0.0),
            rounding: inner.rounding,
            cancelled: inner.cancelled + removed,
        }
    }

    fn mul<T: Real>(&self, x: MatRef<T>, mut out: MatMut<T>) -> Result<(), Error> {
        self.inner.mul(x, out.rb_mut())?;
        subtract_outer(out, |row| self.along[row], &self.mean_times(x));
        Ok(())
    }

    fn tmul<T: Real>(&self, y: MatRef<T>, mut out: MatMut<T>) -> Result<(), Error> {
        self.inner.tmul(y, out.rb_mut())?;
        subtract_outer(out, |row| self.mean[row], &weighted_row_sum(y.rb(), |row| self.along[row]));
        Ok(())
    }
}

/// `Σ weight(row)·x[row]`, in `f64` and on the rayon pool.
pub fn weighted_row_sum<T: Real>(x: MatRef<T>, weight: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
    let part = |(chunk, rows): (usize, MatRef<T>)| {
        let mut sums = vec![0.0; x.ncols()];
        for (row, values) in rows.row_iter().enumerate() {
            let weight = weight(chunk * CHUNK + row);
            let values = values.try_as_row_major().expect("blocks are row-major").as_slice();
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += weight * value.widen();
            }
        }
        sums
    };
    let parts: Vec<_> = x.par_row_chunks(CHUNK).enumerate().map(part).collect();
    (0..x.ncols()).map(|column| parts.iter().map(|part| part[column]).sum()).collect()
}

fn squared_length(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}

/// `out[row] −= left(row)·right`, on the rayon pool.
pub fn subtract_outer<T: Real>(out: MatMut<T>, left: impl Fn(usize) -> f64 + Sync, right: &[f64]) {
    out.par_row_chunks_mut(CHUNK).enumerate().for_each(|(chunk, rows)| {
        for (row, values) in rows.row_iter_mut().enumerate() {
            let left = left(chunk * CHUNK + row);
            let values =
                values.try_as_row_major_mut().expect("blocks are row-major").as_slice_mut();
            for (value, right) in values.iter_mut().zip(right) {
                *value = T::of(value.widen() - left * right);
            }
        }
    });
}
