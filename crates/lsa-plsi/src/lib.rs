//! Probabilistic latent semantic indexing: topics as distributions of words, by EM.
//!
//! `P(w|d) = Σ_j π[d,j]·θ[w,j]`. Fitting maximises `Σ c[d,w]·ln P(w|d)`, and `π[d]` is the
//! document's vector.
//!
//! ```
//! use lsa_core::{Csr, Reducer};
//! use lsa_plsi::PlsiOptions;
//!
//! // Two documents use terms 0 and 1, and a third uses terms 2 and 3.
//! let counts =
//!     Csr::new((3, 4), vec![0, 2, 4, 6], vec![0, 1, 0, 1, 2, 3], vec![2.0f32, 2., 1., 1., 3., 3.]);
//! let (plsi, report) = PlsiOptions::new(2).fit(counts.view())?;
//!
//! assert!((report.perplexity - 2.0).abs() < 0.01); // each document is a toss between two words
//! let mixes = plsi.transform(counts.view())?;
//! assert!((mixes.row(0)[0] - mixes.row(2)[0]).abs() > 0.99);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//! An iteration takes `O(nnz·k)` time. Memory is `O(nnz + (documents + terms)·k)`, or
//! `O(terms·k)` and one shard with [`PlsiOptions::fit_shards`].
//!
//! # Reference
//! Hofmann, "Probabilistic Latent Semantic Indexing", 1999.

mod data;
mod em;
mod error;
mod fit;
mod fold_in;
mod held_out;
mod kernel;
mod math;
mod options;
mod plsi;
mod round;
mod rows;
mod shard;
mod start;
mod sums;
mod sweep;
mod tempering;

pub use error::PlsiError;
pub use fit::{PlsiReport, ShardedFit};
pub use held_out::{HeldOut, TopicCurve};
pub use options::{PlsiOptions, Temperature};
pub use plsi::{Mixing, Plsi};
pub use shard::{Needs, Shard, Shards, Task};
pub use sums::Sums;
