//! Counts in Matrix Market form: coordinate or array; real, integer or pattern; general or symmetric.

use std::path::Path;

use lsa_core::{Csr, SparseRows};

use super::lines::Lines;
use super::{Place, Problem, ReadError};

/// A matrix may declare this many rows and columns beyond 16 for each entry that it has.
const FREE_SIZE: u64 = 10_000_000;

/// Reads a matrix of counts, gzipped or not. Repeated entries are added up.
pub fn read_matrix_market(path: &Path) -> Result<Csr<f64>, ReadError> {
    let mut lines = Lines::open(&Place::of(path), None)?;
    let banner = lines.next_line()?.unwrap_or_default().to_ascii_lowercase();
    let words: Vec<_> = banner.split_whitespace().collect();
    let [
        "%%matrixmarket",
        "matrix",
        layout @ ("coordinate" | "array"),
        field @ ("real" | "double" | "integer" | "pattern"),
        symmetry @ ("general" | "symmetric" | "skew-symmetric"),
    ] = words[..]
    else {
        return Err(invalid(&lines, "it must start as `%%MatrixMarket matrix coordinate real general` does, and not be complex".into()));
    };
    let (is_array, is_general) = (layout == "array", symmetry == "general");
    let size_line = next_data(&mut lines)?.unwrap_or_default();
    let sizes: Option<Vec<u64>> =
        size_line.split_whitespace().map(|size| size.parse().ok()).collect();
    let (rows, cols, declared) = match sizes.as_deref() {
        Some(&[rows, cols, entries]) if !is_array => (rows, cols, Some(entries)),
        Some(&[rows, cols]) if is_array => (rows, cols, None),
        _ => {
            return Err(invalid(
                &lines,
                "a line with the numbers of rows, columns and entries must follow the header"
                    .into(),
            ));
        }
    };
    if rows.max(cols) >= u32::MAX.into() || (!is_general && rows != cols) {
        return Err(invalid(
            &lines,
            format!("a {symmetry} matrix cannot be {rows} × {cols}; mend the size"),
        ));
    }

    // An array lists its columns in turn, from the diagonal if it is symmetric.
    let top =
        |column: u64| if is_general { 0 } else { column + u64::from(symmetry != "symmetric") };
    let mut places = (0..cols.min(rows.saturating_mul(cols)))
        .flat_map(|column| (top(column)..rows).map(move |row| (row + 1, column + 1)));
    let (mut entries, mut seen) = (Vec::new(), 0);
    while let Some(line) = next_data(&mut lines)? {
        seen += 1;
        let mut words = line.split_ascii_whitespace();
        let mut index = || words.next()?.parse::<u64>().ok();
        let place = if is_array { places.next() } else { index().zip(index()) };
        let value = if field == "pattern" {
            Some(1.0)
        } else {
            words.next().and_then(|word| word.parse::<f64>().ok())
        };
        let (Some((row, column)), Some(value), None, true) =
            (place, value, words.next(), declared.is_none_or(|most| seen <= most))
        else {
            return Err(invalid(
                &lines,
                "this is not an entry, or is one more than the size line declares; mend it".into(),
            ));
        };
        if !(1..=rows).contains(&row) || !(1..=cols).contains(&column) {
            return Err(invalid(
                &lines,
                format!(
                    "row {row}, column {column} is outside {rows} × {cols}; indices count from 1"
                ),
            ));
        }
        let mirrored = (!is_general && row != column)
            .then(|| (column, row, if symmetry == "symmetric" { value } else { -value }));
        for (row, column, value) in
            std::iter::once((row, column, value)).chain(mirrored).filter(|entry| entry.2 != 0.0)
        {
            if !(0.0..f64::INFINITY).contains(&value) {
                return Err(invalid(
                    &lines,
                    format!(
                        "the count in row {row}, column {column} is {value}; counts must be finite and not negative"
                    ),
                ));
            }
            entries.push((row as u32 - 1, column as u32 - 1, value));
        }
    }
    if declared.map_or_else(|| places.next().is_some(), |declared| seen < declared) {
        return Err(invalid(
            &lines,
            format!(
                "it ends after {seen} entries, fewer than it declares; check that the file is whole"
            ),
        ));
    }
    if rows + cols > FREE_SIZE + 16 * seen {
        return Err(invalid(
            &lines,
            format!(
                "{rows} × {cols} is too large for {seen} entries; leave out the empty rows and columns"
            ),
        ));
    }
    Ok(assemble(entries, (rows as usize, cols as usize)))
}

fn invalid(lines: &Lines, what: String) -> ReadError {
    lines.place.at(lines.number.max(1)).error(Problem::Matrix(what))
}

fn next_data(lines: &mut Lines) -> Result<Option<String>, ReadError> {
    while let Some(line) = lines.next_line()? {
        if !matches!(line.trim_start().as_bytes(), [] | [b'%', ..]) {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

fn assemble(mut entries: Vec<(u32, u32, f64)>, (rows, cols): (usize, usize)) -> Csr<f64> {
    entries.sort_by_key(|entry| (entry.0, entry.1));
    let mut matrix = SparseRows::with_capacity(entries.len());
    let mut cells = entries.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).peekable();
    for row in 0..rows as u32 {
        while let Some(cell) = cells.next_if(|cell| cell[0].0 == row) {
            matrix.push(cell[0].1, cell.iter().map(|entry| entry.2).sum());
        }
        matrix.end_row();
    }
    SparseRows::stack(vec![matrix], cols)
}
