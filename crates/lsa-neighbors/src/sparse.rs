use lsa_core::{Csr, CsrView};
use lsa_linalg::Panel;
use lsa_sparse::{build_rows, transpose};
use rayon::prelude::*;

use crate::dense::invert;
use crate::top::{Hit, NO_SCORE, top_of_batches};

/// Sparse rows to search among: an inverted index of them, scaled to unit length.
#[derive(Clone, Debug)]
pub struct SparseIndex {
    postings: Csr<f32>,
}

impl SparseIndex {
    /// # Panics
    /// If `rows` is stored by columns.
    pub fn new(rows: CsrView<f32>) -> Self {
        Self { postings: transpose(unit_rows(rows, |_| true).view()) }
    }

    /// The `n` nearest rows for each query, perhaps only `among` those that are marked.
    pub fn nearest(
        &self,
        queries: CsrView<f32>,
        n: usize,
        among: Option<&[bool]>,
    ) -> Vec<Vec<Hit>> {
        top_of_batches(queries.rows(), n, among, |batch| self.cosines(queries.slice_outer(batch)))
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

/// The rows that are kept, scaled to unit length and without stored zeros. The others are empty.
pub(crate) fn unit_rows(rows: CsrView<f32>, keep: impl Fn(usize) -> bool + Sync) -> Csr<f32> {
    assert!(rows.is_csr(), "the matrix must be stored by rows");
    build_rows(rows.shape(), |row, out| {
        let entries = rows.outer_view(row).expect("the row exists");
        let scale = if keep(row) { inverse_length(entries.data()) } else { 0.0 };
        let scaled = entries.iter().map(|(column, value)| (column as u32, value * scale));
        scaled.filter(|entry| entry.1 != 0.0).for_each(|(column, value)| out.push(column, value));
    })
}

fn inverse_length(values: &[f32]) -> f32 {
    invert(values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt() as f32)
}
