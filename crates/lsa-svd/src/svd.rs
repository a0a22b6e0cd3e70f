use lsa_core::{CsrView, Error, Reducer};
use lsa_linalg::{Panel, Real, affine_map};
use serde::{Deserialize, Serialize};

/// A fitted SVD or PCA. [`Reducer::transform`] folds rows in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Real + Serialize", deserialize = "T: Real + Deserialize<'de>"))]
pub struct Svd<T: Real> {
    components: Panel<T>,
    singular_values: Vec<f64>,
    projected_mean: Vec<f64>,
    power: f64,
}

impl<T: Real> Svd<T> {
    /// Puts a model together from what its accessors gave.
    ///
    /// `components` may be some of the rows only, to transform documents that use only those terms.
    ///
    /// # Panics
    /// If the parts disagree on the number of dimensions.
    pub fn from_parts(
        components: Panel<T>,
        singular_values: Vec<f64>,
        projected_mean: Vec<f64>,
        power: f64,
    ) -> Self {
        let k = components.cols();
        assert_eq!((k, k), (singular_values.len(), projected_mean.len()), "dimensions differ");
        Self { components, singular_values, projected_mean, power }
    }

    /// `V`: a row for each term, and orthonormal columns. The largest entry of each is positive.
    pub fn components(&self) -> &Panel<T> {
        &self.components
    }

    /// `V`, without a copy.
    pub fn into_components(self) -> Panel<T> {
        self.components
    }

    /// The singular values, from the largest down.
    pub fn singular_values(&self) -> &[f64] {
        &self.singular_values
    }

    /// The mean row times `V` for PCA, and zeros otherwise.
    pub fn projected_mean(&self) -> &[f64] {
        &self.projected_mean
    }

    /// `p` in `a·V·Σ^(p−1)`.
    pub fn power(&self) -> f64 {
        self.power
    }

    /// `Σ^(p−1)`, with 0 for null directions.
    pub fn scales(&self) -> Vec<f64> {
        let scale = |&sigma: &f64| match sigma > 0.0 {
            true if self.power == 1.0 => 1.0,
            true => sigma.powf(self.power - 1.0),
            false => 0.0,
        };
        self.singular_values.iter().map(scale).collect()
    }
}

impl<T: Real> Reducer<T> for Svd<T> {
    type Vectors = Panel<T>;

    fn terms(&self) -> usize {
        self.components.rows()
    }

    fn dimensions(&self) -> usize {
        self.components.cols()
    }

    fn transform(&self, rows: CsrView<T>) -> Result<Panel<T>, Error> {
        affine_map(rows, &self.components, &self.projected_mean, &self.scales())
    }
}

/// How a fit went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SvdReport {
    /// Whether the solver met its tolerance, and the measured residuals bear that out.
    pub converged: bool,
    /// For each triplet, the larger of `‖A·v − σ·u‖/σ` and `‖Aᵀ·u − σ·v‖/σ`, measured afresh
    /// after the solver stopped. The error in `σ` is of the order of its square.
    pub residuals: Vec<f64>,
    /// Each dimension's `σ²` as a share of [`total_energy`](Self::total_energy). Only for PCA is
    /// that a share of the variance.
    pub energy: Vec<f64>,
    /// The sum of all squared entries, after centring.
    pub total_energy: f64,
    /// The mean row for PCA; empty otherwise.
    pub mean: Vec<f64>,
    /// Products of the Gram operator with a block of 16 vectors.
    pub products: usize,
    /// Whether the solver worked in `f64`, as it does by itself where `f32` would not do.
    pub double_precision: bool,
}
