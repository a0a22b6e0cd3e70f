use lsa_core::{CsrView, Error, Reducer};
use lsa_linalg::{Panel, Real, affine_map};
use serde::{Deserialize, Serialize};

/// A fitted map: a row `x` gets the vector `x·components − offset`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Real + Serialize", deserialize = "T: Real + Deserialize<'de>"))]
pub struct Lpi<T: Real> {
    /// A row for each term. Unless the fit was guided, the largest entry of each column is positive.
    pub components: Panel<T>,
    /// Where the degree-weighted mean of the documents lands.
    pub offset: Vec<f64>,
}

impl<T: Real> Reducer<T> for Lpi<T> {
    type Vectors = Panel<T>;

    fn terms(&self) -> usize {
        self.components.rows()
    }

    fn dimensions(&self) -> usize {
        self.components.cols()
    }

    fn transform(&self, rows: CsrView<T>) -> Result<Panel<T>, Error> {
        affine_map(rows, &self.components, &self.offset, &vec![1.0; self.dimensions()])
    }
}
