//! What the `lsa-*` crates share: the sparse matrix, the traits between stages, ids and progress.
//!
//! Rows are documents and columns are terms. A matrix is a [`Csr`] in memory, or [`RowBlocks`] that
//! arrive one at a time. A fitted method is a [`Reducer`].
//!
//! ```
//! use lsa_core::{Csr, RowBlocks};
//!
//! // [1 0 2]
//! // [0 3 0]
//! let block = Csr::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![1.0f32, 2.0, 3.0]);
//! let mut sum = 0.0;
//! [block.clone(), block].sweep(&mut |rows| Ok(sum += rows.data().iter().sum::<f32>()))?;
//! assert_eq!(sum, 12.0);
//! # Ok::<(), lsa_core::Error>(())
//! ```
//!
//! The kernels are in `lsa-sparse` and `lsa-linalg`.

mod blocks;
mod category;
mod error;
mod float;
mod ids;
mod once;
mod pages;
mod progress;
mod reducer;

pub use sprs;

pub use blocks::{RowBlocks, VisitBlock, VisitBoth};
pub use category::category_key;
pub use error::Error;
pub use float::Float;
pub use ids::{DocumentId, RowId, TermId, ThemeId};
pub use once::once;
pub use pages::{PAGE_BREAK, turn_pages};
pub use progress::{Progress, Silent};
pub use reducer::Reducer;

/// A sparse matrix stored by rows, with `u32` column indices and `u64` offsets.
pub type Csr<T> = sprs::CsMatI<T, u32, u64>;
/// A borrowed [`Csr`].
pub type CsrView<'a, T> = sprs::CsMatViewI<'a, T, u32, u64>;
