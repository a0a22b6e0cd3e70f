//! The words in a span that is not all ASCII.

use std::sync::LazyLock;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, LineBreak, Script};
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use unicode_segmentation::UnicodeSegmentation;

use crate::prose::is_emoji;

/// Unicode's words (annex 29), with ICU's dictionaries for scripts written without spaces.
/// A break between words is visited as an empty word.
pub(crate) fn unicode_words(span: &str, with_emoji: bool, visit: &mut dyn FnMut(&str)) {
    static DICTIONARIES: LazyLock<WordSegmenterBorrowed> =
        LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));

    let mut rest = span;
    while !rest.is_empty() {
        let (spaced, after) = rest.split_at(rest.find(is_unspaced).unwrap_or(rest.len()));
        for piece in spaced.split_word_bounds() {
            match piece.contains(char::is_alphanumeric) || (with_emoji && is_emoji(piece)) {
                true => visit(piece),
                false if is_break(piece) => visit(""),
                false => {}
            }
        }
        let ends_run = |letter: char| !is_unspaced(letter) && script(letter) != Script::Inherited;
        let unspaced;
        (unspaced, rest) = after.split_at(after.find(ends_run).unwrap_or(after.len()));
        let mut start = 0;
        for end in DICTIONARIES.segment_str(unspaced).skip(1) {
            visit(&unspaced[std::mem::replace(&mut start, end)..end]);
        }
    }
}

/// Whether what lies between two words ends a phrase: anything but spaces, one line break, or a hyphen.
pub(crate) fn is_break(gap: &str) -> bool {
    !matches!(gap, " " | "-" | "‐") && (!gap.trim().is_empty() || gap.matches('\n').count() > 1)
}

fn script(letter: char) -> Script {
    CodePointMapData::<Script>::new().get(letter)
}

fn is_unspaced(letter: char) -> bool {
    // Thai comes first of these scripts. The long vowel mark is shared by both kana.
    letter >= '\u{e00}'
        && (matches!(script(letter), Script::Han | Script::Hiragana | Script::Katakana)
            || letter == 'ー'
            || CodePointMapData::<LineBreak>::new().get(letter) == LineBreak::ComplexContext)
}

/// The matches of Python's `\b\w\w+\b`.
pub(crate) fn sklearn_words(span: &str) -> impl Iterator<Item = &str> {
    const WORD: GeneralCategoryGroup =
        GeneralCategoryGroup::Letter.union(GeneralCategoryGroup::Number);
    let categories = CodePointMapData::<GeneralCategory>::new();
    span.split(move |letter| letter != '_' && !WORD.contains(categories.get(letter)))
        .filter(|word| word.chars().nth(1).is_some())
}
