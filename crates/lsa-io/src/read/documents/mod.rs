//! Office files, e-books, mail and lists of references.

pub(super) mod mail;
pub(super) mod office;
pub(super) mod references;
mod xml;
