//! From lines to the fields of a record.

use crate::read::ReadError;
use crate::read::lines::Lines;

/// A longer row is cut here, and so is too long for its header.
pub(super) const MAX_FIELDS: usize = 1 << 20;

pub(super) struct Line {
    pub number: u64,
    pub text: String,
    pub ending: &'static str,
    /// If it could not be decoded, which spoils the whole of its row.
    pub error: Option<ReadError>,
}

impl Line {
    /// Its ending is LF, unless the true one is asked for.
    pub fn read(lines: &mut Lines, with_ending: bool) -> Result<Option<Self>, ReadError> {
        let mut text = String::new();
        let error = match lines.read_line(&mut text) {
            Ok(true) => None,
            Err(error) if error.problem.is_local() => Some(error),
            end => return end.map(|_| None),
        };
        let ending = if with_ending { lines.ending()? } else { "\n" };
        Ok(Some(Self { number: lines.number, text, ending, error }))
    }
}

/// The fields of the record that starts with `line`; `None` if a quote is not closed where a field ends.
/// `more` gives the next line, with the break before it.
pub(super) fn split(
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
