//! Dense panels, matrices as operators, and the SIMD sparse × dense kernel under them.
//!
//! Rows are documents and columns are terms. Solvers see an [`Operator`], which offers products
//! and hides storage: a sprs matrix, a faer matrix, a [`Centered`] one, or blocks of rows that
//! arrive one at a time.
//!
//! ```
//! use lsa_core::Csr;
//! use lsa_linalg::{Operator, Panel, SparseOperator};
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

mod affine;
mod blocks;
mod centered;
mod convert;
mod dense;
mod kernel;
mod operator;
mod panel;
mod real;
mod sparse;

pub use faer;

pub use affine::{affine_map, shift_and_scale};
pub use blocks::BlockOperator;
pub use centered::{Centered, subtract_outer, weighted_row_sum};
pub use convert::csr_of_dense;
pub use dense::{DenseOperator, multiply_dense};
pub use kernel::{multiply, row_dots};
pub use operator::{Magnitude, Operator, Transposed};
pub use panel::Panel;
pub use real::Real;
pub use sparse::SparseOperator;
