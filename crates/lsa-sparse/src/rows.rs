//! Building a sparse matrix on many threads.
#![allow(unsafe_code)]

use bytemuck::Pod;
use rayon::prelude::*;

use crate::zeroed;
use lsa_core::{Csr, CsrView};

/// Entries that one task copies.
const COPY_CHUNK: usize = 1 << 16;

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
        let mut indices = zeroed(nnz);
        let mut values = zeroed(nnz);
        let mut offsets = vec![0];
        let mut start = 0;
        let mut indices_left = &mut indices[..];
        let mut values_left = &mut values[..];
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

/// Takes over the rows of a matrix, without a copy of its entries.
impl<T> From<Csr<T>> for SparseRows<T> {
    fn from(matrix: Csr<T>) -> Self {
        assert!(matrix.is_csr(), "the matrix must be stored by rows");
        let ends = matrix.proper_indptr()[1..].iter().map(|&end| end as usize).collect();
        let (_, indices, values) = matrix.into_raw_storage();
        Self { ends, indices, values }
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

/// The matrix without its empty columns, and the old number of each that is left.
pub fn drop_unused_columns<T>(matrix: Csr<T>) -> (Csr<T>, Vec<usize>) {
    let (rows, cols) = matrix.shape();
    let (offsets, mut indices, values) = matrix.into_raw_storage();
    // A few entries must not cost a pass over all columns.
    if indices.len() < cols / 64 {
        let mut used: Vec<usize> = indices.iter().map(|&column| column as usize).collect();
        used.sort_unstable();
        used.dedup();
        let renumber = |column: u32| used.partition_point(|&other| other < column as usize) as u32;
        indices.iter_mut().for_each(|column| *column = renumber(*column));
        return (Csr::new((rows, used.len()), offsets, indices, values), used);
    }
    let mut new_number = vec![u32::MAX; cols];
    indices.iter().for_each(|&column| new_number[column as usize] = 0);
    let used: Vec<usize> = (0..cols).filter(|&column| new_number[column] == 0).collect();
    used.iter().zip(0..).for_each(|(&column, number)| new_number[column] = number);
    indices.iter_mut().for_each(|column| *column = new_number[*column as usize]);
    (Csr::new((rows, used.len()), offsets, indices, values), used)
}

/// The same entries, each converted.
pub fn map_entries<S: Copy + Sync, T: Pod + Send>(
    matrix: Csr<S>,
    convert: impl Fn(S) -> T + Sync,
) -> Csr<T> {
    let storage = matrix.storage();
    let shape = matrix.shape();
    let (offsets, indices, old) = matrix.into_raw_storage();
    let mut values = zeroed::<T>(old.len());
    values.par_chunks_mut(COPY_CHUNK).zip(old.par_chunks(COPY_CHUNK)).for_each(|(values, old)| {
        values.iter_mut().zip(old).for_each(|(value, &old)| *value = convert(old));
    });
    // SAFETY: the structure is that of a checked matrix, and there are as many values.
    unsafe { Csr::new_unchecked(storage, shape, offsets, indices, values) }
}

/// A matrix with the entries of `like`, which hold `values`.
///
/// # Panics
/// If there is not one value for each entry.
pub fn with_values<S, T>(like: CsrView<S>, values: Vec<T>) -> Csr<T> {
    assert_eq!(values.len(), like.nnz(), "each entry needs a value");
    let mut indices = zeroed::<u32>(like.nnz());
    let chunks = indices.par_chunks_mut(COPY_CHUNK).zip(like.indices().par_chunks(COPY_CHUNK));
    chunks.for_each(|(copy, indices)| copy.copy_from_slice(indices));
    // SAFETY: the structure is a copy of a checked matrix's, and there are as many values.
    unsafe {
        Csr::new_unchecked(
            like.storage(),
            like.shape(),
            like.proper_indptr().into_owned(),
            indices,
            values,
        )
    }
}
