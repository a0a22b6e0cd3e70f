//! Dense `f64` steps. faer's results depend on how many parts it cuts the work into, so that
//! number is fixed here, whatever the thread count.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef, Par};

use crate::SvdError;

/// Smaller eigenproblems are not worth sharing among threads.
const SHARED_FROM: usize = 300;
const PARTS: usize = 8;

pub(crate) fn product(a: MatRef<f64>, b: MatRef<f64>) -> Mat<f64> {
    let mut out = Mat::zeros(a.nrows(), b.ncols());
    matmul(&mut out, Accum::Replace, a, b, 1.0, Par::Seq);
    out
}

/// Eigenvalues from the largest down, and their vectors. Reads the lower triangle.
pub(crate) fn eigen(a: MatRef<f64>) -> Result<(Vec<f64>, Mat<f64>), SvdError> {
    if !a.is_all_finite() {
        return Err(SvdError::Breakdown);
    }
    let n = a.nrows();
    // Negated, since faer sorts upward; scaled, since its thresholds are absolute.
    let scale = -a.norm_max().max(f64::MIN_POSITIVE);
    let scaled = Mat::from_fn(n, n, |row, col| a[(row, col)] / scale);
    let mut values = Diag::zeros(n);
    let mut vectors = Mat::zeros(n, n);
    let parts = if n < SHARED_FROM { Par::Seq } else { Par::rayon(PARTS) };
    let space =
        self_adjoint_evd_scratch::<f64>(n, ComputeEigenvectors::Yes, parts, faer::Spec::default());
    self_adjoint_evd(
        scaled.as_ref(),
        values.as_mut(),
        Some(vectors.as_mut()),
        parts,
        MemStack::new(&mut MemBuffer::new(space)),
        faer::Spec::default(),
    )
    .map_err(|_| SvdError::Breakdown)?;
    Ok((values.column_vector().iter().map(|value| value * scale).collect(), vectors))
}

/// Takes from `x` its part in the span of the orthonormal `basis`.
pub(crate) fn project_out(basis: MatRef<f64>, x: MatMut<f64>) {
    let overlap = product(basis.transpose(), x.rb());
    matmul(x, Accum::Add, basis, overlap, -1.0, Par::Seq);
}

/// Makes independent columns orthonormal from left to right, by Cholesky QR done twice.
pub(crate) fn orthonormalize(mut x: MatMut<f64>) -> Result<(), SvdError> {
    let space = cholesky_in_place_scratch::<f64>(x.ncols(), Par::Seq, faer::Spec::default());
    let mut buffer = MemBuffer::new(space);
    for _ in 0..2 {
        let mut gram = product(x.rb().transpose(), x.rb());
        let stack = MemStack::new(&mut buffer);
        cholesky_in_place(
            gram.as_mut(),
            Default::default(),
            Par::Seq,
            stack,
            faer::Spec::default(),
        )
        .map_err(|_| SvdError::Breakdown)?;
        solve_lower_triangular_in_place(gram.as_ref(), x.rb_mut().transpose_mut(), Par::Seq);
    }
    Ok(())
}
