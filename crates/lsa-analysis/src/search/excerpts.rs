//! The place in a text that matched.

use std::ops::Range;

use lsa_model::Documents;
use memchr::memmem;

use super::continues_word;
use crate::error::Result;
use crate::quotes::with_single_spaces;

const CHARS: usize = 160;
/// An excerpt starts up to so many bytes before its first match, and seeks others in so many after it.
const LEAD: usize = 40;
const REACH: usize = 110;

/// A part of a row's text, with single spaces, and `…` where it is cut.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// The text.
    pub text: String,
    /// For each match in it, its first character and the one after its last.
    pub matches: Vec<[usize; 2]>,
}

/// The place in a row that has most of these words, which are in lower case; or else its start.
pub fn excerpt(documents: &Documents, row: usize, words: &[&str]) -> Result<Option<Excerpt>> {
    let Some(start) = documents.excerpt(row)? else { return Ok(None) };
    let mut text = String::from(start);
    let mut found = places(&text, words);
    if start.ends_with('…') && different(&found) < words.len() {
        let whole = with_single_spaces(&documents.text(row)?);
        let all = places(&whole, words);
        let from = |first: usize| {
            let near =
                all[first..].partition_point(|place| place.0.end <= all[first].0.start + REACH);
            different(&all[first..first + near.max(1)])
        };
        if let Some(best) = (0..all.len())
            .rev()
            .max_by_key(|&first| from(first))
            .filter(|&best| from(best) > different(&found))
        {
            text = around(&whole, all[best].0.start);
            found = places(&text, words);
        }
    }
    // Words without a space between them are one match.
    found.dedup_by(|(later, _), (earlier, _)| {
        let touches = later.start == earlier.end;
        earlier.end = if touches { later.end } else { earlier.end };
        touches
    });
    let chars = |byte: usize| text[..byte].chars().count();
    let matches =
        found.into_iter().map(|(place, _)| [chars(place.start), chars(place.end)]).collect();
    Ok(Some(Excerpt { text, matches }))
}

fn different(places: &[(Range<usize>, usize)]) -> usize {
    let is_first = |&at: &usize| places[..at].iter().all(|earlier| earlier.1 != places[at].1);
    (0..places.len()).filter(is_first).count()
}

/// Where the words stand as whole words, in order and without overlaps, and which word each is.
fn places(text: &str, words: &[&str]) -> Vec<(Range<usize>, usize)> {
    // Letters whose lower case has another length stay, so that the offsets hold.
    let lower = |letter: char| {
        letter
            .to_lowercase()
            .next()
            .filter(|lower| lower.len_utf8() == letter.len_utf8())
            .unwrap_or(letter)
    };
    let has_other_letters = !text.trim_matches('…').is_ascii();
    let text: String = match has_other_letters {
        true => text.chars().map(lower).collect(),
        false => text.to_ascii_lowercase(),
    };
    let mut found = Vec::new();
    for (which, word) in words.iter().enumerate() {
        let is_whole = |place: &Range<usize>| {
            let joins_before =
                text[..place.start].ends_with(continues_word) && word.starts_with(continues_word);
            let joins_after =
                text[place.end..].starts_with(continues_word) && word.ends_with(continues_word);
            !joins_before && !joins_after
        };
        let all = memmem::find_iter(text.as_bytes(), word).map(|at| at..at + word.len());
        found.extend(all.filter(is_whole).map(|place| (place, which)));
    }
    found.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
    found.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    found
}

/// It starts and ends between words, where there are spaces.
fn around(text: &str, first_match: usize) -> String {
    let earliest = text.floor_char_boundary(first_match.saturating_sub(LEAD));
    let after_space = text[earliest..first_match].find(' ').filter(|_| earliest > 0);
    let start = earliest + after_space.map_or(0, |space| space + 1);
    let latest = text[start..].char_indices().nth(CHARS).map(|(at, _)| start + at);
    let before_space = |end: usize| {
        text[..end].rfind(' ').filter(|&space| space > first_match + REACH).unwrap_or(end)
    };
    let cut = |is_cut: bool| if is_cut { "…" } else { "" };
    [cut(start > 0), &text[start..latest.map_or(text.len(), before_space)], cut(latest.is_some())]
        .concat()
}
