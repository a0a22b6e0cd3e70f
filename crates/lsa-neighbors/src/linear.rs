//! Classifying by least squares, for vectors that were fitted to the classes.
//!
//! Such vectors bunch far more tightly than new ones will, so their nearest neighbours mislead.

use lsa_linalg::faer::dyn_stack::{MemBuffer, MemStack};
use lsa_linalg::faer::linalg::cholesky::llt::{factor, solve};
use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::{Accum, Mat, MatRef, Par, Spec};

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
        matmul(&mut gram, Accum::Replace, x.transpose(), &x, 1.0, Par::Seq);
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
