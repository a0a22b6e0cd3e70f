//! From eigenvectors of `BᵀB` to checked singular triplets with fixed signs.

use lsa_core::Progress;
use lsa_linalg::{Operator, Panel, Real};
use rayon::prelude::*;

use crate::dense::orthonormalize;
use crate::eigen::{BLOCK, residual_limit};
use crate::{Eigenpairs, SvdError};

/// Rows of one task. Fixed, so that sums do not depend on the thread count.
const CHUNK: usize = 2048;
/// Beyond this `σ₁/σₖ`, vectors derived from the other side lose orthogonality even in `f64`.
const WIDE_SPECTRUM: f64 = 1000.0;

pub(crate) struct Triplets<T: Real> {
    pub components: Panel<T>,
    pub values: Vec<f64>,
    pub residuals: Vec<f64>,
    pub converged: bool,
    pub products: usize,
    pub double_precision: bool,
}

impl<T: Real> Triplets<T> {
    /// Measures `σ = ‖B·y‖` and the residual of each of the first `k` eigenvectors `y`.
    /// If `B` is the `transposed` matrix, the components are the `B·y/σ`, and otherwise the `y`.
    pub fn new(
        b: &impl Operator,
        transposed: bool,
        pairs: Eigenpairs<T>,
        k: usize,
        tolerance: f64,
        progress: &dyn Progress,
    ) -> Result<Self, SvdError> {
        let (long, short) = b.shape();
        let by_gram = b.is_streamed() && !transposed;
        let long = if by_gram { 0 } else { long };
        let mut derived = Panel::zeros(if transposed { long } else { 0 }, k);
        let mut y = Panel::zeros(short, BLOCK);
        let mut image = Panel::zeros(long, BLOCK);
        let mut back = Panel::zeros(short, BLOCK);
        let mut values = Vec::<f64>::new();
        let mut residuals = Vec::new();
        for first in (0..k).step_by(BLOCK) {
            progress.update("checking", first, Some(k))?;
            let width = BLOCK.min(k - first);
            y.par_rows_mut().enumerate().for_each(|(row, out)| {
                out[..width].copy_from_slice(&pairs.vectors.row(row)[first..][..width]);
            });
            if by_gram {
                b.gram(y.view(), back.view_mut(), &mut image)?;
            } else {
                b.mul(y.view(), image.view_mut())?;
                b.tmul(image.view(), back.view_mut())?;
            }
            let y = block_rows(&y);
            let image = block_rows(&image);
            let back = block_rows(&back);
            let lengths = column_norms(short, |row| y[row].map(T::widen));
            let image_lengths = match by_gram {
                true => column_roots(short, |row| {
                    std::array::from_fn(|at| y[row][at].widen() * back[row][at].widen())
                }),
                false => column_norms(long, |row| image[row].map(T::widen)),
            };
            let sigma: [f64; BLOCK] = std::array::from_fn(|at| image_lengths[at] / lengths[at]);
            let misfit = column_norms(short, |row| {
                std::array::from_fn(|at| {
                    back[row][at].widen() - sigma[at] * sigma[at] * y[row][at].widen()
                })
            });
            let inverse = image_lengths.map(|length| T::of(length.recip()));
            derived.par_rows_mut().zip(image).for_each(|(out, image)| {
                for ((out, &value), &inverse) in out[first..].iter_mut().zip(image).zip(&inverse) {
                    *out = value * inverse;
                }
            });
            for (sigma, misfit) in sigma.into_iter().zip(misfit).take(width) {
                residuals.push(misfit / (sigma * sigma));
                // Rounding may put equal values out of order.
                values.push(values.last().map_or(sigma, |&above| sigma.min(above)));
            }
        }

        let largest = values[0] * values[0] + b.magnitude().cancelled;
        let is_confirmed = |((&sigma, &residual), &claimed): ((&f64, &f64), &f64)| {
            let rounding = 64.0 * T::EPSILON * largest / (sigma * sigma);
            residual <= 2.0 * residual_limit(tolerance) + rounding
                && (claimed / (sigma * sigma) - 1.0).abs() <= tolerance + rounding
        };
        let converged =
            pairs.converged && values.iter().zip(&residuals).zip(&pairs.values).all(is_confirmed);
        let mut components = match transposed {
            true => derived,
            false if k == pairs.vectors.cols() => pairs.vectors,
            false => Panel::copy_of(pairs.vectors.view().get(.., ..k)),
        };
        fix_signs(&mut components);
        Ok(Self {
            components,
            values,
            residuals,
            converged,
            products: pairs.products,
            double_precision: false,
        })
    }
}

impl Triplets<f64> {
    /// Adds null directions up to `width`, and restores orthogonality where it is at risk.
    pub fn complete(&mut self, width: usize, seed: u64) -> Result<(), SvdError> {
        let rank = self.values.len();
        if width == rank && self.values[0] < WIDE_SPECTRUM * self.values[rank - 1] {
            return Ok(());
        }
        let mut random = fastrand::Rng::with_seed(seed);
        self.components = Panel::from_fn(self.components.rows(), width, |row, column| {
            self.components.row(row).get(column).copied().unwrap_or_else(|| random.f64() - 0.5)
        });
        orthonormalize(self.components.view_mut())?;
        fix_signs(&mut self.components);
        self.values.resize(width, 0.0);
        self.residuals.resize(width, 0.0);
        Ok(())
    }
}

fn block_rows<T: Real>(block: &Panel<T>) -> &[[T; BLOCK]] {
    block.as_slice().as_chunks().0
}

fn column_norms(rows: usize, row: impl Fn(usize) -> [f64; BLOCK] + Sync) -> [f64; BLOCK] {
    column_roots(rows, |at| row(at).map(|value| value * value))
}

/// The square root of each column's sum.
fn column_roots(rows: usize, row: impl Fn(usize) -> [f64; BLOCK] + Sync) -> [f64; BLOCK] {
    let part = |first: usize| {
        let mut sums = [0.0; BLOCK];
        for values in (first..rows.min(first + CHUNK)).map(&row) {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        }
        sums
    };
    let parts: Vec<_> = (0..rows).into_par_iter().step_by(CHUNK).map(part).collect();
    std::array::from_fn(|column| parts.iter().map(|part| part[column]).sum::<f64>().max(0.0).sqrt())
}

/// Makes the entry of largest magnitude in each column positive.
pub fn fix_signs<T: Real>(components: &mut Panel<T>) {
    let k = components.cols();
    let zero = T::of(0.0);
    let range_of = |rows: &[T]| {
        let mut low = vec![zero; k];
        let mut high = vec![zero; k];
        for row in rows.chunks(k) {
            for ((low, high), &value) in low.iter_mut().zip(&mut high).zip(row) {
                *low = if value < *low { value } else { *low };
                *high = if value > *high { value } else { *high };
            }
        }
        (low, high)
    };
    let (lows, highs): (Vec<_>, Vec<_>) =
        components.as_slice().par_chunks(CHUNK * k).map(range_of).unzip();
    let low = range_of(&lows.concat()).0;
    let high = range_of(&highs.concat()).1;
    let signs: Vec<T> =
        (0..k).map(|at| T::of(if -low[at] > high[at] { -1.0 } else { 1.0 })).collect();
    components.par_rows_mut().for_each(|row| {
        row.iter_mut().zip(&signs).for_each(|(value, &sign)| *value *= sign);
    });
}
