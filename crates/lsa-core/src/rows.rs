//! Building a sparse matrix on many threads.

use bytemuck::Pod;
use rayon::prelude::*;

use crate::{Csr, CsrView, zeroed};

/// Consecutive rows of a sparse matrix under construction.
#[derive(Clone, Debug, Default)]
pub struct SparseRows<T> {
    ends: Vec<usize>,
    indices: Vec<u32>,
    values: Vec<T>,
}

impl<T: Pod + Send + Sync> SparseRows<T> {
    /// Room for `entries` non-zeros.
    pub fn with_capacity(entries: usize) -> Self {
        Self {
            ends: Vec::new(),
            indices: Vec::with_capacity(entries),
            values: Vec::with_capacity(entries),
        }
    }

    /// The rows of `matrix`, with each value converted.
    pub fn copy_of<S: Copy>(matrix: CsrView<S>, convert: impl Fn(S) -> T) -> Self {
        let ends = matrix.proper_indptr()[1..].iter().map(|&end| end as usize).collect();
        Self {
            ends,
            indices: matrix.indices().to_vec(),
            values: matrix.data().iter().copied().map(convert).collect(),
        }
    }

    /// Adds an entry to the current row. Columns must rise within a row.
    #[inline]
    pub fn push(&mut self, column: u32, value: T) {
        self.indices.push(column);
        self.values.push(value);
    }

    /// Closes the current row.
    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.indices.len());
    }

    /// The matrix that has the rows of `parts` one after another.
    ///
    /// # Panics
    /// If a row's columns do not rise, or reach `cols`.
    pub fn stack(parts: Vec<Self>, cols: usize) -> Csr<T> {
        let nnz = parts.iter().map(|part| part.indices.len()).sum();
        let (mut indices, mut values) = (zeroed(nnz), zeroed(nnz));
        let (mut offsets, mut start) = (vec![0], 0);
        let (mut indices_left, mut values_left) = (&mut indices[..], &mut values[..]);
        let mut copies = Vec::new();
        for part in parts {
            let len = part.indices.len();
            offsets.extend(part.ends.iter().map(|end| (start + end) as u64));
            start += len;
            let (these_indices, these_values);
            (these_indices, indices_left) = indices_left.split_at_mut(len);
            (these_values, values_left) = values_left.split_at_mut(len);
            copies.push((part, these_indices, these_values));
        }
        copies.into_par_iter().for_each(|(part, indices, values)| {
            indices.copy_from_slice(&part.indices);
            values.copy_from_slice(&part.values);
        });
        Csr::new((offsets.len() - 1, cols), offsets, indices, values)
    }
}

/// The matrix whose entries `fill(row, out)` pushes, for each row in parallel.
pub fn build_rows<T: Pod + Send + Sync>(
    (rows, cols): (usize, usize),
    fill: impl Fn(usize, &mut SparseRows<T>) + Sync,
) -> Csr<T> {
    const CHUNK: usize = 128;
    let part = |first: usize| {
        let mut part = SparseRows::with_capacity(0);
        for row in first..rows.min(first + CHUNK) {
            fill(row, &mut part);
            part.end_row();
        }
        part
    };
    SparseRows::stack((0..rows).into_par_iter().step_by(CHUNK).map(part).collect(), cols)
}

/// The entries for which `keep(row, column)` holds.
pub fn filter_entries<T: Pod + Send + Sync>(
    matrix: CsrView<T>,
    keep: impl Fn(usize, usize) -> bool + Sync,
) -> Csr<T> {
    build_rows(matrix.shape(), |row, out| {
        let entries = matrix.outer_view(row).expect("the row exists");
        entries
            .iter()
            .filter(|entry| keep(row, entry.0))
            .for_each(|(column, &value)| out.push(column as u32, value));
    })
}

/// These rows, in this order.
pub fn select_rows<T: Pod + Send + Sync>(matrix: CsrView<T>, rows: &[usize]) -> Csr<T> {
    build_rows((rows.len(), matrix.cols()), |at, out| {
        let entries = matrix.outer_view(rows[at]).expect("the row exists");
        entries.iter().for_each(|(column, &value)| out.push(column as u32, value));
    })
}
