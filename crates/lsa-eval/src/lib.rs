//! Measures of quality. Each is a plain function of results and the truth.
//!
//! ```
//! use lsa_core::Csr;
//!
//! // Terms 0 and 1 always occur together, and never with term 2.
//! let counts = Csr::new((3, 3), vec![0, 2, 4, 5], vec![0, 1, 0, 1, 2], vec![1.0; 5]);
//! let scores = lsa_eval::coherence(counts.view(), &[vec![0, 1], vec![0, 2]]);
//! assert!((scores[0].npmi - 1.0).abs() < 1e-12);
//! assert_eq!(scores[1].npmi, -1.0);
//! ```

mod coherence;
mod labels;
mod matching;
mod proportion;
mod rank;
mod retrieval;

pub use coherence::{Coherence, coherence};
pub use labels::{ClassScores, Contingency, score_classes};
pub use proportion::{lift_interval, wilson_interval};
pub use rank::spearman;
pub use retrieval::{Judgements, RetrievalScores, score_retrieval};
