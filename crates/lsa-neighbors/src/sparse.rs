use lsa_core::{Csr, CsrView, Panel, transpose};
use rayon::prelude::*;

use crate::NO_SCORE;
use crate::dense::invert;

/// Sparse rows to search among: an inverted index of them, scaled to unit length.
#[derive(Clone, Debug)]
pub struct SparseIndex {
    postings: Csr<f32>,
}

impl SparseIndex {
    /// # Panics
    /// If `rows` is stored by columns.
    pub fn new(rows: CsrView<f32>) -> Self {
        let scales: Vec<f32> =
            rows.outer_iterator().map(|row| inverse_length(row.data())).collect();
        let mut postings = transpose(rows);
        for mut term in postings.outer_iterator_mut() {
            term.iter_mut().for_each(|(row, value)| *value *= scales[row]);
        }
        Self { postings }
    }

    /// Queries × rows, with [`NO_SCORE`] where the two have nothing in common.
    ///
    /// # Panics
    /// If the queries have another number of columns, or are stored by columns.
    pub fn cosines(&self, queries: CsrView<f32>) -> Panel<f32> {
        assert!(
            queries.is_csr() && queries.cols() == self.postings.rows(),
            "the queries do not fit"
        );
        let mut cosines = Panel::<f32>::zeros(queries.rows(), self.postings.cols());
        let queries: Vec<_> = queries.outer_iterator().collect();
        cosines.par_rows_mut().zip(queries).for_each(|(dots, query)| {
            for (term, &weight) in query.iter() {
                let postings = self.postings.outer_view(term).expect("the widths are equal");
                postings.iter().for_each(|(row, value)| dots[row] += weight * value);
            }
            let scale = inverse_length(query.data());
            for dot in dots {
                *dot = if *dot == 0.0 { NO_SCORE } else { (*dot * scale).clamp(-1.0, 1.0) };
            }
        });
        cosines
    }
}

pub(crate) fn inverse_length(values: &[f32]) -> f32 {
    invert(values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt() as f32)
}
