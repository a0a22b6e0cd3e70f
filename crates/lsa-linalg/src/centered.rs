use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{MatMut, MatRef};
use rayon::prelude::*;

use crate::{Magnitude, Operator, Panel, Real};
use lsa_core::Error;
use lsa_sparse::vectorized;

/// Rows of one task. Fixed, so that sums do not depend on the thread count.
const CHUNK: usize = 2048;
/// If centring leaves less than this share of the energy, as with a column of timestamps, a
/// difference of squares would lose what is left.
const SWAMPED: f64 = 1e-4;

/// `A − 1·μᵀ`, where `μ` holds the column means. A sparse `A` stays sparse.
#[derive(Debug)]
pub struct Centered<'a, A> {
    inner: &'a A,
    mean: Vec<f64>,
    /// What stands for the `1`; empty if nothing does.
    along: Vec<f64>,
    /// Its squared length.
    weight: f64,
    /// The energy, measured directly, if the mean swamps it.
    swamped_energy: Option<f64>,
}

impl<'a, A: Operator> Centered<'a, A> {
    /// Finds the column means with one product.
    pub fn new(inner: &'a A) -> Result<Self, Error> {
        let rows = inner.shape().0;
        let ones = MatRef::from_repeated_ref(&1.0, rows, 1);
        let mut centered = Self::of(inner, ones, Vec::new(), rows as f64)?;
        if centered.magnitude().energy < SWAMPED * inner.magnitude().energy {
            centered.swamped_energy = Some(inner.energy_about(&centered.mean)?);
        }
        Ok(centered)
    }

    /// `A − w·μᵀ`, whose columns are orthogonal to `w`. If `A` is `diag(w)·X`, then `μ` is the mean
    /// of the rows of `X` with the weights `w²`.
    pub fn along(inner: &'a A, along: Vec<f64>) -> Result<Self, Error> {
        let column = Panel::from_fn(along.len(), 1, |row, _| along[row]);
        let weight = squared_length(&along);
        Self::of(inner, column.view(), along, weight)
    }

    fn of(inner: &'a A, column: MatRef<f64>, along: Vec<f64>, weight: f64) -> Result<Self, Error> {
        let mut sums = Panel::zeros(inner.shape().1, 1);
        inner.tmul(column, sums.view_mut())?;
        let mean = sums.as_slice().iter().map(|sum| sum / weight.max(f64::MIN_POSITIVE)).collect();
        Ok(Self { inner, mean, along, weight, swamped_energy: None })
    }

    fn along_at(&self, row: usize) -> f64 {
        self.along.get(row).copied().unwrap_or(1.0)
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
        let removed = self.weight * squared_length(&self.mean);
        Magnitude {
            energy: self.swamped_energy.unwrap_or((inner.energy - removed).max(0.0)),
            rounding: inner.rounding,
            cancelled: inner.cancelled + removed,
        }
    }

    fn mul<T: Real>(&self, x: MatRef<T>, mut out: MatMut<T>) -> Result<(), Error> {
        self.inner.mul(x, out.rb_mut())?;
        subtract_outer(out, |row| self.along_at(row), &self.mean_times(x));
        Ok(())
    }

    fn tmul<T: Real>(&self, y: MatRef<T>, mut out: MatMut<T>) -> Result<(), Error> {
        self.inner.tmul(y, out.rb_mut())?;
        subtract_outer(
            out,
            |row| self.mean[row],
            &weighted_row_sum(y.rb(), |row| self.along_at(row)),
        );
        Ok(())
    }

    fn gram<T: Real>(
        &self,
        x: MatRef<T>,
        mut out: MatMut<T>,
        scratch: &mut Panel<T>,
    ) -> Result<(), Error> {
        // Centring each side by itself cancels less, but needs the rows.
        if !self.is_streamed() {
            scratch.reshape(self.shape().0, x.ncols());
            self.mul(x, scratch.view_mut())?;
            return self.tmul(scratch.view(), out);
        }
        self.inner.gram(x, out.rb_mut(), scratch)?;
        subtract_outer(out, |row| self.weight * self.mean[row], &self.mean_times(x));
        Ok(())
    }

    fn is_streamed(&self) -> bool {
        self.inner.is_streamed() && self.swamped_energy.is_none()
    }
}

/// `Σ weight(row)·x[row]`, in `f64` and on the rayon pool.
pub fn weighted_row_sum<T: Real>(x: MatRef<T>, weight: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
    let part = |(chunk, rows): (usize, MatRef<T>)| {
        let mut sums = vec![0.0; x.ncols()];
        vectorized(
            #[inline(always)]
            || {
                for (row, values) in rows.row_iter().enumerate() {
                    let weight = weight(chunk * CHUNK + row);
                    let values =
                        values.try_as_row_major().expect("blocks are row-major").as_slice();
                    for (sum, value) in sums.iter_mut().zip(values) {
                        *sum += weight * value.widen();
                    }
                }
            },
        );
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
        vectorized(
            #[inline(always)]
            || {
                for (row, values) in rows.row_iter_mut().enumerate() {
                    let left = left(chunk * CHUNK + row);
                    let values =
                        values.try_as_row_major_mut().expect("blocks are row-major").as_slice_mut();
                    for (value, right) in values.iter_mut().zip(right) {
                        *value = T::of(value.widen() - left * right);
                    }
                }
            },
        );
    });
}
