//! What a word is.

use std::path::PathBuf;

use lsa_io::Encoding;
use lsa_model::{
    Accents, Characters, FitOptions, LanguageChoice, Ngrams, Pattern, TermShape, TextOptions,
};

use super::checks::{at_least_one, exclusive};
use super::choice::choice;
use crate::error::{Error, Result};

choice! {
    /// How text is cut into words.
    Tokenizer for lsa_model::Tokenizer {
        /// Unicode's word boundaries, with rules for links, markup, emoji and glued words
        Prose = "prose",
        /// Unicode's word boundaries alone
        Unicode = "unicode",
        /// scikit-learn's pattern
        Sklearn = "sklearn",
        /// What stands between spaces, for text that is already tokenised
        Whitespace = "whitespace",
    }
}

choice! {
    /// Whether words without a letter count.
    Numbers {
        Keep = "keep",
        Drop = "drop",
    }
}

/// How text becomes terms.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Words"))]
pub struct TextRequest {
    /// Language of the stop words and stems: auto, none, or names such as english,german [default: auto;
    /// none for words, windows and collocations]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub language: Option<LanguageChoice>,
    /// File of more stop words, one a line
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub stop_words: Option<PathBuf>,
    /// Keep the forms of a word apart
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_stem: bool,
    /// Whether words without a letter count [default: keep]
    #[cfg_attr(feature = "clap", arg(long))]
    pub numbers: Option<Numbers>,
    /// How text is cut into words [default: prose]
    #[cfg_attr(feature = "clap", arg(long))]
    pub tokenizer: Option<Tokenizer>,
    /// Regular expression whose matches are the words
    #[cfg_attr(feature = "clap", arg(long, value_name = "REGEX"))]
    pub token_pattern: Option<Pattern>,
    /// Runs of words as terms: 2 for words and pairs, 2-3 for pairs and triples only
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub ngrams: Option<Ngrams>,
    /// Runs of characters inside words as terms, such as 3-5
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub char_ngrams: Option<Ngrams>,
    /// Take accents off Latin, Greek, Arabic and Hebrew letters
    #[cfg_attr(feature = "clap", arg(long))]
    pub strip_accents: bool,
    /// File with the only terms to use, one a line
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub vocabulary: Option<PathBuf>,
    /// Make the phrases that the text has, such as "new york", into terms beside their words
    #[cfg_attr(feature = "clap", arg(long))]
    pub phrases: bool,
    /// Cut documents into passages of about this many words, at the ends of sentences
    #[cfg_attr(feature = "clap", arg(long, value_name = "WORDS"))]
    pub passages: Option<usize>,
}

impl TextRequest {
    fn validate(&self) -> Result<()> {
        at_least_one(&[("--passages", self.passages)])?;
        let pattern = ("--token-pattern", self.token_pattern.is_some());
        let tokenizer = ("--tokenizer", self.tokenizer.is_some());
        let ngrams = ("--ngrams", self.ngrams.is_some());
        let characters = ("--char-ngrams", self.char_ngrams.is_some());
        let about_words = [
            ngrams,
            pattern,
            tokenizer,
            ("--language", self.language.is_some()),
            ("--stop-words", self.stop_words.is_some()),
            ("--no-stem", self.no_stem),
        ];
        exclusive(pattern, &[tokenizer])?;
        exclusive(characters, &about_words)?;
        exclusive(("--phrases", self.phrases), &[ngrams, characters])
    }

    /// The rules for a model of documents.
    pub(crate) fn options_for(
        &self,
        fit: &FitOptions,
        encoding: Option<Encoding>,
    ) -> Result<TextOptions> {
        let options = self.options(LanguageChoice::Auto, encoding)?;
        let is_plain =
            options.shape == TermShape::default() && self.ngrams.is_none() && !self.phrases;
        let keywords = fit.method.codebook().iter().flat_map(|code| code.words.clone());
        Ok(TextOptions {
            chinese_pairs: is_plain && fit.method.is_supervised(),
            negations: is_plain && fit.method.makes_themes(),
            given_phrases: keywords.collect(),
            ..options
        })
    }

    pub(crate) fn options(
        &self,
        language: LanguageChoice,
        encoding: Option<Encoding>,
    ) -> Result<TextOptions> {
        self.validate()?;
        let stop_words =
            self.stop_words.as_ref().map(|path| lsa_io::read_lines(path, encoding)).transpose()?;
        let mut vocabulary = Vec::new();
        if let Some(path) = &self.vocabulary {
            vocabulary = lsa_io::read_lines(path, encoding)?.0;
            vocabulary.retain(|entry| !entry.is_empty());
            if vocabulary.is_empty() {
                return Err(
                    Error::input("it holds no terms; give one a line").about(path.display())
                );
            }
        }
        let longest = vocabulary.iter().map(|entry| entry.split_whitespace().count()).max();
        let enough = Ngrams::try_from((
            1,
            longest.filter(|_| !self.phrases).unwrap_or(1).min(Ngrams::LONGEST),
        ))
        .map_err(Error::usage)?;
        let shape = TermShape {
            pattern: self.token_pattern.clone(),
            ngrams: self.ngrams.or(self.char_ngrams).unwrap_or(enough),
            characters: self.char_ngrams.map(|_| Characters::InWords),
            accents: if self.strip_accents { Accents::Strip } else { Accents::Keep },
            keep_case: false,
            vocabulary,
        };
        Ok(TextOptions {
            given_phrases: Vec::new(),
            negations: false,
            shape,
            chinese_pairs: false,
            tokenizer: self.tokenizer.map(Into::into).unwrap_or_default(),
            language: self.language.unwrap_or(language),
            phrases: self.phrases,
            passages: self.passages,
            stop_words: stop_words.unwrap_or_default().0,
            stem: !self.no_stem,
            numbers: self.numbers != Some(Numbers::Drop),
        })
    }
}
