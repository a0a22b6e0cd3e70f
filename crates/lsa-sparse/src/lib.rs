//! Building, checking and transposing sparse matrices on the caller's rayon pool.
//!
//! ```
//! use lsa_core::sprs::CsMat;
//! use lsa_sparse::{csr_of_sparse, transpose};
//!
//! let usual = CsMat::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![1.0, 2.0, 3.0]);
//! let by_term = transpose(csr_of_sparse(usual.view())?.view());
//! assert_eq!(by_term.get(2, 0), Some(&2.0));
//! # Ok::<(), lsa_core::Error>(())
//! ```
//!
//! It needs no dense algebra, so that counting and weighting compile without faer.

mod check;
mod convert;
mod memory;
mod rows;
mod simd;
mod transpose;

pub use check::{check_counts, check_rows};
pub use convert::csr_of_sparse;
pub use memory::{prefetch, read_ahead, release_freed_memory, use_one_heap, zeroed};
pub use rows::{
    SparseRows, build_rows, drop_unused_columns, filter_entries, map_entries, select_rows,
    with_values,
};
pub use simd::vectorized;
pub use transpose::transpose;
