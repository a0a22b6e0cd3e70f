//! A whole table as CSV or TSV, spelled as the file that it came from.

use std::io::{self, Write};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::grid::Grid;
use super::table::{separated, starts_formula, write_quoted_field};
use super::write_in_parallel;
use crate::Value;
use crate::read::{Dialect, Origin};

const PLAIN: Dialect = Dialect {
    delimiter: b',',
    is_named_tsv: false,
    line_end: "\n",
    encoding: UTF_8,
    has_mark: false,
};

pub(super) fn write(out: &mut impl Write, grid: &Grid, is_tsv: bool) -> io::Result<()> {
    let own = if let Origin::Delimited(own) = grid.table.origin { Some(own) } else { None };
    let Dialect { delimiter, is_named_tsv, line_end, encoding, has_mark } = own.unwrap_or(PLAIN);
    let delimiter = match delimiter {
        _ if is_tsv => b'\t',
        b'\t' if is_named_tsv => b',',
        own => own,
    };
    let field = |(column, cell): (usize, &Value), out: &mut Vec<u8>| {
        let text = match cell {
            // Where cells end at semicolons, numbers have a decimal comma.
            Value::Number(number) if delimiter == b';' => {
                number.to_string().replace('.', ",").into()
            }
            _ => cell.plain(),
        };
        let stays = || own.is_some() && column < grid.table.columns.len() && is_prose(&text);
        let is_guarded = starts_formula(text.as_bytes()) && !stays();
        write_quoted_field(text.as_bytes(), delimiter, is_guarded, out)
    };
    let line = |cells: &mut dyn Iterator<Item = &Value>, out: &mut Vec<u8>| {
        let start = out.len();
        separated(out, &[delimiter], cells.enumerate(), field)?;
        out.extend(line_end.as_bytes());
        convert(out, start, encoding);
        io::Result::Ok(())
    };
    let mut head = Vec::from(if has_mark { "\u{feff}" } else { "" });
    convert(&mut head, 0, encoding);
    let names = grid.names().cloned().map(Value::Text).collect();
    for row in grid.table.titles.iter().chain([&names]) {
        line(&mut row.iter(), &mut head)?;
    }
    out.write_all(&head)?;
    write_in_parallel(out, grid.table.rows.len(), |row, out| line(&mut grid.row(row), out))
}

/// Whether a cell only starts like a formula, as `@name thanks`, `- a point` and `+44 20 7946` do.
/// It calls no function and no program, so a file that held it gets it back unchanged.
fn is_prose(text: &str) -> bool {
    let text = text.trim();
    let has_call =
        text.match_indices('(').any(|(at, _)| text[..at].ends_with(char::is_alphanumeric));
    text.contains(' ') && !text.starts_with('=') && !text.contains('|') && !has_call
}

/// Converts the UTF-8 from `start` on.
fn convert(bytes: &mut Vec<u8>, start: usize, encoding: &'static Encoding) {
    if encoding == UTF_8 {
        return;
    }
    let text = bytes.split_off(start);
    let text = String::from_utf8_lossy(&text);
    // encoding_rs reads UTF-16, but does not write it.
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(&*encoding.encode(&text).0);
    }
}
