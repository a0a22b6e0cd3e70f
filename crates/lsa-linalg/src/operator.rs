use faer::{MatMut, MatRef};

use crate::{Panel, Real};
use lsa_core::Error;
use lsa_sparse::vectorized;

/// A matrix `A`, known by its products with row-major blocks of vectors.
///
/// Products run in the precision of the block, whatever the matrix is stored in, so that a
/// solver can move to `f64` without a second copy of the matrix.
///
/// # Panics
/// Products may panic if the shapes do not fit or a block is not row-major, as a [`Panel`] is.
pub trait Operator: Sync {
    /// Rows and columns.
    fn shape(&self) -> (usize, usize);

    /// How large the entries are, and how exact.
    fn magnitude(&self) -> Magnitude;

    /// Overwrites `out` with `A·x`.
    fn mul<T: Real>(&self, x: MatRef<T>, out: MatMut<T>) -> Result<(), Error>;

    /// Overwrites `out` with `Aᵀ·y`.
    fn tmul<T: Real>(&self, y: MatRef<T>, out: MatMut<T>) -> Result<(), Error>;

    /// Overwrites `out` with `AᵀA·x`. Pass the same `scratch` each time, to save allocating.
    fn gram<T: Real>(
        &self,
        x: MatRef<T>,
        out: MatMut<T>,
        scratch: &mut Panel<T>,
    ) -> Result<(), Error> {
        scratch.reshape(self.shape().0, x.ncols());
        self.mul(x, scratch.view_mut())?;
        self.tmul(scratch.view(), out)
    }

    /// `‖A − 1·μᵀ‖²`, summed entry by entry so that a large mean `μ` cancels nothing. By default
    /// it takes a product for every 64 columns.
    fn energy_about(&self, mean: &[f64]) -> Result<f64, Error> {
        const WIDTH: usize = 64;
        let (rows, cols) = self.shape();
        let mut energy = 0.0;
        for (means, first) in mean.chunks(WIDTH).zip((0..).step_by(WIDTH)) {
            let picks = Panel::from_fn(cols, means.len(), |row, at| f64::from(row == first + at));
            let mut columns = Panel::zeros(rows, means.len());
            self.mul(picks.view(), columns.view_mut())?;
            let entries = columns.as_slice().iter().zip(means.iter().cycle());
            energy += entries.map(|(entry, mean)| (entry - mean).powi(2)).sum::<f64>();
        }
        Ok(energy)
    }

    /// Whether its rows are elsewhere or costly, so that solvers should ask for [`gram`](Self::gram) and
    /// hold nothing with an entry for each row.
    fn is_streamed(&self) -> bool {
        false
    }
}

/// Squared Frobenius norms that tell a solver what is signal and what is rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Magnitude {
    /// The norm of the matrix: the sum of its squared singular values.
    pub energy: f64,
    /// The norm of a bound on the error made in storing the entries. Small integers have none.
    pub rounding: f64,
    /// The norm of a part that each product adds and takes away again, as centring does.
    pub cancelled: f64,
}

impl Magnitude {
    /// Measures stored entries. `energy` is not finite if one of them is not.
    pub fn of<T: Real>(values: impl IntoIterator<Item = T>) -> Self {
        Self::of_slice(&values.into_iter().collect::<Vec<_>>())
    }

    /// [`of`](Self::of), without a copy.
    pub fn of_slice<T: Real>(values: &[T]) -> Self {
        const LANES: usize = 16;
        let mut energy = [0.0; LANES];
        let mut inexact = [0.0; LANES];
        let whole_up_to = (2.0 / T::EPSILON).min(i32::MAX.into());
        let (groups, rest) = values.as_chunks::<LANES>();
        let mut last = [T::default(); LANES];
        last[..rest.len()].copy_from_slice(rest);
        vectorized(
            #[inline(always)]
            || {
                for group in groups.iter().chain([&last]) {
                    for lane in 0..LANES {
                        let value = group[lane].widen();
                        let is_exact = (value == value.trunc()) & (value.abs() <= whole_up_to);
                        energy[lane] += value * value;
                        inexact[lane] += if is_exact { 0.0 } else { value * value };
                    }
                }
            },
        );
        let rounding = inexact.iter().sum::<f64>() * (T::EPSILON / 2.0).powi(2);
        Self { energy: energy.iter().sum(), rounding, cancelled: 0.0 }
    }
}

impl std::iter::Sum for Magnitude {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            energy: a.energy + b.energy,
            rounding: a.rounding + b.rounding,
            cancelled: a.cancelled + b.cancelled,
        })
    }
}

/// `Aᵀ`, without a copy.
#[derive(Debug)]
pub struct Transposed<'a, A>(pub &'a A);

impl<A: Operator> Operator for Transposed<'_, A> {
    fn shape(&self) -> (usize, usize) {
        let (rows, cols) = self.0.shape();
        (cols, rows)
    }

    fn magnitude(&self) -> Magnitude {
        self.0.magnitude()
    }

    fn mul<T: Real>(&self, x: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        self.0.tmul(x, out)
    }

    fn tmul<T: Real>(&self, y: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        self.0.mul(y, out)
    }
}
