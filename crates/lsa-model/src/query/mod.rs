//! Questions to a model: vectors of new text, the nearest rows, and search.

pub mod asked;
pub mod evidence;
pub mod explain;
pub mod index;
pub mod nearest;
pub mod own_rows;
pub mod search;
pub mod snapshot;
pub mod themes;
pub mod transform;
