//! PLSI: topics as distributions of words, and documents as mixes of them.

mod findings;
mod judge;
mod lessons;
mod repeats;
mod settings;
mod sketch;
mod solve;
mod spilled_mixes;
mod themes;

pub use findings::PlsiFit;
pub use judge::{Judge, Verdict};
pub use settings::{PlsiSettings, TopicCount};
pub use themes::ThemeNotes;
