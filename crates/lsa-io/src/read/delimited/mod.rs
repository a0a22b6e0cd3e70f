//! CSV and TSV.
//!
//! Quotes are read strictly: a lenient reader lets one that is never closed swallow later rows.

mod head;
mod split;

use std::collections::VecDeque;
use std::sync::Arc;

use head::Head;
use split::{Line, MAX_FIELDS, split};

use super::fields::Selector;
use super::header::HEADER_ROWS;
use super::lines::Lines;
use super::source::extension;
use super::{Dialect, Origin, Problem, ReadError, Row, Rows};
use crate::Value;

/// The header is sought in this many lines, or in fewer that have this many bytes.
const SAMPLE_LINES: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 20;

struct Parser {
    lines: Lines,
    delimiter: char,
    names: Arc<[String]>,
    rows: u64,
    /// Whether a line break in a field stays as it is written, and does not become LF.
    keeps_breaks: bool,
    /// The lines that were read in search of the header, and follow it.
    ahead: VecDeque<Line>,
    /// The lines that an unclosed quote ran over, to be read as rows after all.
    again: VecDeque<Line>,
}

pub(super) fn rows(mut lines: Lines, selector: &Selector) -> Result<Rows, ReadError> {
    let mut ahead = Vec::new();
    let mut bytes = 0;
    while ahead.len() < SAMPLE_LINES && bytes < SAMPLE_BYTES {
        let Some(line) = Line::read(&mut lines, true)? else { break };
        bytes += line.text.len();
        ahead.push(line);
    }
    let is_named_tsv = matches!(&*extension(&lines.place.path), "tsv" | "tab");
    let head = Head::find(&ahead, is_named_tsv, selector);
    // Invalid bytes may be why no header is found.
    let header_lines = head.as_ref().map_or(HEADER_ROWS, |head| head.lines);
    if let Some(error) = ahead.iter_mut().take(header_lines).find_map(|line| line.error.take()) {
        return Err(error);
    }
    let Head { delimiter, titles, names, line, lines: header_lines } =
        head.map_err(|(line, names)| lines.place.at(line).error(selector.no_text(&names)))?;

    let dialect = Dialect {
        delimiter: delimiter as u8,
        is_named_tsv,
        line_end: ahead.get(header_lines.saturating_sub(1)).map_or("\n", |line| line.ending),
        encoding: lines.encoding(),
        has_mark: lines.has_mark,
    };
    let header = Some(lines.place.at(line));
    let mut parser = Parser {
        lines,
        delimiter,
        names: names.into(),
        rows: 0,
        keeps_breaks: selector.wants_all,
        ahead: ahead.split_off(header_lines).into(),
        again: VecDeque::new(),
    };
    let title = |cells: Vec<String>| cells.into_iter().map(Value::Text).collect();
    Ok(Rows {
        titles: titles.into_iter().map(title).collect(),
        origin: Origin::Delimited(dialect),
        header,
        ..Rows::new(std::iter::from_fn(move || parser.next().transpose()))
    })
}

impl Parser {
    fn next_line(&mut self) -> Result<Option<Line>, ReadError> {
        match self.again.pop_front().or_else(|| self.ahead.pop_front()) {
            Some(line) if self.keeps_breaks => Ok(Some(line)),
            Some(line) => Ok(Some(Line { ending: "\n", ..line })),
            None => Line::read(&mut self.lines, self.keeps_breaks),
        }
    }

    /// Whether a line of a file with tabs has all the fields of a row, if its quotes mean nothing.
    fn is_whole_row(&self, line: &str) -> bool {
        self.delimiter == '\t' && line.split('\t').count() == self.names.len()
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
            // A quote that opens in one whole row must not swallow the next.
            let is_own_row = |next: &&Line| {
                self.names.len() > 1
                    && self.is_whole_row(&next.text)
                    && self.is_whole_row(&first.text)
            };
            let goes_on = next.as_ref().filter(|next| !is_own_row(next));
            let text = goes_on.map(|next| [ending, &next.text].concat());
            further.extend(next);
            Ok(text)
        })?;
        let mut cells = match cells {
            Some(cells) => cells,
            None => {
                self.again.extend(further.drain(..));
                // Many programs write tabs without quoting, so there a quote is a character as any other.
                if !self.is_whole_row(&first.text) {
                    return Err(first
                        .error
                        .unwrap_or(self.lines.place.at(line).error(Problem::Quote)));
                }
                first.text.split('\t').map(String::from).collect()
            }
        };
        // A table of one column shows no delimiter, so its commas are text.
        let has_more = |cells: &[String]| cells[1..].iter().any(|cell| !cell.trim().is_empty());
        if self.names.len() == 1 && further.is_empty() && has_more(&cells) {
            cells = vec![first.text];
        }
        let error = |problem| Err(self.lines.place.at(line).error(problem));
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
