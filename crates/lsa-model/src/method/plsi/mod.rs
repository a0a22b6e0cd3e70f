//! PLSI: topics as distributions of words, and documents as mixes of them.

mod findings;
mod settings;
mod spilled_mixes;

pub use findings::PlsiFit;
pub use settings::{PlsiSettings, TopicCount};
