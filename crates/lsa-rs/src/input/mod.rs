//! Documents on their way in, from memory or from files.

pub(crate) mod again;
mod matrix;
pub(crate) mod queries;
pub(crate) mod reading;
mod remembered;
mod source;

pub use source::Input;
