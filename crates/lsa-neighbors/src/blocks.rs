//! The exact graph from pairs of blocks, for rows that no one machine holds.

use std::hash::{DefaultHasher, Hash, Hasher};

use lsa_core::{CsrView, Error, Progress};
use lsa_sparse::{SparseRows, check_rows};
use rayon::prelude::*;

use crate::sparse::unit_rows;
use crate::{Hit, TopN, exact};

/// Consecutive rows of a larger matrix.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    /// The rows.
    pub rows: CsrView<'a, f32>,
    /// How many rows lie above them.
    pub first_row: usize,
    /// For each row, whether it is left without edges. Rows beyond its end are not.
    pub skipped: &'a [bool],
}

impl Block<'_> {
    /// For each row its `n` nearest in this block, numbered as in the whole matrix.
    pub fn neighbors(self, n: usize, progress: &dyn Progress) -> Result<Vec<Vec<Hit>>, Error> {
        let rows = SparseRows::stack(vec![self.unit_rows(self.rows.cols())?], self.rows.cols());
        let lists = exact::neighbors(rows.view(), None, n, progress)?;
        Ok(renumbered(lists, |row| row + self.first_row))
    }

    /// For the rows of each of two blocks, their `n` nearest in the other.
    pub fn neighbors_with(
        self,
        other: Self,
        n: usize,
        progress: &dyn Progress,
    ) -> Result<[Vec<Vec<Hit>>; 2], Error> {
        let (split, cols) = self.rows.shape();
        let both = SparseRows::stack(vec![self.unit_rows(cols)?, other.unit_rows(cols)?], cols);
        let mut own = exact::neighbors(both.view(), Some(split), n, progress)?;
        let theirs = renumbered(own.split_off(split), |row| row + self.first_row);
        Ok([renumbered(own, |row| row - split + other.first_row), theirs])
    }

    fn unit_rows(self, cols: usize) -> Result<SparseRows<f32>, Error> {
        check_rows(self.rows, cols).map_err(|error| error.below(self.first_row))?;
        let rows = unit_rows(self.rows, |row| self.skipped.get(row) != Some(&true));
        Ok(SparseRows::copy_of(rows.view(), |value| value))
    }
}

fn renumbered(mut lists: Vec<Vec<Hit>>, number: impl Fn(usize) -> usize) -> Vec<Vec<Hit>> {
    lists.iter_mut().flatten().for_each(|hit| hit.row = number(hit.row));
    lists
}

/// The `n` best for each row of a block, from what it found in several blocks.
pub fn merge_lists(parts: &[Vec<Vec<Hit>>], n: usize) -> Vec<Vec<Hit>> {
    let merge = |row: usize| {
        let mut best = TopN::new(n);
        parts.iter().flat_map(|lists| &lists[row]).for_each(|hit| best.offer(hit.row, hit.score));
        best.into_hits()
    };
    (0..parts.first().map_or(0, Vec::len)).into_par_iter().map(merge).collect()
}

/// A hash of each row, by which to find copies across blocks.
pub fn row_digests(rows: CsrView<f32>) -> Vec<u64> {
    let digest = |row: lsa_core::sprs::CsVecViewI<f32, u32>| {
        let mut hasher = DefaultHasher::new();
        (row.indices(), bytemuck::cast_slice::<_, u32>(row.data())).hash(&mut hasher);
        hasher.finish()
    };
    rows.outer_iterator().map(digest).collect()
}
