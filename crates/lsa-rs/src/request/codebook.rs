//! Reading a codebook: a table with the columns `name` and `words`.

use std::path::Path;

use lsa_io::{Problem, ReadOptions, Reader};
use lsa_model::Code;

use crate::error::{Error, Result, about};

/// A row without a name is left out, and one without words has its name as its keyword.
pub(crate) fn read(path: &Path) -> Result<Vec<Code>> {
    let options = ReadOptions {
        text_fields: vec!["name".into()],
        kept_fields: vec!["words".into()],
        ..ReadOptions::default()
    };
    let mut reader = Reader::open(&[path], &options)?;
    let names =
        reader.by_ref().map(|row| Ok(row?.text)).collect::<Result<Vec<_>, lsa_io::ReadError>>();
    let names = names.map_err(|error| match error.problem {
        Problem::NoField { .. } | Problem::NoHeader(_) | Problem::DoesNotApply { .. } => {
            Error::input(format!("{}: a codebook is a table with the columns `name` and `words`; give it that header", path.display()))
        }
        _ => error.into(),
    })?;
    let code = |(name, words): (String, String)| {
        let words = if words.trim().is_empty() { &name } else { &words };
        let words = words
            .split([',', ';', '\n', '，', '、'])
            .map(str::trim)
            .filter(|word| !word.is_empty());
        Code { words: words.map(String::from).collect(), name: name.trim().into() }
    };
    let mut codes: Vec<_> = names.into_iter().zip(reader.take_kept().concat()).map(code).collect();
    codes.retain(|code| !code.name.is_empty());
    match codes.is_empty() {
        true => about(
            Some(path.display()),
            Err(Error::input("the codebook has no names; give each row one")),
        ),
        false => Ok(codes),
    }
}
