use std::io::{self, Write};

use lsa_core::CsrView;

use super::write_in_parallel;

/// Writes the non-zeros in Matrix Market's coordinate form: as integers if all are whole, and
/// otherwise with the digits that read back exactly.
pub fn write_matrix_market(out: &mut impl Write, matrix: CsrView<f64>) -> io::Result<()> {
    let is_whole = matrix.data().iter().all(|&value| value == value as i64 as f64);
    let field = if is_whole { "integer" } else { "real" };
    let nnz = matrix.data().iter().filter(|&&value| value != 0.0).count();
    writeln!(out, "%%MatrixMarket matrix coordinate {field} general")?;
    writeln!(out, "{} {} {nnz}", matrix.rows(), matrix.cols())?;
    write_in_parallel(out, matrix.rows(), |row, out| {
        let range = matrix.indptr().outer_inds_sz(row);
        let (start, mut digits) = (format!("{} ", row + 1), itoa::Buffer::new());
        for (&column, &value) in matrix.indices()[range.clone()].iter().zip(&matrix.data()[range]) {
            if value != 0.0 {
                out.extend(start.as_bytes());
                out.extend(digits.format(u64::from(column) + 1).as_bytes());
                out.push(b' ');
                match is_whole {
                    true => out.extend(digits.format(value as i64).as_bytes()),
                    false => serde_json::to_writer(&mut *out, &value)?,
                }
                out.push(b'\n');
            }
        }
        Ok(())
    })
}
