//! Parallel transposition: a counting sort by column, with a range of rows for each thread.
#![allow(unsafe_code)]

use bytemuck::Pod;
use rayon::prelude::*;

use crate::zeroed;
use lsa_core::{Csr, CsrView};

/// The transpose of `matrix`, again stored by rows.
///
/// # Panics
/// If `matrix` is stored by columns.
pub fn transpose<T: Pod + Send + Sync>(matrix: CsrView<T>) -> Csr<T> {
    assert!(matrix.is_csr(), "the matrix must be stored by rows");
    let (rows, cols) = matrix.shape();
    let nnz = matrix.nnz();
    let row_offsets = matrix.proper_indptr();
    let columns = matrix.indices();
    let values = matrix.data();

    // Each part has a cursor for every column, so parts must be fewer than entries per column.
    let parts = rayon::current_num_threads().min(nnz / (cols + 4096)).max(1);
    let first_row = |part: usize| match part {
        _ if part == parts => rows,
        _ => row_offsets.partition_point(|&offset| (offset as usize) < nnz / parts * part),
    };
    let entries = |first: usize, end: usize| row_offsets[first] as usize..row_offsets[end] as usize;

    let mut cursors = vec![vec![0u64; cols]; parts];
    cursors.par_iter_mut().enumerate().for_each(|(part, counts)| {
        for &column in &columns[entries(first_row(part), first_row(part + 1))] {
            counts[column as usize] += 1;
        }
    });
    let mut offsets = vec![0; cols + 1];
    for column in 0..cols {
        let mut next = offsets[column];
        for cursor in &mut cursors {
            next += std::mem::replace(&mut cursor[column], next);
        }
        offsets[column + 1] = next;
    }

    let mut new_indices = zeroed::<u32>(nnz);
    let mut new_values = zeroed::<T>(nnz);
    let targets = (Shared(new_indices.as_mut_ptr()), Shared(new_values.as_mut_ptr()));
    cursors.par_iter_mut().enumerate().for_each(|(part, cursor)| {
        let index_target = &targets.0;
        let value_target = &targets.1;
        for row in first_row(part)..first_row(part + 1) {
            let range = entries(row, row + 1);
            for (&column, &value) in columns[range.clone()].iter().zip(&values[range]) {
                let slot = &mut cursor[column as usize];
                // SAFETY: the counts above gave each part its own slots, all below `nnz`.
                unsafe {
                    index_target.0.add(*slot as usize).write(row as u32);
                    value_target.0.add(*slot as usize).write(value);
                }
                *slot += 1;
            }
        }
    });
    Csr::new((cols, rows), offsets, new_indices, new_values)
}

struct Shared<T>(*mut T);

// SAFETY: threads write through the pointer to disjoint slots only.
unsafe impl<T: Send> Sync for Shared<T> {}
