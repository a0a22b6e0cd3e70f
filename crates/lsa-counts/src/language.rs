//! Languages: their names, stop lists and stemmers, and telling which one a text is in.

use std::fmt;
use std::str::FromStr;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::CountError;

/// English name, ISO 639-1 code, and the detector's ISO 639-3 code.
#[rustfmt::skip]
const LANGUAGES: &[(&str, &str, &str)] = &[
    ("albanian", "sq", "sqi"), ("arabic", "ar", "ara"), ("armenian", "hy", "hye"),
    ("azerbaijani", "az", "aze"), ("basque", "eu", "eus"), ("belarusian", "be", "bel"),
    ("bengali", "bn", "ben"), ("catalan", "ca", "cat"), ("chinese", "zh", "cmn"),
    ("czech", "cs", "ces"), ("danish", "da", "dan"), ("dutch", "nl", "nld"),
    ("english", "en", "eng"), ("esperanto", "eo", "epo"), ("estonian", "et", "est"),
    ("finnish", "fi", "fin"), ("french", "fr", "fra"), ("german", "de", "deu"),
    ("greek", "el", "ell"), ("hebrew", "he", "heb"), ("hindi", "hi", "hin"),
    ("hungarian", "hu", "hun"), ("indonesian", "id", "ind"), ("irish", "ga", "gle"),
    ("italian", "it", "ita"), ("japanese", "ja", "jpn"), ("kazakh", "kk", "kaz"),
    ("korean", "ko", "kor"), ("lithuanian", "lt", "lit"), ("nepali", "ne", "nep"),
    ("norwegian", "no", "nob"), ("persian", "fa", "pes"), ("polish", "pl", "pol"),
    ("portuguese", "pt", "por"), ("romanian", "ro", "ron"), ("russian", "ru", "rus"),
    ("serbian", "sr", "srp"), ("slovenian", "sl", "slv"), ("spanish", "es", "spa"),
    ("swedish", "sv", "swe"), ("tajik", "tg", "tgk"), ("tamil", "ta", "tam"),
    ("thai", "th", "tha"), ("turkish", "tr", "tur"), ("ukrainian", "uk", "ukr"),
    ("uzbek", "uz", "uzb"), ("vietnamese", "vi", "vie"), ("yiddish", "yi", "yid"),
];

/// A language, parsed from its English name or its two-letter code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language {
    index: usize,
}

impl Language {
    /// Names the stemmers' release. Stems made by another may differ.
    pub const STEMMERS: &str = "frostem 3.20261223.1";

    /// The English name, in lower case.
    pub fn name(self) -> &'static str {
        LANGUAGES[self.index].0
    }

    pub(crate) fn names() -> String {
        LANGUAGES.iter().map(|language| language.0).collect::<Vec<_>>().join(", ")
    }

    /// NLTK's stop list for the language, or nothing.
    pub fn stop_words(self) -> &'static [&'static str] {
        stop_words::lookup(LANGUAGES[self.index].1).unwrap_or_default()
    }

    pub(crate) fn stemmer(self) -> Option<frostem::Stemmer> {
        frostem::Stemmer::try_from_name(self.name()).ok()
    }

    pub(crate) fn has_dotless_i(self) -> bool {
        matches!(self.name(), "turkish" | "azerbaijani")
    }

    /// The language of `text`, if that is clear and it is one of those known.
    pub fn detect(text: &str) -> Option<Self> {
        let guess = whatlang::detect(text)?;
        let index = LANGUAGES.iter().position(|language| language.2 == guess.lang().code())?;
        guess.is_reliable().then_some(Self { index })
    }
}

impl FromStr for Language {
    type Err = CountError;

    fn from_str(name: &str) -> Result<Self, CountError> {
        let is_named = |&(english, code, _): &(&str, &str, &str)| {
            name.eq_ignore_ascii_case(english) || name.eq_ignore_ascii_case(code)
        };
        let index = LANGUAGES.iter().position(is_named);
        index
            .map(|index| Self { index })
            .ok_or_else(|| CountError::UnknownLanguage { name: name.into() })
    }
}

impl TryFrom<String> for Language {
    type Error = CountError;

    fn try_from(name: String) -> Result<Self, CountError> {
        name.parse()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.name().into()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Where stop words and stems come from. Parses from `auto`, `none` or a [`Language`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LanguageChoice {
    /// The language of a sample from all over the collection; none if that is unclear.
    #[default]
    Auto,
    /// No built-in stop words, and no stemming.
    None,
    /// This language.
    Named(Language),
}

impl FromStr for LanguageChoice {
    type Err = CountError;

    fn from_str(name: &str) -> Result<Self, CountError> {
        match name.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::None),
            _ => name.parse().map(Self::Named),
        }
    }
}

/// Evenly spaced documents from a stream of unknown length.
#[derive(Default)]
pub(crate) struct Sample {
    texts: Vec<String>,
    /// Every 2^`halvings`-th document is in the sample.
    halvings: u32,
}

impl Sample {
    const DOCUMENTS: usize = 128;
    const PARTS: usize = 5;
    const BYTES: usize = 16 << 10;

    pub fn offer(&mut self, index: usize, text: &str) {
        if index.trailing_zeros() < self.halvings {
            return;
        }
        self.texts.push(middle(text, Self::BYTES / 4).into());
        if self.texts.len() == Self::DOCUMENTS {
            self.texts = self.texts.drain(..).step_by(2).collect();
            self.halvings += 1;
        }
    }

    /// The language of the whole, unless most of its parts are clearly in others.
    pub fn language(&self) -> Option<Language> {
        let share = Self::BYTES / self.texts.len().max(1);
        let texts: Vec<_> = self.texts.iter().map(|text| middle(text, share)).collect();
        let parts = texts.par_chunks(texts.len().div_ceil(Self::PARTS).max(1));
        let (whole, votes): (_, Vec<_>) = rayon::join(
            || Language::detect(&texts.join(" ")),
            || parts.filter_map(|part| Language::detect(&part.join(" "))).collect(),
        );
        whole.filter(|whole| 2 * votes.iter().filter(|&vote| vote == whole).count() >= votes.len())
    }
}

/// Up to `bytes` from the middle, which is less often boilerplate than the start.
fn middle(text: &str, bytes: usize) -> &str {
    let start = text.len().saturating_sub(bytes) / 2;
    &text[text.floor_char_boundary(start)..text.floor_char_boundary(start + bytes)]
}
