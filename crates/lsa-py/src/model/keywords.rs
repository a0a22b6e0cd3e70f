//! Keyword arguments, taken one by one as the types that they must have.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use lsa_rs::request::{Condition, Relation};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyMapping, PyString};

pyo3::import_exception!(lsa_rs._options, OptionError);

type Object<'py> = Bound<'py, PyAny>;

pub struct Keywords<'py> {
    /// Those that have not been taken yet.
    given: Vec<(String, Object<'py>)>,
    /// The names that were asked for.
    known: Vec<&'static str>,
}

impl<'py> FromPyObject<'_, 'py> for Keywords<'py> {
    type Error = PyErr;

    fn extract(options: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let pairs =
            options.cast::<PyDict>()?.iter().map(|(name, value)| Ok((name.extract()?, value)));
        Ok(Self { given: pairs.collect::<PyResult<_>>()?, known: Vec::new() })
    }
}

fn invalid(name: &str, value: &Object, cause: impl Display) -> PyErr {
    OptionError::new_err(format!("{name}={value:?} is not valid: {cause}"))
}

/// The items of a list, a tuple, a set or an array. Anything else is one item.
fn items<'py>(value: Object<'py>) -> PyResult<Vec<Object<'py>>> {
    match value.try_iter() {
        Ok(items) if !value.is_instance_of::<PyString>() => items.collect(),
        _ => Ok(vec![value]),
    }
}

/// A string or a number, as text.
fn spelled(name: &str, value: &Object) -> PyResult<String> {
    if !value.is_instance_of::<PyString>() && value.try_iter().is_ok() {
        return Err(invalid(name, value, "expected one string or number"));
    }
    Ok(value.str()?.to_string_lossy().into())
}

fn path(name: &str, value: &Object) -> PyResult<PathBuf> {
    value.extract().map_err(|_| invalid(name, value, "expected a path"))
}

impl<'py> Keywords<'py> {
    /// `None` stands for the default, as leaving the keyword out does.
    fn take(&mut self, name: &'static str) -> Option<Object<'py>> {
        self.known.push(name);
        let at = self.given.iter().position(|given| given.0 == name)?;
        Some(self.given.remove(at).1).filter(|value| !value.is_none())
    }

    /// Refuses a keyword that nothing took.
    pub fn finish(mut self) -> PyResult<()> {
        let Some((name, _)) = self.given.first() else { return Ok(()) };
        let is_like = |known: &&&str| {
            name.len() > 2 && known.len() > 2 && (known.contains(name) || name.contains(**known))
        };
        self.known.sort_unstable();
        let remedy = match self.known.iter().find(is_like) {
            Some(like) => format!("did you mean `{like}`?"),
            None => format!("the options are {}", self.known.join(", ")),
        };
        Err(OptionError::new_err(format!("there is no option `{name}` here; {remedy}")))
    }

    pub fn flag(&mut self, name: &'static str) -> PyResult<bool> {
        let Some(value) = self.take(name) else { return Ok(false) };
        value.extract().map_err(|_| invalid(name, &value, "expected True or False"))
    }

    pub fn count<T: TryFrom<u64>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        let narrow = |count: u64| T::try_from(count).ok();
        self.parsed_by(name, |text| {
            text.parse().ok().and_then(narrow).ok_or("expected a whole number from 0 up")
        })
    }

    pub fn number(&mut self, name: &'static str) -> PyResult<Option<f64>> {
        self.parsed_by(name, |text| text.parse().map_err(|_| "expected a number"))
    }

    /// A name, or anything else that has a spelling of its own.
    pub fn parsed<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.parsed_by(name, str::parse)
    }

    pub fn parsed_by<T, E: Display>(
        &mut self,
        name: &'static str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.take(name) else { return Ok(None) };
        if value.is_instance_of::<PyBool>() {
            return Err(invalid(name, &value, "it takes a value, and not True or False"));
        }
        parse(&spelled(name, &value)?).map(Some).map_err(|cause| invalid(name, &value, cause))
    }

    /// One number or several, such as `6` or `(1, 2)`.
    pub fn sizes<T, E: Display>(
        &mut self,
        name: &'static str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.take(name) else { return Ok(None) };
        let sizes = items(value.clone())?.into_iter().map(|size| spelled(name, &size));
        let joined = sizes.collect::<PyResult<Vec<_>>>()?.join(",");
        parse(&joined).map(Some).map_err(|cause| invalid(name, &value, cause))
    }

    /// One string or several. An empty list is not the same as none.
    pub fn texts(&mut self, name: &'static str) -> PyResult<Option<Vec<String>>> {
        let Some(value) = self.take(name) else { return Ok(None) };
        items(value)?.iter().map(|item| spelled(name, item)).collect::<PyResult<_>>().map(Some)
    }

    pub fn path(&mut self, name: &'static str) -> PyResult<Option<PathBuf>> {
        self.take(name).map(|value| path(name, &value)).transpose()
    }

    pub fn paths(&mut self, name: &'static str) -> PyResult<Vec<PathBuf>> {
        let Some(value) = self.take(name) else { return Ok(Vec::new()) };
        items(value)?.iter().map(|item| path(name, item)).collect()
    }

    /// Fields with the value, or the values, that each may have; or strings such as `"year=2020"`.
    pub fn filters(&mut self, name: &'static str) -> PyResult<Vec<Condition>> {
        let Some(value) = self.take(name) else { return Ok(Vec::new()) };
        let Ok(fields) = value.cast::<PyMapping>() else {
            let parse = |item| {
                spelled(name, item)?
                    .parse::<Condition>()
                    .map_err(|cause| invalid(name, item, cause))
            };
            return items(value.clone())?.iter().map(parse).collect();
        };
        let mut filters = Vec::new();
        for pair in fields.items()? {
            let (field, allowed): (Object, Object) = pair.extract()?;
            let values =
                items(allowed)?.iter().map(|item| spelled(name, item)).collect::<PyResult<_>>()?;
            filters.push(Condition {
                field: spelled(name, &field)?,
                relation: Relation::Is,
                values,
            });
        }
        Ok(filters)
    }

    /// [`filters`](Self::filters) for reading, where each field needs a value.
    pub fn filters_for_reading(&mut self, name: &'static str) -> PyResult<Vec<Condition>> {
        let filters = self.filters(name)?;
        if filters.iter().any(|filter| filter.values.is_empty()) {
            let problem = format!("a field of `{name}` has no value, so nothing would be read");
            return Err(OptionError::new_err(problem));
        }
        Ok(filters)
    }
}
