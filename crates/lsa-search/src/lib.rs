//! Ranking documents for a query: by their words, by their meaning, or by a blend of both.
//!
//! The collection is behind the [`Index`] trait, so that a query reads only what it needs.
//!
//! ```
//! use lsa_core::Csr;
//! use lsa_linalg::Panel;
//! use lsa_search::{MemoryIndex, Query, Ranker};
//!
//! // Three documents with a term each, such as BM25 weights. The first two lie close together.
//! let vectors = Panel::from_fn(3, 2, |row, at| [[1.0, 0.1], [1.0, 0.2], [0.0, 1.0]][row][at]);
//! let index = MemoryIndex::new(Csr::eye(3), vectors);
//! let query = Query { terms: vec![(0, 1.0)], points: vec![vec![1.0, 0.0]] };
//!
//! let Ok(answer) = Ranker::new(&index, None).blend(&query, 2);
//! assert_eq!([answer.hits[0].row, answer.hits[1].row], [0, 1]);
//! ```

mod blend;
mod cursor;
mod index;
mod latent;
mod lexical;
mod mixer;
mod ranker;

pub use blend::{Answer, Blend};
pub use index::{Correction, Index, MemoryIndex, Query, RUN};
pub use latent::{Cosines, make_unit};
pub use ranker::{Ranker, RowSet};
