//! The one pipeline from counts to a model. It works on blocks of rows, in memory or spilled.
//!
//! Text (`intake`), a collection or a changed model becomes a `Tallied`. `plan` decides where its
//! rows go. `draft` then weights and stores them, and `counted` has the method reduce them.

pub mod counted;
pub mod draft;
pub mod intake;
mod labels;
pub mod matrix;
pub mod plan;
pub mod postings;
pub mod tallied;
pub mod weighers;
pub mod words;
