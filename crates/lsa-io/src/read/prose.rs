//! Telling prose from names, codes and categories.

use std::collections::HashSet;

/// The fewest words that make prose.
const WORDS: usize = 3;

pub(super) fn is_prose(text: &str) -> bool {
    words(text) >= WORDS
}

/// Whether values are prose on average, and not a few categories over and over.
pub(super) fn is_prose_column(values: &[&str]) -> bool {
    let distinct: HashSet<_> = values.iter().collect();
    let words: usize = values.iter().map(|value| words(value)).sum();
    !values.is_empty() && words >= WORDS * values.len() && 8 * distinct.len() >= values.len()
}

fn words(text: &str) -> usize {
    let in_run = |run: &str| {
        // From Thai on, most scripts are written without spaces.
        let unspaced = run.chars().filter(|&letter| letter >= '\u{e00}' && letter.is_alphabetic());
        let is_word = run.contains(char::is_alphabetic) && !run.contains(char::is_numeric);
        usize::from(is_word).max(unspaced.count() / 2)
    };
    // A date is not prose, however it is spelled.
    let is_date = text.len() < 50 && text.chars().filter(char::is_ascii_digit).count() > 7;
    if is_date { 0 } else { text.split_whitespace().take(100).map(in_run).sum() }
}
