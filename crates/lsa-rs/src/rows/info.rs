use lsa_model::Figure;
use serde::{Serialize, Serializer};

/// A model's options, sizes and convergence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Info {
    /// The method's name.
    pub method: &'static str,
    /// How many documents it has.
    pub documents: usize,
    /// How many terms the method sees.
    pub terms: usize,
    /// The length of a vector.
    pub k: usize,
    /// Whether the solver met its tolerance.
    pub converged: bool,
    /// The documents without a vector.
    pub empty_documents: usize,
    /// How many terms the documents have in all.
    pub terms_before_pruning: usize,
    /// The occurrences of all terms.
    pub tokens: u64,
    /// How many passages it has, if documents were cut into them.
    pub passages: Option<usize>,
    /// The rows that were added or removed since the fit.
    pub changed_since_fit: usize,
    /// Whether it has an ensemble and a graph for search.
    pub thorough: bool,
    /// Whether it holds excerpts.
    pub excerpts: bool,
    /// How text is cut into words.
    pub tokenizer: String,
    /// The language of its stop words and stems, or `none`.
    pub language: String,
    /// How many stop words it has.
    pub stop_words: usize,
    /// Whether words are stemmed.
    pub stemming: bool,
    /// How many phrases are terms.
    pub phrases: usize,
    /// `keep` or `drop`.
    pub numbers: &'static str,
    /// The lengths of its n-grams.
    pub ngrams: Vec<usize>,
    /// Whether those are of characters.
    pub character_ngrams: bool,
    /// The regular expression of a word, if one was given.
    pub token_pattern: Option<String>,
    /// Whether accents are taken off.
    pub strip_accents: bool,
    /// The size of a fixed vocabulary.
    pub vocabulary: Option<usize>,
    /// The fields that it stores.
    pub kept_fields: Vec<String>,
    /// The fewest documents of a term, as a number or a share.
    pub min_df: String,
    /// The most documents of a term.
    pub max_df: Option<String>,
    /// The limit on the number of terms.
    pub max_terms: Option<usize>,
    /// The weighting's name.
    pub weighting: String,
    /// The seed of the fit.
    pub seed: u64,
    /// For LPI, whether it was fitted to the labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supervised: Option<bool>,
    /// What the method found, such as `singular_values` or `perplexity`.
    #[serde(flatten)]
    pub figures: Figures<Figure>,
}

/// Named values, in order. They are serialised as fields of the row that holds them.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures<T>(pub Vec<(&'static str, T)>);

impl<T> Figures<T> {
    /// The value of this name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.iter().find(|figure| figure.0 == name).map(|figure| &figure.1)
    }
}

impl<T: Serialize> Serialize for Figures<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
