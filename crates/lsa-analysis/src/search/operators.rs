//! "Phrases", +required and -excluded words in a query.

use lsa_model::{RowSet, Snapshot};

use super::continues_word;
use crate::error::Result;

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// What a query demands of each row, beside being like it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demands {
    /// The query without what it excludes.
    pub words: String,
    parts: Vec<Demand>,
}

#[derive(Clone, Debug, PartialEq)]
struct Demand {
    text: String,
    is_phrase: bool,
    is_wanted: bool,
}

impl Demands {
    /// `None` for an ordinary query: hyphens, dashes and quotes without a partner demand nothing.
    pub fn of(query: &str) -> Option<Self> {
        let mut demands = Self::default();
        let mut rest = query.trim_start();
        while !rest.is_empty() {
            let unsigned = rest.strip_prefix(['+', '-']).unwrap_or(rest);
            let is_wanted = !rest.starts_with('-');
            let word_end = rest.find(char::is_whitespace).unwrap_or(rest.len());
            let word = &rest[rest.len() - unsigned.len()..word_end];
            let (text, after) = match phrase_at(unsigned) {
                Some((phrase, after)) => {
                    demands.parts.push(Demand { text: phrase.into(), is_phrase: true, is_wanted });
                    (if is_wanted { phrase } else { "" }, after)
                }
                None if unsigned.len() < rest.len() && can_take_sign(word) => {
                    demands.parts.push(Demand { text: word.into(), is_phrase: false, is_wanted });
                    (if is_wanted { word } else { "" }, &rest[word_end..])
                }
                None => rest.split_at(word_end),
            };
            demands.words.extend([text, " "]);
            rest = after.trim_start();
        }
        // With nothing left to look for, the dashes were only dashes.
        Some(demands)
            .filter(|demands| !demands.parts.is_empty() && !demands.words.trim().is_empty())
    }

    /// Whether it has a phrase, which only a model with whole texts can check.
    pub fn has_phrase(&self) -> bool {
        self.parts.iter().any(|part| part.is_phrase)
    }

    /// Whether some row must hold something, and not only lack something.
    pub fn requires_any(&self) -> bool {
        self.parts.iter().any(|part| part.is_wanted)
    }

    /// Takes out the rows that do not meet the demands.
    pub fn narrow(&self, snapshot: Snapshot, allowed: &mut RowSet) -> Result<()> {
        for Demand { text, is_phrase, is_wanted } in &self.parts {
            let by_terms = snapshot.rows_with_words(text)?;
            let has_terms = by_terms.is_some();
            let mut rows = by_terms.unwrap_or_else(|| allowed.ones().collect());
            rows.retain(|&row| allowed.contains(row));
            if *is_phrase || !has_terms {
                let wanted = plain(text);
                // Where the model has no text, the words must do.
                let holds = |own: String| {
                    if own.is_empty() { has_terms } else { plain(&own).contains(&wanted) }
                };
                let mut found = snapshot.texts(&rows, holds)?.into_iter();
                rows.retain(|_| found.next() == Some(true));
            }
            if *is_wanted {
                allowed.clear();
            }
            rows.into_iter().for_each(|row| allowed.set(row, *is_wanted));
        }
        Ok(())
    }
}

/// The phrase that a text starts with, and what follows it.
fn phrase_at(text: &str) -> Option<(&str, &str)> {
    let (phrase, after) = text.strip_prefix(QUOTES)?.split_once(QUOTES)?;
    let is_closed = phrase == phrase.trim() && !after.starts_with(continues_word);
    (is_closed && phrase.contains(char::is_alphanumeric)).then_some((phrase, after))
}

/// Not so `-5`, `-v`, `--force` or `-aside-`.
fn can_take_sign(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.len() > 1 && !word.ends_with('-')
}

/// In lower case, with one space around each word and no punctuation.
fn plain(text: &str) -> String {
    let mut plain = String::from(" ");
    for letter in lsa_counts::without_markup(text).chars().flat_map(char::to_lowercase).chain([' '])
    {
        if !continues_word(letter) && !plain.ends_with(' ') {
            plain.push(' ');
        }
        if letter.is_alphanumeric() {
            plain.push(letter);
            plain.extend((!continues_word(letter)).then_some(' '));
        }
    }
    plain
}

#[test]
fn ordinary_queries_demand_nothing() {
    for query in [
        "e-mail - a guide",
        "5\" or 7\" disks",
        "an \"open quote",
        "grep -v --force -5 -so-",
        "C++ +",
        "-rocket",
        "\"\" -",
    ] {
        assert_eq!(Demands::of(query), None, "{query}");
    }
    let demands = Demands::of("“New York”, +taxi -\"yellow cab\" -bus fares").unwrap();
    assert!(demands.words.split_whitespace().eq(["New", "York", ",", "taxi", "fares"]));
    assert!(demands.parts.iter().map(|part| part.is_wanted).eq([true, true, false, false]));
}
