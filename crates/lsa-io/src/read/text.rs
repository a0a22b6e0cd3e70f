//! Plain text, cut into documents.

use std::iter::from_fn;

use icu_segmenter::SentenceSegmenter;
use lsa_core::turn_pages;

use super::lines::Lines;
use super::{Entry, Items, Problem, ReadError, Unit};

/// The text that was taken from a file of another format, with blank lines between paragraphs.
#[derive(Default)]
pub(super) struct Extracted {
    pub text: String,
    /// Whether each page or slide ends in a [`lsa_core::PAGE_BREAK`].
    pub has_pages: bool,
    /// What part of the file could not be read.
    pub left_out: Option<Problem>,
}

#[cfg(any(feature = "documents", feature = "pdf"))]
impl Extracted {
    /// A break stands right before the next page's text, since a line of nothing else is blank.
    pub fn of_pages(pages: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut text = String::new();
        for page in pages {
            let page = page.as_ref().trim();
            if !page.is_empty() {
                text.extend([page, "\n\n"]);
            }
            text.push(lsa_core::PAGE_BREAK);
        }
        Self { text, has_pages: true, left_out: None }
    }
}

pub(super) fn entries(lines: Lines, unit: Unit) -> Items<Entry> {
    let mut page = lines.has_pages.then_some(1);
    let mut place = move |mut entry: Entry| {
        if let Some(page) = &mut page {
            entry.page = Some(turn_pages(page, &entry.text));
            entry.text = entry.text.trim_start().into();
        }
        entry
    };
    let placed = |entries: Items<Entry>| -> Items<Entry> {
        Box::new(entries.map(move |entry| entry.map(&mut place)))
    };
    match unit {
        Unit::Line => placed(by_line(lines)),
        Unit::Paragraph => placed(by_paragraph(lines, '\n')),
        // Lines are joined first, since Unicode's rules end a sentence at every line break.
        Unit::Sentence => sentences(placed(by_paragraph(lines, ' '))),
        Unit::File | Unit::Record => whole(lines),
    }
}

/// A blank line is an empty document, so that rows match lines; those at the end are not.
fn by_line(mut lines: Lines) -> Items<Entry> {
    let mut number = 0;
    let mut ahead = None;
    Box::new(from_fn(move || {
        while ahead.is_none() {
            let line = lines.next_line().transpose()?;
            ahead =
                Some(line).filter(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
        }
        number += 1;
        let text = ahead.take_if(|_| number >= lines.number).unwrap_or(Ok(String::new()));
        Some(text.map(|text| Entry::of_text(number, number, text)))
    }))
}

fn by_paragraph(mut lines: Lines, separator: char) -> Items<Entry> {
    let mut number = 0;
    Box::new(from_fn(move || {
        number += 1;
        let paragraph = join(&mut lines, separator, true).transpose()?;
        Some(paragraph.map(|(line, text)| Entry::of_text(line, number, text)))
    }))
}

fn sentences(paragraphs: Items<Entry>) -> Items<Entry> {
    let mut number = 0;
    Box::new(paragraphs.flat_map(move |paragraph| match paragraph {
        Err(error) => vec![Err(error)],
        Ok(Entry { line, text, page, .. }) => {
            let sentence = |sentence: &str| {
                number += 1;
                Ok(Entry { page, ..Entry::of_text(line, number, sentence.trim().into()) })
            };
            let ends: Vec<_> =
                SentenceSegmenter::new(Default::default()).segment_str(&text).collect();
            let all = ends.windows(2).map(|ends| &text[ends[0]..ends[1]]);
            all.filter(|text| text.contains(char::is_alphanumeric)).map(sentence).collect()
        }
    }))
}

fn whole(mut lines: Lines) -> Items<Entry> {
    let text = join(&mut lines, '\n', false).map(|joined| joined.unwrap_or_default().1);
    Box::new(std::iter::once(text.map(|text| Entry::of_text(1, 1, text))))
}

/// Lines from the next that is not blank, and that line's number.
pub(super) fn join(
    lines: &mut Lines,
    separator: char,
    until_blank: bool,
) -> Result<Option<(u64, String)>, ReadError> {
    let mut joined = None::<(u64, String)>;
    let mut line = String::new();
    // A broken line spoils its paragraph, all of which is passed before that is said.
    let mut broken = None;
    loop {
        match lines.read_line(&mut line) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) if until_blank && error.problem.is_local() => {
                broken.get_or_insert(error);
            }
            Err(error) => return Err(broken.unwrap_or(error)),
        }
        match (&mut joined, line.trim().is_empty()) {
            (None, true) => {}
            (None, false) => joined = Some((lines.number, std::mem::take(&mut line))),
            (Some(_), true) if until_blank => break,
            (Some((_, text)), _) if text.len() + line.len() > lines.longest => {
                return Err(lines.too_long());
            }
            (Some((_, text)), _) => {
                text.push(separator);
                text.push_str(&line);
            }
        }
    }
    broken.map_or(Ok(joined), Err)
}
