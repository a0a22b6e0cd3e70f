use lsa_linalg::Panel;
use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::{Accum, MatRef, Par};
use rayon::prelude::*;

use crate::top::{Hit, NO_SCORE, top_of_batches};

/// Rows of one task. Fixed, so that scores do not depend on the thread count.
const CHUNK: usize = 1024;

/// One over the length of each row, and 0 for a row of zeros.
pub fn inverse_lengths(vectors: MatRef<f32>) -> Vec<f32> {
    let inverse = |row: usize| invert(vectors.row(row).norm_l2());
    (0..vectors.nrows()).into_par_iter().with_min_len(CHUNK).map(inverse).collect()
}

pub(crate) fn invert(length: f32) -> f32 {
    if length.is_normal() { length.recip() } else { 0.0 }
}

/// Dense vectors to search among. It borrows them, so they may lie in a mapped file.
#[derive(Clone, Copy, Debug)]
pub struct DenseIndex<'a> {
    vectors: MatRef<'a, f32>,
    scales: &'a [f32],
}

impl<'a> DenseIndex<'a> {
    /// `scales` are the [`inverse_lengths`] of `vectors`. A row whose scale is 0 is never found.
    ///
    /// # Panics
    /// If there is not one scale for each row.
    pub fn new(vectors: MatRef<'a, f32>, scales: &'a [f32]) -> Self {
        assert_eq!(vectors.nrows(), scales.len(), "each row needs a scale");
        Self { vectors, scales }
    }

    /// The `n` nearest rows for each query, perhaps only `among` those that are marked.
    pub fn nearest(&self, queries: MatRef<f32>, n: usize, among: Option<&[bool]>) -> Vec<Vec<Hit>> {
        top_of_batches(queries.nrows(), n, among, |batch| self.cosines(queries.get(batch, ..)))
    }

    /// Queries × rows, with [`NO_SCORE`] where either is zero.
    ///
    /// # Panics
    /// If the queries have another number of dimensions.
    pub fn cosines(&self, queries: MatRef<f32>) -> Panel<f32> {
        let query_scales = inverse_lengths(queries);
        let mut cosines = Panel::zeros(queries.nrows(), self.scales.len());
        let chunks = self.vectors.par_row_chunks(CHUNK).zip(self.scales.par_chunks(CHUNK));
        cosines.view_mut().par_col_chunks_mut(CHUNK).zip(chunks).for_each(
            |(mut out, (vectors, scales))| {
                matmul(&mut out, Accum::Replace, queries, vectors.transpose(), 1.0, Par::Seq);
                for (dots, &query_scale) in out.row_iter_mut().zip(&query_scales) {
                    let dots =
                        dots.try_as_row_major_mut().expect("a panel is row-major").as_slice_mut();
                    for (dot, &scale) in dots.iter_mut().zip(scales) {
                        let scale = scale * query_scale;
                        *dot = if scale > 0.0 { (*dot * scale).clamp(-1.0, 1.0) } else { NO_SCORE };
                    }
                }
            },
        );
        cosines
    }
}
