//! The matrix traits that the `lsa-*` crates share, and the sparse × dense kernel under them.
//!
//! Rows are documents and columns are terms. Solvers see an [`Operator`], which offers products
//! and hides storage: a sprs matrix, a faer matrix, a [`Centered`] one, or [`RowBlocks`] that
//! arrive one at a time.
//!
//! ```
//! use lsa_core::{Csr, Operator, Panel, SparseOperator};
//!
//! // [1 0 2]
//! // [0 3 0]
//! let a = Csr::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![1.0f32, 2.0, 3.0]);
//! let ones = Panel::from_fn(3, 1, |_, _| 1.0f32);
//! let mut row_sums = Panel::zeros(2, 1);
//! SparseOperator::new(a.view())?.mul(ones.view(), row_sums.view_mut())?;
//! assert_eq!(row_sums.as_slice(), [3.0, 3.0]);
//! # Ok::<(), lsa_core::Error>(())
//! ```
//!
//! Work runs on the caller's rayon pool, and gives the same bits on any number of threads.

mod blocks;
mod category;
mod centered;
mod check;
mod convert;
mod dense;
mod error;
mod kernel;
mod memory;
mod operator;
mod panel;
mod progress;
mod real;
mod reducer;
mod rows;
mod sparse;
mod transpose;

pub use {faer, sprs};

pub use blocks::{BlockOperator, RowBlocks, VisitBlock, VisitBoth};
pub use category::category_key;
pub use centered::{Centered, subtract_outer, weighted_row_sum};
pub use check::{check_counts, check_rows};
pub use convert::{csr_of_dense, csr_of_sparse};
pub use dense::{DenseOperator, multiply_dense};
pub use error::Error;
pub use kernel::{multiply, row_dots, vectorized};
pub use memory::{prefetch, read_ahead, release_freed_memory, zeroed};
pub use operator::{Magnitude, Operator, Transposed};
pub use panel::Panel;
pub use progress::{Progress, Silent};
pub use real::Real;
pub use reducer::{Reducer, affine_map, shift_and_scale};
pub use rows::{
    SparseRows, build_rows, drop_unused_columns, filter_entries, map_entries, select_rows,
    with_values,
};
pub use sparse::SparseOperator;
pub use transpose::transpose;

/// A sparse matrix stored by rows, with `u32` column indices and `u64` offsets.
pub type Csr<T> = sprs::CsMatI<T, u32, u64>;
/// A borrowed [`Csr`].
pub type CsrView<'a, T> = sprs::CsMatViewI<'a, T, u32, u64>;
