//! Term weighting: the TF-IDF family, log-entropy and BM25 for documents, and the PMI family
//! ([`PmiOptions`], [`Scores`]) for words.
//!
//! A [`Scheme`] is a triple: a [`Local`] weight of the count, times a [`Global`] weight of the
//! term, with each row then scaled by a [`Norm`]. Zero counts stay zero. A [`Weighting`] has one
//! scheme for documents and one for queries, and parses from a preset's name or SMART letters.
//!
//! ```
//! use lsa_core::Csr;
//! use lsa_weight::Weighting;
//!
//! // Both documents hold the first term; only one holds the second.
//! let counts = Csr::new((2, 2), vec![0, 2, 3], vec![0, 1, 0], vec![1u32, 1, 5]);
//! let weigher = "tfidf".parse::<Weighting>()?.documents.fit(counts.view())?;
//! let weights = weigher.transform::<_, f64>(counts.view())?;
//!
//! assert!((weights.data()[1] / weights.data()[0] - 3f64.ln() / 2f64.ln()).abs() < 1e-12);
//! assert!((weights.data()[2] - 1.0).abs() < 1e-12); // rows have unit length
//! # Ok::<(), lsa_weight::WeightError>(())
//! ```
//!
//! Fitting and transforming each take `O(nnz)` time.

mod classes;
mod error;
mod pmi;
mod presets;
mod scheme;
mod scores;
mod statistics;
mod weigher;

pub use classes::class_factors;
pub use error::WeightError;
pub use pmi::{Association, Pmi, PmiOptions};
pub use presets::Weighting;
pub use scheme::{Global, Local, Norm, Scheme, bm25_half_way};
pub use scores::Scores;
pub use statistics::Statistics;
pub use weigher::Weigher;
