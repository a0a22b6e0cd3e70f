use rayon::prelude::*;

use crate::{CsrView, Error, Panel, Real, check_rows, multiply};

/// A fitted map from sparse rows of terms to short dense vectors.
pub trait Reducer<T: Real> {
    /// Columns of the input.
    fn terms(&self) -> usize;

    /// Columns of the output.
    fn dimensions(&self) -> usize;

    /// One vector for each row. It does not depend on the other rows, to the bit.
    fn transform(&self, rows: CsrView<T>) -> Result<Panel<T>, Error>;
}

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
