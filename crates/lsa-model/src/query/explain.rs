//! Why a search found a document.

use lsa_neighbors::{Hit, TopN};
use lsa_search::Answer;

use super::asked::Mode;
use super::own_rows::Word;
use super::snapshot::Snapshot;
use super::transform::{Role, Vectors};
use crate::error::Result;
use crate::model::Model;

const RELATED_WORDS: usize = 5;

/// Why a document was found, in its own spellings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// Its words that are in the query.
    pub matched: Vec<String>,
    /// Its other words that did most to bring it in.
    pub related: Vec<String>,
}

impl Model {
    /// Why each hit of an answer was found.
    pub fn explain(&self, query: &str, answer: &Answer, mode: Mode) -> Result<Vec<Explanation>> {
        Snapshot::from(self).explain(query, answer, mode)
    }
}

impl Snapshot<'_> {
    /// Why each hit of an answer was found.
    pub fn explain(self, query: &str, answer: &Answer, mode: Mode) -> Result<Vec<Explanation>> {
        let model = self.model;
        let asked = self.ask(&[query], Mode::Lexical)?.remove(0).query.terms;
        let vectors = model.vectors(self.project(&model.tally(&[query])?)?, Role::Query)?.vectors;
        let latent = match (vectors, &model.space) {
            (Vectors::Dense(vector), Some(space)) if mode != Mode::Lexical => Some((vector, space)),
            _ => None,
        };
        // Feedback's terms first; then those whose own vectors push the document toward the query's.
        let pull = |term: u32, count: f64| -> Result<f32> {
            if let Some(place) = answer.related.iter().position(|&related| related == term) {
                return Ok(f32::MAX / (1 + place) as f32);
            }
            let Some((column, (vector, space))) = self.column(term)?.zip(latent.as_ref()) else {
                return Ok(0.0);
            };
            let dot: f32 = space.term(column)?.iter().zip(vector.row(0)).map(|(a, b)| a * b).sum();
            Ok(dot * (count.ln_1p() * model.vocabulary.weights[0].at(column)?) as f32)
        };
        let explain = |hit: &Hit| {
            let mut words = self.words_of(hit.row)?;
            let mut why = Explanation::default();
            words.dedup_by_key(|word| word.term);
            let spelled = |spelling: u32| self.spelling(hit.row, spelling).map(String::from);
            let mut related = TopN::above(RELATED_WORDS, 0.0);
            for Word { term, spelling, count } in words {
                match asked.iter().any(|asked| asked.0 == term) {
                    true => why.matched.push(spelled(spelling)?),
                    false => related.offer(spelling as usize, pull(term, count)?),
                }
            }
            let related = related.into_hits().into_iter().map(|word| spelled(word.row as u32));
            why.related = related.collect::<Result<_>>()?;
            Ok(why)
        };
        answer.hits.iter().map(explain).collect()
    }
}
