//! What web pages and typesetting leave behind in text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Other names in angle brackets are often words, as in `<IBM>` or `Vec<String>`.
const TAGS: &str = "a|b|i|u|p|br|hr|em|strong|span|div|font|img|ul|ol|li|h[1-6]|table|tbody|tr|td|th|\
    pre|code|blockquote|sub|sup|small|center|html|head|body|meta|o:p";

/// With entities as their characters, and without HTML's usual tags.
pub fn without_markup(text: &str) -> Cow<'_, str> {
    // Text that passed through several programs may be escaped twice.
    static ENTITY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("&(?:amp;)*(#?[a-zA-Z0-9]+;)").expect("the pattern is valid"));
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!("</?(?i-u:{TAGS})(?:[ \n][^<>=]*=[^<>]*)? ?/?>"))
            .expect("the pattern is valid")
    });

    if memchr::memchr2(b'&', b'<', text.as_bytes()).is_none() {
        return text.into();
    }
    let decode = |entity: &Captures| {
        html_escape::decode_html_entities(&format!("&{}", &entity[1])).into_owned()
    };
    let decoded = ENTITY.replace_all(text, decode);
    match TAG.replace_all(&decoded, " ") {
        Cow::Owned(untagged) => untagged.into(),
        Cow::Borrowed(_) => decoded,
    }
}

/// Joins the halves of each word that a hyphen breaks at the end of a line.
pub(super) fn with_broken_words_joined(text: &str) -> Cow<'_, str> {
    if !may_have_broken_word(text.as_bytes()) {
        return text.into();
    }
    let mut joined = String::new();
    let mut passed = 0;
    for line_end in memchr::memchr_iter(b'\n', text.as_bytes()) {
        let line = &text[passed..line_end];
        let Some(first) =
            line.strip_suffix('\r').unwrap_or(line).strip_suffix(['-', '\u{ad}', '‐'])
        else {
            continue;
        };
        let second = text[line_end + 1..].trim_start_matches([' ', '\t']);
        if first.ends_with(char::is_alphabetic) && second.starts_with(char::is_lowercase) {
            joined += first;
            passed = text.len() - second.len();
        }
    }
    if passed == 0 { text.into() } else { (joined + &text[passed..]).into() }
}

/// A test without branches, so that it takes many bytes at a time.
fn may_have_broken_word(bytes: &[u8]) -> bool {
    let after = |skipped: usize| bytes.get(skipped..).unwrap_or_default();
    bytes.iter().zip(after(1)).zip(after(2)).fold(false, |found, ((&letter, &hyphen), &end)| {
        // The last bytes of the three hyphens.
        let is_hyphen = (hyphen == b'-') | (hyphen == 0xad) | (hyphen == 0x90);
        found | ((letter >= b'A') & is_hyphen & ((end == b'\n') | (end == b'\r')))
    })
}
