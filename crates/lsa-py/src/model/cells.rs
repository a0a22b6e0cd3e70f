//! Python's values as the cells of a table, and rows of results as Python's values.

use std::path::PathBuf;

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use lsa_io::{Cell, fields_of};
use lsa_rs::{Input, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};
use serde::Serialize;

/// A path, or named columns of one length.
#[derive(FromPyObject)]
pub enum Documents<'py> {
    Columns(Vec<(String, Vec<Bound<'py, PyAny>>)>),
    Path(PathBuf),
}

impl Documents<'_> {
    /// How many rows it has, and about how long its text is. `None` for a path.
    pub fn rows_and_size(&self) -> Option<(usize, usize)> {
        let Self::Columns(columns) = self else { return None };
        let cells = columns.iter().flat_map(|column| &column.1);
        Some((columns.first()?.1.len(), cells.map(|cell| cell.len().unwrap_or(1)).sum()))
    }

    pub fn into_input(self) -> PyResult<Input> {
        let columns = match self {
            Self::Path(path) => return Ok(path.into()),
            Self::Columns(columns) => columns,
        };
        let len = columns.iter().map(|column| column.1.len()).min().unwrap_or(0);
        let row = |row: usize| columns.iter().map(|column| cell(&column.1[row])).collect();
        let rows = (0..len).map(row).collect::<PyResult<_>>()?;
        Ok(Input::table(columns.into_iter().map(|column| column.0).collect(), rows))
    }
}

/// What has no type of its own in a table becomes its text, as does a time with a zone.
fn cell(value: &Bound<PyAny>) -> PyResult<Value> {
    Ok(if let Ok(text) = value.cast::<PyString>() {
        Value::Text(text.to_string_lossy().into())
    } else if value.is_none() {
        Value::Empty
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Value::Flag(flag.is_true())
    } else if let Ok(number) = value.cast::<PyFloat>() {
        Value::Number(number.value())
    } else if value.is_instance_of::<PyInt>()
        && let Ok(whole) = value.extract()
    {
        Value::Whole(whole)
    } else if let Ok(moment) = value.extract::<NaiveDateTime>() {
        Value::Moment(moment)
    } else if !value.hasattr("hour")?
        && let Ok(day) = value.extract::<NaiveDate>()
    {
        Value::Date(day)
    } else if let Ok(duration) = value.extract::<TimeDelta>() {
        Value::Duration(duration)
    } else {
        Value::Text(value.str()?.to_string_lossy().into())
    })
}

/// A dictionary for each row, equal to what `json.loads` makes of the command's output.
pub fn dictionaries<'py>(py: Python<'py>, rows: &[impl Serialize]) -> PyResult<Bound<'py, PyList>> {
    // Rows share their keys, which saves making and hashing a string for each field.
    let mut keys = Vec::<(String, Bound<PyString>)>::new();
    let list = PyList::empty(py);
    for row in rows {
        let dictionary = PyDict::new(py);
        for (name, cell) in fields_of(row) {
            let at = keys.iter().position(|key| key.0 == name).unwrap_or_else(|| {
                keys.push((name.to_string(), PyString::new(py, &name)));
                keys.len() - 1
            });
            dictionary.set_item(&keys[at].1, object(py, &cell)?)?;
        }
        list.append(dictionary)?;
    }
    Ok(list)
}

fn object<'py>(py: Python<'py>, cell: &Cell) -> PyResult<Bound<'py, PyAny>> {
    let finite = |number: f64| number.is_finite().then_some(number).into_bound_py_any(py);
    // By its shortest digits, so that 0.1 does not become 0.10000000149.
    let widened = |number: &f32| finite(number.to_string().parse().unwrap_or(f64::NAN));
    match cell {
        Cell::Empty => Ok(py.None().into_bound(py)),
        Cell::Flag(flag) => flag.into_bound_py_any(py),
        Cell::Whole(count) => count.into_bound_py_any(py),
        Cell::Single(number) => widened(number),
        Cell::Double(number) => finite(*number),
        Cell::Text(text) => text.into_bound_py_any(py),
        Cell::List(items) => items
            .iter()
            .map(|item| object(py, item))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(py),
        Cell::Record(fields) => {
            let dictionary = PyDict::new(py);
            fields
                .iter()
                .try_for_each(|(name, cell)| dictionary.set_item(name, object(py, cell)?))?;
            Ok(dictionary.into_any())
        }
        Cell::Vector(numbers) => {
            numbers.iter().map(widened).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
    }
}
