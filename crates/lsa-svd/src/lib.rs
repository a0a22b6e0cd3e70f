//! Truncated SVD (latent semantic analysis) and PCA of large sparse matrices, converged and checked.
//!
//! `A ≈ U·Σ·Vᵀ`, and a row `a` gets the vector `a·V·Σ^(p−1)`. PCA takes the mean row from `a`
//! first, without making `A` dense.
//!
//! ```
//! use lsa_svd::{Csr, Rank, Reducer, SparseOperator, SvdOptions};
//!
//! // [3 0 0]
//! // [0 4 0]
//! // [0 0 1]
//! let a = Csr::new((3, 3), vec![0, 1, 2, 3], vec![0, 1, 2], vec![3.0f32, 4.0, 1.0]);
//! let options = SvdOptions::new(Rank::Exactly(2));
//! let (svd, report) = options.fit::<f32>(&SparseOperator::new(a.view())?)?;
//!
//! assert!(report.converged);
//! assert!((svd.singular_values()[0] - 4.0).abs() < 1e-6);
//! assert!((svd.transform(a.view())?.row(0)[1] - 3.0).abs() < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//! The solver ([`EigenOptions`]) runs on the Gram operator of the shorter side, of length `n`.
//! It takes `O(k·nnz + n·k²)` time, and holds about `(4k + 250)·n` numbers.

mod dense;
mod eigen;
mod error;
mod fit;
mod options;
mod rounding;
mod spectrum;
mod svd;
mod triplets;

// So that this crate can be a program's only dependency.
pub use lsa_core::{Csr, Reducer};
pub use lsa_linalg::{DenseOperator, SparseOperator};

pub use eigen::{EigenOptions, Eigenpairs, SymmetricProduct};
pub use error::SvdError;
pub use options::{Rank, SvdOptions};
pub use svd::{Svd, SvdReport};
pub use triplets::fix_signs;
