//! Entries in any order, checked as they come.

use lsa_core::Csr;
use lsa_sparse::SparseRows;
use rayon::prelude::*;

use crate::Problem;

/// A matrix may declare this many rows and columns beyond 16 for each entry that it has.
const FREE_SIZE: u64 = 10_000_000;
/// More rows or columns than this have no `u32` index.
pub(super) const MAX_SIDE: u64 = u32::MAX as u64 - 1;

/// The memory for an entry while the entries are sorted and assembled.
const ENTRY_BYTES: u64 = 56;

pub(super) struct Entries {
    all: Vec<(u32, u32, f64)>,
    room: u64,
}

impl Entries {
    /// Takes as many entries as fit in so many bytes of memory.
    pub fn within(memory: u64) -> Self {
        Self { all: Vec::new(), room: memory / ENTRY_BYTES }
    }

    /// `row` and `column` count from 1, up to `shape`.
    #[inline]
    pub fn push(
        &mut self,
        shape: (u64, u64),
        row: u64,
        column: u64,
        value: f64,
    ) -> Result<(), String> {
        let rows = shape.0.min(MAX_SIDE);
        let cols = shape.1.min(MAX_SIDE);
        if !(1..=rows).contains(&row) || !(1..=cols).contains(&column) {
            return Err(format!(
                "row {row}, column {column} is outside {rows} × {cols}; indices count from 1"
            ));
        }
        if !(0.0..f64::INFINITY).contains(&value) {
            return Err(format!(
                "the count in row {row}, column {column} is {value}; counts must be finite and not negative"
            ));
        }
        if self.all.len() as u64 > self.room {
            return Err(Problem::OverBudget("matrix").to_string());
        }
        self.all.extend((value != 0.0).then_some((row as u32 - 1, column as u32 - 1, value)));
        Ok(())
    }

    /// Leaves out the first `skipped` columns, which must be empty.
    pub fn assemble(mut self, (rows, cols): (u64, u64), skipped: u32) -> Result<Csr<f64>, String> {
        let entries = self.all.len();
        if rows.max(cols) > MAX_SIDE || rows + cols > FREE_SIZE + 16 * entries as u64 {
            return Err(format!(
                "{rows} × {cols} is too large for {entries} entries; leave out the empty rows and columns"
            ));
        }
        self.all.par_sort_by_key(|entry| (entry.0, entry.1));
        let mut matrix = SparseRows::with_capacity(entries);
        let mut cells = self.all.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).peekable();
        for row in 0..rows as u32 {
            while let Some(cell) = cells.next_if(|cell| cell[0].0 == row) {
                let sum: f64 = cell.iter().map(|entry| entry.2).sum();
                if sum.is_infinite() {
                    return Err(format!(
                        "repeated entries of row {} add up to too large a count",
                        row + 1
                    ));
                }
                matrix.push(cell[0].1 - skipped, sum);
            }
            matrix.end_row();
        }
        Ok(SparseRows::stack(vec![matrix], (cols - u64::from(skipped)) as usize))
    }
}
