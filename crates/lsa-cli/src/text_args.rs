//! The options that say what a word is.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use lsa_io::Encoding;
use lsa_model::{
    Accents, Characters, FitOptions, LanguageChoice, Ngrams, Pattern, TermShape, TextOptions,
    Tokenizer,
};

use crate::args::positive;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TokenizerName {
    /// Unicode's word boundaries
    Unicode,
    /// scikit-learn's pattern
    Sklearn,
    /// What stands between spaces, for text that is already tokenised
    Whitespace,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Numbers {
    Keep,
    Drop,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Words")]
pub struct TextArgs {
    /// Language of the stop words and stems: auto, none, or a name such as english [default: auto;
    /// none for words, windows and collocations]
    #[arg(long, value_name = "NAME")]
    language: Option<LanguageChoice>,
    /// File of more stop words, one a line
    #[arg(long, value_name = "FILE")]
    stop_words: Option<PathBuf>,
    /// Keep the forms of a word apart
    #[arg(long)]
    no_stem: bool,
    /// Whether words without a letter count [default: keep]
    #[arg(long)]
    numbers: Option<Numbers>,
    /// How text is cut into words [default: unicode]
    #[arg(long)]
    tokenizer: Option<TokenizerName>,
    /// Regular expression whose matches are the words
    #[arg(long, value_name = "REGEX", conflicts_with = "tokenizer")]
    token_pattern: Option<Pattern>,
    /// Runs of words as terms: 2 for words and pairs, 2-3 for pairs and triples only
    #[arg(long, value_name = "N")]
    pub ngrams: Option<Ngrams>,
    /// Runs of characters inside words as terms, such as 3-5
    #[arg(long, value_name = "N", conflicts_with_all = ["ngrams", "token_pattern", "tokenizer", "language", "stop_words", "no_stem"])]
    pub char_ngrams: Option<Ngrams>,
    /// Take accents off Latin, Greek, Arabic and Hebrew letters
    #[arg(long)]
    strip_accents: bool,
    /// File with the only terms to use, one a line
    #[arg(long, value_name = "FILE")]
    pub vocabulary: Option<PathBuf>,
    /// Make the phrases that the text has, such as "new york", into terms beside their words
    #[arg(long, conflicts_with_all = ["ngrams", "char_ngrams"])]
    pub phrases: bool,
    /// Cut documents into passages of about this many words, at the ends of sentences
    #[arg(long, value_name = "WORDS", value_parser = positive())]
    pub passages: Option<usize>,
}

impl TextArgs {
    /// For a model of documents.
    pub fn options_for(&self, fit: &FitOptions, encoding: Option<Encoding>) -> Result<TextOptions> {
        let options = self.options(LanguageChoice::Auto, encoding)?;
        let is_plain =
            options.shape == TermShape::default() && self.ngrams.is_none() && !self.phrases;
        Ok(TextOptions { chinese_pairs: is_plain && fit.method.is_supervised(), ..options })
    }

    pub fn options(
        &self,
        language: LanguageChoice,
        encoding: Option<Encoding>,
    ) -> Result<TextOptions> {
        let stop_words =
            self.stop_words.as_ref().map(|path| lsa_io::read_lines(path, encoding)).transpose()?;
        let mut vocabulary = Vec::new();
        if let Some(path) = &self.vocabulary {
            vocabulary = lsa_io::read_lines(path, encoding)?.0;
            vocabulary.retain(|entry| !entry.is_empty());
            ensure!(
                !vocabulary.is_empty(),
                "{}: it holds no terms; give one a line",
                path.display()
            );
        }
        let longest = vocabulary.iter().map(|entry| entry.split_whitespace().count()).max();
        let enough = Ngrams::try_from((
            1,
            longest.filter(|_| !self.phrases).unwrap_or(1).min(Ngrams::LONGEST),
        ))?;
        let shape = TermShape {
            pattern: self.token_pattern.clone(),
            ngrams: self.ngrams.or(self.char_ngrams).unwrap_or(enough),
            characters: self.char_ngrams.map(|_| Characters::InWords),
            accents: if self.strip_accents { Accents::Strip } else { Accents::Keep },
            keep_case: false,
            vocabulary,
        };
        Ok(TextOptions {
            shape,
            chinese_pairs: false,
            tokenizer: match self.tokenizer {
                Some(TokenizerName::Sklearn) => Tokenizer::Sklearn,
                Some(TokenizerName::Whitespace) => Tokenizer::Whitespace,
                Some(TokenizerName::Unicode) | None => Tokenizer::Unicode,
            },
            language: self.language.unwrap_or(language),
            phrases: self.phrases,
            passages: self.passages,
            stop_words: stop_words.unwrap_or_default().0,
            stem: !self.no_stem,
            numbers: self.numbers != Some(Numbers::Drop),
        })
    }
}
