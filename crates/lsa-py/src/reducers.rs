//! The solvers, on scipy's and numpy's matrices. Fits give their attributes by name.

use anyhow::Result;
use lsa_core::faer::MatRef;
use lsa_core::{
    Centered, CsrView, DenseOperator, Operator, Panel, Progress, Reducer, SparseOperator,
    check_rows, drop_unused_columns, multiply, shift_and_scale,
};
use lsa_lpi::LpiOptions;
use lsa_model::{LpiFit, LpiSettings};
use lsa_plsi::{Mixing, Plsi, PlsiError, PlsiOptions, Temperature};
use lsa_svd::{Rank, Svd, SvdOptions, SvdReport};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Aligned, Any, Float, Matrix, Sparse, Unchecked, dense, in_precision, panel};
use crate::work::run;

pub type Attributes<'py> = PyResult<Bound<'py, PyDict>>;

/// Up to this many non-zeros × dimensions, solving to rounding takes no time worth saving.
const CHEAP: usize = 20_000_000;
const DEFAULT_TOPICS: usize = 10;

macro_rules! attributes {
    ($py:expr, $($name:ident: $value:expr),* $(,)?) => {{
        let attributes = PyDict::new($py);
        $(attributes.set_item(stringify!($name), $value)?;)*
        Ok(attributes)
    }};
}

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
    pub fn fit<T: Float>(
        &self,
        matrix: &impl Operator,
        entries: usize,
        progress: &dyn Progress,
    ) -> Result<Decomposed<T>> {
        let rank = if self.size < 1.0 {
            Rank::Energy(self.size)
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
        let (rows, sigmas) = (matrix.shape().0 as f64, svd.singular_values().iter());
        let (variances, total) = if self.center {
            (
                sigmas.map(|sigma| sigma * sigma / (rows - 1.0)).collect(),
                report.total_energy / (rows - 1.0),
            )
        } else {
            let centered = Centered::new(matrix)?;
            let means = centered.mean_times(svd.components().view());
            let variance =
                |(sigma, mean): (&f64, f64)| (sigma * sigma / rows - mean * mean).max(0.0);
            (sigmas.zip(means).map(variance).collect(), centered.magnitude().energy / rows)
        };
        Ok(Decomposed(svd, report, variances, total))
    }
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
                Rows::Dense(rows) => {
                    request.fit::<T>(&DenseOperator::new(rows)?, entries, &**progress)
                }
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
                    Rows::Dense(rows) => {
                        vectors = Panel::zeros(rows.nrows(), components.ncols());
                        DenseOperator::new(rows)?.mul(components, vectors.view_mut())?;
                    }
                }
                shift_and_scale(&mut vectors, offset, scales);
                Ok(vectors)
            })
        })?;
        Ok(panel(matrix.py(), vectors))
    }
    in_precision!(rows, typed(rows, components, &offset, &scales))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct LpiRequest {
    dimensions: Option<usize>,
    neighbors: Option<usize>,
    ridge: f64,
    /// Of each row, if the fit is supervised.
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
        let (dimensions, neighbors, supervised) =
            (self.dimensions, self.neighbors, self.classes.is_some());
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

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PlsiRequest {
    topics: Option<usize>,
    max_iterations: usize,
    tolerance: f64,
    beta: f64,
    background: f64,
    seed: u64,
}

impl PlsiRequest {
    /// Runs `fit`, and again with fewer topics if their default number is too high.
    pub fn fit<R>(&self, fit: impl Fn(PlsiOptions) -> Result<R, PlsiError>) -> Result<R> {
        let &Self { max_iterations, tolerance, background, seed, .. } = self;
        let temperature = Temperature::Fixed(self.beta);
        let fit = |topics| {
            fit(PlsiOptions {
                max_iterations,
                tolerance,
                background,
                seed,
                temperature,
                ..PlsiOptions::new(topics)
            })
        };
        Ok(match fit(self.topics.unwrap_or(DEFAULT_TOPICS)) {
            Err(PlsiError::TooManyTopics { max, .. }) if self.topics.is_none() => fit(max)?,
            result => result?,
        })
    }
}

pub fn plsi_attributes<T: Float>(
    py: Python<'_>,
    plsi: Plsi<T>,
    converged: bool,
    log_likelihood: Vec<f64>,
) -> Attributes<'_> {
    attributes!(py,
        shares: &plsi.mixing().shares,
        frequencies: plsi.background(),
        converged: converged,
        log_likelihood: log_likelihood,
        components: panel(py, plsi.into_topics()),
    )
}

