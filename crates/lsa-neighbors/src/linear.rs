//! Classifying by least squares, for vectors that were fitted to the classes.
//!
//! Such vectors bunch far more tightly than new ones will, so their nearest neighbours mislead.

use lsa_linalg::Panel;
use lsa_linalg::faer::dyn_stack::{MemBuffer, MemStack};
use lsa_linalg::faer::linalg::cholesky::llt::{factor, solve};
use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::{Accum, Mat, MatRef, Par, Spec};
use rayon::prelude::*;

/// Rows of one task. Fixed, so that results do not depend on the thread count.
const CHUNK: usize = 256;

/// A score for each class, linear in the vector.
#[derive(Clone, Debug, PartialEq)]
pub struct LinearClassifier {
    /// Dimensions and a constant × classes.
    weights: Mat<f64>,
}

impl LinearClassifier {
    /// Fits each class's indicator over the rows that have a class. `None` if there are none, or
    /// an entry is not finite.
    pub fn fit(vectors: MatRef<f32>, classes: &[Option<usize>]) -> Option<Self> {
        let labelled: Vec<(usize, usize)> =
            classes.iter().enumerate().filter_map(|(row, class)| Some((row, (*class)?))).collect();
        let k = vectors.ncols();
        let x = Mat::from_fn(labelled.len(), k + 1, |at, column| {
            if column < k { vectors[(labelled[at].0, column)].into() } else { 1.0 }
        });
        let mut weights = Mat::<f64>::zeros(k + 1, labelled.iter().map(|pair| pair.1).max()? + 1);
        for (row, &(_, class)) in x.row_iter().zip(&labelled) {
            let mut sum = weights.col_mut(class);
            sum += row.transpose();
        }
        let mut gram = Mat::zeros(k + 1, k + 1);
        let strips = gram.par_col_chunks_mut(CHUNK).zip(x.par_col_chunks(CHUNK));
        strips.for_each(|(out, strip)| {
            matmul(out, Accum::Replace, x.transpose(), strip, 1.0, Par::Seq)
        });
        (0..=k).for_each(|at| gram[(at, at)] = gram[(at, at)] * (1.0 + 1e-6) + 1e-12);

        let mut buffer = MemBuffer::new(factor::cholesky_in_place_scratch::<f64>(
            k + 1,
            Par::Seq,
            Spec::default(),
        ));
        let stack = MemStack::new(&mut buffer);
        factor::cholesky_in_place(
            gram.as_mut(),
            Default::default(),
            Par::Seq,
            stack,
            Spec::default(),
        )
        .ok()?;
        solve::solve_in_place(gram.as_ref(), weights.as_mut(), Par::Seq, stack);
        Some(Self { weights })
    }

    /// Scores each class by a vector's reach toward its mean, so that the likest by cosine wins,
    /// however few rows it has. The vectors must be centred, and each has a class.
    pub fn of_centres(vectors: MatRef<f32>, classes: &[usize]) -> Self {
        let count = classes.iter().max().map_or(0, |last| last + 1);
        let mut weights = Mat::<f64>::zeros(vectors.ncols() + 1, count);
        for (vector, &class) in vectors.row_iter().zip(classes) {
            let sums = weights.col_as_slice_mut(class).iter_mut();
            sums.zip(vector.iter()).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        let lengths: Vec<f64> = weights.col_iter().map(|sum| sum.norm_l2()).collect();
        // A row's own class then scores 1 on average, as it does by least squares.
        let reach = lengths.iter().sum::<f64>() / classes.len() as f64;
        for (sum, length) in weights.col_iter_mut().zip(lengths) {
            sum.iter_mut().for_each(|weight| *weight /= (length * reach).max(1e-30));
        }
        Self { weights }
    }

    /// Its scores, with this `share` of them taken from another of the same shape.
    pub fn blend(&self, other: &Self, share: f64) -> Self {
        Self { weights: &self.weights * (1.0 - share) + &other.weights * share }
    }

    /// The classifier that has these [`weights`](Self::weights).
    pub fn of_weights(weights: &[f32], dimensions: usize) -> Self {
        let height = dimensions + 1;
        let entry = |row, class| f64::from(weights[class * height + row]);
        Self { weights: Mat::from_fn(height, weights.len() / height, entry) }
    }

    /// For each class in turn, a weight for each dimension and then a constant.
    pub fn weights(&self) -> Vec<f32> {
        self.weights
            .col_iter()
            .flat_map(|class| class.iter())
            .map(|&weight| weight as f32)
            .collect()
    }

    /// Vectors × classes.
    pub fn scores(&self, vectors: MatRef<f32>) -> Panel<f32> {
        let weights = Panel::<f32>::copy_of(self.weights.as_ref());
        let (slopes, constants) = weights.view().split_at_row(vectors.ncols());
        let mut scores =
            Panel::from_fn(vectors.nrows(), weights.cols(), |_, at| constants[(0, at)]);
        let chunks = scores.view_mut().par_row_chunks_mut(CHUNK).zip(vectors.par_row_chunks(CHUNK));
        chunks.for_each(|(out, vectors)| matmul(out, Accum::Add, vectors, slopes, 1.0, Par::Seq));
        scores
    }

    /// The class with the highest score, and its share of the squares of the positive scores.
    pub fn classify(&self, vector: &[f32]) -> (usize, f32) {
        let entries = || vector.iter().copied().chain([1.0]).map(f64::from);
        let score = |class: usize| {
            self.weights.col_as_slice(class).iter().zip(entries()).map(|(a, b)| a * b).sum::<f64>()
        };
        let squares: Vec<f64> =
            (0..self.weights.ncols()).map(|class| score(class).max(0.0).powi(2)).collect();
        let best = (0..squares.len())
            .rev()
            .max_by(|&a, &b| squares[a].total_cmp(&squares[b]))
            .unwrap_or(0);
        (best, (squares[best] / squares.iter().sum::<f64>().max(f64::MIN_POSITIVE)) as f32)
    }
}
