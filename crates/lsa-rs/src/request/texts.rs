//! Questions about new texts.

use std::path::PathBuf;

use lsa_analysis::CollocationOptions;

use super::checks::{at_least_one, exclusive, within};
use super::choice::choice;
use super::text::TextRequest;
use crate::error::Result;

choice! {
    /// What a text is cut into.
    TextUnit for lsa_analysis::TextUnit {
        Sentence = "sentence",
        Paragraph = "paragraph",
    }
}

choice! {
    /// The order of collocations.
    Ranking for lsa_analysis::Ranking {
        /// NPMI² · ln(count)
        Phrases = "phrases",
        Pmi = "pmi",
        Npmi = "npmi",
        Llr = "llr",
    }
}

/// Which key terms to give.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct KeywordsRequest {
    /// Terms for each text
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().top))]
    pub top: usize,
    /// Also give the words that it implies, but does not use
    #[cfg_attr(feature = "clap", arg(long))]
    pub related: bool,
}

impl Default for KeywordsRequest {
    fn default() -> Self {
        Self { top: 10, related: false }
    }
}

impl KeywordsRequest {
    /// Checks its options, as the question does first.
    pub fn validate(&self) -> Result<()> {
        at_least_one(&[("--top", Some(self.top))])
    }
}

/// How to measure cohesion.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct CohesionRequest {
    /// What each text is cut into
    #[cfg_attr(feature = "clap", arg(long, default_value_t = Self::default().unit))]
    pub unit: TextUnit,
    /// Give a row for each sentence or paragraph, and not one for each text
    #[cfg_attr(feature = "clap", arg(long))]
    pub steps: bool,
}

impl Default for CohesionRequest {
    fn default() -> Self {
        Self { unit: TextUnit::Sentence, steps: false }
    }
}

/// Which texts to compare with which.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct SimilarityRequest {
    /// Compare every text with every other, and not the first with the rest
    #[cfg_attr(feature = "clap", arg(long))]
    pub matrix: bool,
    /// A table with the columns a and b, or lines of two texts with a tab between them. Each is a
    /// text, or a file's path
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub pairs: Option<PathBuf>,
    /// Take everything as text, even the name of a file
    #[cfg_attr(feature = "clap", arg(long))]
    pub literal: bool,
}

impl SimilarityRequest {
    /// Checks its options, given whether texts come beside them.
    pub fn validate(&self, has_texts: bool) -> Result<()> {
        let others = [("--matrix", self.matrix), ("another text", has_texts)];
        exclusive(("--pairs", self.pairs.is_some()), &others)
    }
}

/// Which word sequences to list.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct CollocationsRequest {
    /// Sequences to show
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().top))]
    pub top: usize,
    /// Their order [default: phrases]
    #[cfg_attr(feature = "clap", arg(long))]
    pub rank: Option<Ranking>,
    /// The longest sequence, from 2 to 4 words [default: 4]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_words: Option<usize>,
    /// Leave out rarer sequences [default: 5, and 3 in under 100,000 words]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub min_count: Option<u64>,
    /// List the pairs that are significantly rarer than chance instead, such as "the of"
    #[cfg_attr(feature = "clap", arg(long))]
    pub avoided: bool,
    /// How text becomes words
    #[cfg_attr(feature = "clap", command(flatten))]
    pub text: TextRequest,
}

impl Default for CollocationsRequest {
    fn default() -> Self {
        let text = TextRequest::default();
        Self { top: 50, rank: None, max_words: None, min_count: None, avoided: false, text }
    }
}

impl CollocationsRequest {
    pub(crate) fn options(&self) -> Result<CollocationOptions> {
        at_least_one(&[("--top", Some(self.top))])?;
        within("--max-words", self.max_words, 2..=lsa_counts::MAX_WORDS)?;
        let of_sequences = [
            ("--rank", self.rank.is_some()),
            ("--max-words", self.max_words.is_some()),
            ("--min-count", self.min_count.is_some()),
        ];
        exclusive(("--avoided", self.avoided), &of_sequences)?;
        Ok(CollocationOptions {
            max_words: self.max_words.unwrap_or(lsa_counts::MAX_WORDS),
            min_count: self.min_count,
            ranking: self.rank.map(Into::into).unwrap_or_default(),
            top: self.top,
        })
    }
}
