//! `Model`: Python's keywords become the requests of `lsa-rs`, and its rows become dictionaries.

mod cells;
mod job;
mod keywords;
mod native;
mod requests;

pub use native::NativeModel;
