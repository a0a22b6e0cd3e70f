//! Words that a hyphen broke at the end of a line. In a page's text they stand as `sup- ported`.

use std::collections::HashSet;

/// These follow a hyphen that stands for a whole half, as in `pre- and post-war`.
const CONJUNCTIONS: [&str; 4] = ["and", "or", "und", "oder"];

/// Joins two halves, unless the file shows that they are words of their own, as in `task-oriented`.
pub(super) fn mend(pages: &[String]) -> Vec<String> {
    let pieces: Vec<Vec<&str>> = pages.iter().map(|page| cut_at_breaks(page)).collect();
    let known: HashSet<String> = pieces.iter().flat_map(|page| whole_words(page)).collect();
    let mend_page = |page: &Vec<&str>| {
        let mut text = String::from(page[0]);
        for [before, after] in page.array_windows() {
            let first = words(before).next_back().unwrap_or_default().to_lowercase();
            let second = words(after).next().unwrap_or_default();
            if CONJUNCTIONS.contains(&second) && !known.contains(&(first.clone() + second)) {
                text += "- ";
            } else if known.contains(second) && !known.contains(&(first + second)) {
                text += "-";
            }
            text += after;
        }
        text
    };
    pieces.iter().map(mend_page).collect()
}

/// The text between those hyphens that may have broken a word.
fn cut_at_breaks(page: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, mark) in page.match_indices("- ") {
        let end = at + mark.len();
        if page[..at].ends_with(char::is_alphabetic) && page[end..].starts_with(char::is_lowercase)
        {
            pieces.push(&page[start..at]);
            start = end;
        }
    }
    pieces.push(&page[start..]);
    pieces
}

/// In lower case, without the halves.
fn whole_words(pieces: &[&str]) -> Vec<String> {
    let mut all = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let mut words = words(piece);
        if at > 0 {
            words.next();
        }
        if at + 1 < pieces.len() {
            words.next_back();
        }
        all.extend(words.map(str::to_lowercase));
    }
    all
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty())
}
