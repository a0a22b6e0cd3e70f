//! The generalised eigenproblem itself, in the span of the data.
//!
//! On text `BᵀB` is singular. With `B = U·Σ·Vᵀ` and `a = V·(Σ² + ridge)^−½·z` the problem becomes
//! an ordinary symmetric one in `z`, and the null space cannot enter.

use lsa_core::Progress;
use lsa_linalg::faer::{MatMut, MatRef};
use lsa_linalg::{DenseOperator, Operator, Panel, Real};
use lsa_svd::{Rank, SvdOptions};
use rayon::prelude::*;

use crate::weighted::Normalized;
use crate::{Affinity, LpiError, LpiOptions};

/// The map within the `span` leading singular directions of `b`, and whether all converged.
pub(crate) fn solve<T: Real>(
    b: &impl Operator,
    graph: &Affinity,
    (span, count): (usize, usize),
    ridge: f64,
    options: &LpiOptions,
    progress: &dyn Progress,
) -> Result<(Panel<T>, bool), LpiError> {
    let svd = SvdOptions { seed: options.seed, ..SvdOptions::new(Rank::AtMost(span.max(count))) };
    let (svd, report) = svd.fit_with_progress::<T>(b, progress)?;
    let scales: Vec<T> = svd
        .singular_values()
        .iter()
        .map(|sigma| T::of((sigma * sigma + ridge).sqrt().recip()))
        .collect();
    let mut basis = svd.into_components();
    basis
        .par_rows_mut()
        .for_each(|row| row.iter_mut().zip(&scales).for_each(|(value, &scale)| *value *= scale));
    let mut images = Panel::<T>::zeros(b.shape().0, scales.len());
    b.mul(basis.view(), images.view_mut())?;

    let images = DenseOperator::new(images.view())?;
    let mut normalized = Normalized::new(graph, crate::weighted::BELOW);
    let [mut before, mut after] = <[Panel<T>; 2]>::default();
    let mut apply = |z: MatRef<T>, out: MatMut<T>| {
        [&mut before, &mut after]
            .into_iter()
            .for_each(|block| block.reshape(b.shape().0, z.ncols()));
        images.mul(z, before.view_mut())?;
        normalized.mul(before.view(), after.view_mut());
        images.tmul(after.view(), out)
    };
    let pairs = options.eigen(count.min(scales.len())).solve(scales.len(), &mut apply, progress)?;
    let mut map = Panel::zeros(basis.rows(), pairs.values.len());
    DenseOperator::new(basis.view())?.mul(pairs.vectors.view(), map.view_mut())?;
    Ok((map, report.converged && pairs.converged))
}
