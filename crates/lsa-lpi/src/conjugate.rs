//! Block conjugate gradients. Each column may move along the directions of all, which takes half
//! as many products as solving for each by itself, or fewer.

use lsa_core::{Progress, Silent};
use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::{Accum, Mat, MatMut, MatRef, Par};
use lsa_linalg::{Operator, Panel, Real};
use lsa_svd::EigenOptions;
use rayon::prelude::*;

use crate::LpiError;
use crate::weighted::column_dots;

const MAX_ITERATIONS: usize = 2000;
/// Rows of one task. Fixed, so that sums do not depend on the thread count.
const CHUNK: usize = 1024;
/// A combination of directions whose squared length is below this many `ε` is rounding.
const DEPENDENT: f64 = 32.0;

/// Solves `(AᵀA + ridge)·x = residual`, and says whether the first `wanted` columns met the tolerance.
pub(crate) fn conjugate_gradients<T: Real>(
    a: &impl Operator,
    (mut residual, wanted): (Panel<T>, usize),
    ridge: f64,
    tolerance: f64,
    progress: &dyn Progress,
) -> Result<(Panel<T>, bool), LpiError> {
    let mut directions = residual.clone();
    let mut scratch = Panel::default();
    let [mut x, mut images] = [(); 2].map(|()| Panel::zeros(residual.rows(), residual.cols()));
    let first = column_dots(&residual, &residual);
    for iteration in 0..MAX_ITERATIONS {
        let mut squares = column_dots(&residual, &residual).into_iter().zip(&first[..wanted]);
        if squares.all(|(square, first)| square <= first * tolerance * tolerance) {
            return Ok((x, true));
        }
        progress.update("regressing", iteration, None)?;
        a.gram(directions.view(), images.view_mut(), &mut scratch)?;
        images.par_rows_mut().enumerate().for_each(|(row, image)| {
            for (image, &direction) in image.iter_mut().zip(directions.row(row)) {
                *image += T::of(ridge) * direction;
            }
        });
        let inverse = pseudo_inverse(inner_products(&directions, &images), T::EPSILON)?;
        let along = |products: Mat<f64>| {
            let mut steps = Mat::zeros(products.nrows(), products.ncols());
            matmul(&mut steps, Accum::Replace, &inverse, products, 1.0, Par::Seq);
            Panel::<T>::copy_of(steps.as_ref())
        };
        let steps = along(inner_products(&directions, &residual));
        add_product(&mut x, 1.0, &directions, &steps);
        add_product(&mut residual, -1.0, &images, &steps);
        // The next directions: the residuals, made conjugate to the last.
        let overlaps = along(inner_products(&images, &residual));
        images.as_mut_slice().copy_from_slice(residual.as_slice());
        add_product(&mut images, -1.0, &directions, &overlaps);
        std::mem::swap(&mut directions, &mut images);
    }
    Ok((x, false))
}

/// The inverse of a Gram matrix, leaving out columns that are zero or depend on the others.
fn pseudo_inverse(gram: Mat<f64>, epsilon: f64) -> Result<Mat<f64>, LpiError> {
    let size = gram.nrows();
    let scale = |at: usize| if gram[(at, at)] > 0.0 { gram[(at, at)].sqrt().recip() } else { 0.0 };
    let scaled = Mat::from_fn(size, size, |row, at| scale(row) * gram[(row, at)] * scale(at));
    let mut apply = |x: MatRef<f64>, out: MatMut<f64>| {
        matmul(out, Accum::Replace, &scaled, x, 1.0, Par::Seq);
        Ok(())
    };
    let all = EigenOptions { count: size, tolerance: epsilon, max_restarts: 0, seed: 0 };
    let pairs = all.solve(size, &mut apply, &Silent)?;
    let rank = pairs.values.partition_point(|&value| value > DEPENDENT * epsilon * pairs.values[0]);
    let root = Mat::from_fn(size, rank, |row, at| {
        scale(row) * pairs.vectors.row(row)[at] / pairs.values[at].sqrt()
    });
    let mut inverse = Mat::zeros(size, size);
    matmul(&mut inverse, Accum::Replace, &root, root.transpose(), 1.0, Par::Seq);
    Ok(inverse)
}

/// `aᵀ·b`.
fn inner_products<T: Real>(a: &Panel<T>, b: &Panel<T>) -> Mat<f64> {
    let part = |(a, b): (MatRef<T>, MatRef<T>)| {
        let mut out = Mat::zeros(a.ncols(), b.ncols());
        matmul(&mut out, Accum::Replace, a.transpose(), b, T::of(1.0), Par::Seq);
        out
    };
    // Taller for wide blocks, so that the parts stay small beside them.
    let height = CHUNK.max(16 * a.cols());
    let chunks = a.view().par_row_chunks(height).zip(b.view().par_row_chunks(height));
    let parts: Vec<Mat<T>> = chunks.map(part).collect();
    Mat::from_fn(a.cols(), b.cols(), |row, at| {
        parts.iter().map(|part| part[(row, at)].widen()).sum()
    })
}

/// `out += sign·a·factor`.
fn add_product<T: Real>(out: &mut Panel<T>, sign: f64, a: &Panel<T>, factor: &Panel<T>) {
    let chunks = out.view_mut().par_row_chunks_mut(CHUNK).zip(a.view().par_row_chunks(CHUNK));
    chunks.for_each(|(out, a)| matmul(out, Accum::Add, a, factor.view(), T::of(sign), Par::Seq));
}

#[cfg(test)]
mod tests {
    use lsa_linalg::SparseOperator;
    use lsa_linalg::faer::linalg::solvers::Solve;
    use lsa_testkit::generate::Zipf;
    use lsa_testkit::reference::{dense, widened};

    use super::*;

    #[test]
    fn it_equals_a_dense_solver_also_for_dependent_or_too_many_columns() {
        for terms in [3, 40, 300] {
            let counts = Zipf::new(500, terms, 1).counts::<f32>();
            let mut random = fastrand::Rng::with_seed(0);
            let mut targets = Panel::from_fn(terms, 32, |_, _| random.f32() - 0.5);
            for row in (0..terms).map(|term| term * 32) {
                let row = &mut targets.as_mut_slice()[row..];
                (row[1], row[2], row[3]) = (0.0, 1e-6 * row[0], row[0] + 1e-4 * row[3]);
            }
            let matrix = dense(&counts);
            let system = matrix.transpose() * &matrix + Mat::<f64>::identity(terms, terms);
            let expected = system.partial_piv_lu().solve(widened(&targets));

            let operator = SparseOperator::new(counts.view()).unwrap();
            let (found, converged) =
                conjugate_gradients(&operator, (targets, 32), 1.0, 1e-5, &Silent).unwrap();
            assert!(converged);
            for (found, expected) in widened(&found).col_iter().zip(expected.col_iter()) {
                assert!((found - expected).norm_l2() <= 1e-3 * expected.norm_l2(), "{terms} terms");
            }
        }
    }
}
