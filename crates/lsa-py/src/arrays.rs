//! numpy's arrays as the stages' matrices, and back, without copying the entries.

use std::borrow::Cow;

use anyhow::{Result, anyhow};
use lsa_core::{Csr, CsrView};
use lsa_linalg::faer::MatRef;
use lsa_linalg::{Panel, Real};
use numpy::ndarray::{Array1, Dimension, Ix1, Ix2, s};
use numpy::{Element, IntoPyArray, PyReadonlyArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// `f32` or `f64`.
pub trait Float: Real + Element + Into<f64> + Serialize + DeserializeOwned {}

impl Float for f32 {}
impl Float for f64 {}

pub type Any<'py> = Bound<'py, PyAny>;

/// Calls a generic function with the precision of a matrix, which must be `float32` or `float64`.
macro_rules! in_precision {
    ($matrix:expr, $function:ident($($argument:expr),* $(,)?)) => {
        match $matrix.getattr("dtype")?.getattr("itemsize")?.extract::<usize>()? {
            4 => $function::<f32>($($argument),*),
            _ => $function::<f64>($($argument),*),
        }
    };
}
pub(crate) use in_precision;

/// A borrowed array; or a copy, if its entries are not aligned, as those from a socket may not be.
pub struct Aligned<'py, T: Element, D: Dimension = Ix1>(PyReadonlyArray<'py, T, D>);

pub type Matrix<'py, T> = Aligned<'py, T, Ix2>;

impl<'a, 'py, T: Element + 'a, D: Dimension + 'a> FromPyObject<'a, 'py> for Aligned<'py, T, D> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        let array: PyReadonlyArray<T, D> = object.extract()?;
        Ok(Self(if array.is_aligned() { array } else { array.call_method0("copy")?.extract()? }))
    }
}

impl<'py, T: Element, D: Dimension> std::ops::Deref for Aligned<'py, T, D> {
    type Target = PyReadonlyArray<'py, T, D>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// The arrays of scipy's canonical CSR matrix, with 32-bit indices.
pub struct Sparse<'py, T: Element> {
    shape: (usize, usize),
    offsets: Vec<u64>,
    indices: Aligned<'py, i32>,
    values: Aligned<'py, T>,
}

/// A [`Sparse`] that may cross threads, and is not yet checked.
#[derive(Clone, Copy)]
pub struct Unchecked<'a, T> {
    shape: (usize, usize),
    offsets: &'a [u64],
    indices: &'a [u32],
    pub values: &'a [T],
}

impl<'py, T: Element> Sparse<'py, T> {
    pub fn of(matrix: &Bound<'py, PyAny>) -> PyResult<Self> {
        let offsets: Aligned<u64> = matrix.getattr("offsets")?.extract()?;
        Ok(Self {
            shape: matrix.getattr("shape")?.extract()?,
            offsets: offsets.as_slice()?.to_vec(),
            indices: matrix.getattr("indices")?.extract()?,
            values: matrix.getattr("values")?.extract()?,
        })
    }

    pub fn parts(&self) -> PyResult<Unchecked<'_, T>> {
        let indices = bytemuck::cast_slice(self.indices.as_slice()?);
        let values = self.values.as_slice()?;
        Ok(Unchecked { shape: self.shape, offsets: &self.offsets, indices, values })
    }
}

impl<'a, T> Unchecked<'a, T> {
    pub fn view(self) -> Result<CsrView<'a, T>> {
        CsrView::try_new(self.shape, self.offsets, self.indices, self.values)
            .map_err(|error| anyhow!("the sparse matrix is malformed: {}", error.3))
    }
}

/// A contiguous array, by rows or by columns.
pub fn dense<'a, T: Element>(array: &'a Matrix<T>) -> PyResult<MatRef<'a, T>> {
    let values = array.as_slice()?;
    let shape = array.shape();
    Ok(match array.is_c_contiguous() {
        true => MatRef::from_row_major_slice(values, shape[0], shape[1]),
        false => MatRef::from_column_major_slice(values, shape[0], shape[1]),
    })
}

/// A copy of a matrix of `float32` or `float64`.
pub fn to_panel<T: Real>(array: &Any) -> PyResult<Panel<T>> {
    Ok(match array.extract::<Matrix<f32>>() {
        Ok(array) => Panel::copy_of(dense(&array)?),
        Err(_) => Panel::copy_of(dense(&array.extract::<Matrix<f64>>()?)?),
    })
}

pub fn panel<T: Float>(py: Python<'_>, panel: Panel<T>) -> Bound<'_, PyAny> {
    let shape = (panel.rows(), panel.cols());
    let (buffer, range) = panel.into_buffer();
    let entries = Array1::from_vec(buffer).slice_move(s![range]);
    entries.into_shape_with_order(shape).expect("it has so many").into_pyarray(py).into_any()
}

/// scipy's `(data, indices, indptr)`, and the shape.
pub fn csr<T: Element>(py: Python<'_>, matrix: Csr<T>) -> PyResult<Bound<'_, PyAny>> {
    let shape = matrix.shape();
    let (offsets, indices, values) = matrix.into_raw_storage();
    let indices = bytemuck::cast_vec::<_, i32>(indices).into_pyarray(py);
    let offsets = match i32::try_from(values.len()) {
        Ok(_) => {
            offsets.iter().map(|&end| end as i32).collect::<Vec<_>>().into_pyarray(py).into_any()
        }
        Err(_) => bytemuck::cast_vec::<_, i64>(offsets).into_pyarray(py).into_any(),
    };
    Ok(((values.into_pyarray(py), indices, offsets), shape).into_pyobject(py)?.into_any())
}

/// The strings' own UTF-8, and how many bytes that is. Half a surrogate pair becomes U+FFFD.
pub fn texts<'a>(strings: &'a [Bound<PyString>]) -> (Vec<Cow<'a, str>>, usize) {
    let texts: Vec<_> = strings.iter().map(|string| string.to_string_lossy()).collect();
    let bytes = texts.iter().map(|text| text.len() + 1).sum();
    (texts, bytes)
}
