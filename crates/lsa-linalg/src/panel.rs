use faer::{MatMut, MatRef};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Real;
use lsa_sparse::zeroed;

const CACHE_LINE: usize = 64;

/// A dense matrix stored by rows, starting on a cache line.
///
/// [`view`](Panel::view) gives it as a faer matrix.
#[derive(Debug, Default)]
pub struct Panel<T> {
    buffer: Vec<T>,
    start: usize,
    rows: usize,
    cols: usize,
}

impl<T: Real> Panel<T> {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, cols: usize) -> Self {
        let buffer: Vec<T> = zeroed(rows * cols + CACHE_LINE / size_of::<T>());
        let start = buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        Self { buffer, start, rows, cols }
    }

    /// The matrix with `entry(row, column)` in each place, asked for row by row.
    pub fn from_fn(rows: usize, cols: usize, mut entry: impl FnMut(usize, usize) -> T) -> Self {
        let mut panel = Self::zeros(rows, cols);
        for row in 0..rows {
            for (column, value) in panel.row_mut(row).iter_mut().enumerate() {
                *value = entry(row, column);
            }
        }
        panel
    }

    /// A copy of any faer matrix, rounded to this precision.
    pub fn copy_of<S: Real>(matrix: MatRef<S>) -> Self {
        let mut panel = Self::zeros(matrix.nrows(), matrix.ncols());
        panel.par_rows_mut().enumerate().for_each(|(row, out)| {
            for (out, value) in out.iter_mut().zip(matrix.row(row).iter()) {
                *out = T::of(value.widen());
            }
        });
        panel
    }

    /// Changes the shape, reusing the memory if there is enough. The entries are unspecified.
    pub fn reshape(&mut self, rows: usize, cols: usize) {
        if self.start + rows * cols > self.buffer.len() {
            *self = Self::zeros(rows, cols);
        }
        (self.rows, self.cols) = (rows, cols);
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// All entries, row after row.
    pub fn as_slice(&self) -> &[T] {
        &self.buffer[self.start..][..self.rows * self.cols]
    }

    /// All entries, row after row.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.buffer[self.start..][..self.rows * self.cols]
    }

    /// The memory, without a copy, and where the entries lie in it.
    pub fn into_buffer(self) -> (Vec<T>, std::ops::Range<usize>) {
        (self.buffer, self.start..self.start + self.rows * self.cols)
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[T] {
        &self.as_slice()[row * self.cols..][..self.cols]
    }

    /// One row.
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let cols = self.cols;
        &mut self.as_mut_slice()[row * cols..][..cols]
    }

    /// The rows, for work on the rayon pool.
    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [T]> {
        let cols = self.cols.max(1);
        self.as_mut_slice().par_chunks_mut(cols).with_min_len(1 + 8192 / cols)
    }

    /// The matrix as faer sees it.
    pub fn view(&self) -> MatRef<'_, T> {
        MatRef::from_row_major_slice(self.as_slice(), self.rows, self.cols)
    }

    /// The matrix as faer sees it.
    pub fn view_mut(&mut self) -> MatMut<'_, T> {
        let rows = self.rows;
        let cols = self.cols;
        MatMut::from_row_major_slice_mut(self.as_mut_slice(), rows, cols)
    }
}

impl<T: Real> AsRef<[T]> for Panel<T> {
    fn as_ref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T: Real> Clone for Panel<T> {
    fn clone(&self) -> Self {
        Self::copy_of(self.view())
    }
}

impl<T: Real> PartialEq for Panel<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.cols, self.as_slice()) == (other.rows, other.cols, other.as_slice())
    }
}

impl<T: Real + Serialize> Serialize for Panel<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.rows, self.cols, self.as_slice()).serialize(serializer)
    }
}

impl<'de, T: Real + Deserialize<'de>> Deserialize<'de> for Panel<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (rows, cols, entries) = <(usize, usize, Vec<T>)>::deserialize(deserializer)?;
        if rows.checked_mul(cols) != Some(entries.len()) {
            return Err(de::Error::invalid_length(entries.len(), &"rows × columns entries"));
        }
        Ok(Self::copy_of(MatRef::from_row_major_slice(&entries, rows, cols)))
    }
}
