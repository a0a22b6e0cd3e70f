//! Locality preserving indexing: a linear map that keeps neighbouring documents close.
//!
//! With the documents, centred by their degree-weighted mean, as the columns of `X`, a graph `W`,
//! its degrees `D` and `L = D − W`, the map's columns solve `X·L·Xᵀ·a = λ·X·D·Xᵀ·a` for the
//! smallest `λ`.
//!
//! ```
//! use lsa_core::{Csr, Reducer, Silent};
//! use lsa_lpi::{Affinity, LpiOptions};
//!
//! // Four documents with a term each. The first two are of one class, and the others of another.
//! let rows = Csr::<f64>::eye(4);
//! let graph = Affinity::of_classes(&[Some(0), Some(0), Some(1), Some(1)], None)?;
//! let (lpi, report) = LpiOptions::new(1).fit(rows.view(), &graph, &Silent)?;
//!
//! let vectors = lpi.transform(rows.view())?;
//! assert!(report.converged && (vectors.row(0)[0] - vectors.row(1)[0]).abs() < 1e-6);
//! assert!(vectors.row(0)[0] * vectors.row(2)[0] < 0.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Reference
//! He, Cai, Liu and Ma, "Locality Preserving Indexing for Document Representation", 2004;
//! Cai, He, Zhang and Han, "Regularized Locality Preserving Indexing via Spectral Regression", 2007.

mod affinity;
mod cliques;
mod conjugate;
mod direct;
mod embedding;
mod error;
mod fit;
mod guided;
mod lpi;
mod regression;
mod weighted;

pub use affinity::Affinity;
pub use error::LpiError;
pub use fit::{LpiOptions, LpiReport, Solver, squared_lengths};
pub use lpi::Lpi;
