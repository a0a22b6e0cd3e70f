//! Truncated SVD, PCA and linear maps, of scipy's and numpy's matrices.

use anyhow::Result;
use lsa_core::Progress;
use lsa_linalg::faer::MatRef;
use lsa_linalg::{
    Centered, DenseOperator, Operator, Panel, SparseOperator, multiply, multiply_dense,
    shift_and_scale,
};
use lsa_sparse::check_rows;
use lsa_svd::{Rank, Svd, SvdOptions, SvdReport};
use pyo3::prelude::*;

use crate::arrays::{Any, Float, Matrix, Sparse, Unchecked, dense, in_precision, panel};
use crate::attributes::{Attributes, attributes};
use crate::work::run;

/// Up to this many non-zeros × dimensions, solving to rounding takes no time worth saving.
const CHEAP: usize = 20_000_000;
/// scikit-learn keeps components until they hold more than the share, so a tie takes one more.
const PAST_A_TIE: f64 = 1.0 + 1e-10;
/// A variance below this share of the mean square has lost too many digits to the subtraction.
const CANCELLED: f64 = 1e-2;

/// Sparse or dense rows.
#[derive(Clone, Copy)]
enum Rows<'a, T> {
    Sparse(Unchecked<'a, T>),
    Dense(MatRef<'a, T>),
}

fn with_rows<T: Float, R>(
    matrix: &Any,
    work: impl FnOnce(Rows<T>, usize) -> PyResult<R>,
) -> PyResult<R> {
    match matrix.extract::<Matrix<T>>() {
        Ok(array) => {
            dense(&array).and_then(|rows| work(Rows::Dense(rows), rows.nrows() * rows.ncols()))
        }
        Err(_) => Sparse::<T>::of(matrix)?
            .parts()
            .and_then(|rows| work(Rows::Sparse(rows), rows.values.len())),
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct SvdRequest {
    /// A number of dimensions, or below 1 a share of the variance.
    size: f64,
    center: bool,
    tolerance: f64,
    seed: u64,
}

/// With the variance of each coordinate, and of all columns together.
pub struct Decomposed<T: Float>(Svd<T>, SvdReport, Vec<f64>, f64);

impl SvdRequest {
    fn fit_dense<T: Float>(
        &self,
        rows: MatRef<T>,
        progress: &dyn Progress,
    ) -> Result<Decomposed<T>> {
        let matrix = DenseOperator::new(rows)?;
        let entries = rows.nrows() * rows.ncols();
        let is_tall = rows.nrows() >= 4 * rows.ncols() && rows.ncols() <= 1000 && entries > 100_000;
        if is_tall && let Ok(fitted) = self.fit::<T>(&matrix.squared(), entries, progress) {
            // Squaring is as exact, unless a singular value is tiny beside the entries.
            let least = fitted.0.singular_values().last().map_or(0.0, |sigma| sigma * sigma);
            if least > 1e-7 * matrix.magnitude().energy {
                return Ok(fitted);
            }
        }
        self.fit(&matrix, entries, progress)
    }

    pub fn fit<T: Float>(
        &self,
        matrix: &impl Operator,
        entries: usize,
        progress: &dyn Progress,
    ) -> Result<Decomposed<T>> {
        let rank = if self.size < 1.0 {
            Rank::Energy((self.size * PAST_A_TIE).min(1.0))
        } else {
            Rank::Padded(self.size as usize)
        };
        let tolerance = match self.tolerance {
            0.0 if entries.saturating_mul(self.size as usize) <= CHEAP => 1e-12,
            0.0 => SvdOptions::TOLERANCE,
            given => given,
        };
        let options =
            SvdOptions { center: self.center, tolerance, seed: self.seed, ..SvdOptions::new(rank) };
        let (svd, report) = options.fit_with_progress::<T>(matrix, progress)?;
        let rows = matrix.shape().0 as f64;
        let sigmas = svd.singular_values().iter();
        let (variances, total) = if self.center {
            (
                sigmas.map(|sigma| sigma * sigma / (rows - 1.0)).collect(),
                report.total_energy / (rows - 1.0),
            )
        } else {
            let centered = Centered::new(matrix)?;
            (uncentered_variances(&svd, &centered)?, centered.magnitude().energy / rows)
        };
        Ok(Decomposed(svd, report, variances, total))
    }
}

/// The variance of each coordinate of an SVD that was fitted without centring.
fn uncentered_variances<T: Float>(
    svd: &Svd<T>,
    centered: &Centered<impl Operator>,
) -> Result<Vec<f64>> {
    let rows = centered.shape().0;
    let components = svd.components().view();
    let means = centered.mean_times(components);
    let variance = |(at, (sigma, mean)): (usize, (&f64, f64))| {
        let mean_square = sigma * sigma / rows as f64;
        let variance = (mean_square - mean * mean).max(0.0);
        if variance >= CANCELLED * mean_square {
            return Ok(variance);
        }
        let mut deviations = Panel::<f64>::zeros(rows, 1);
        let component = Panel::<f64>::copy_of(components.subcols(at, 1));
        centered.mul(component.view(), deviations.view_mut())?;
        Ok(deviations.view().squared_norm_l2() / rows as f64)
    };
    svd.singular_values().iter().zip(means).enumerate().map(variance).collect()
}

impl<T: Float> Decomposed<T> {
    pub fn into_python(self, py: Python<'_>) -> Attributes<'_> {
        let Self(svd, report, variances, total) = self;
        attributes!(py,
            singular_values: svd.singular_values(),
            offset: svd.projected_mean(),
            variance_ratio: variances.iter().map(|variance| variance / total).collect::<Vec<_>>(),
            other_variance: (total - variances.iter().sum::<f64>()).max(0.0),
            variance: variances,
            mean: report.mean,
            converged: report.converged,
            components: panel(py, svd.into_components()),
        )
    }
}

#[pyfunction]
pub fn fit_svd<'py>(rows: &Any<'py>, request: SvdRequest) -> Attributes<'py> {
    fn typed<'py, T: Float>(matrix: &Any<'py>, request: SvdRequest) -> Attributes<'py> {
        let fitted = with_rows::<T, _>(matrix, |rows, entries| {
            run(matrix.py(), usize::MAX, |progress| match rows {
                Rows::Sparse(rows) => {
                    request.fit::<T>(&SparseOperator::new(rows.view()?)?, entries, &**progress)
                }
                Rows::Dense(rows) => request.fit_dense(rows, &**progress),
            })
        })?;
        fitted.into_python(matrix.py())
    }
    in_precision!(rows, typed(rows, request))
}

