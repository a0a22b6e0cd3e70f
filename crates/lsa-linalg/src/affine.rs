use rayon::prelude::*;

use crate::{Panel, Real, multiply};
use lsa_core::{CsrView, Error};
use lsa_sparse::check_rows;

/// `(rows·components − offset) ∘ scales`: the `transform` of every linear reducer.
pub fn affine_map<T: Real>(
    rows: CsrView<T>,
    components: &Panel<T>,
    offset: &[f64],
    scales: &[f64],
) -> Result<Panel<T>, Error> {
    check_rows(rows, components.rows())?;
    let mut vectors = Panel::zeros(rows.rows(), components.cols());
    multiply(rows, components.view(), vectors.view_mut());
    shift_and_scale(&mut vectors, offset, scales);
    Ok(vectors)
}

/// `(vectors − offset) ∘ scales`, by row.
pub fn shift_and_scale<T: Real>(vectors: &mut Panel<T>, offset: &[f64], scales: &[f64]) {
    if scales.iter().any(|&scale| scale != 1.0) || offset.iter().any(|&shift| shift != 0.0) {
        vectors.par_rows_mut().for_each(|vector| {
            for ((value, shift), scale) in vector.iter_mut().zip(offset).zip(scales) {
                *value = T::of((value.widen() - shift) * scale);
            }
        });
    }
}
