use std::ops::Range;

use icu_segmenter::SentenceSegmenter;
use unicode_segmentation::UnicodeSegmentation;

/// Cuts `text` into byte ranges of about `words` words that end where sentences do. A sentence of
/// more than twice that is cut between words, and a short last passage joins the one before it.
pub fn passages(text: &str, words: usize) -> Vec<Range<usize>> {
    let mut ends = Vec::new();
    let mut held = 0;
    for sentence in sentence_ranges(text) {
        for (at, _) in text[sentence.clone()].unicode_word_indices() {
            if held >= words.saturating_mul(2) {
                ends.push(sentence.start + at);
                held = 0;
            }
            held += 1;
        }
        if held >= words {
            ends.push(sentence.end);
            held = 0;
        }
    }
    if held * 3 < words {
        ends.pop();
    }
    ends.push(text.len());
    let mut start = 0;
    ends.into_iter().map(|end| std::mem::replace(&mut start, end)..end).collect()
}

/// The sentences of `text` that have a word, by Unicode's rules.
pub fn sentences(text: &str) -> Vec<&str> {
    let all = sentence_ranges(text).into_iter().map(|sentence| text[sentence].trim());
    all.filter(|sentence| sentence.contains(char::is_alphanumeric)).collect()
}

/// What stands between blank lines; or, if there are none, the lines.
pub fn paragraphs(text: &str) -> Vec<&str> {
    let text = text.trim();
    let mut start = 0;
    let mut end = 0;
    let is_blank = |line: &str| line.trim().is_empty();
    let has_blanks = text.lines().any(is_blank);
    let mut all = Vec::new();
    for line in text.split_inclusive('\n') {
        end += line.len();
        if !has_blanks || is_blank(line) || end == text.len() {
            all.push(text[std::mem::replace(&mut start, end)..end].trim());
        }
    }
    all.retain(|paragraph| paragraph.contains(char::is_alphanumeric));
    all
}

/// By ICU, since unicode-segmentation takes quadratic time over the spaces after a full stop.
fn sentence_ranges(text: &str) -> Vec<Range<usize>> {
    let unwrapped = unwrapped(text);
    let ends: Vec<_> = SentenceSegmenter::new(Default::default()).segment_str(&unwrapped).collect();
    ends.windows(2).map(|ends| ends[0]..ends[1]).collect()
}

/// Unicode ends a sentence at every line break, but people wrap their lines. Offsets stay the same.
fn unwrapped(text: &str) -> String {
    text.replace("\r\n", " \n").replace("\n\n", "\r\r").replace("\n \n", "\r \r").replace('\n', " ")
}
