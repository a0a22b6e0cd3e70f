//! The largest eigenpairs of a symmetric operator, which need not be definite.

mod basis;
mod kernels;
mod lanczos;
mod orthogonalize;
mod ritz;

use faer::{Mat, MatMut, MatRef};
use lanczos::{Lanczos, blocks_to_judge};
use lsa_core::Progress;
use lsa_linalg::{Panel, Real};

use crate::error::require;
use crate::{SvdError, dense};

/// Vectors multiplied at a time: in `f32`, a row of the block is one cache line.
pub(crate) const BLOCK: usize = 16;
/// A trial for a low rank may take one part in this many of the dense solver's products.
const TRIAL_SHARE: usize = 5;

/// Overwrites its second argument with the operator times its first. Both are row-major.
pub type SymmetricProduct<'a, T> =
    dyn FnMut(MatRef<T>, MatMut<T>) -> Result<(), lsa_core::Error> + Send + 'a;

/// What to solve for: block Lanczos, or a dense solver where the basis would fill the space.
#[derive(Clone, Debug, PartialEq)]
pub struct EigenOptions {
    /// Pairs wanted, from the algebraically largest down.
    pub count: usize,
    /// The relative error allowed in each eigenvalue. Errors of `ε·‖G‖` are always allowed.
    pub tolerance: f64,
    /// Restarts after which the solver gives up.
    pub max_restarts: usize,
    /// Seeds the starting block.
    pub seed: u64,
}

/// Eigenvalues from the largest down, and their vectors.
#[derive(Clone, Debug)]
pub struct Eigenpairs<T: Real> {
    /// The eigenvalues, each as often as it is repeated.
    pub values: Vec<f64>,
    /// Orthonormal columns.
    pub vectors: Panel<T>,
    /// Whether the tolerance was met.
    pub converged: bool,
    /// Products with a block of 16 vectors.
    pub products: usize,
}

/// Eigenvalues below this are of no use to the caller, so the solver does not refine them. They
/// may be nothing but rounding, which would never converge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    pub absolute: f64,
    /// As a share of the largest eigenvalue.
    pub relative: f64,
}

impl Floor {
    pub fn level(self, largest: f64) -> f64 {
        self.absolute.max(self.relative * largest)
    }
}

impl EigenOptions {
    /// Solves for an operator of `size` rows and columns.
    pub fn solve<T: Real>(
        &self,
        size: usize,
        apply: &mut SymmetricProduct<T>,
        progress: &dyn Progress,
    ) -> Result<Eigenpairs<T>, SvdError> {
        self.solve_above(None, size, apply, progress)
    }

    /// [`solve`](Self::solve), with only rough pairs below the floor.
    pub(crate) fn solve_above<T: Real>(
        &self,
        floor: Option<Floor>,
        size: usize,
        apply: &mut SymmetricProduct<T>,
        progress: &dyn Progress,
    ) -> Result<Eigenpairs<T>, SvdError> {
        require(self.count > 0, "the number of eigenpairs", "at least 1")?;
        require(self.tolerance > 0.0, "the tolerance", "above 0")?;
        if self.count > size {
            return Err(SvdError::RankTooLarge { asked: self.count, max: size });
        }
        // Inside the pool, the many short parallel steps need not wake it each time.
        rayon::scope(|_| {
            if !is_small(size, self.count) {
                return Lanczos::new(self, floor, size, apply, progress).solve();
            }
            // A low rank shows in a few products, where the dense solver takes one for each block.
            let blocks = blocks_to_judge(self.count);
            if floor.is_some()
                && TRIAL_SHARE * blocks * BLOCK <= size
                && let Some(pairs) =
                    Lanczos::new(self, floor, size, apply, progress).solve_low_rank()?
            {
                return Ok(pairs);
            }
            self.solve_dense(size, apply, progress)
        })
    }

    fn solve_dense<T: Real>(
        &self,
        size: usize,
        apply: &mut SymmetricProduct<T>,
        progress: &dyn Progress,
    ) -> Result<Eigenpairs<T>, SvdError> {
        let products = size.div_ceil(BLOCK);
        let mut matrix = Mat::zeros(size, size);
        let mut out = Panel::zeros(size, BLOCK);
        for block in 0..products {
            progress.update("solving", block, Some(products))?;
            let first = block * BLOCK;
            let unit = Panel::from_fn(size, BLOCK, |row, col| T::of((row == first + col).into()));
            apply(unit.view(), out.view_mut())?;
            for row in 0..size {
                for (column, value) in (first..size).zip(out.row(row)) {
                    matrix[(row, column)] = value.widen();
                }
            }
        }
        let (mut values, vectors) = dense::eigen(matrix.as_ref())?;
        values.truncate(self.count);
        let vectors = Panel::copy_of(vectors.get(.., ..self.count));
        Ok(Eigenpairs { values, vectors, converged: true, products })
    }
}

/// Blocks in the basis at which it is restarted. Text converges just before.
pub(crate) fn capacity(count: usize) -> usize {
    3 * count.div_ceil(BLOCK) + 14
}

/// Whether the basis would leave too little room to grow in.
pub(crate) fn is_small(size: usize, count: usize) -> bool {
    size < (capacity(count) + 3) * BLOCK
}

/// The largest relative residual that counts as converged. It bounds the vectors' error.
pub(crate) fn residual_limit(tolerance: f64) -> f64 {
    0.25 * tolerance.sqrt()
}
