//! The delimiter and the header, from the first lines of a file.

use std::cmp::Reverse;

use super::split::{Line, split};
use crate::read::fields::Selector;
use crate::read::header::{self, HEADER_ROWS};

pub(super) struct Head {
    pub delimiter: char,
    /// The rows above the header.
    pub titles: Vec<Vec<String>>,
    pub names: Vec<String>,
    /// The number of the header's first line.
    pub line: u64,
    /// How many lines come before the first record.
    pub lines: usize,
}

impl Head {
    /// If there is none, it gives the line and the cells of the row that looks most like a header.
    pub fn find(
        lines: &[Line],
        is_named_tsv: bool,
        selector: &Selector,
    ) -> Result<Self, (u64, Vec<String>)> {
        let delimiters = if is_named_tsv { ['\t', ',', ';', '|'] } else { [',', '\t', ';', '|'] };
        let readings = delimiters.map(|delimiter| Reading::new(lines, delimiter));
        let named = readings
            .iter()
            .filter(|_| !selector.no_header)
            .filter_map(|reading| Some(reading.head(header::named(&reading.rows, selector)?)));
        if let Some(head) = named.min_by_key(|head| (head.line, Reverse(head.names.len()))) {
            return Ok(head);
        }

        // Prose has commas, but seldom as many in each line.
        let candidates = readings.iter().take(if is_named_tsv { 1 } else { readings.len() });
        let best = candidates
            .min_by_key(|reading| (Reverse(reading.even_rows()), reading.delimiter != '\t'));
        let Some(best) = best.filter(|best| 2 * best.even_rows() > best.rows.len()) else {
            return readings[0].one_column(selector);
        };
        if selector.no_header {
            return Ok(best.without_header(best.rows.iter().map(Vec::len).max().unwrap_or(1)));
        }
        let header = header::likely(&best.rows);
        let head = best.head(header.unwrap_or(0));
        match header.is_some() && selector.may_choose_text {
            true => Ok(head),
            false => Err((head.line, head.names)),
        }
    }
}

/// The first rows, if the file had this delimiter.
struct Reading {
    delimiter: char,
    rows: Vec<Vec<String>>,
    /// The lines before each row, and at the end those of all rows.
    starts: Vec<usize>,
}

impl Reading {
    fn new(lines: &[Line], delimiter: char) -> Self {
        let mut rows = Vec::new();
        let mut starts = vec![0];
        let mut at = 0;
        while at < lines.len() && rows.len() < HEADER_ROWS {
            let mut end = at + 1;
            let more = || {
                end += 1;
                Ok(lines.get(end - 1).map(|line| format!("\n{}", line.text)))
            };
            let cells = split(&lines[at].text, delimiter, more).ok().flatten();
            let end = if cells.is_some() { end } else { at + 1 };
            rows.push(cells.unwrap_or_else(|| vec![lines[at].text.clone()]));
            starts.push(end);
            at = end;
        }
        Self { delimiter, rows, starts }
    }

    /// The most rows that have one number of fields, if that is above one.
    fn even_rows(&self) -> usize {
        let widths = || self.rows.iter().map(Vec::len).filter(|&width| width > 1);
        widths().map(|width| widths().filter(|&other| other == width).count()).max().unwrap_or(0)
    }

    fn head(&self, header: usize) -> Head {
        Head {
            delimiter: self.delimiter,
            titles: self.rows[..header].to_vec(),
            names: self.rows[header].clone(),
            line: self.starts[header] as u64 + 1,
            lines: self.starts[header + 1],
        }
    }

    fn without_header(&self, columns: usize) -> Head {
        let names = header::numbered(columns);
        Head { delimiter: self.delimiter, titles: Vec::new(), names, line: 1, lines: 0 }
    }

    /// For a file in which no delimiter gives even rows.
    fn one_column(&self, selector: &Selector) -> Result<Head, (u64, Vec<String>)> {
        match self.rows.first() {
            _ if selector.no_header => Ok(self.without_header(1)),
            Some(_) if selector.may_choose_text => Ok(self.head(0)),
            first => Err((1, first.cloned().unwrap_or_default())),
        }
    }
}
