//! Documents on their way in: batches, what is known of each row, and their counts.

pub mod catalog;
pub mod classes;
pub mod collection;
pub mod document;
pub mod running_text;
