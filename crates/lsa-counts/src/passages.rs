use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// Cuts `text` into byte ranges of about `words` words that end where sentences do. A sentence of
/// more than twice that is cut between words, and a short last passage joins the one before it.
pub fn passages(text: &str, words: usize) -> Vec<Range<usize>> {
    // Unicode ends a sentence at every line break, but people wrap their lines.
    let unwrapped = text
        .replace("\r\n", " \n")
        .replace("\n\n", "\r\r")
        .replace("\n \n", "\r \r")
        .replace('\n', " ");
    let (mut ends, mut held) = (Vec::new(), 0);
    for (start, sentence) in unwrapped.split_sentence_bound_indices() {
        for (at, _) in sentence.unicode_word_indices() {
            if held >= words.saturating_mul(2) {
                ends.push(start + at);
                held = 0;
            }
            held += 1;
        }
        if held >= words {
            ends.push(start + sentence.len());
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
