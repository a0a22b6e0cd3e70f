//! What a search needs beside its ranking: which rows it may give, and what to show of each.

mod column;
mod conditions;
mod excerpts;
mod filters;
mod operators;

pub use conditions::{Condition, Relation};
pub use excerpts::{Excerpt, excerpt};
pub use filters::Filters;
pub use operators::Demands;

/// Whether such a letter beside a word makes it part of a longer one. Thai, Chinese and the
/// scripts near them have no spaces between words, or join particles to them.
fn continues_word(letter: char) -> bool {
    letter.is_alphanumeric() && !('\u{e00}'..'\u{1e00}').contains(&letter) && letter < '\u{2e80}'
}
