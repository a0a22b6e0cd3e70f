use lsa_core::{DocumentId, RowId, TermId};
use serde::Serialize;

/// A document that a search found, or that is like another.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Match {
    /// The query, or its id if it was one of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// Its place among the results, from 1.
    pub rank: usize,
    /// The document's id.
    pub id: String,
    /// Higher is better.
    pub score: f32,
    /// In a model of passages, the first character of the best one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<u64>,
    /// The character after that passage's last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<u64>,
    /// The page or slide on which that passage starts, if its file has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// The start of its text, if the model holds excerpts.
    pub excerpt: Option<String>,
    /// Its words that are in the query, if an explanation was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched: Option<Vec<String>>,
    /// Its other words that did most to bring it in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Vec<String>>,
    /// The document's place in the collection. It indexes a `Vec` of the fitted texts.
    #[serde(skip)]
    pub document: DocumentId,
    /// Its row among the model's vectors.
    #[serde(skip)]
    pub row: RowId,
}

/// A word that is near others.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SimilarWord {
    /// Its place among the results, from 1.
    pub rank: usize,
    /// The word's most common spelling.
    pub word: String,
    /// The cosine.
    pub score: f32,
    /// Its row among the model's term vectors.
    #[serde(skip)]
    pub term: TermId,
}
