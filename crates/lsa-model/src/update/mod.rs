//! Changing a model's collection: adding, removing, and fitting again.

pub mod change;
mod gather;
mod refold;
