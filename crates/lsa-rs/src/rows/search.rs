use std::collections::BTreeMap;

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
    /// The place that matched, or else the start of its text, if the model holds that.
    pub excerpt: Option<String>,
    /// For a search by words, the first character of each match in the excerpt, and the one after its last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offsets: Option<Vec<Vec<usize>>>,
    /// For a search by words, its cosine with the query, if the model has a space.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cosine: Option<f32>,
    /// For a search by words, its BM25 score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bm25: Option<f32>,
    /// The fields that the model keeps.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, String>,
    /// Its whole text, or that of the passage, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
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
