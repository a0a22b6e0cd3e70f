use serde::Serialize;

/// The label of a new document.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Label {
    /// The document's id.
    pub id: String,
    /// `None` if it has no word that the model uses, or the confidence is too low.
    pub label: Option<String>,
    /// The probability that its likeliest label is right, if the model is supervised. Otherwise, that
    /// label's share of the neighbours' votes.
    pub confidence: f32,
}

/// A text's key terms.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Keywords {
    /// The text's id.
    pub id: String,
    /// The words that it uses most surprisingly often.
    pub terms: Vec<String>,
    /// Dunning's `G²` for each of them.
    pub scores: Vec<f32>,
    /// The words that it implies but does not use, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Vec<String>>,
    /// Their cosines with the text, lowered for rare words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related_scores: Option<Vec<f32>>,
}

/// How a text hangs together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cohesion {
    /// The text's id.
    pub id: String,
    /// How many sentences or paragraphs it has.
    pub units: usize,
    /// The mean cosine of each with the next; `None` without two.
    pub mean: Option<f64>,
    /// What that mean is on average over all their orders.
    pub shuffled: Option<f64>,
    /// The cosines themselves.
    pub similarities: Vec<f32>,
    /// A row for each sentence or paragraph, if those were asked for.
    #[serde(skip)]
    pub steps: Vec<Step>,
}

/// One sentence or paragraph of a text.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    /// The text's id.
    pub id: String,
    /// Its place in the text, from 1.
    pub unit: usize,
    /// Its cosine with the next one.
    pub next: Option<f32>,
    /// The sentence or paragraph itself.
    pub text: String,
}

/// Two texts compared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Similarity<'a> {
    /// The id of the first.
    pub a: &'a str,
    /// The id of the second.
    pub b: &'a str,
    /// `None` if one has no word that the model uses.
    pub cosine: Option<f32>,
    /// The mean cosine of unrelated texts of these lengths.
    pub baseline: Option<f32>,
    /// One in twenty unrelated pairs is above this.
    pub baseline_high: Option<f32>,
    /// The words of the first text.
    pub words_a: usize,
    /// The words of the second.
    pub words_b: usize,
    /// The share of the first text's words that the model does not use, stop words aside.
    pub unknown_a: f32,
    /// That share in the second.
    pub unknown_b: f32,
}

/// A sequence of words that is far from chance.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Collocation {
    /// Its words.
    pub words: Vec<String>,
    /// Its occurrences.
    pub count: u64,
    /// The occurrences that chance would give it.
    pub expected: f64,
    /// `log2(count / expected)`.
    pub pmi: f64,
    /// The PMI, scaled to between −1 and 1.
    pub npmi: f64,
    /// Dunning's `G²`.
    pub llr: f64,
    /// The occurrences of each word; for an avoided pair, in its place in a pair.
    pub word_counts: Vec<u64>,
    /// All tokens; for an avoided pair, all pairs.
    pub total: u64,
}
