//! Matrix Market, and UCI's bag of words, which is that with another header.

use lsa_core::Csr;

use super::entries::{Entries, MAX_SIDE};
use super::{Lines, ReadError, invalid, parse_count};

struct Header {
    shape: (u64, u64),
    /// `None` for an array.
    declared: Option<u64>,
    is_pattern: bool,
    /// If only one triangle is stored: the factor that gives the other.
    mirror: Option<f64>,
}

pub(super) fn read(mut lines: Lines) -> Result<Csr<f64>, ReadError> {
    let banner = lines.next_line()?.unwrap_or_default().to_ascii_lowercase();
    let words: Vec<_> = banner.split_whitespace().collect();
    let [
        "%%matrixmarket",
        "matrix",
        layout @ ("coordinate" | "array"),
        field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
        symmetry @ ("general" | "symmetric" | "skew-symmetric"),
    ] = words[..]
    else {
        let start = "%%MatrixMarket matrix coordinate real general";
        return Err(invalid(
            &lines,
            format!("it must start as `{start}` does, and not be complex"),
        ));
    };
    let (shape, declared) = match (layout, sizes(&mut lines)?.as_deref()) {
        ("coordinate", Some(&[rows, cols, entries])) => ((rows, cols), Some(entries)),
        ("array", Some(&[rows, cols])) => ((rows, cols), None),
        _ => {
            let what =
                "a line with the numbers of rows, columns and entries must follow the header";
            return Err(invalid(&lines, what));
        }
    };
    let mirror =
        (symmetry != "general").then_some(if symmetry == "symmetric" { 1.0 } else { -1.0 });
    body(lines, Header { shape, declared, is_pattern: field == "pattern", mirror })
}

pub(super) fn read_uci(mut lines: Lines) -> Result<Csr<f64>, ReadError> {
    let mut size = || match sizes(&mut lines)?.as_deref() {
        Some(&[size]) => Ok(size),
        _ => Err(invalid(
            &lines,
            "it must start with the numbers of documents, terms and entries, one a line",
        )),
    };
    let shape = (size()?, size()?);
    let declared = Some(size()?);
    body(lines, Header { shape, declared, is_pattern: false, mirror: None })
}

fn sizes(lines: &mut Lines) -> Result<Option<Vec<u64>>, ReadError> {
    let mut line = String::new();
    next_data(lines, &mut line)?;
    Ok(line.split_whitespace().map(|size| size.parse().ok()).collect())
}

fn next_data(lines: &mut Lines, line: &mut String) -> Result<bool, ReadError> {
    while lines.read_line(line)? {
        if !matches!(line.as_bytes().trim_ascii_start(), [] | [b'%', ..]) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn body(mut lines: Lines, header: Header) -> Result<Csr<f64>, ReadError> {
    let Header { shape: shape @ (rows, cols), declared, is_pattern, mirror } = header;
    if rows.max(cols) > MAX_SIDE || (mirror.is_some() && rows != cols) {
        return Err(invalid(
            &lines,
            format!("this matrix cannot be {rows} × {cols}; mend the size"),
        ));
    }
    // An array lists its columns in turn, from the diagonal if it is symmetric.
    let top = |column: u64| mirror.map_or(0, |factor| column + u64::from(factor < 0.0));
    let mut places = (0..cols.min(rows.saturating_mul(cols)))
        .flat_map(|column| (top(column)..rows).map(move |row| (row + 1, column + 1)));
    let mut entries = Entries::within(lines.memory);
    let mut seen = 0;
    let mut line = String::new();
    while next_data(&mut lines, &mut line)? {
        seen += 1;
        let mut words = line.split_ascii_whitespace();
        let mut index = || words.next()?.parse::<u64>().ok();
        let place = if declared.is_none() { places.next() } else { index().zip(index()) };
        let value = if is_pattern { Some(1.0) } else { words.next().and_then(parse_count) };
        let (Some((row, column)), Some(value), None, true) =
            (place, value, words.next(), declared.is_none_or(|most| seen <= most))
        else {
            let what = "this is not an entry, or is one more than the size line declares; mend it";
            return Err(invalid(&lines, what));
        };
        entries.push(shape, row, column, value).map_err(|what| invalid(&lines, what))?;
        if let Some(factor) = mirror.filter(|_| row != column) {
            entries
                .push(shape, column, row, factor * value)
                .map_err(|what| invalid(&lines, what))?;
        }
    }
    if declared.map_or_else(|| places.next().is_some(), |declared| seen < declared) {
        let what = format!("it ends after {seen} entries, fewer than it declares");
        return Err(invalid(&lines, what + "; check that the file is whole"));
    }
    entries.assemble(shape, 0).map_err(|what| invalid(&lines, what))
}
