//! CSV and TSV.
//!
//! Quotes are read strictly: a lenient reader lets one that is never closed swallow later rows.

use super::fields::{Row, Selector};
use super::lines::{Lines, MAX_RECORD};
use super::{Entries, Entry, Problem, ReadError};

const DELIMITERS: [char; 4] = [',', '\t', ';', '|'];
/// The header is the first of this many lines that names the text field. Titles may come before it.
const HEADER_LINES: u64 = 20;

struct Table {
    lines: Lines,
    selector: Selector,
    delimiter: char,
    header: Vec<String>,
    rows: u64,
}

struct Cells<'a> {
    names: &'a [String],
    values: &'a [String],
}

pub(super) fn entries(mut lines: Lines, selector: Selector) -> Result<Entries, ReadError> {
    // For the message: the line that looks most like a header.
    let mut widest = (1, Vec::new());
    while let Some(line) = lines.next_line()?.filter(|_| lines.number <= HEADER_LINES) {
        let split =
            |delimiter| Some((delimiter, split(line.clone(), delimiter, || Ok(None)).ok()??));
        let mut readings: Vec<_> = DELIMITERS.into_iter().filter_map(split).collect();
        readings.sort_by_key(|reading| std::cmp::Reverse(reading.1.len()));
        for (delimiter, header) in readings {
            if selector.finds_text(&Cells { names: &header, values: &[] }) {
                let mut table = Table { lines, selector, delimiter, header, rows: 0 };
                return Ok(Box::new(std::iter::from_fn(move || table.next().transpose())));
            }
            if widest.1.len() < header.len().min(2) {
                widest = (lines.number, header);
            }
        }
    }
    Err(lines.place.at(widest.0).error(selector.no_text(widest.1.iter().map(String::as_str))))
}

impl Table {
    fn next(&mut self) -> Result<Option<Entry>, ReadError> {
        while let Some(line) = self.lines.next_line()? {
            let (number, place) = (self.lines.number, self.lines.place.at(self.lines.number));
            let values = split(line, self.delimiter, || self.lines.next_line())?
                .ok_or_else(|| place.error(Problem::Quote))?;
            let used = values
                .iter()
                .rposition(|value| !value.trim().is_empty())
                .map_or(0, |last| last + 1);
            if used > self.header.len() {
                return Err(
                    place.error(Problem::Ragged { found: used, expected: self.header.len() })
                );
            }
            if used > 0 {
                self.rows += 1;
                let entry = self.selector.select(
                    &Cells { names: &self.header, values: &values },
                    number,
                    self.rows,
                );
                if let Some(entry) = entry.map_err(|problem| place.error(problem))? {
                    return Ok(Some(entry));
                }
            }
        }
        self.selector.never_seen().map_or(Ok(None), |problem| Err(self.lines.place.error(problem)))
    }
}

/// The fields of the record that starts with `line`; `None` if a quote is not closed where a field ends.
fn split(
    mut line: String,
    delimiter: char,
    mut more: impl FnMut() -> Result<Option<String>, ReadError>,
) -> Result<Option<Vec<String>>, ReadError> {
    let (mut fields, mut at) = (Vec::new(), 0);
    let skip_spaces = |line: &str, at: usize| line.len() - line[at..].trim_start_matches(' ').len();
    loop {
        let opening = skip_spaces(&line, at);
        if line[opening..].starts_with('"') {
            let mut field = String::new();
            at = opening + 1;
            loop {
                let Some(quote) = line[at..].find('"') else {
                    field.extend([&line[at..], "\n"]);
                    let Some(next) = more()?.filter(|_| field.len() <= MAX_RECORD) else {
                        return Ok(None);
                    };
                    (line, at) = (next, 0);
                    continue;
                };
                field.push_str(&line[at..at + quote]);
                at += quote + 1;
                if !line[at..].starts_with('"') {
                    break;
                }
                field.push('"');
                at += 1;
            }
            fields.push(field);
            at = skip_spaces(&line, at);
        } else {
            let len = line[at..].find(delimiter).unwrap_or(line.len() - at);
            fields.push(line[at..at + len].into());
            at += len;
        }
        match line[at..].chars().next() {
            None => return Ok(Some(fields)),
            Some(next) if next == delimiter => at += 1,
            Some(_) => return Ok(None),
        }
    }
}

impl Row for Cells<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    fn text(&self, index: usize) -> Result<Option<String>, Problem> {
        let name = &self.names[index];
        match self.names.iter().filter(|other| *other == name).count() {
            1 => Ok(Some(self.values.get(index).cloned().unwrap_or_default())),
            _ => Err(Problem::RepeatedField(name.clone())),
        }
    }
}