#[pyfunction]
pub fn fit_plsi<'py>(counts: &Any<'py>, request: PlsiRequest) -> Attributes<'py> {
    fn typed<'py, T: Float>(matrix: &Any<'py>, request: PlsiRequest) -> Attributes<'py> {
        let counts = Sparse::<T>::of(matrix)?;
        let counts = counts.parts()?;
        let (plsi, report) = run(matrix.py(), usize::MAX, |progress| {
            let counts = counts.view()?;
            request.fit(|options| options.fit_from(counts, None, &**progress))
        })?;
        let fitted = plsi_attributes(matrix.py(), plsi, report.converged, report.log_likelihood)?;
        fitted.set_item("perplexity", report.perplexity)?;
        fitted.set_item("mixes", panel(matrix.py(), report.mixes)).map(|()| fitted)
    }
    in_precision!(counts, typed(counts, request))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Topics<'py> {
    components: Any<'py>,
    frequencies: Aligned<'py, f64>,
    shares: Vec<f64>,
    beta: f64,
    background: f64,
}

impl Topics<'_> {
    /// Hands `work` the counts and the topics, both with only the terms that the counts use.
    fn on_used_terms<T: Float, R: Send>(
        &self,
        matrix: &Any,
        work: impl FnOnce(CsrView<T>, Plsi<T>) -> Result<R> + Send,
    ) -> PyResult<R> {
        let (counts, components) =
            (Sparse::<T>::of(matrix)?, self.components.extract::<Matrix<T>>()?);
        let (counts, topics, frequencies) =
            (counts.parts()?, dense(&components)?, self.frequencies.as_slice()?);
        let (members, shares) = (vec![topics.ncols()], self.shares.clone());
        let mixing = Mixing {
            members,
            shares,
            beta: self.beta,
            document_prior: 0.0,
            background: self.background,
        };
        run(matrix.py(), counts.values.len() * topics.ncols() / 4, |_| {
            let counts = counts.view()?;
            check_rows(counts, topics.nrows())?;
            lsa_core::check_counts(counts, T::widen)?;
            let (counts, used) = drop_unused_columns(counts.to_owned());
            let some = Panel::from_fn(used.len(), topics.ncols(), |term, topic| {
                topics[(used[term], topic)]
            });
            work(
                counts.view(),
                Plsi::from_parts(
                    some,
                    used.iter().map(|&term| frequencies[term]).collect(),
                    mixing,
                ),
            )
        })
    }
}

#[pyfunction]
pub fn fold_in_plsi<'py>(counts: &Any<'py>, topics: Topics) -> PyResult<Any<'py>> {
    fn typed<'py, T: Float>(matrix: &Any<'py>, topics: Topics) -> PyResult<Any<'py>> {
        Ok(panel(
            matrix.py(),
            topics.on_used_terms::<T, _>(matrix, |counts, plsi| Ok(plsi.transform(counts)?))?,
        ))
    }
    in_precision!(counts, typed(counts, topics))
}

#[pyfunction]
pub fn held_out_perplexity(counts: &Any, topics: Topics) -> PyResult<f64> {
    fn typed<T: Float>(matrix: &Any, topics: Topics) -> PyResult<f64> {
        topics
            .on_used_terms::<T, _>(matrix, |counts, plsi| Ok(plsi.held_out(counts, 0)?.perplexity))
    }
    in_precision!(counts, typed(counts, topics))
}

/// Of the counts, under the mixes that folding them in gives.
#[pyfunction]
pub fn log_likelihood(counts: &Any, topics: Topics) -> PyResult<f64> {
    fn typed<T: Float>(matrix: &Any, topics: Topics) -> PyResult<f64> {
        topics.on_used_terms::<T, _>(matrix, |counts, plsi| {
            Ok(plsi.log_likelihood(counts, plsi.transform(counts)?.view()))
        })
    }
    in_precision!(counts, typed(counts, topics))
}
