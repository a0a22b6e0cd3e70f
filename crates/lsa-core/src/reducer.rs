use crate::{CsrView, Error, Float};

/// A fitted map from sparse rows of terms to short dense vectors.
pub trait Reducer<T: Float> {
    /// A dense matrix with a row for each vector. The `lsa-*` reducers give an `lsa_linalg::Panel`.
    type Vectors;

    /// Columns of the input.
    fn terms(&self) -> usize;

    /// Columns of the output.
    fn dimensions(&self) -> usize;

    /// One vector for each row. It does not depend on the other rows, to the bit.
    fn transform(&self, rows: CsrView<T>) -> Result<Self::Vectors, Error>;
}
