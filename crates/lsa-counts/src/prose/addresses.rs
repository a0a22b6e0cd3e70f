//! Links, addresses, handles, and names such as `C++`: words that hold punctuation.

use std::ops::Range;

/// Starts the term of an address, which search finds and no method sees. Unicode keeps it out of text.
pub(crate) const ADDRESS_MARK: char = '\u{fdd0}';

/// Those that are also words, such as `it` and `no`, would catch a missing space after a full stop.
const DOMAINS: [&str; 20] = [
    "com", "org", "net", "edu", "gov", "mil", "info", "io", "co", "ly", "tv", "eu", "uk", "de",
    "fr", "nl", "ca", "au", "jp", "ru",
];

/// Whether a word is a link, a host, a mail address or a handle.
pub(crate) fn is_address(word: &str) -> bool {
    // Most words have none of these, and that is quick to see.
    word.bytes().any(|byte| matches!(byte, b'@' | b'/' | b'.'))
        && (word.contains(['@', '/']) || is_host(word))
}

fn is_host(word: &str) -> bool {
    word.starts_with("www.")
        || word
            .rsplit_once('.')
            .is_some_and(|(name, end)| !name.is_empty() && DOMAINS.contains(&end))
}

/// Their places in a text, in order.
pub(super) fn wholes(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut signs = memchr::memchr3_iter(b'@', b'/', b'+', text.as_bytes()).peekable();
    let mut sharps = memchr::memchr_iter(b'#', text.as_bytes()).peekable();
    let mut passed = 0;
    std::iter::from_fn(move || {
        loop {
            let next_sign = signs.peek().copied().unwrap_or(usize::MAX);
            let at = sharps.next_if(|&sharp| sharp < next_sign).or_else(|| signs.next())?;
            if at < passed {
                continue;
            }
            let before = &text[passed..at];
            let after = &text[at + 1..];
            let lengths = match text.as_bytes()[at] {
                b'@' => mail_or_handle(before, after),
                b'/' => link(before, after),
                b'+' => plus_plus(before, after),
                _ => sharp(before, after),
            };
            if let Some((left, right)) = lengths {
                passed = at + 1 + right;
                return Some(at - left..passed);
            }
        }
    })
}

/// The bytes of a whole before its sign, and after it.
type Lengths = Option<(usize, usize)>;

/// The ASCII letters, digits and `others` at the end of a text.
fn ending<'a>(text: &'a str, others: &[u8]) -> &'a str {
    let belongs = |byte: &u8| byte.is_ascii_alphanumeric() || others.contains(byte);
    &text[text.len() - text.bytes().rev().take_while(belongs).count()..]
}

fn beginning<'a>(text: &'a str, others: &[u8]) -> &'a str {
    let belongs = |byte: &u8| byte.is_ascii_alphanumeric() || others.contains(byte);
    &text[..text.bytes().take_while(belongs).count()]
}

fn mail_or_handle(before: &str, after: &str) -> Lengths {
    let user = ending(before, b"._-+").trim_start_matches(['.', '-', '+']);
    let host = beginning(after, b".-_").trim_end_matches(['.', '-']);
    if !user.is_empty() && host.contains('.') {
        return Some((user.len(), host.len()));
    }
    let handle = beginning(after, b"_");
    handle.contains(char::is_alphabetic).then_some((0, handle.len()))
}

fn link(before: &str, after: &str) -> Lengths {
    let start = match before.strip_suffix(':').filter(|_| after.starts_with('/')) {
        Some(before) => {
            // A word may run into the link, as in `seehttps://`.
            let scheme = ending(before, b"");
            scheme.len() - scheme.rfind("http").unwrap_or(0) + 1
        }
        None => {
            let host = ending(before, b".-").trim_start_matches(['.', '-']);
            (is_host(host) || host == "youtu.be").then_some(host.len())?
        }
    };
    // Chinese and Japanese go on without a space.
    let ends_link =
        |letter: char| letter.is_whitespace() || "<>\"".contains(letter) || letter >= '\u{2000}';
    let rest = &after[..after.find(ends_link).unwrap_or(after.len())];
    Some((start, rest.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\'']).len()))
}

fn plus_plus(before: &str, after: &str) -> Lengths {
    let name = ending(before, b"");
    let ends_there =
        !after.strip_prefix('+')?.starts_with(|next: char| next == '+' || next.is_alphabetic());
    (ends_there && name.ends_with(char::is_alphabetic)).then_some((name.len(), 1))
}

/// A language or a note, such as `C#`.
fn sharp(before: &str, after: &str) -> Lengths {
    let is_name = matches!(ending(before, b"'").as_bytes(), [b'a'..=b'g' | b'A'..=b'G']);
    (is_name && !after.starts_with(char::is_alphanumeric)).then_some((1, 0))
}
