//! The less usual ways to make terms.

use std::borrow::Cow;
use std::str::FromStr;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::normalize::without_marks;
use crate::{CountError, Tokenizer};

/// What a term is made of. The default is one word of the tokenizer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TermShape {
    /// Its matches are the words, in place of the tokenizer's.
    pub pattern: Option<Pattern>,
    /// How many words, or characters. Words follow each other once stop words are gone.
    pub ngrams: Ngrams,
    /// Characters in place of words. They have no stop list and no stems.
    pub characters: Option<Characters>,
    /// What becomes of accents.
    pub accents: Accents,
    /// With [`Tokenizer::Sklearn`], whether capitals stay.
    pub keep_case: bool,
    /// If not empty, the only terms that get a column. They are read as the text is.
    pub vocabulary: Vec<String>,
}

/// A regular expression in the syntax of the `regex` crate. If it has a group, that is the word.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern(Regex);

impl FromStr for Pattern {
    type Err = CountError;

    fn from_str(source: &str) -> Result<Self, CountError> {
        let invalid = |cause: &str| CountError::InvalidPattern { cause: cause.into() };
        match Regex::new(source) {
            Ok(regex) if regex.captures_len() <= 2 => Ok(Self(regex)),
            Ok(_) => Err(invalid("it has several groups; write the others as (?:…)")),
            Err(error) => {
                Err(invalid(error.to_string().rsplit("error: ").next().unwrap_or_default()))
            }
        }
    }
}

impl TryFrom<String> for Pattern {
    type Error = CountError;

    fn try_from(source: String) -> Result<Self, CountError> {
        source.parse()
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.0.as_str().into()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

/// The shortest and the longest n-gram. Parses from `2` (1 to 2), `2-3`, `2,3` or `2..3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "(usize, usize)")]
pub struct Ngrams(usize, usize);

impl Ngrams {
    /// The most words or characters in one.
    pub const LONGEST: usize = 8;

    /// The lengths.
    pub fn lengths(self) -> std::ops::RangeInclusive<usize> {
        self.0..=self.1
    }
}

impl Default for Ngrams {
    fn default() -> Self {
        Self(1, 1)
    }
}

impl TryFrom<(usize, usize)> for Ngrams {
    type Error = CountError;

    fn try_from((shortest, longest): (usize, usize)) -> Result<Self, CountError> {
        let is_valid = 1 <= shortest && shortest <= longest && longest <= Self::LONGEST;
        is_valid.then_some(Self(shortest, longest)).ok_or(CountError::InvalidNgrams)
    }
}

impl FromStr for Ngrams {
    type Err = CountError;

    fn from_str(text: &str) -> Result<Self, CountError> {
        let both = ["..=", "..", "-", ",", ":"].iter().find_map(|between| text.split_once(between));
        let (shortest, longest) = both.unwrap_or(("1", text));
        let number = |text: &str| text.trim().parse().map_err(|_| CountError::InvalidNgrams);
        Self::try_from((number(shortest)?, number(longest)?))
    }
}

/// Where n-grams of characters come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Characters {
    /// From each run between spaces, with a space on either side: scikit-learn's `char_wb`.
    InWords,
    /// From the whole text, with runs of white space as one space: scikit-learn's `char`.
    Anywhere,
}

/// What becomes of accents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Accents {
    /// They tell words apart.
    #[default]
    Keep,
    /// They go in the scripts where people leave them out: Latin, Greek, Arabic and Hebrew.
    Strip,
    /// With [`Tokenizer::Sklearn`], its `unicode`: every combining mark goes.
    StripAll,
    /// With [`Tokenizer::Sklearn`], its `ascii`: all goes that has no ASCII letter in it.
    Ascii,
}

impl TermShape {
    /// Whether [`cut`](Self::cut) finds the words, and not the fast scanner.
    pub(crate) fn cuts(&self, tokenizer: Tokenizer) -> bool {
        self.pattern.is_some() || self.characters.is_some() || tokenizer == Tokenizer::Whitespace
    }

    /// Whether some terms are runs of several words.
    pub fn has_word_ngrams(&self) -> bool {
        self.characters.is_none() && self.ngrams != Ngrams::default()
    }

    /// What scikit-learn does to a text before it looks for words.
    pub(crate) fn prepare<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let text: Cow<str> = if self.keep_case { text.into() } else { text.to_lowercase().into() };
        match self.accents {
            Accents::StripAll | Accents::Ascii if !text.is_ascii() => {
                without_marks(&text, self.accents == Accents::Ascii).into()
            }
            _ => text,
        }
    }

    pub(crate) fn cut(&self, tokenizer: Tokenizer, text: &str, visit: &mut dyn FnMut(&str)) {
        let is_prepared = tokenizer == Tokenizer::Sklearn || self.characters.is_some();
        let text = if is_prepared { self.prepare(text) } else { text.into() };
        let mut letters = String::new();
        let mut edges = Vec::new();
        match (self.characters, &self.pattern) {
            (Some(Characters::Anywhere), _) => {
                let mut rest = text.chars().peekable();
                while let Some(letter) = rest.next() {
                    let more = std::iter::from_fn(|| {
                        rest.next_if(|&next| is_space(letter) && is_space(next))
                    });
                    letters.push(if more.count() > 0 { ' ' } else { letter });
                }
                self.runs(&letters, &mut edges, false, visit);
            }
            (Some(Characters::InWords), _) => {
                for word in text.split(is_space).filter(|word| !word.is_empty()) {
                    letters.clear();
                    letters.extend([" ", word, " "]);
                    self.runs(&letters, &mut edges, true, visit);
                }
            }
            (None, Some(Pattern(regex))) if regex.captures_len() > 1 => {
                let groups = regex.captures_iter(&text).filter_map(|groups| groups.get(1));
                groups.for_each(|word| visit(word.as_str()));
            }
            (None, Some(Pattern(regex))) => {
                regex.find_iter(&text).for_each(|word| visit(word.as_str()))
            }
            (None, None) => text.split_whitespace().for_each(visit),
        }
    }

    /// With `keeps_short`, text that is too short for any n-gram counts once as it is.
    fn runs(
        &self,
        text: &str,
        edges: &mut Vec<usize>,
        keeps_short: bool,
        visit: &mut dyn FnMut(&str),
    ) {
        edges.clear();
        edges.extend(text.char_indices().map(|letter| letter.0).chain([text.len()]));
        for len in self.ngrams.lengths() {
            edges.windows(len + 1).for_each(|run| visit(&text[run[0]..run[len]]));
        }
        if keeps_short && edges.len() <= self.ngrams.0 {
            visit(text);
        }
    }
}

/// Whether Python takes it for white space.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || ('\x1c'..='\x1f').contains(&letter)
}
