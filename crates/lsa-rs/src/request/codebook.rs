//! Reading a codebook: a table with the columns `name` and `words`.

use std::collections::BTreeMap;
use std::path::Path;

use lsa_io::{Problem, ReadError, ReadOptions, Reader};
use lsa_model::Code;

use crate::error::{Error, Result, about};

const NO_NAMES: &str = "the codebook has no names; give each row one";

/// The cells of two columns, row by row. `second` may be empty in a row.
fn columns(path: &Path, [first, second]: [&str; 2]) -> Result<Vec<(String, String)>> {
    let options = ReadOptions {
        text_fields: vec![first.into()],
        kept_fields: vec![second.into()],
        ..ReadOptions::default()
    };
    let mut reader = Reader::open(&[path], &options)?;
    let cells = reader.by_ref().map(|row| Ok(row?.text)).collect::<Result<Vec<_>, ReadError>>();
    let cells = cells.map_err(|error| match error.problem {
        Problem::NoField { .. } | Problem::NoHeader(_) | Problem::DoesNotApply { .. } => Error::input(format!(
            "{}: a codebook is a table with the columns `{first}` and `{second}`; give it that header",
            path.display()
        )),
        _ => error.into(),
    })?;
    Ok(cells.into_iter().zip(reader.take_kept().concat()).collect())
}

/// The name that each theme is to have, by its place from 0. An empty one drops the theme.
pub(crate) fn read_names(path: &Path) -> Result<Vec<(usize, String)>> {
    let mut names = BTreeMap::new();
    for (name, theme) in columns(path, ["name", "theme"])? {
        let number = theme
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|&number| number >= 1.0 && number.fract() == 0.0);
        let number = number.map(|number| number as usize);
        let problem = match number.map(|number| names.insert(number - 1, name.trim().to_owned())) {
            Some(None) => continue,
            Some(Some(_)) => format!("theme {theme} has two rows; keep one"),
            None => format!(
                "`{name:.60}` has no theme's number, but `{theme:.60}`; to add a theme, fit again with --codebook"
            ),
        };
        return about(Some(path.display()), Err(Error::input(problem)));
    }
    if names.values().all(String::is_empty) {
        return about(Some(path.display()), Err(Error::input(NO_NAMES)));
    }
    Ok(names.into_iter().collect())
}

/// A row without a name is left out, and one without words has its name as its keyword.
pub(crate) fn read(path: &Path) -> Result<Vec<Code>> {
    let code = |(name, words): (String, String)| {
        let words = if words.trim().is_empty() { &name } else { &words };
        let words = words
            .split([',', ';', '\n', '，', '、'])
            .map(str::trim)
            .filter(|word| !word.is_empty());
        Code { words: words.map(String::from).collect(), name: name.trim().into() }
    };
    let mut codes: Vec<_> = columns(path, ["name", "words"])?.into_iter().map(code).collect();
    codes.retain(|code| !code.name.is_empty());
    match codes.is_empty() {
        true => about(Some(path.display()), Err(Error::input(NO_NAMES))),
        false => Ok(codes),
    }
}
