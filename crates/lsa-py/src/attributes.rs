//! What a fit gives Python: values by name.

use pyo3::prelude::*;
use pyo3::types::PyDict;

pub type Attributes<'py> = PyResult<Bound<'py, PyDict>>;

macro_rules! attributes {
    ($py:expr, $($name:ident: $value:expr),* $(,)?) => {{
        let attributes = pyo3::types::PyDict::new($py);
        $(attributes.set_item(stringify!($name), $value)?;)*
        Ok(attributes)
    }};
}
pub(crate) use attributes;
