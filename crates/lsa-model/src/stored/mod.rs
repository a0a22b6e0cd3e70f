//! The arrays of a model's file: how each is written, and typed views that read it on demand.

pub mod bm25;
pub mod consistency;
pub mod counts;
pub mod document_writer;
pub mod documents;
pub mod lookups;
pub mod pending;
pub mod reading_notes;
pub mod space;
pub mod texts;
pub mod vocabulary;
pub mod weights;
pub mod word_order;
