//! Rules for one word at a time.

use icu_properties::CodePointSetData;
use icu_properties::props::{EmojiModifier, EmojiPresentation, ExtendedPictographic};

use super::is_address;

/// Visits the words that are glued together in `late.Refund`, `parse_config` or `parseConfig`.
pub(crate) fn split_glued(word: &str, visit: &mut dyn FnMut(&str)) {
    if is_address(word) {
        return visit(word);
    }
    for part in word.split(['_', ':']).filter(|part| !part.is_empty()) {
        // Dots stay in numbers, and in abbreviations such as `U.S` and `Ph.D`.
        let is_long =
            |piece: &str| piece.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
        match part.contains('.') && part.split('.').any(is_long) {
            true => part
                .split('.')
                .filter(|piece| !piece.is_empty())
                .for_each(|piece| split_humps(piece, visit)),
            false => split_humps(part, visit),
        }
    }
}

/// Names such as `iPhone` and `JetBlue` stay whole.
fn split_humps(word: &str, visit: &mut dyn FnMut(&str)) {
    let is_small = |letters: &[u8]| letters.iter().all(u8::is_ascii_lowercase);
    let bytes = word.as_bytes();
    let mut start = 0;
    if bytes.len() > 5 && is_small(&bytes[..3]) {
        for (at, letters) in bytes.array_windows::<4>().enumerate() {
            if letters[1].is_ascii_uppercase() && is_small(&letters[..1]) && is_small(&letters[2..])
            {
                visit(&word[std::mem::replace(&mut start, at + 1)..at + 1]);
            }
        }
    }
    visit(&word[start..]);
}

/// A spelling without a leading article or pronoun, as in `l'eau` and `dell'arte`.
pub(crate) fn without_elision<'a>(spelling: &'a str, elisions: &[&str]) -> &'a str {
    match spelling.split_once('\'') {
        Some((first, rest)) if elisions.contains(&first) && !rest.is_empty() => rest,
        _ => spelling,
    }
}

pub(crate) fn without_ligatures(spelling: String) -> String {
    let ligatures = ('ﬀ'..='ﬆ').zip(["ff", "fi", "fl", "ffi", "ffl", "st", "st"]);
    let present = ligatures.filter(|ligature| spelling.contains(ligature.0)).collect::<Vec<_>>();
    present
        .into_iter()
        .fold(spelling, |spelling, (ligature, letters)| spelling.replace(ligature, letters))
}

/// Signs such as `©` and `™` are pictographs too, but are no emoji to a reader.
pub(crate) fn is_emoji(word: &str) -> bool {
    word.starts_with(|first| {
        CodePointSetData::new::<EmojiPresentation>().contains(first)
            || (first >= '☀' && CodePointSetData::new::<ExtendedPictographic>().contains(first))
    })
}

pub(crate) fn without_skin_tone(emoji: &str) -> String {
    emoji.replace(|letter| CodePointSetData::new::<EmojiModifier>().contains(letter), "")
}
