//! TF-IDF and PPMI of scipy's matrices.

use lsa_core::Csr;
use lsa_sparse::map_entries;
use lsa_weight::{Association, Global, Local, Norm, PmiOptions, Scheme, Statistics, Weigher};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::arrays::{Aligned, Any, Float, Sparse, csr, in_precision};
use crate::work::{exception, run};

#[pyfunction]
pub fn document_frequencies<'py>(counts: &Any<'py>) -> PyResult<Any<'py>> {
    fn typed<'py, T: Float>(matrix: &Any<'py>) -> PyResult<Any<'py>> {
        let counts = Sparse::<T>::of(matrix)?;
        let counts = counts.parts()?;
        let statistics = run(matrix.py(), counts.values.len(), |_| {
            Ok(Statistics::measure(counts.view()?, false)?)
        })?;
        Ok(statistics.df.into_pyarray(matrix.py()).into_any())
    }
    in_precision!(counts, typed(counts))
}

#[pyfunction]
pub fn inverse_frequencies<'py>(
    df: Aligned<'py, u64>,
    documents: u64,
    smooth: bool,
) -> PyResult<Any<'py>> {
    let global = if smooth { Global::SklearnIdf } else { Global::IdfPlusOne };
    let statistics = Statistics::new(documents, df.as_slice()?.to_vec());
    let weigher = Scheme { global, ..Scheme::RAW }.fit_statistics(&statistics);
    let weights = weigher.map_err(|error| exception(error.into()))?.term_weights;
    Ok(weights.into_pyarray(df.py()).into_any())
}

#[pyfunction]
pub fn tfidf<'py>(
    counts: &Any<'py>,
    idf: Aligned<f64>,
    sublinear: bool,
    norm: Option<&str>,
) -> PyResult<Any<'py>> {
    fn typed<'py, T: Float>(matrix: &Any<'py>, scheme: Scheme, idf: &[f64]) -> PyResult<Any<'py>> {
        let counts = Sparse::<T>::of(matrix)?;
        let counts = counts.parts()?;
        let weights = run(matrix.py(), counts.values.len(), |_| {
            let weigher =
                Weigher { scheme, term_weights: Vec::new(), mean_length: 1.0, mean_distinct: 1.0 };
            Ok(weigher.transform_with::<T, T>(counts.view()?, idf)?)
        })?;
        csr(matrix.py(), weights)
    }
    let local = if sublinear { Local::PlainLog } else { Local::Raw };
    let norm = norm.map_or(Norm::None, |name| if name == "l1" { Norm::L1 } else { Norm::L2 });
    in_precision!(counts, typed(counts, Scheme { local, norm, ..Scheme::RAW }, idf.as_slice()?))
}

#[pyfunction]
pub fn column_totals<'py>(counts: &Any<'py>) -> PyResult<Any<'py>> {
    fn typed<'py, T: Float>(matrix: &Any<'py>) -> PyResult<Any<'py>> {
        let counts = Sparse::<T>::of(matrix)?;
        let counts = counts.parts()?;
        let totals = run(matrix.py(), counts.values.len(), |_| {
            let counts = [counts.view()?.map(|count| count.widen())];
            Ok(PmiOptions::new(Association::Ppmi).fit(&counts[..])?.column_totals)
        })?;
        Ok(totals.into_pyarray(matrix.py()).into_any())
    }
    in_precision!(counts, typed(counts))
}

#[pyfunction]
pub fn ppmi<'py>(
    counts: &Any<'py>,
    contexts: Aligned<f64>,
    shift: f64,
    smoothing: f64,
) -> PyResult<Any<'py>> {
    fn typed<'py, T: Float>(
        matrix: &Any<'py>,
        options: PmiOptions,
        contexts: &[f64],
    ) -> PyResult<Any<'py>> {
        let counts = Sparse::<T>::of(matrix)?;
        let counts = counts.parts()?;
        let weights: Csr<T> = run(matrix.py(), counts.values.len(), |_| {
            let counts = [counts.view()?.map(|count| count.widen())];
            Ok(map_entries(
                options.fit_against(&counts[..], Some(contexts))?.weigh(0, counts[0].view()),
                T::of,
            ))
        })?;
        csr(matrix.py(), weights)
    }
    let options = PmiOptions { shift, smoothing, ..PmiOptions::new(Association::Ppmi) };
    in_precision!(counts, typed(counts, options, contexts.as_slice()?))
}
