use lsa_linalg::Panel;
use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::sketch::ROUNDING;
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
        let mut cosines = Panel::zeros(queries.nrows(), self.scales.len());
        self.write_cosines(queries, cosines.view_mut(), 0.0);
        cosines
    }

    /// Overwrites `out` with numbers just above the [`cosines`](Self::cosines), so that no other
    /// way to compute one gives more.
    ///
    /// # Panics
    /// If the sizes do not fit, or `out` is not stored by rows.
    pub fn ceilings(&self, queries: MatRef<f32>, out: MatMut<f32>) {
        self.write_cosines(queries, out, ROUNDING);
    }

    fn write_cosines(&self, queries: MatRef<f32>, out: MatMut<f32>, margin: f32) {
        let query_scales = inverse_lengths(queries);
        let chunks = self.vectors.par_row_chunks(CHUNK).zip(self.scales.par_chunks(CHUNK));
        out.par_col_chunks_mut(CHUNK).zip(chunks).for_each(|(mut out, (vectors, scales))| {
            matmul(&mut out, Accum::Replace, queries, vectors.transpose(), 1.0, Par::Seq);
            for (dots, &query_scale) in out.row_iter_mut().zip(&query_scales) {
                let dots = dots.try_as_row_major_mut().expect("it is stored by rows");
                for (dot, &scale) in dots.as_slice_mut().iter_mut().zip(scales) {
                    let scale = scale * query_scale;
                    let cosine = (*dot * scale).clamp(-1.0, 1.0);
                    *dot = if scale > 0.0 { cosine + margin } else { NO_SCORE };
                }
            }
        });
    }
}
