//! JSON Lines, and JSON arrays.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::fields::{Row, Selector};
use super::lines::Lines;
use super::text::join;
use super::{Entries, Entry, Problem, ReadError};

/// Values stay unparsed until they are needed, so a number keeps all its digits.
type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn entries(mut lines: Lines, mut selector: Selector) -> Result<Entries, ReadError> {
    if lines.peek()?.trim_ascii_start().starts_with(b"[") {
        return Ok(Box::new(array(lines, selector)?.into_iter().map(Ok)));
    }
    Ok(Box::new(std::iter::from_fn(move || next(&mut lines, &mut selector).transpose())))
}

/// An array is one record as far as the limit on length goes, and is read whole.
fn array(mut lines: Lines, mut selector: Selector) -> Result<Vec<Entry>, ReadError> {
    let (first_line, text) = join(&mut lines, '\n', false)?.unwrap_or_default();
    let items: Vec<&RawValue> = serde_json::from_str(&text).map_err(|error| {
        lines.place.at(first_line + error.line() as u64 - 1).error(describe(&error, true))
    })?;
    let (mut entries, mut line, mut passed) = (Vec::new(), first_line, 0);
    for (item, number) in items.into_iter().map(RawValue::get).zip(1..) {
        let start = item.as_ptr().addr() - text.as_ptr().addr();
        line += text[std::mem::replace(&mut passed, start)..start].matches('\n').count() as u64;
        let object = serde_json::from_str::<Object>(item).map_err(|error| describe(&error, false));
        let entry = object.and_then(|object| selector.select(&object, line, number));
        entries.extend(entry.map_err(|problem| lines.place.at(line).error(problem))?);
    }
    selector.never_seen().map_or(Ok(entries), |problem| Err(lines.place.error(problem)))
}

fn next(lines: &mut Lines, selector: &mut Selector) -> Result<Option<Entry>, ReadError> {
    while let Some(line) = lines.next_line()? {
        // Files that were joined end to end each bring their byte-order mark.
        let line = line.trim_start_matches('\u{feff}');
        if line.trim().is_empty() {
            continue;
        }
        let object = serde_json::from_str::<Object>(line).map_err(|error| describe(&error, true));
        let entry = object.and_then(|object| selector.select(&object, lines.number, lines.number));
        if let Some(entry) = entry.map_err(|problem| lines.error(problem))? {
            return Ok(Some(entry));
        }
    }
    selector.never_seen().map_or(Ok(None), |problem| Err(lines.place.error(problem)))
}

/// Whether text of unknown format starts as JSON Lines does.
pub(super) fn starts_with_object(start: &[u8]) -> bool {
    start
        .trim_ascii_start()
        .strip_prefix(b"{")
        .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}

/// serde's message, without its line number, which counts from the start of the record.
fn describe(error: &serde_json::Error, with_column: bool) -> Problem {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
    let column =
        if with_column { format!(" at column {}", error.column().max(1)) } else { String::new() };
    Problem::Json(format!("invalid JSON{column} ({cause:.120})"))
}

impl Row for Object<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.keys().map(String::as_str)
    }

    fn text(&self, index: usize) -> Result<Option<String>, Problem> {
        let json = self.values().nth(index).map_or("null", |value| value.get());
        if !json.starts_with('[') {
            return scalar(json);
        }
        let items: Vec<&RawValue> =
            serde_json::from_str(json).map_err(|error| describe(&error, false))?;
        let parts =
            items.iter().map(|item| scalar(item.get())).collect::<Result<Option<Vec<_>>, _>>()?;
        Ok(parts.map(|parts| parts.join(" ")))
    }
}

fn scalar(json: &str) -> Result<Option<String>, Problem> {
    match json.as_bytes() {
        [b'"', ..] => serde_json::from_str(json).map(Some).map_err(|error| describe(&error, false)),
        [b'{' | b'[', ..] => Ok(None),
        b"null" => Ok(Some(String::new())),
        _ => Ok(Some(json.into())),
    }
}
