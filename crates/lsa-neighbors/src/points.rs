//! Rows to cluster, dense or sparse.

use lsa_core::faer::linalg::matmul::matmul;
use lsa_core::faer::{Accum, MatRef, Par};
use lsa_core::{Csr, CsrView, Panel, multiply, select_rows};
use rayon::prelude::*;

use crate::dense::invert;
use crate::sparse::unit_rows;

/// Rows of one task. Fixed, so that results do not depend on the thread count.
const CHUNK: usize = 1024;

/// Points in Euclidean space.
#[derive(Clone, Debug)]
pub enum Points {
    /// A row each.
    Dense(Panel<f32>),
    /// A row each.
    Sparse(Csr<f32>),
}

impl Points {
    /// The directions of dense vectors, between which distance follows the cosine.
    ///
    /// With `softness`, vectors much shorter than that share of the typical length stay short.
    pub fn unit_dense(vectors: MatRef<f32>, softness: f32) -> Self {
        let mut points = Panel::<f32>::copy_of(vectors);
        let short = softness * vectors.norm_l2() / (vectors.nrows() as f32).sqrt();
        points.par_rows_mut().enumerate().for_each(|(row, point)| {
            let scale = invert(vectors.row(row).norm_l2().hypot(short));
            point.iter_mut().for_each(|value| *value *= scale);
        });
        Self::Dense(points)
    }

    /// The directions of sparse rows.
    pub fn unit_sparse(rows: CsrView<f32>) -> Self {
        Self::Sparse(unit_rows(rows, |_| true))
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        match self {
            Self::Dense(points) => (points.rows(), points.cols()),
            Self::Sparse(points) => points.shape(),
        }
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let shape = (rows.len(), self.shape().1);
        match self {
            Self::Dense(points) => {
                let mut selected = Panel::zeros(shape.0, shape.1);
                selected
                    .par_rows_mut()
                    .zip(rows)
                    .for_each(|(out, &row)| out.copy_from_slice(points.row(row)));
                Self::Dense(selected)
            }
            Self::Sparse(points) => Self::Sparse(select_rows(points.view(), rows)),
        }
    }

    pub(crate) fn squared_lengths(&self) -> Vec<f32> {
        let square = |values: &[f32]| values.iter().map(|value| value * value).sum();
        match self {
            Self::Dense(points) => (0..points.rows()).map(|row| square(points.row(row))).collect(),
            Self::Sparse(points) => points.outer_iterator().map(|row| square(row.data())).collect(),
        }
    }

    /// `sum += weight·row`.
    pub(crate) fn add_to(&self, row: usize, weight: f64, sum: &mut [f64]) {
        match self {
            Self::Dense(points) => {
                sum.iter_mut()
                    .zip(points.row(row))
                    .for_each(|(sum, &value)| *sum += weight * f64::from(value));
            }
            Self::Sparse(points) => {
                let row = points.outer_view(row).expect("the row exists");
                row.iter().for_each(|(column, &value)| sum[column] += weight * f64::from(value));
            }
        }
    }

    /// Overwrites `out` with points × centres, for centres that are rows.
    pub(crate) fn dots(&self, centres: MatRef<f64>, out: &mut Panel<f32>) {
        let centres = Panel::<f32>::copy_of(centres.transpose());
        out.reshape(self.shape().0, centres.cols());
        match self {
            Self::Dense(points) => {
                let chunks = out
                    .view_mut()
                    .par_row_chunks_mut(CHUNK)
                    .zip(points.view().par_row_chunks(CHUNK));
                chunks.for_each(|(out, points)| {
                    matmul(out, Accum::Replace, points, centres.view(), 1.0, Par::Seq)
                });
            }
            Self::Sparse(points) => multiply(points.view(), centres.view(), out.view_mut()),
        }
    }
}
