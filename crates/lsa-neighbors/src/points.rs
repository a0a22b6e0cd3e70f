//! Rows to cluster, dense or sparse.

use lsa_core::{Csr, CsrView};
use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::{Accum, MatRef, Par};
use lsa_linalg::{Panel, multiply};
use lsa_sparse::select_rows;
use rayon::prelude::*;

use crate::dense::invert;
use crate::sparse::unit_rows;
use crate::{DenseIndex, Hit, NO_SCORE, SparseIndex, inverse_lengths, top};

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
        Self::unit_dense_among(vectors, vectors, softness)
    }

    /// [`unit_dense`](Self::unit_dense), where the typical length is that of `others`.
    pub fn unit_dense_among(vectors: MatRef<f32>, others: MatRef<f32>, softness: f32) -> Self {
        let mut points = Panel::<f32>::copy_of(vectors);
        let short = softness * others.norm_l2() / (others.nrows() as f32).sqrt();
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

    /// The cosine of two points of unit length; `None` if one is zero.
    pub fn cosine(&self, a: usize, others: &Self, b: usize) -> Option<f32> {
        let dot: f32 = match (self, others) {
            (Self::Dense(left), Self::Dense(right)) => {
                left.row(a).iter().zip(right.row(b)).map(|(a, b)| a * b).sum()
            }
            (Self::Sparse(left), Self::Sparse(right)) => {
                left.outer_view(a)?.dot(&right.outer_view(b)?)
            }
            _ => return None,
        };
        (dot != 0.0 || !(self.is_zero(a) || others.is_zero(b))).then_some(dot.clamp(-1.0, 1.0))
    }

    /// Whether a point is the origin, as that of an empty document is.
    pub fn is_zero(&self, row: usize) -> bool {
        let values = match self {
            Self::Dense(points) => points.row(row),
            Self::Sparse(points) => &points.data()[points.indptr().outer_inds_sz(row)],
        };
        values.iter().all(|&value| value == 0.0)
    }

    /// For each point, the `n` others with the highest cosines. It compares every pair.
    pub fn neighbors(&self, n: usize) -> Vec<Vec<Hit>> {
        const BATCH: usize = 256;
        let size = self.shape().0;
        let mut all = Vec::new();
        let cosines: Box<dyn Fn(std::ops::Range<usize>) -> Panel<f32>> = match self {
            Self::Dense(points) => {
                let scales = inverse_lengths(points.view());
                Box::new(move |rows| {
                    DenseIndex::new(points.view(), &scales).cosines(points.view().get(rows, ..))
                })
            }
            Self::Sparse(points) => {
                let index = SparseIndex::new(points.view());
                Box::new(move |rows| index.cosines(points.slice_outer(rows)))
            }
        };
        for first in (0..size).step_by(BATCH) {
            let best = |(at, scores): (usize, &mut [f32])| {
                scores.iter_mut().filter(|score| !score.is_finite()).for_each(|score| *score = 0.0);
                scores[first + at] = NO_SCORE;
                top(scores, n)
            };
            all.par_extend(
                cosines(first..size.min(first + BATCH)).par_rows_mut().enumerate().map(best),
            );
        }
        all
    }

    /// The mean of each group of points, as a row.
    pub fn centres(&self, groups: &[Vec<usize>]) -> Panel<f64> {
        let mut centres = Panel::zeros(groups.len(), self.shape().1);
        centres.par_rows_mut().zip(groups).for_each(|(centre, rows)| {
            rows.iter().for_each(|&row| self.add_to(row, 1.0 / rows.len() as f64, centre));
        });
        centres
    }

    /// For each point that is not zero, the `n` nearest centres, scored by their cosine with it.
    pub fn nearest_centres(&self, centres: &Panel<f64>, n: usize) -> Vec<Vec<Hit>> {
        let squares: Vec<f32> =
            centres.view().row_iter().map(|centre| centre.squared_norm_l2() as f32).collect();
        let mut dots = Panel::default();
        self.dots(centres.view(), &mut dots);
        let of_point = |(dots, own): (&mut [f32], f32)| {
            let closeness: Vec<f32> =
                dots.iter().zip(&squares).map(|(dot, square)| 2.0 * dot - square).collect();
            let mut hits = top(&closeness, if own > 0.0 { n } else { 0 });
            for Hit { row, score } in &mut hits {
                *score = (dots[*row] * invert((own * squares[*row]).sqrt())).clamp(-1.0, 1.0);
            }
            hits
        };
        dots.par_rows_mut().zip(self.squared_lengths()).map(of_point).collect()
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        match self {
            Self::Dense(points) => (points.rows(), points.cols()),
            Self::Sparse(points) => points.shape(),
        }
    }

    /// These points, in this order.
    pub fn select(&self, rows: &[usize]) -> Self {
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
