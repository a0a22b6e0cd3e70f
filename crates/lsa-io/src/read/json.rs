//! JSON Lines, and JSON arrays.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::fields::Selector;
use super::lines::Lines;
use super::text::join;
use super::{Problem, ReadError, Row, Rows};
use crate::Value;

pub(super) fn rows(mut lines: Lines, selector: &Selector) -> Result<Rows, ReadError> {
    let mut parser = Parser { selector: selector.clone(), names: [].into(), wanted: Vec::new() };
    if lines.peek()?.trim_ascii_start().starts_with(b"[") {
        return array(lines, parser);
    }
    let mut line = String::new();
    Ok(Rows::new(std::iter::from_fn(move || {
        loop {
            match lines.read_line(&mut line) {
                Ok(true) => {}
                end => return end.err().map(Err),
            }
            // Files that were joined end to end each bring their byte-order mark.
            let object = line.trim_start_matches('\u{feff}');
            if !object.trim().is_empty() {
                let number = lines.number;
                let row = parser
                    .parse(object, number, number, true)
                    .or_else(|_| parser.parse(&without_nan(object), number, number, true));
                return Some(row.map_err(|problem| lines.error(problem)));
            }
        }
    })))
}

/// An array is one record as far as the limit on length goes, and is read whole.
fn array(mut lines: Lines, mut parser: Parser) -> Result<Rows, ReadError> {
    let (mut line, text) = join(&mut lines, '\n', false)?.unwrap_or_default();
    let text =
        if text.contains("NaN") || text.contains("Infinity") { without_nan(&text) } else { text };
    let items: Vec<&RawValue> = serde_json::from_str(&text).map_err(|error| {
        lines.place.at(line + (error.line() as u64).saturating_sub(1)).error(describe(&error, true))
    })?;
    let span =
        |item: &RawValue| (item.get().as_ptr().addr() - text.as_ptr().addr(), item.get().len());
    let (spans, mut passed): (Vec<_>, _) = (items.into_iter().map(span).collect(), 0);
    Ok(Rows::new(spans.into_iter().zip(1..).map(move |((start, len), number)| {
        line += text[std::mem::replace(&mut passed, start)..start].matches('\n').count() as u64;
        let row = parser.parse(&text[start..][..len], line, number, false);
        row.map_err(|problem| lines.place.at(line).error(problem))
    })))
}

/// Remembers the names of the last object, which the next one usually has too.
struct Parser {
    selector: Selector,
    names: Arc<[String]>,
    wanted: Vec<bool>,
}

impl Parser {
    fn parse(&mut self, json: &str, line: u64, number: u64, is_line: bool) -> Result<Row, Problem> {
        let Object(mut fields) =
            serde_json::from_str(json).map_err(|error| describe(&error, is_line))?;
        if !fields.iter().map(|field| &*field.0).eq(self.names.iter()) {
            // Of a repeated name the last counts, as in other readers.
            let mut seen = HashSet::new();
            fields.reverse();
            fields.retain(|field| seen.insert(field.0.clone()));
            fields.reverse();
            self.names = fields.iter().map(|field| field.0.to_string()).collect();
            self.wanted = self.selector.wanted(&self.names);
        }
        let mut values = Vec::with_capacity(fields.len());
        for ((_, json), &is_wanted) in fields.iter().zip(&self.wanted) {
            check_nesting(json.get())?;
            values.push(if is_wanted { value(json.get())? } else { Value::Missing });
        }
        Ok(Row { line, number: Some(number), names: self.names.clone(), values })
    }
}

/// serde refuses 128 levels, but only of what it parses.
fn check_nesting(json: &str) -> Result<(), Problem> {
    let may_be_deep = json.starts_with(['[', '{'])
        && memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(127).is_some();
    match may_be_deep.then(|| serde_json::from_str::<serde_json::Value>(json)) {
        Some(Err(error)) if error.to_string().starts_with("recursion") => Err(Problem::TooDeep),
        _ => Ok(()),
    }
}

fn value(json: &str) -> Result<Value, Problem> {
    Ok(match json {
        "null" => Value::Empty,
        "true" | "false" => Value::Flag(json == "true"),
        _ if json.starts_with('"') => {
            let text = serde_json::from_str(json).or_else(|_| {
                serde_json::Deserializer::from_str(json).deserialize_bytes(WithoutHalves)
            });
            Value::Text(text.map_err(|error| describe(&error, false))?)
        }
        _ => json.parse().map_or_else(|_| Value::Json(json.into()), Value::Whole),
    })
}

/// With `null` for the `NaN` and `Infinity` that Python writes, though JSON has neither.
fn without_nan(json: &str) -> String {
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    let mut in_string = false;
    let mut is_escaped = false;
    while let Some(letter) = rest.chars().next() {
        let mut words = ["NaN", "Infinity", "-Infinity"].into_iter().filter(|_| !in_string);
        if let Some(after) = words.find_map(|word| rest.strip_prefix(word)) {
            mended += "null";
            rest = after;
            continue;
        }
        in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        mended.push(letter);
        rest = &rest[letter.len_utf8()..];
    }
    mended
}

/// Reads a string without the halves of emoji that programs leave when they cut text short.
struct WithoutHalves;

impl Visitor<'_> for WithoutHalves {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(bytes.utf8_chunks().map(|chunk| chunk.valid()).collect())
    }
}

/// A number as it is written, or the items of a flat list with spaces between them.
pub(super) fn as_text(json: &str) -> Option<String> {
    if !json.starts_with(['[', '{']) {
        return Some(json.into());
    }
    let item = |item: &RawValue| {
        let is_flat = !item.get().starts_with(['[', '{']);
        Some(is_flat.then(|| value(item.get()).ok())??.plain().into_owned())
    };
    let items = serde_json::from_str::<Vec<&RawValue>>(json).ok()?.into_iter().map(item);
    Some(items.collect::<Option<Vec<_>>>()?.join(" "))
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

/// Fields in their order. Values stay unparsed until they are needed.
#[derive(Default)]
struct Object<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        #[derive(serde::Deserialize)]
        struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

        while let Some((Name(name), value)) = map.next_entry()? {
            self.0.push((name, value));
        }
        Ok(self)
    }
}
