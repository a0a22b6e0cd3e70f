//! Why a search found a document.

use lsa_neighbors::{Hit, TopN};
use lsa_search::Answer;

use super::own_rows::Word;
use super::search::Mode;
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
        let tally = self.tally(&[query])?;
        let asked = self.vocabulary.project_to_terms(&tally)?;
        let latent = match (
            self.vectors(self.vocabulary.project(&tally)?, Role::Query)?.vectors,
            &self.space,
        ) {
            (Vectors::Dense(vector), Some(space)) if mode != Mode::Lexical => Some((vector, space)),
            _ => None,
        };
        // Feedback's terms first; then those whose own vectors push the document toward the query's.
        let pull = |term: u32, count: f64| -> Result<f32> {
            let column = self.vocabulary.column(term as usize)? as usize;
            Ok(match (answer.related.iter().position(|&related| related == term), &latent) {
                (Some(place), _) => f32::MAX / (1 + place) as f32,
                (None, Some((vector, space))) if column < self.info.terms => {
                    let dot: f32 =
                        space.term(column)?.iter().zip(vector.row(0)).map(|(a, b)| a * b).sum();
                    dot * (count.ln_1p() * self.vocabulary.weights[0].at(column)?) as f32
                }
                _ => 0.0,
            })
        };
        let explain = |hit: &Hit| {
            let mut words = self.words_of(hit.row)?;
            let mut why = Explanation::default();
            words.dedup_by_key(|word| word.term);
            let spelled = |spelling: usize| Ok(self.vocabulary.spellings.get(spelling)?.to_owned());
            let mut related = TopN::above(RELATED_WORDS, 0.0);
            for Word { term, spelling, count } in words {
                match asked.indices().contains(&term) {
                    true => why.matched.push(spelled(spelling as usize)?),
                    false => related.offer(spelling as usize, pull(term, count)?),
                }
            }
            why.related =
                related.into_hits().iter().map(|hit| spelled(hit.row)).collect::<Result<_>>()?;
            Ok(why)
        };
        answer.hits.iter().map(explain).collect()
    }
}
