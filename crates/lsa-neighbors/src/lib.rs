//! Nearest neighbours by cosine among dense or sparse rows, and what is built on them: the
//! neighbour graph ([`GraphOptions`]), k-means ([`KMeansOptions`]) and classifying by a [`vote`].
//!
//! ```
//! use lsa_linalg::Panel;
//! use lsa_neighbors::{DenseIndex, inverse_lengths, top};
//!
//! let points = [[1.0f32, 0.0], [0.0, 0.0], [3.0, 3.0]];
//! let vectors = Panel::from_fn(3, 2, |row, column| points[row][column]);
//! let scales = inverse_lengths(vectors.view());
//! let query = Panel::from_fn(1, 2, |_, _| 1.0);
//!
//! let cosines = DenseIndex::new(vectors.view(), &scales).cosines(query.view());
//! let rows: Vec<_> = top(cosines.row(0), 10).iter().map(|hit| hit.row).collect();
//! assert_eq!(rows, [2, 0]); // a zero vector is nobody's neighbour
//! ```

mod approximate;
mod blocks;
mod dense;
mod exact;
mod graph;
mod grouping;
mod kmeans;
mod linear;
mod lists;
mod merging;
mod nearest;
mod points;
mod sketch;
mod sparse;
mod top;
mod vote;

pub use blocks::{Block, merge_lists, row_digests};
pub use dense::{DenseIndex, inverse_lengths};
pub use graph::{EdgeWeight, Graph, GraphOptions, Search};
pub use grouping::{Groups, joined_points};
pub use kmeans::{Clustering, KMeansOptions, TooManyClusters};
pub use linear::LinearClassifier;
pub use nearest::Nearest;
pub use points::Points;
pub use sketch::{ROUNDING, Sketch};
pub use sparse::SparseIndex;
pub use top::{Hit, NO_SCORE, TopN, top};
pub use vote::vote;
