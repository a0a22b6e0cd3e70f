//! TF-IDF and PPMI of scipy's matrices.

use lsa_core::{Csr, map_entries};
use lsa_weight::{Association, Global, Local, Norm, PmiOptions, Scheme, Weigher};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::{Float, Sparse, csr, in_precision};
use crate::work::run;

type Any<'py> = Bound<'py, PyAny>;

#[pyfunction]
pub fn inverse_frequencies<'py>(counts: &Any<'py>, smooth: bool) -> PyResult<Any<'py>> {
    fn typed<'py, T: Float>(matrix: &Any<'py>, global: Global) -> PyResult<Any<'py>> {
        let counts = Sparse::<T>::of(matrix)?;
        let counts = counts.parts()?;
        let weigher = run(matrix.py(), counts.values.len(), |_| {
            Ok(Scheme { global, ..Scheme::RAW }.fit(counts.view()?)?)
        })?;
        Ok(weigher.term_weights.into_pyarray(matrix.py()).into_any())
    }
    in_precision!(
        counts,
        typed(counts, if smooth { Global::SklearnIdf } else { Global::IdfPlusOne })
    )
}

#[pyfunction]
pub fn tfidf<'py>(
    counts: &Any<'py>,
    idf: PyReadonlyArray1<f64>,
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
    contexts: PyReadonlyArray1<f64>,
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
