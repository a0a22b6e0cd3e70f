//! Changing a model's collection: adding, removing, and fitting again.

pub mod change;
mod defer;
pub mod differences;
mod gather;
pub mod live;
mod refold;
mod settle;
