//! Small passes over all rows of a matrix.

use lsa_core::CsrView;
use lsa_linalg::{Panel, Real};
use lsa_sparse::vectorized;
use rayon::prelude::*;

use crate::math::raise;

pub(crate) fn row_sums<T: Real>(matrix: CsrView<T>) -> Vec<f64> {
    matrix.outer_iterator().map(|row| row.data().iter().map(|count| count.widen()).sum()).collect()
}

pub(crate) fn raise_panel<T: Real>(panel: &mut Panel<T>, power: f64) {
    panel.as_mut_slice().par_chunks_mut(1 << 14).for_each(|part| {
        vectorized(
            #[inline(always)]
            || raise(part, power),
        )
    });
}
