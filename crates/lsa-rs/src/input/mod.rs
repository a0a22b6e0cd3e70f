//! Documents on their way in, from memory or from files.

mod matrix;
pub(crate) mod queries;
pub(crate) mod reading;
mod remembered;
mod source;

pub use source::Input;
