//! Slow, plain answers to compare with. None uses the workspace's kernels or solvers.

use lsa_core::Csr;
use lsa_linalg::faer::{Mat, MatRef, Side};
use lsa_linalg::{Panel, Real};

/// A dense `f64` copy.
pub fn dense<T: Real>(matrix: &Csr<T>) -> Mat<f64> {
    let mut dense = Mat::zeros(matrix.rows(), matrix.cols());
    matrix
        .iter()
        .for_each(|(value, (row, column))| dense[(row as usize, column as usize)] = value.widen());
    dense
}

/// An `f64` copy.
pub fn widened<T: Real>(panel: &Panel<T>) -> Mat<f64> {
    Mat::from_fn(panel.rows(), panel.cols(), |row, column| panel.row(row)[column].widen())
}

/// With each column's mean taken away.
pub fn centered(matrix: MatRef<f64>) -> Mat<f64> {
    let means: Vec<f64> =
        matrix.col_iter().map(|column| column.sum() / matrix.nrows() as f64).collect();
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| {
        matrix[(row, column)] - means[column]
    })
}

/// All singular values from the largest down, for a matrix too wide to make dense: from its
/// dense Gram matrix over rows, so good to `1e-16·σ₁²/σ`.
pub fn singular_values_by_rows<T: Real>(matrix: &Csr<T>) -> Vec<f64> {
    let mut gram = Mat::<f64>::zeros(matrix.rows(), matrix.rows());
    for column in matrix.to_csc().outer_iterator() {
        let entries: Vec<_> = column.iter().map(|(row, value)| (row, value.widen())).collect();
        for (at, &(first, a)) in entries.iter().enumerate() {
            let sums = gram.col_as_slice_mut(first);
            entries[at..].iter().for_each(|&(second, b)| sums[second] += a * b);
        }
    }
    let squares = gram.self_adjoint_eigenvalues(Side::Lower).unwrap();
    squares.into_iter().rev().map(|square| square.max(0.0).sqrt()).collect()
}

/// The largest entry of `VᵀV − I`.
pub fn orthonormality_error<T: Real>(vectors: &Panel<T>) -> f64 {
    let vectors = widened(vectors);
    (vectors.transpose() * &vectors - Mat::<f64>::identity(vectors.ncols(), vectors.ncols()))
        .norm_max()
}
