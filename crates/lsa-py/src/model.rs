//! The model file, and the commands on it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use lsa_cli::embed::{Call, Outcome};
use lsa_linalg::Panel;
use lsa_model::{Model, Vectors};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::arrays::{csr, panel, texts};
use crate::cells::cell;
use crate::work::run;

#[pyclass(frozen, module = "lsa_rs._native")]
pub struct NativeModel(Arc<Model>);

#[pymethods]
impl NativeModel {
    /// From the bytes of a model file, for pickle.
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        run(py, bytes.len(), |_| Ok(Self(Model::from_bytes(bytes)?.into())))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let mut bytes = Vec::new();
        run(py, usize::MAX, |_| Ok(self.0.write_to(&mut bytes)?))?;
        Ok((PyBytes::new(py, &bytes),))
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        run(py, 0, |_| {
            Ok(Self(Model::open(&path).with_context(|| path.display().to_string())?.into()))
        })
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        run(py, usize::MAX, |_| lsa_cli::embed::save(&self.0, &path))
    }

    /// The vectors, dense or as the parts of a sparse matrix, and the rows that are empty.
    fn transform<'py>(
        &self,
        py: Python<'py>,
        documents: Vec<Bound<'py, PyString>>,
    ) -> PyResult<(Bound<'py, PyAny>, Vec<usize>)> {
        let (texts, bytes) = texts(&documents);
        let found = run(py, bytes, |_| Ok(self.0.transform(&texts)?))?;
        Ok(match found.vectors {
            Vectors::Dense(vectors) => (panel(py, vectors), found.empty),
            Vectors::Sparse(rows) => (csr(py, rows)?, found.empty),
        })
    }

    fn ids(&self, py: Python) -> PyResult<Vec<String>> {
        let name = |row| Ok(self.0.documents().name(row)?.into_owned());
        run(py, 0, |_| (0..self.0.info().documents).map(name).collect())
    }

    fn terms(&self, py: Python) -> PyResult<Vec<&str>> {
        run(py, 0, |_| (0..self.0.info().terms).map(|column| Ok(self.0.term(column)?)).collect())
    }

    fn document_vectors<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(panel(
            py,
            run(py, usize::MAX, |_| Ok(Panel::<f32>::copy_of(self.0.document_vectors()?)))?,
        ))
    }

    fn term_vectors<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(panel(py, run(py, usize::MAX, |_| Ok(self.0.term_vectors()?))?))
    }
}

type Column<'py> = (String, Vec<Bound<'py, PyAny>>);

/// Runs a command on a model and on columns of one length. Gives what it printed, its warnings, and a new model.
#[pyfunction]
pub fn call<'py>(
    py: Python<'py>,
    arguments: Vec<OsString>,
    model: Option<&NativeModel>,
    columns: Vec<Column<'py>>,
) -> PyResult<(Bound<'py, PyBytes>, Vec<String>, Option<NativeModel>)> {
    let len = columns.iter().map(|column| column.1.len()).min().unwrap_or(0);
    let row = |row: usize| columns.iter().map(|column| cell(&column.1[row])).collect();
    let call = Call {
        model: model.map(|model| model.0.clone()),
        columns: columns.iter().map(|column| column.0.clone()).collect(),
        rows: (0..len).map(row).collect::<PyResult<_>>()?,
    };
    let Outcome { output, warnings, model } =
        run(py, usize::MAX, |progress| Ok(call.run(&arguments, progress.clone())?))?;
    Ok((PyBytes::new(py, &output), warnings, model.map(|model| NativeModel(model.into()))))
}

/// The `lsa` command, with its exit status.
#[pyfunction]
pub fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| lsa_cli::run(arguments))
}
