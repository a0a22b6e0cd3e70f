//! Top-n as a stage of its own, which owns its vectors.

use lsa_core::Error;
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;

use crate::dense::{DenseIndex, inverse_lengths};
use crate::top::Hit;

/// Vectors among which the nearest by cosine are found.
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest {
    vectors: Panel<f32>,
    scales: Vec<f32>,
}

impl Nearest {
    /// Takes a vector for each row. A row of zeros is never found.
    pub fn fit(vectors: Panel<f32>) -> Self {
        Self { scales: inverse_lengths(vectors.view()), vectors }
    }

    /// The `n` nearest rows for each row of `queries`, the best first.
    pub fn transform(&self, queries: MatRef<f32>, n: usize) -> Result<Vec<Vec<Hit>>, Error> {
        if queries.ncols() != self.vectors.cols() {
            return Err(Error::TermMismatch {
                got: queries.ncols(),
                expected: self.vectors.cols(),
            });
        }
        Ok(DenseIndex::new(self.vectors.view(), &self.scales).nearest(queries, n, None))
    }
}
