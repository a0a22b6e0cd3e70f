//! Languages: their names, stop lists and stemmers, and telling which one a text is in.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::CountError;
use crate::function_words::function_words;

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

    /// The stop list of [`Tokenizer::Prose`](crate::Tokenizer::Prose), which every language has.
    pub fn function_words(self) -> impl Iterator<Item = &'static str> {
        function_words(LANGUAGES[self.index].1)
    }

    /// The words that lose their vowel and join the next one.
    pub(crate) fn elisions(self) -> &'static [&'static str] {
        match self.name() {
            "french" => &[
                "c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu",
            ],
            "italian" => &[
                "c", "d", "l", "m", "s", "t", "v", "un", "all", "coll", "dall", "dell", "nell",
                "sull", "quell", "quest",
            ],
            "catalan" => &["d", "l", "m", "n", "s", "t"],
            _ => &[],
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..LANGUAGES.len()).map(|index| Self { index })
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

/// Where stop words and stems come from. Parses from `auto`, `none`, or [`Language`]s with commas between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LanguageChoice {
    /// The languages of a sample from all over the collection; none if that is unclear.
    #[default]
    Auto,
    /// No built-in stop words, and no stemming.
    None,
    /// This language.
    Named(Language),
    /// All of these.
    Several(Languages),
}

/// A set of languages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Languages(u64);

impl Languages {
    /// In the order of their names.
    pub fn iter(self) -> impl Iterator<Item = Language> {
        Language::all().filter(move |&language| self.contains(language))
    }

    /// Whether it has this one.
    pub fn contains(self, language: Language) -> bool {
        self.0 >> language.index & 1 == 1
    }

    pub(crate) fn insert(&mut self, language: Language) {
        self.0 |= 1 << language.index;
    }
}

impl FromIterator<Language> for Languages {
    fn from_iter<I: IntoIterator<Item = Language>>(languages: I) -> Self {
        Self(languages.into_iter().fold(0, |set, language| set | 1 << language.index))
    }
}

impl FromStr for LanguageChoice {
    type Err = CountError;

    fn from_str(name: &str) -> Result<Self, CountError> {
        match name.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::None),
            _ if name.contains(',') => name
                .split(',')
                .map(|name| name.trim().parse())
                .collect::<Result<_, _>>()
                .map(Self::Several),
            _ => name.parse().map(Self::Named),
        }
    }
}
