//! The rules of [`Tokenizer::Prose`](crate::Tokenizer::Prose), beyond Unicode's word boundaries.

mod addresses;
mod markup;
mod negation;
mod words;

pub(crate) use addresses::{ADDRESS_MARK, is_address};
pub use markup::without_markup;
pub use negation::NEGATED;
pub(crate) use negation::for_each_negation;
pub(crate) use words::{
    is_emoji, split_glued, without_elision, without_ligatures, without_skin_tone,
};

/// A stretch of a text.
pub(crate) enum Piece<'a> {
    /// To be cut into words.
    Text(&'a str),
    /// One word despite its punctuation, as a link or `C++` is.
    Whole(&'a str),
}

pub(crate) fn for_each_piece(text: &str, mut visit: impl FnMut(Piece)) {
    let text = markup::without_markup(text);
    let text = markup::with_broken_words_joined(&text);
    let mut passed = 0;
    for whole in addresses::wholes(&text) {
        visit(Piece::Text(&text[passed..whole.start]));
        passed = whole.end;
        visit(Piece::Whole(&text[whole]));
    }
    visit(Piece::Text(&text[passed..]));
}

/// Whether a span came from a [`Piece::Whole`] or is a negation. No other has these characters.
pub(crate) fn is_whole(span: &str) -> bool {
    span.bytes().any(|byte| matches!(byte, b'@' | b'/' | b'+' | b'#' | b' '))
}
