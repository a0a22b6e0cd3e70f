use std::io::{self, Write};

use lsa_core::{CsrView, Error, RowBlocks};

use super::write_in_parallel;

/// Writes the non-zeros in Matrix Market's coordinate form: as integers if all are whole, and
/// otherwise with the digits that read back exactly.
pub fn write_matrix_market(
    out: &mut impl Write,
    matrix: &(impl RowBlocks<Value = f64> + ?Sized),
) -> io::Result<()> {
    let mut is_whole = true;
    let mut nnz = 0;
    sweep(matrix, |block| {
        is_whole &= block.data().iter().all(|&value| value == value as i64 as f64);
        nnz += block.data().iter().filter(|&&value| value != 0.0).count();
        Ok(())
    })?;
    let field = if is_whole { "integer" } else { "real" };
    let (rows, cols) = matrix.shape();
    let mut next_row = 0;
    writeln!(out, "%%MatrixMarket matrix coordinate {field} general\n{rows} {cols} {nnz}")?;
    sweep(matrix, |block| {
        next_row += block.rows();
        write_block(out, block, next_row - block.rows(), is_whole)
    })
}

pub(super) fn sweep(
    matrix: &(impl RowBlocks<Value = f64> + ?Sized),
    mut visit: impl FnMut(CsrView<f64>) -> io::Result<()>,
) -> io::Result<()> {
    matrix.sweep(&mut |block| visit(block).map_err(|error| Error::Source(error.into()))).map_err(
        |error| match error {
            Error::Source(cause) => io::Error::other(cause),
            other => io::Error::other(other),
        },
    )
}

fn write_block(
    out: &mut impl Write,
    matrix: CsrView<f64>,
    first_row: usize,
    is_whole: bool,
) -> io::Result<()> {
    write_in_parallel(out, matrix.rows(), |row, out| {
        let range = matrix.indptr().outer_inds_sz(row);
        let start = format!("{} ", first_row + row + 1);
        let mut digits = itoa::Buffer::new();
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
