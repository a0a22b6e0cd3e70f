//! CSV and TSV.
//!
//! Quotes are read strictly: a lenient reader lets one that is never closed swallow later rows.

use std::collections::VecDeque;
use std::sync::Arc;

use super::fields::Selector;
use super::lines::Lines;
use super::source::extension;
use super::{Dialect, HEADER_ROWS, Origin, Problem, ReadError, Row, Rows};
use crate::Value;

const DELIMITERS: [char; 4] = [',', '\t', ';', '|'];
/// A longer row is cut here, and so is too long for its header.
const MAX_FIELDS: usize = 1 << 20;

struct Parser {
    lines: Lines,
    delimiter: char,
    names: Arc<[String]>,
    rows: u64,
    /// Whether a line break in a field stays as it is written, and does not become LF.
    keeps_breaks: bool,
    /// The lines that an unclosed quote ran over, to be read as rows after all.
    again: VecDeque<Line>,
}

struct Line {
    number: u64,
    text: String,
    ending: &'static str,
    /// If it could not be decoded, which spoils the whole of its row.
    error: Option<ReadError>,
}

pub(super) fn rows(mut lines: Lines, selector: &Selector) -> Result<Rows, ReadError> {
    let alone = |line: &str, delimiter| split(line, delimiter, || Ok(None)).ok().flatten();
    // For the message: the line that looks most like a header.
    let mut widest = (1, Vec::new());
    let mut above = Vec::<String>::new();
    while let Some(line) = lines.next_line()?.filter(|_| lines.number <= HEADER_ROWS) {
        let reading = |delimiter| Some((delimiter, alone(&line, delimiter)?));
        let mut readings: Vec<_> = DELIMITERS.into_iter().filter_map(reading).collect();
        readings.sort_by_key(|reading| std::cmp::Reverse(reading.1.len()));
        for (delimiter, header) in readings {
            if selector.finds_text(&header) {
                let title = |line: String| {
                    let cells = alone(&line, delimiter).unwrap_or_else(|| vec![line]);
                    cells.into_iter().map(Value::Text).collect()
                };
                let dialect = Dialect {
                    delimiter: delimiter as u8,
                    is_named_tsv: extension(&lines.place.path) == "tsv",
                    line_end: lines.ending()?,
                    encoding: lines.encoding(),
                    has_mark: lines.has_mark,
                };
                let mut parser = Parser {
                    lines,
                    delimiter,
                    names: header.into(),
                    rows: 0,
                    keeps_breaks: selector.wants_all,
                    again: VecDeque::new(),
                };
                return Ok(Rows {
                    rows: Box::new(std::iter::from_fn(move || parser.next().transpose())),
                    titles: above.into_iter().map(title).collect(),
                    origin: Origin::Delimited(dialect),
                });
            }
            if widest.1.len() < header.len().min(2) {
                widest = (lines.number, header);
            }
        }
        above.push(line);
    }
    Err(lines.place.at(widest.0).error(selector.no_text(&widest.1)))
}

impl Parser {
    fn next_line(&mut self) -> Result<Option<Line>, ReadError> {
        if let Some(line) = self.again.pop_front() {
            return Ok(Some(line));
        }
        let mut text = String::new();
        let error = match self.lines.read_line(&mut text) {
            Ok(true) => None,
            Err(error) if error.problem.is_local() => Some(error),
            end => return end.map(|_| None),
        };
        let ending = if self.keeps_breaks { self.lines.ending()? } else { "\n" };
        Ok(Some(Line { number: self.lines.number, text, ending, error }))
    }

    fn next(&mut self) -> Result<Option<Row>, ReadError> {
        let Some(first) = self.next_line()? else { return Ok(None) };
        // A quote that is open at the end of such a line would fail where the last one did.
        let line = first.number;
        let is_doomed = !self.again.is_empty();
        let mut further = Vec::new();
        let mut len = first.text.len();
        let cells = split(&first.text, self.delimiter, || {
            let next = if is_doomed { None } else { self.next_line()? };
            len += next.as_ref().map_or(0, |next| next.text.len() + size_of::<Line>());
            if len > self.lines.longest {
                return Err(self.lines.too_long());
            }
            let ending = further.last().unwrap_or(&first).ending;
            let text = next.as_ref().map(|next| [ending, &next.text].concat());
            further.extend(next);
            Ok(text)
        })?;
        let error = |problem| Err(self.lines.place.at(line).error(problem));
        let Some(cells) = cells else {
            self.again.extend(further);
            return first.error.map_or_else(|| error(Problem::Quote), Err);
        };
        if let Some(error) = first.error.or(further.into_iter().find_map(|line| line.error)) {
            return Err(error);
        }
        let used =
            cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
        if used > self.names.len() || cells.len() > MAX_FIELDS {
            return error(Problem::Ragged { found: cells.len(), expected: self.names.len() });
        }
        self.rows += u64::from(used > 0);
        let values = cells.into_iter().take(self.names.len()).map(Value::Text).collect();
        let number = (used > 0).then_some(self.rows);
        Ok(Some(Row { line, number, names: self.names.clone(), values }))
    }
}

/// The fields of the record that starts with `line`; `None` if a quote is not closed where a field ends.
/// `more` gives the next line, with the break before it.
fn split(
    line: &str,
    delimiter: char,
    mut more: impl FnMut() -> Result<Option<String>, ReadError>,
) -> Result<Option<Vec<String>>, ReadError> {
    let mut fields = Vec::new();
    let mut rest = line;
    let mut later;
    let find = |byte: u8, text: &str| memchr::memchr(byte, text.as_bytes());
    loop {
        if let Some(quoted) = rest.trim_start_matches(' ').strip_prefix('"') {
            let mut field = String::new();
            rest = quoted;
            loop {
                let Some(quote) = find(b'"', rest) else {
                    field.push_str(rest);
                    let Some(next) = more()? else {
                        return Ok(None);
                    };
                    later = next;
                    rest = &later;
                    continue;
                };
                field.push_str(&rest[..quote]);
                rest = &rest[quote + 1..];
                let Some(after_second) = rest.strip_prefix('"') else { break };
                field.push('"');
                rest = after_second;
            }
            fields.push(field);
            rest = rest.trim_start_matches(' ');
        } else {
            let field;
            (field, rest) = rest.split_at(find(delimiter as u8, rest).unwrap_or(rest.len()));
            fields.push(field.into());
        }
        match rest.strip_prefix(delimiter) {
            Some(next) if fields.len() <= MAX_FIELDS => rest = next,
            _ => return Ok((rest.is_empty() || fields.len() > MAX_FIELDS).then_some(fields)),
        }
    }
}
