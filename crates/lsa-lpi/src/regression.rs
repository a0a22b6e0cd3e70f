//! Spectral regression: the map that best gives the graph's eigenvectors, with a ridge.

use lsa_core::Progress;
use lsa_linalg::faer::MatRef;
use lsa_linalg::{Operator, Panel, Real, Transposed};

use crate::conjugate::conjugate_gradients;
use crate::{LpiError, LpiOptions};

/// The most columns that are solved together. A step's cost grows with the square of their number.
const WIDEST: usize = 64;

/// `argmin ‖B·a − y‖² + ridge·‖a‖²` for each column `y`, and whether all converged.
pub(crate) fn ridge<T: Real>(
    b: &impl Operator,
    targets: Panel<T>,
    ridge: f64,
    options: &LpiOptions,
    progress: &dyn Progress,
) -> Result<(Panel<T>, bool), LpiError> {
    let k = targets.cols();
    if k <= WIDEST + 16 {
        return solve_block(b, targets.view(), ridge, options, progress);
    }
    let mut map = Panel::zeros(b.shape().1, k);
    let mut all_converged = true;
    for first in (0..k).step_by(WIDEST) {
        let width = WIDEST.min(k - first);
        let block = targets.view().subcols(first, width);
        let (part, converged) = solve_block(b, block, ridge, options, progress)?;
        map.view_mut().subcols_mut(first, width).copy_from(part.view());
        all_converged &= converged;
    }
    Ok((map, all_converged))
}

fn solve_block<T: Real>(
    b: &impl Operator,
    targets: MatRef<T>,
    ridge: f64,
    options: &LpiOptions,
    progress: &dyn Progress,
) -> Result<(Panel<T>, bool), LpiError> {
    let (documents, terms) = b.shape();
    let k = targets.ncols();
    // Products are fastest on rows of whole cache lines. The spare columns get random targets,
    // whose directions serve the others.
    let mut random = fastrand::Rng::with_seed(options.seed);
    let width = k.next_multiple_of(64 / size_of::<T>());
    let targets = Panel::from_fn(documents, width, |row, at| {
        if at < k { targets[(row, at)] } else { T::of(random.f64() - 0.5) }
    });
    let mut map = Panel::zeros(terms, width);
    let tolerance = 0.05 * options.tolerance.sqrt();
    // The shorter side makes for shorter vectors, but only a ridge keeps its system solvable.
    let converged;
    if documents < terms && ridge > 1e-3 {
        let weights;
        (weights, converged) =
            conjugate_gradients(&Transposed(b), (targets, k), ridge, tolerance, progress)?;
        b.tmul(weights.view(), map.view_mut())?;
    } else {
        b.tmul(targets.view(), map.view_mut())?;
        (map, converged) = conjugate_gradients(b, (map, k), ridge, tolerance, progress)?;
    }
    Ok((Panel::copy_of(map.view().subcols(0, k)), converged))
}
