//! Negated words in English, such as `not working`, which say the opposite of the word alone.

/// The term of a negation is this, and then the term of its word.
pub const NEGATED: &str = "not ";

const NEGATIONS: [&str; 16] = [
    "not", "no", "never", "cannot", "without", "stopped", "stops", "quit", "quits", "dont",
    "doesnt", "didnt", "wont", "cant", "isnt", "wasnt",
];

/// Visits each negation together with the word after it.
pub(crate) fn for_each_negation<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    let bytes = text.as_bytes();
    let mut start = 0;
    for space in memchr::memchr_iter(b' ', bytes) {
        let earlier = std::mem::replace(&mut start, space + 1);
        // A quick test, since few words end as a negation does.
        if space == earlier || !matches!(bytes[space - 1] | 0x20, b't' | b'o' | b'r' | b'd' | b's')
        {
            continue;
        }
        let is_in_word = |letter: char| letter.is_alphabetic() || matches!(letter, '\'' | '’');
        let first = text[earlier..space].rsplit(|letter| !is_in_word(letter)).next().unwrap_or("");
        if is_negation(first) {
            let second =
                text[start..].split(|letter: char| !letter.is_alphabetic()).next().unwrap_or("");
            if !second.is_empty() {
                visit(&text[space - first.len()..start + second.len()]);
            }
        }
    }
}

fn is_negation(word: &str) -> bool {
    let ends_in = |end: &str| {
        word.get(word.len().saturating_sub(end.len())..)
            .is_some_and(|own| own.eq_ignore_ascii_case(end))
    };
    ends_in("n't")
        || ends_in("n’t")
        || NEGATIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
}
