//! What counts as a word, and which words are one term.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::normalize::{fold, spelling};
use crate::scan::Scanner;
use crate::segment::{sklearn_words, unicode_words};
use crate::{Corpus, CountError, Counter, Language, LanguageChoice, Strings};

/// How text is cut into words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tokenizer {
    /// Unicode's word boundaries, with dictionaries for Chinese, Japanese, Thai and their like.
    /// Words are normalised (NFKC) and case-folded.
    #[default]
    Unicode,
    /// scikit-learn's default: lower case, then runs of two or more letters, digits or `_`.
    Sklearn,
}

/// How to read a collection. Reading it settles the language, and gives an [`Analyzer`].
#[derive(Clone, Debug, PartialEq)]
pub struct TextOptions {
    /// How text is cut into words.
    pub tokenizer: Tokenizer,
    /// Where the built-in stop words and the stems come from.
    pub language: LanguageChoice,
    /// Stop words beside the language's. They are tokenised and folded as the text is.
    pub stop_words: Vec<String>,
    /// Whether to stem, if the language has a stemmer.
    pub stem: bool,
    /// Whether words without a letter count.
    pub numbers: bool,
    /// Whether phrases are wanted. The corpus then records where punctuation and stop words break
    /// a run of words.
    pub phrases: bool,
    /// The length in words of the [`passages`](crate::passages) that the caller cuts documents into.
    pub passages: Option<usize>,
}

impl Default for TextOptions {
    fn default() -> Self {
        Self {
            tokenizer: Tokenizer::Unicode,
            language: LanguageChoice::Auto,
            stop_words: Vec::new(),
            stem: true,
            numbers: true,
            phrases: false,
            passages: None,
        }
    }
}

impl TextOptions {
    /// Reads texts that are all at hand. A [`Counter`] takes them in batches.
    pub fn read(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Corpus, CountError> {
        Counter::new(self).read(texts)
    }

    /// The analyzer for text in `language`, whatever the options choose.
    pub fn analyzer(&self, language: Option<Language>) -> Analyzer {
        let mut analyzer = Analyzer {
            tokenizer: self.tokenizer,
            language,
            stop_words: BTreeSet::new(),
            stem: self.stem && language.is_some_and(|language| language.stemmer().is_some()),
            numbers: self.numbers,
            phrases: BTreeSet::new(),
            passages: self.passages,
        };
        let built_in = language.map_or(&[][..], Language::stop_words).iter().copied();
        let (mut scanner, mut words) = (Scanner::default(), Strings::default());
        for entry in built_in.chain(self.stop_words.iter().map(String::as_str)) {
            scanner.for_each_span(self.tokenizer, entry.as_bytes(), |span| {
                analyzer.spellings(&entry[span], &mut words);
            });
        }
        analyzer.stop_words = words
            .iter()
            .filter(|word| !word.is_empty())
            .map(|word| analyzer.fold(word).into_owned())
            .collect();
        analyzer
    }
}

/// The settled rules by which a collection was read. New text must be read by the same ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analyzer {
    /// How text is cut into words.
    pub tokenizer: Tokenizer,
    /// Chooses the stemmer, and the Turkish rule for `I`.
    pub language: Option<Language>,
    /// The whole stop list, folded. It is matched before stemming.
    pub stop_words: BTreeSet<String>,
    /// Whether words are stemmed.
    pub stem: bool,
    /// Whether words without a letter count.
    pub numbers: bool,
    /// Runs of terms, joined by spaces, that count as terms too.
    pub phrases: BTreeSet<String>,
    /// As in the [`TextOptions`].
    pub passages: Option<usize>,
}

impl Analyzer {
    /// Reads more texts by these rules.
    pub fn read(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Corpus, CountError> {
        Counter::with_analyzer(self).read(texts)
    }

    /// Pushes the spelling of each word in a span, and an empty one for punctuation.
    pub(crate) fn spellings(&self, span: &str, out: &mut Strings) {
        let dotless_i = self.language.is_some_and(Language::has_dotless_i);
        match self.tokenizer {
            Tokenizer::Sklearn if span.is_ascii() => {
                if span.len() > 1 {
                    out.push_ascii_lowercase(span);
                }
            }
            Tokenizer::Sklearn => {
                sklearn_words(&span.to_lowercase()).for_each(|word| out.push(word))
            }
            Tokenizer::Unicode if span.is_ascii() && !dotless_i => {
                if span.bytes().any(|byte| byte != b'_') {
                    out.push_ascii_lowercase(span);
                }
            }
            Tokenizer::Unicode => unicode_words(span, &mut |word| {
                let word = spelling(word, dotless_i);
                if word.is_empty() || word.contains(char::is_alphanumeric) {
                    out.push(&word);
                }
            }),
        }
    }

    fn fold<'a>(&self, spelling: &'a str) -> Cow<'a, str> {
        match self.tokenizer {
            Tokenizer::Unicode => fold(spelling),
            Tokenizer::Sklearn => spelling.into(),
        }
    }

    /// The term of each spelling; empty for those that do not count.
    pub(crate) fn terms(&self, spellings: &Strings) -> Strings {
        let stemmer = self.language.and_then(Language::stemmer).filter(|_| self.stem);
        let stop_words: hashbrown::HashSet<&str> =
            self.stop_words.iter().map(String::as_str).collect();
        Strings::build(spellings.len(), |index, out| {
            let word = self.fold(&spellings[index]);
            if stop_words.contains(&*word) || !(self.numbers || word.contains(char::is_alphabetic))
            {
                return out.push("");
            }
            // Stemmers take more than linear time on runs far longer than any word.
            let stem =
                stemmer.as_ref().filter(|_| word.len() <= 128).map(|stemmer| stemmer.stem(&word));
            out.push(stem.as_deref().filter(|stem| !stem.is_empty()).unwrap_or(&word));
        })
    }
}
