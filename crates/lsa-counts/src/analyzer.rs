//! What counts as a word, and which words are one term.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::normalize::{fold, spelling, without_accents};
use crate::scan::Scanner;
use crate::segment::{sklearn_words, unicode_words};
use crate::{
    Accents, Corpus, CountError, Counter, Language, LanguageChoice, Ngrams, Strings, TermShape,
};

/// How text is cut into words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tokenizer {
    /// Unicode's word boundaries, with dictionaries for Chinese, Japanese, Thai and their like.
    /// Words are normalised (NFKC) and case-folded.
    #[default]
    Unicode,
    /// scikit-learn's default: lower case, then runs of two or more letters, digits or `_`.
    Sklearn,
    /// For text that is already cut: whatever stands between spaces, normalised and case-folded.
    Whitespace,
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
    /// N-grams, a pattern, accents and a fixed vocabulary.
    pub shape: TermShape,
    /// Whether Chinese gets pairs of words too, whatever the shape's n-grams. Its dictionary cuts
    /// the many words that it lacks into parts, which pairs put together again for a classifier.
    pub chinese_pairs: bool,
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
            shape: TermShape::default(),
            chinese_pairs: false,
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
        let language = language.filter(|_| self.shape.characters.is_none());
        let mut analyzer = Analyzer {
            tokenizer: self.tokenizer,
            language,
            stop_words: BTreeSet::new(),
            stem: self.stem && language.is_some_and(|language| language.stemmer().is_some()),
            numbers: self.numbers,
            phrases: BTreeSet::new(),
            passages: self.passages,
            shape: self.shape.clone(),
        };
        if self.chinese_pairs && language.is_some_and(|language| language.name() == "chinese") {
            analyzer.shape.ngrams = Ngrams::try_from((1, 2)).expect("the range is valid");
        }
        let built_in = language.map_or(&[][..], Language::stop_words).iter().copied();
        let words = analyzer.spell_out(built_in.chain(self.stop_words.iter().map(String::as_str)));
        analyzer.stop_words = words
            .iter()
            .filter(|word| !word.is_empty())
            .map(|word| analyzer.fold(word).into_owned())
            .collect();
        // A word that is asked for by name is no stop word.
        let named =
            self.shape.vocabulary.iter().map(String::as_str).filter(|entry| !entry.contains(' '));
        for word in analyzer.spell_out(named).iter() {
            analyzer.stop_words.remove(&*analyzer.fold(word).into_owned());
        }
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
    /// The words of a passage, if documents are cut into passages.
    pub passages: Option<usize>,
    /// What a term is made of: words, n-grams or characters.
    pub shape: TermShape,
}

impl Analyzer {
    /// Reads more texts by these rules.
    pub fn read(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Corpus, CountError> {
        Counter::with_analyzer(self).read(texts)
    }

    /// The term of each entry of the fixed vocabulary, if there is one. It is empty for a stop word.
    pub fn vocabulary(&self) -> Option<Strings> {
        let entries = &self.shape.vocabulary;
        let mut spellings = Strings::default();
        let mut ends = vec![0];
        for entry in entries {
            match self.shape.characters {
                Some(_) => self.spellings(&self.shape.prepare(entry), &mut spellings),
                None => spellings.append(&self.spell_out([entry.as_str()].into_iter())),
            }
            ends.push(spellings.len());
        }
        let terms = self.terms(&spellings);
        let term = |ends: &[usize]| {
            let words = (ends[0]..ends[1]).map(|word| &terms[word]);
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        };
        (!entries.is_empty()).then(|| ends.windows(2).map(term).collect())
    }

    /// The spellings of all words in some short texts.
    fn spell_out<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Strings {
        let mut scanner = Scanner::default();
        let mut words = Strings::default();
        for text in texts {
            let mut spell = |span: &str| self.spellings(span, &mut words);
            match self.shape.cuts(self.tokenizer) {
                // A pattern might cut "don't" into words that are none.
                true => text.split_whitespace().for_each(|word| spell(&self.shape.prepare(word))),
                false => scanner
                    .for_each_span(self.tokenizer, text.as_bytes(), |span| spell(&text[span])),
            }
        }
        words
    }

    /// Pushes the spelling of each word in a span, and an empty one for punctuation.
    pub(crate) fn spellings(&self, span: &str, out: &mut Strings) {
        let dotless_i = self.language.is_some_and(Language::has_dotless_i);
        match self.tokenizer {
            Tokenizer::Sklearn if self.shape.cuts(self.tokenizer) => out.push(span),
            Tokenizer::Whitespace => out.push(&spelling(span, dotless_i)),
            Tokenizer::Unicode if self.shape.cuts(self.tokenizer) => {
                out.push(&spelling(span, dotless_i))
            }
            Tokenizer::Sklearn if span.is_ascii() && !self.shape.keep_case => {
                if span.len() > 1 {
                    out.push_ascii_lowercase(span);
                }
            }
            Tokenizer::Sklearn => {
                sklearn_words(&self.shape.prepare(span)).for_each(|word| out.push(word))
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
        let folded =
            if self.tokenizer == Tokenizer::Sklearn { spelling.into() } else { fold(spelling) };
        match self.shape.accents {
            Accents::Strip if !folded.is_ascii() => without_accents(&folded).into(),
            _ => folded,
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
