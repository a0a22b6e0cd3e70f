//! LPI of scipy's matrices.

use anyhow::Result;
use lsa_linalg::Panel;
use lsa_lpi::LpiOptions;
use lsa_model::{LpiFit, LpiSettings};
use lsa_neighbors::{KMeansOptions, Points};
use pyo3::prelude::*;

use crate::arrays::{Any, Float, Matrix, Sparse, in_precision, panel};
use crate::attributes::{Attributes, attributes};
use crate::work::run;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct LpiRequest {
    dimensions: Option<usize>,
    neighbors: Option<usize>,
    ridge: f64,
    /// The class of each row, if the fit is supervised.
    classes: Option<Vec<Option<usize>>>,
    pub seed: u64,
}

impl LpiRequest {
    pub fn classes(&self, rows: usize) -> Result<Vec<Option<usize>>> {
        let classes = self.classes.clone().unwrap_or_else(|| vec![None; rows]);
        anyhow::ensure!(classes.len() == rows, "y must have a label for each row");
        Ok(classes)
    }

    pub fn settings(&self) -> LpiSettings {
        let dimensions = self.dimensions;
        let neighbors = self.neighbors;
        let supervised = self.classes.is_some();
        let options = LpiOptions { ridge: self.ridge, ..LpiOptions::new(1) };
        LpiSettings { dimensions, neighbors, supervised, options, ..LpiSettings::default() }
    }
}

pub fn lpi_attributes<T: Float>(
    py: Python<'_>,
    components: Panel<T>,
    fit: LpiFit,
) -> Attributes<'_> {
    attributes!(py,
        components: panel(py, components),
        offset: fit.offset,
        eigenvalues: fit.report.eigenvalues,
        converged: fit.report.converged,
        recall: fit.recall,
    )
}

#[pyfunction]
pub fn fit_lpi<'py>(rows: &Any<'py>, request: LpiRequest) -> Attributes<'py> {
    fn typed<'py, T: Float>(matrix: &Any<'py>, request: LpiRequest) -> Attributes<'py> {
        let rows = Sparse::<T>::of(matrix)?;
        let rows = rows.parts()?;
        let (lpi, fit) = run(matrix.py(), usize::MAX, |progress| {
            let rows = rows.view()?;
            let classes = request.classes(rows.rows())?;
            let narrow = rows.map(|value| value.widen() as f32);
            Ok(request.settings().fit(rows, narrow.view(), &classes, request.seed, &**progress)?)
        })?;
        lpi_attributes(matrix.py(), lpi.components, fit)
    }
    in_precision!(rows, typed(rows, request))
}

/// The cluster of each row, given its vector too. An empty row has none.
#[pyfunction]
pub fn group(
    rows: &Any,
    vectors: Matrix<f32>,
    clusters: Option<usize>,
    seed: u64,
) -> PyResult<Vec<Option<usize>>> {
    let sparse = Sparse::<f32>::of(rows)?;
    let parts = sparse.parts()?;
    let vectors = vectors.as_array();
    let vectors = Panel::from_fn(vectors.nrows(), vectors.ncols(), |row, at| vectors[(row, at)]);
    run(rows.py(), usize::MAX, |_| {
        let points = Points::unit_dense(vectors.view(), LpiFit::CLUSTER_SOFTNESS);
        let options = KMeansOptions { clusters, seed, ..KMeansOptions::default() };
        Ok(options.group(parts.view()?, &points)?.clustering.assignments)
    })
}
