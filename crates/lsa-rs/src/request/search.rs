//! Searching a model.

use lsa_analysis::Condition;
use lsa_model::{RowSet, Scope};

use super::checks::at_least_one;
use super::choice::choice;
use super::themes::DateOrder;
use crate::error::Result;

choice! {
    /// How a search scores documents.
    Mode for lsa_model::Mode {
        /// Both of the others, with feedback from the best results
        Blend = "blend",
        /// The cosine in the model's space
        Latent = "latent",
        /// BM25 over all terms
        Lexical = "lexical",
    }
}

/// Which documents may be given, and how much of each.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct HitsRequest {
    /// Conditions on ids, labels and kept fields. The command takes them from `--where`
    #[cfg_attr(feature = "clap", arg(skip))]
    pub conditions: Vec<Condition>,
    /// For --where, whether the day or the month comes first in a field's dates [default: as they show]
    #[cfg_attr(feature = "clap", arg(long, value_name = "ORDER"))]
    pub date_order: Option<DateOrder>,
    /// The most passages to give of one document [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub per_document: Option<usize>,
    /// Give the whole text of each document or passage too
    #[cfg_attr(feature = "clap", arg(long))]
    pub full_text: bool,
}

impl HitsRequest {
    /// `among` is what its conditions allow.
    pub(crate) fn scope<'a>(&self, top: usize, among: Option<&'a RowSet>) -> Scope<'a> {
        Scope { top, among, passages: self.per_document.unwrap_or(1) }
    }
}

/// How to search.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct SearchRequest {
    /// How documents are scored
    #[cfg_attr(feature = "clap", arg(long, default_value_t = Self::default().mode))]
    pub mode: Mode,
    /// Results for each query
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().top))]
    pub top: usize,
    /// Find only documents with this label; repeat it for several
    #[cfg_attr(feature = "clap", arg(long))]
    pub label: Option<Vec<String>>,
    /// Say which words matched, and which related words brought each result in
    #[cfg_attr(feature = "clap", arg(long))]
    pub explain: bool,
    /// Which documents may be given, and how much of each
    #[cfg_attr(feature = "clap", command(flatten))]
    pub hits: HitsRequest,
}

impl Default for SearchRequest {
    fn default() -> Self {
        Self {
            mode: Mode::Blend,
            top: 10,
            label: None,
            explain: false,
            hits: HitsRequest::default(),
        }
    }
}

impl SearchRequest {
    /// Checks its options, as the question does first.
    pub fn validate(&self) -> Result<()> {
        at_least_one(&[("--top", Some(self.top)), ("--per-document", self.hits.per_document)])
    }
}

/// How many similar documents or words to list.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct SimilarRequest {
    /// Results to show
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().top))]
    pub top: usize,
    /// Which documents may be given, and how much of each
    #[cfg_attr(feature = "clap", command(flatten))]
    pub hits: HitsRequest,
}

impl Default for SimilarRequest {
    fn default() -> Self {
        Self { top: 10, hits: HitsRequest::default() }
    }
}

impl SimilarRequest {
    /// Checks its options, as the question does first.
    pub fn validate(&self) -> Result<()> {
        at_least_one(&[("--top", Some(self.top)), ("--per-document", self.hits.per_document)])
    }
}
