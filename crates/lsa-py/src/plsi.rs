//! PLSI of scipy's matrices.

use anyhow::Result;
use lsa_core::{CsrView, Reducer};
use lsa_linalg::Panel;
use lsa_plsi::{Mixing, Plsi, PlsiError, PlsiOptions, Temperature};
use lsa_sparse::{check_rows, drop_unused_columns};
use pyo3::prelude::*;

use crate::arrays::{Aligned, Any, Float, Matrix, Sparse, dense, in_precision, panel};
use crate::attributes::{Attributes, attributes};
use crate::work::run;

const DEFAULT_TOPICS: usize = 10;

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
        let counts = Sparse::<T>::of(matrix)?;
        let components = self.components.extract::<Matrix<T>>()?;
        let counts = counts.parts()?;
        let topics = dense(&components)?;
        let frequencies = self.frequencies.as_slice()?;
        let members = vec![topics.ncols()];
        let shares = self.shares.clone();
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
            lsa_sparse::check_counts(counts, T::widen)?;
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

/// The log-likelihood of the counts, under the mixes that folding them in gives.
#[pyfunction]
pub fn log_likelihood(counts: &Any, topics: Topics) -> PyResult<f64> {
    fn typed<T: Float>(matrix: &Any, topics: Topics) -> PyResult<f64> {
        topics.on_used_terms::<T, _>(matrix, |counts, plsi| {
            Ok(plsi.log_likelihood(counts, plsi.transform(counts)?.view()))
        })
    }
    in_precision!(counts, typed(counts, topics))
}
