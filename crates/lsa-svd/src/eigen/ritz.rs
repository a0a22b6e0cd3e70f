//! The approximations that a basis offers, and whether they can be trusted.

use faer::{Mat, MatRef};

use super::{BLOCK, Floor, residual_limit};
use crate::SvdError;
use crate::dense::{eigen, product};

/// A run of this many close values may be all that a block can see of a larger cluster.
pub(super) const WINDOW: usize = BLOCK * 3 / 4;

/// Relative to its values. A wider one is resolved before its pairs converge.
const WIDEST_CLUSTER: f64 = 4e-3;

/// Eigenpairs of the projected operator, from the largest down.
pub(super) struct Ritz {
    pub values: Vec<f64>,
    pub vectors: Mat<f64>,
    residuals: Vec<f64>,
    /// Residuals below this are rounding.
    noise: f64,
    /// Values below this need not converge.
    floor: f64,
}

impl Ritz {
    /// `tail` couples the last block of the basis to the next.
    pub fn new(
        projected: MatRef<f64>,
        tail: MatRef<f64>,
        epsilon: f64,
        floor: Option<Floor>,
    ) -> Result<Self, SvdError> {
        let (values, vectors) = eigen(projected)?;
        let leftover = product(tail, vectors.get(values.len() - BLOCK.., ..));
        let residuals = leftover.col_iter().map(|column| column.norm_l2()).collect();
        let noise = epsilon * values[0].abs().max(values[values.len() - 1].abs());
        let floor = floor.map_or(f64::NEG_INFINITY, |floor| floor.level(values[0]));
        Ok(Self { values, vectors, residuals, noise, floor })
    }

    /// How many of the first `count` have converged.
    ///
    /// A value's error is about `residual²/gap`, and never more than the residual. The block
    /// resolves near neighbours, so the gap that counts is to the value a [`WINDOW`] further on.
    pub fn converged(&self, count: usize, tolerance: f64) -> usize {
        let is_converged = |&index: &usize| {
            let size = self.values[index].abs();
            let residual = self.residuals[index];
            let gap = self.values[index] - self.values[index + WINDOW];
            let error = residual.min(residual * residual / gap);
            residual <= 0.25 * self.noise
                || self.values[index] + residual <= self.floor
                || (error <= tolerance * size && residual <= residual_limit(tolerance) * size)
        };
        (0..count.min(self.values.len() - WINDOW)).filter(is_converged).count()
    }

    /// Whether a value above the `count`-th may have copies that the basis lacks.
    ///
    /// A Krylov space holds at most one block of each eigenspace, and gives no sign of the rest.
    pub fn may_lack_copies(&self, count: usize, tolerance: f64) -> bool {
        let last = self.values[count - 1].max(self.floor);
        let matters = |&start: &usize| self.values[start] > last + self.slack(last, tolerance);
        (0..count).take_while(matters).any(|start| {
            let window = start..start + WINDOW;
            let top = self.values[start];
            let blur =
                10.0 * self.residuals[window.clone()].iter().fold(0.0, |a: f64, &b| a.max(b));
            let width = top - self.values[window.end - 1];
            width
                <= blur.min(WIDEST_CLUSTER.min(20.0 * tolerance) * top.abs())
                    + self.slack(top, tolerance)
        })
    }

    /// Whether any of `earlier` values has since risen by more than the tolerance.
    pub fn exceeds(&self, earlier: &[f64], tolerance: f64) -> bool {
        let has_risen = |(&now, &then): (&f64, &f64)| {
            now > self.floor && now - then > self.slack(then, tolerance)
        };
        self.values.iter().zip(earlier).any(has_risen)
    }

    fn slack(&self, value: f64, tolerance: f64) -> f64 {
        0.5 * tolerance * value.abs() + 8.0 * self.noise
    }
}