/// `(rows·components − offset) ∘ scales`, for components that are stored by rows.
#[pyfunction]
pub fn affine_map<'py>(
    rows: &Any<'py>,
    components: &Any<'py>,
    offset: Vec<f64>,
    scales: Vec<f64>,
) -> PyResult<Any<'py>> {
    fn typed<'py, T: Float>(
        matrix: &Any<'py>,
        components: &Any,
        offset: &[f64],
        scales: &[f64],
    ) -> PyResult<Any<'py>> {
        let components: Matrix<T> = components.extract()?;
        let components = dense(&components)?;
        let vectors = with_rows::<T, _>(matrix, |rows, entries| {
            run(matrix.py(), entries * components.ncols() / 16, |_| {
                let mut vectors;
                match rows {
                    Rows::Sparse(rows) => {
                        let rows = rows.view()?;
                        check_rows(rows, components.nrows())?;
                        vectors = Panel::zeros(rows.rows(), components.ncols());
                        multiply(rows, components, vectors.view_mut());
                    }
                    Rows::Dense(rows) => vectors = multiply_dense(rows, components)?,
                }
                shift_and_scale(&mut vectors, offset, scales);
                Ok(vectors)
            })
        })?;
        Ok(panel(matrix.py(), vectors))
    }
    in_precision!(rows, typed(rows, components, &offset, &scales))
}
