//! Spectral regression: the map that best gives the graph's eigenvectors, with a ridge.

use lsa_core::{Operator, Panel, Progress, Real, Transposed};
use rayon::prelude::*;

use crate::weighted::column_dots;
use crate::{LpiError, LpiOptions};

const MAX_ITERATIONS: usize = 2000;

/// `argmin ‖B·a − y‖² + ridge·‖a‖²` for each column `y`, and whether all converged.
pub(crate) fn ridge<T: Real>(
    b: &impl Operator,
    targets: Panel<T>,
    ridge: f64,
    options: &LpiOptions,
    progress: &dyn Progress,
) -> Result<(Panel<T>, bool), LpiError> {
    let ((documents, terms), k) = (b.shape(), targets.cols());
    // Products are fastest on rows of whole cache lines.
    let width = k.next_multiple_of(64 / size_of::<T>());
    let targets = Panel::from_fn(documents, width, |row, at| {
        targets.row(row).get(at).copied().unwrap_or_default()
    });
    let (mut map, tolerance) = (Panel::zeros(terms, width), 0.05 * options.tolerance.sqrt());
    // The shorter side makes for shorter vectors, but only a ridge keeps its system solvable.
    let converged;
    if documents < terms && ridge > 1e-3 {
        let weights;
        (weights, converged) =
            conjugate_gradients(&Transposed(b), targets, ridge, tolerance, progress)?;
        b.tmul(weights.view(), map.view_mut())?;
    } else {
        b.tmul(targets.view(), map.view_mut())?;
        (map, converged) = conjugate_gradients(b, map, ridge, tolerance, progress)?;
    }
    Ok((Panel::copy_of(map.view().subcols(0, k)), converged))
}

/// Solves `(AᵀA + ridge)·x = residual` for all columns at once.
fn conjugate_gradients<T: Real>(
    a: &impl Operator,
    mut residual: Panel<T>,
    ridge: f64,
    tolerance: f64,
    progress: &dyn Progress,
) -> Result<(Panel<T>, bool), LpiError> {
    let (mut direction, mut scratch) = (residual.clone(), Panel::default());
    let [mut x, mut image] = [(); 2].map(|()| Panel::zeros(residual.rows(), residual.cols()));
    let mut squares = column_dots(&residual, &residual);
    let goals: Vec<f64> = squares.iter().map(|square| square * tolerance * tolerance).collect();
    let (ones, ridges) = (vec![1.0; goals.len()], vec![ridge; goals.len()]);
    for iteration in 0..MAX_ITERATIONS {
        if squares.iter().zip(&goals).all(|(square, goal)| square <= goal) {
            return Ok((x, true));
        }
        progress.update("regressing", iteration, None)?;
        a.gram(direction.view(), image.view_mut(), &mut scratch)?;
        combine(&mut image, &ones, &direction, &ridges);
        // A column that is done stands still.
        let ratio = |above: &[f64], below: &[f64]| -> Vec<f64> {
            let is_active = |at: usize| squares[at] > goals[at] && below[at] > 0.0;
            (0..goals.len())
                .map(|at| if is_active(at) { above[at] / below[at] } else { 0.0 })
                .collect()
        };
        let steps = ratio(&squares, &column_dots(&direction, &image));
        combine(&mut x, &ones, &direction, &steps);
        combine(&mut residual, &ones, &image, &steps.iter().map(|step| -step).collect::<Vec<_>>());
        let next = column_dots(&residual, &residual);
        combine(&mut direction, &ratio(&next, &squares), &residual, &ones);
        squares = next;
    }
    Ok((x, false))
}

/// `a = a·a_scales + b·b_scales`, by column.
fn combine<T: Real>(a: &mut Panel<T>, a_scales: &[f64], b: &Panel<T>, b_scales: &[f64]) {
    let [a_scales, b_scales] = [a_scales, b_scales]
        .map(|scales| scales.iter().map(|&scale| T::of(scale)).collect::<Vec<_>>());
    a.par_rows_mut().enumerate().for_each(|(row, a)| {
        for (((a, &a_scale), &b), &b_scale) in
            a.iter_mut().zip(&a_scales).zip(b.row(row)).zip(&b_scales)
        {
            *a = *a * a_scale + b * b_scale;
        }
    });
}
