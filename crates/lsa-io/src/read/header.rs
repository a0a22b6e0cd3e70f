//! Which of a table's first rows is its header.

use super::fields::Selector;
use super::prose::is_prose;

/// Titles may come before the header, which is among this many rows.
pub(super) const HEADER_ROWS: usize = 20;

/// The first row that names the text field.
pub(super) fn named(rows: &[Vec<String>], selector: &Selector) -> Option<usize> {
    // A number is as likely to be a value, so its row must look like a header too.
    let may_be_header = |at: usize| !selector.text_is_numbered() || likely(rows) == Some(at);
    (0..rows.len()).find(|&at| selector.finds_text(&rows[at]) && may_be_header(at))
}

/// The first row that is about as full as the fullest, unless it looks like a record.
pub(super) fn likely(rows: &[Vec<String>]) -> Option<usize> {
    // pandas leaves the first column without a name.
    let filled = |row: &Vec<String>| {
        let is_filled = |cell: &&String| !cell.trim().is_empty();
        row.iter().skip(1).filter(is_filled).count() + row.iter().filter(is_filled).count().min(1)
    };
    let fullest = rows.iter().map(filled).max()?;
    let at = rows.iter().position(|row| 2 * filled(row) > fullest)?;
    // A questionnaire's header has sentences too, but no numbers beside them.
    let has_number = rows[at].iter().any(|cell| cell.trim().parse::<f64>().is_ok());
    let is_record = rows[at].iter().any(|cell| is_prose(cell)) && (has_number || at > 0);
    (!is_record).then_some(at)
}

/// The names of the columns of a table without a header.
pub(super) fn numbered(columns: usize) -> Vec<String> {
    (1..=columns).map(|number| number.to_string()).collect()
}

/// Whether text whose name says nothing of its format starts as a table with tabs does.
pub(super) fn starts_tab_table(start: &[u8], selector: &Selector) -> bool {
    let start = String::from_utf8_lossy(start);
    let lines = start.split(['\n', '\r']).filter(|line| !line.is_empty()).take(HEADER_ROWS);
    let cells = |line: &str| line.split('\t').map(|cell| cell.trim_matches('"').into()).collect();
    let rows: Vec<Vec<String>> = lines.map(cells).collect();
    let [names, first, ..] = &rows[..] else { return false };
    // The last row may be cut short.
    let is_even = rows[..rows.len() - 1].iter().all(|row| row.len() == names.len());
    let has_names = !names[0].contains(char::is_numeric)
        && names.iter().all(|name| !name.is_empty() && !is_prose(name));
    let has_prose = first.iter().any(|cell| is_prose(cell));
    names.len() > 1 && (selector.finds_text(names) || (is_even && has_names && has_prose))
}
