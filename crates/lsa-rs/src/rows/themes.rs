use lsa_core::ThemeId;
use serde::{Serialize, Serializer};

/// One dimension of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Topic {
    /// Which one it is. It is serialised as its number from 1.
    #[serde(serialize_with = "number")]
    pub topic: ThemeId,
    /// The leading terms of its positive pole, and then those of its negative pole.
    pub terms: Vec<String>,
    /// The weight of each term, whose sign tells the poles apart.
    pub weights: Vec<f32>,
    /// Its share of the energy; for PLSI of the documents that have a theme, and for LPI of the squared length.
    pub share: f64,
    /// The typical documents of its positive pole.
    pub documents: Vec<Example>,
    /// The typical documents of its negative pole.
    pub opposite_documents: Vec<Example>,
    /// For PLSI, the NPMI coherence of its ten leading words.
    pub npmi: Option<f64>,
    /// For PLSI, their UMass coherence.
    pub umass: Option<f64>,
    /// The name that a codebook gave it, or else up to four of its words.
    pub name: String,
    /// For PLSI, how many documents have it as their theme.
    pub size: Option<usize>,
    /// For PLSI, how well its documents stay together when themes are found again in a resample, from 0 to 1.
    pub stability: Option<f64>,
    /// For PLSI, a quote from each typical document.
    pub quotes: Vec<String>,
}

/// A typical document. It is serialised as its id.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Example {
    /// The document's id.
    pub id: String,
    /// Its quote, or else the start of its text, if the model holds any.
    #[serde(skip)]
    pub excerpt: Option<String>,
}

/// A model's documents in groups.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Clustering {
    /// The groups, from the largest down.
    pub clusters: Vec<Cluster>,
    /// The group of each document, or of each passage.
    pub members: Vec<Member>,
}

/// A group of documents.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cluster {
    /// Which one it is. It is serialised as its number from 1.
    #[serde(serialize_with = "number")]
    pub cluster: ThemeId,
    /// How many documents it has.
    pub size: usize,
    /// Its mean overlap with the likest group of the other restarts, from 0 to 1.
    pub stability: Option<f32>,
    /// The words that set it apart.
    pub terms: Vec<String>,
    /// The documents nearest to its centre.
    pub documents: Vec<Example>,
    /// How many passages it has, in a model of passages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passages: Option<usize>,
}

/// The cluster of one document or passage.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Member {
    /// The document's id; for a passage followed by `#` and its first character.
    pub id: String,
    /// `None` if it has no word that the model uses.
    #[serde(serialize_with = "optional_number")]
    pub cluster: Option<ThemeId>,
    /// The cluster's name.
    pub name: Option<String>,
}

/// How common one theme is in one group of documents.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GroupShare {
    /// The topic or the cluster.
    #[serde(flatten)]
    pub source: Source,
    /// The theme's name.
    pub name: String,
    /// The field's value, or its period; `None` where it is empty.
    pub group: Option<String>,
    /// The group's documents that have this theme.
    pub count: usize,
    /// The group's documents that have any.
    pub total: usize,
    /// `count / total`.
    pub share: f64,
    /// The lower end of the share's 95% interval.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// The share over the theme's share of all documents.
    pub lift: Option<f64>,
    /// The lower end of the lift's 95% interval.
    pub lift_low: Option<f64>,
    /// Its upper end.
    pub lift_high: Option<f64>,
    /// For a dimension with two ends, the one that the theme is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pole: Option<Pole>,
}

/// One row of a codebook.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CodebookRow {
    /// Which topic it is. It is serialised as its number from 1.
    #[serde(serialize_with = "number")]
    pub theme: ThemeId,
    /// Its name, which is empty if it was dropped.
    pub name: String,
    /// Its leading words, with commas between.
    pub words: String,
    /// How many documents it has.
    pub documents: usize,
    /// A quote from a typical one.
    pub example: Option<String>,
}

/// The words that set one group of documents apart.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GroupWords {
    /// The field's value, or its bin; `None` where it is empty.
    pub group: Option<String>,
    /// The words, from the surest down.
    pub terms: Vec<String>,
    /// The z-score of each.
    pub scores: Vec<f32>,
}

/// A member of a group of copies and near-copies.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Duplicate {
    /// The document's id.
    pub id: String,
    /// Its group, from 1.
    pub group: usize,
    /// Its cosine with the first of its group.
    pub score: f32,
    /// The start of its text, if the model holds excerpts.
    pub excerpt: Option<String>,
}

/// The topic or the cluster that a theme comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Source {
    Topic(#[serde(serialize_with = "number")] ThemeId),
    Cluster(#[serde(serialize_with = "number")] ThemeId),
}

/// One end of a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Pole {
    Positive,
    Negative,
}

fn number<S: Serializer>(theme: &ThemeId, serializer: S) -> Result<S::Ok, S::Error> {
    theme.number().serialize(serializer)
}

fn optional_number<S: Serializer>(
    theme: &Option<ThemeId>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    theme.map(ThemeId::number).serialize(serializer)
}
