//! Python's values as the cells of a table.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use lsa_io::Value;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyString};

/// What has no type of its own in a table becomes its text, as does a time with a zone.
pub fn cell(value: &Bound<PyAny>) -> PyResult<Value> {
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
