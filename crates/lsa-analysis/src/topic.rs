//! What is asked and told of one dimension.

use lsa_core::{RowId, TermId, ThemeId};
use lsa_eval::Coherence;

use crate::scored::Scored;

/// Words by which a topic's coherence is judged.
pub(crate) const COHERENCE_WORDS: usize = 10;

/// What to show of each dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TopicOptions {
    /// Terms at each pole.
    pub terms: usize,
    /// Documents at each pole.
    pub documents: usize,
    /// Sievert and Shirley's `λ` for PLSI, whose words rank by `P(w|topic) / P(w)^(1−λ)`: 1 ranks
    /// by probability, and less favours the words that set a topic apart.
    ///
    /// Without it the words are the most salient, by `P(w|topic)·ln²(P(w|topic)/P(w))` times the
    /// word's documents per occurrence, and are listed by probability. Bare numbers are left out.
    /// For short texts the logarithm has the power ½.
    pub relevance: Option<f64>,
}

impl Default for TopicOptions {
    fn default() -> Self {
        Self { terms: 10, documents: 2, relevance: None }
    }
}

/// One dimension of a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    /// Its dimension; for several topics that have one name, the first.
    pub id: ThemeId,
    /// The name that a codebook gave it, or else up to four of its leading words: no bare numbers, and none that is common to all.
    pub name: String,
    /// Its share of the energy; for PLSI of the documents that have a theme, and for LPI of the vectors' squared length.
    pub share: f64,
    /// The end with the largest weight.
    pub positive: Pole,
    /// The other end; empty if it has no real weight.
    pub negative: Pole,
    /// For PLSI, the coherence of its ten leading words, in the model's documents.
    pub coherence: Option<Coherence>,
    /// For PLSI, how many documents have it as their theme.
    pub size: Option<usize>,
    /// For PLSI, its [stability](lsa_model::ThemeNotes::stability).
    pub stability: Option<f64>,
    /// For PLSI, a quote from each typical document, if the model holds its text.
    pub quotes: Vec<String>,
}

/// One end of a dimension. Scores keep their sign, and the strongest come first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pole {
    /// Its leading terms.
    pub terms: Vec<Scored<TermId>>,
    /// Its typical documents.
    pub documents: Vec<Scored<RowId>>,
}
