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
