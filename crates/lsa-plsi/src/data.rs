//! The counts, laid out for both halves of a step.

use lsa_core::{Csr, CsrView, Real, check_counts, transpose};

use crate::PlsiError;

pub(crate) struct Data<'a, T> {
    pub by_document: CsrView<'a, T>,
    pub by_term: Csr<T>,
    pub lengths: Vec<f64>,
    /// Each term's share of all tokens.
    pub frequencies: Vec<f64>,
    pub tokens: f64,
}

impl<'a, T: Real> Data<'a, T> {
    pub fn new(counts: CsrView<'a, T>) -> Result<Self, PlsiError> {
        check_counts(counts, T::widen)?;
        let by_term = transpose(counts);
        let (lengths, totals) = rayon::join(|| row_sums(counts), || row_sums(by_term.view()));
        let tokens: f64 = lengths.iter().sum();
        if !(1e-10..=1e20).contains(&tokens) {
            return Err(PlsiError::Total { total: tokens });
        }
        let frequencies = totals.into_iter().map(|total| total / tokens).collect();
        Ok(Self { by_document: counts, by_term, lengths, frequencies, tokens })
    }

    pub fn max_topics(&self) -> usize {
        let used = |sums: &[f64]| sums.iter().filter(|&&sum| sum > 0.0).count();
        used(&self.lengths).min(used(&self.frequencies))
    }
}

pub(crate) fn row_sums<T: Real>(matrix: CsrView<T>) -> Vec<f64> {
    matrix.outer_iterator().map(|row| row.data().iter().map(|count| count.widen()).sum()).collect()
}
