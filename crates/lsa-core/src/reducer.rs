use crate::{CsrView, Error, Panel, Real};

/// A fitted map from sparse rows of terms to short dense vectors.
pub trait Reducer<T: Real> {
    /// Columns of the input.
    fn terms(&self) -> usize;

    /// Columns of the output.
    fn dimensions(&self) -> usize;

    /// One vector for each row. It does not depend on the other rows, to the bit.
    fn transform(&self, rows: CsrView<T>) -> Result<Panel<T>, Error>;
}

/// Checks that `rows` is stored by rows, has `terms` columns and holds only finite entries.
pub fn check_rows<T: Real>(rows: CsrView<T>, terms: usize) -> Result<(), Error> {
    if !rows.is_csr() {
        return Err(Error::NotRowMajor);
    }
    if rows.cols() != terms {
        return Err(Error::TermMismatch { got: rows.cols(), expected: terms });
    }
    // Without an early exit the usual case is vectorised.
    if rows.data().iter().fold(true, |finite, value| finite & value.widen().is_finite()) {
        return Ok(());
    }
    match rows.iter().find(|(value, _)| !value.widen().is_finite()) {
        Some((value, (row, column))) => Err(Error::NonFinite {
            row: row as usize,
            column: column as usize,
            value: value.widen(),
        }),
        None => Ok(()),
    }
}
