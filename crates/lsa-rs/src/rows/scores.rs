use serde::Serialize;

use super::info::Figures;

/// How a model did on one kind of test.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Evaluation {
    /// Its labels for a test set.
    Labels {
        /// The share that is right.
        accuracy: f64,
        /// The mean of the labels' F1 scores.
        macro_f1: f64,
    },
    /// Its clusters, against the labels of its own documents.
    Clusters {
        /// How many clusters were made.
        clusters: usize,
        /// Mutual information over the larger entropy.
        nmi: f64,
        /// The adjusted Rand index.
        ari: f64,
        /// Accuracy under the best one-to-one matching of clusters to labels.
        matched_accuracy: f64,
    },
    /// Its search.
    Search(Retrieval),
    /// Its word vectors, on one file.
    Words(WordTest),
}

/// How a search did on judged queries.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Retrieval {
    /// How many queries were scored.
    pub queries: usize,
    /// Mean average precision.
    pub map: f64,
    /// Normalised discounted cumulative gain of the first ten results.
    pub ndcg_at_10: f64,
    /// The share of the first ten results that is relevant.
    pub precision_at_10: f64,
    /// The share of the relevant documents that was found.
    pub recall: f64,
    /// The precision at each tenth of recall.
    pub interpolated_precision: Vec<f64>,
}

/// How word vectors did on one file of rated pairs or analogies.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WordTest {
    /// The file's path.
    pub file: String,
    /// `spearman` or `accuracy`.
    pub measure: &'static str,
    /// Over the covered items, if there are enough.
    pub score: Option<f64>,
    /// The items whose words the model all has.
    pub covered: usize,
    /// All items.
    pub items: usize,
}

/// How one method did beside the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trial {
    /// The method's name.
    pub method: &'static str,
    /// Its number of dimensions.
    pub k: usize,
    /// Its time and its scores. Those of search are there only if there were queries.
    #[serde(flatten)]
    pub scores: Figures<Option<f32>>,
}
