//! Checks of sparse input, whose errors name the row and the column.

use rayon::prelude::*;

use lsa_core::{CsrView, Error, Float};

/// Checks that `rows` is stored by rows, has `terms` columns and holds only finite entries.
pub fn check_rows<T: Float>(rows: CsrView<T>, terms: usize) -> Result<(), Error> {
    let bad = first_bad(rows, |value| value.widen().is_finite())?;
    if rows.cols() != terms {
        return Err(Error::TermMismatch { got: rows.cols(), expected: terms });
    }
    bad.map_or(Ok(()), |(row, column, value)| {
        Err(Error::NonFinite { row, column, value: value.widen() })
    })
}

/// Checks that `counts` is stored by rows, and that each `value` is finite and not negative.
pub fn check_counts<C: Copy + Sync>(
    counts: CsrView<C>,
    value: impl Fn(C) -> f64 + Sync,
) -> Result<(), Error> {
    let bad = first_bad(counts, |count| (0.0..f64::INFINITY).contains(&value(count)))?;
    bad.map_or(Ok(()), |(row, column, count)| {
        Err(Error::InvalidCount { row, column, value: value(count) })
    })
}

fn first_bad<C: Copy + Sync>(
    matrix: CsrView<C>,
    is_good: impl Fn(C) -> bool + Sync,
) -> Result<Option<(usize, usize, C)>, Error> {
    if !matrix.is_csr() {
        return Err(Error::NotRowMajor);
    }
    // Without an early exit the usual case is vectorised.
    let are_good = |values: &[C]| values.iter().fold(true, |good, &value| good & is_good(value));
    if matrix.data().par_chunks(1 << 16).all(are_good) {
        return Ok(None);
    }
    let bad = matrix.iter().find(|entry| !is_good(*entry.0));
    Ok(bad.map(|(&value, (row, column))| (row as usize, column as usize, value)))
}
