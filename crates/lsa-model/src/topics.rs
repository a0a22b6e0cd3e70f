//! What each dimension stands for.

use lsa_eval::{Coherence, coherence};
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;
use lsa_neighbors::{Hit, TopN};
use rayon::prelude::*;

use crate::{Fitted, Model, ModelError, Result};

/// Words by which a topic's coherence is judged.
const COHERENCE_WORDS: usize = 10;
/// A pole is hidden if its best weight is below this share of the other's.
const FAINT_POLE: f32 = 0.1;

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
    /// Up to four of its leading words: no bare numbers, and none that is common to all.
    pub name: String,
    /// Its share of the energy; for PLSI of the tokens, and for LPI of the vectors' squared length.
    pub share: f64,
    /// The end with the largest weight.
    pub positive: Pole,
    /// The other end; empty if it has no real weight.
    pub negative: Pole,
    /// For PLSI: of its ten leading words, in the model's documents.
    pub coherence: Option<Coherence>,
}

/// One end of a dimension. Scores keep their sign, and the strongest come first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pole {
    /// Columns, for [`Model::term`].
    pub terms: Vec<Hit>,
    /// Rows, for [`Model::documents`].
    pub documents: Vec<Hit>,
}

impl Model {
    /// Each dimension, with its leading terms and typical documents.
    pub fn topics(&self, options: &TopicOptions) -> Result<Vec<Topic>> {
        // Names are drawn from the same words, however many are shown.
        let mut topics = self.unnamed_topics(&TopicOptions {
            terms: options.terms.max(COHERENCE_WORDS),
            documents: self.documents.rows_to_find(options.documents),
            ..*options
        })?;
        let columns = |topic: &Topic| {
            topic.positive.terms[..topic.positive.terms.len().min(COHERENCE_WORDS)]
                .iter()
                .map(|hit| hit.row)
                .collect()
        };
        let mut candidates: Vec<Vec<usize>> = topics.iter().map(columns).collect();
        let is_by_probability =
            matches!(self.info.fitted, Fitted::Plsi(_)) && options.relevance.is_none();
        if is_by_probability {
            let weight = |topic: usize, column: usize| {
                self.space().and_then(|space| space.term(column)).map_or(0.0, |row| row[topic])
            };
            for (topic, columns) in candidates.iter_mut().enumerate() {
                columns.sort_by(|&a, &b| weight(topic, b).total_cmp(&weight(topic, a)));
            }
        }
        for (topic, name) in topics.iter_mut().zip(self.names(&candidates)?) {
            topic.name = name;
            for pole in [&mut topic.positive, &mut topic.negative] {
                pole.terms.truncate(options.terms);
                self.documents.keep_best_passages(&mut pole.documents)?;
                pole.documents.truncate(options.documents);
            }
            if is_by_probability {
                topic.positive.terms.sort_by(|a, b| b.score.total_cmp(&a.score));
            }
        }
        Ok(topics)
    }

    /// How often each list of columns occurs together in the model's documents.
    pub fn coherence(&self, lists: &[Vec<usize>]) -> Result<Vec<Coherence>> {
        Ok(coherence(self.weighted_documents()?.view(), lists))
    }

    /// Each column's share of the tokens.
    pub fn term_shares(&self) -> Result<Vec<f64>> {
        let totals = match (&self.info.fitted, &self.space) {
            (Fitted::Plsi(_), Some(space)) => &space.background,
            _ => &self.vocabulary.totals,
        };
        let totals = totals.get(0..self.info.terms)?;
        let sum: f64 = totals.iter().sum();
        Ok(totals.iter().map(|total| total / sum).collect())
    }

    fn unnamed_topics(&self, options: &TopicOptions) -> Result<Vec<Topic>> {
        match &self.info.fitted {
            Fitted::None => Err(ModelError::NoSpace),
            Fitted::Svd(fit) | Fitted::Words(fit) => self.signed_topics(options, &fit.energy),
            Fitted::Lpi(_) => {
                let squares: Vec<f64> = self
                    .space()?
                    .documents()?
                    .col_iter()
                    .map(|column| column.squared_norm_l2().into())
                    .collect();
                self.signed_topics(
                    options,
                    &squares
                        .iter()
                        .map(|square| square / squares.iter().sum::<f64>())
                        .collect::<Vec<_>>(),
                )
            }
            Fitted::Plsi(fit) => self.distributions(options, &fit.mixing.shares),
        }
    }

    fn signed_topics(&self, options: &TopicOptions, shares: &[f64]) -> Result<Vec<Topic>> {
        let terms = extremes(self.space()?.terms()?, options.terms);
        let documents = extremes(self.space()?.documents()?, options.documents);
        let topic = |((terms, documents), &share): ((Poles, Poles), &f64)| {
            let strength = |hits: &[Hit]| hits.first().map_or(0.0, |hit| hit.score.abs());
            let is_faint = strength(&terms[1]) < FAINT_POLE * strength(&terms[0]);
            let ([high_terms, low_terms], [high_documents, low_documents]) = (terms, documents);
            let positive = Pole { terms: high_terms, documents: high_documents };
            let negative = if is_faint {
                Pole::default()
            } else {
                Pole { terms: low_terms, documents: low_documents }
            };
            Topic { name: String::new(), share, positive, negative, coherence: None }
        };
        Ok(terms.into_iter().zip(documents).zip(shares).map(topic).collect())
    }

    fn distributions(&self, options: &TopicOptions, shares: &[f64]) -> Result<Vec<Topic>> {
        let (space, counts) = (self.space()?, self.weighted_documents()?);
        let frequencies = space.background.get(0..self.info.terms)?;
        let (mut holders, tokens) =
            (vec![0.0; counts.cols()], counts.data().iter().copied().map(f64::from).sum::<f64>());
        counts.indices().iter().for_each(|&term| holders[term as usize] += 1.0);
        let is_word = self.vocabulary.has_letter()?;
        let rank =
            |term: usize, probabilities: &mut [f32]| match (frequencies[term], options.relevance) {
                (0.0, _) => probabilities.fill(0.0),
                (frequency, Some(lambda)) => scale(probabilities, frequency.powf(lambda - 1.0)),
                (frequency, None) => {
                    // Bare numbers come last, and so only where there are no words.
                    let spread = (holders[term] / (frequency * tokens)) as f32
                        * if is_word[term] { 1.0 } else { 1e-9 };
                    // The small constant ranks by probability where no word stands out, as with one topic.
                    let surprise =
                        |lift: f32| if lift > 1.0 { lift.ln().powi(2) + 1e-3 } else { 1e-3 };
                    probabilities
                        .iter_mut()
                        .for_each(|p| *p *= spread * surprise(*p / frequency as f32));
                }
            };
        let terms = leading(space.terms()?, options.terms, rank);
        let columns =
            |hits: &Vec<Hit>| hits.iter().take(COHERENCE_WORDS).map(|hit| hit.row).collect();
        let coherences = coherence(counts.view(), &terms.iter().map(columns).collect::<Vec<_>>());

        // A very short document is easily all of one topic, and says little about it.
        let lengths: Vec<f64> =
            counts.outer_iterator().map(|row| row.data().iter().sum::<f32>().into()).collect();
        let short = lengths.iter().sum::<f64>() / lengths.len() as f64 / 4.0;
        let documents = leading(space.documents()?, options.documents, |row, mix| {
            scale(mix, lengths[row] / (lengths[row] + short))
        });
        let topic = |(((terms, documents), &share), coherence)| Topic {
            name: String::new(),
            share,
            positive: Pole { terms, documents },
            negative: Pole::default(),
            coherence: Some(coherence),
        };
        Ok(terms.into_iter().zip(documents).zip(shares).zip(coherences).map(topic).collect())
    }
}

fn scale(values: &mut [f32], factor: f64) {
    values.iter_mut().for_each(|value| *value *= factor as f32);
}

/// For each column, the `n` rows that lead once `rank` has changed each; with their own entries.
fn leading(
    vectors: MatRef<f32>,
    n: usize,
    rank: impl Fn(usize, &mut [f32]) + Sync,
) -> Vec<Vec<Hit>> {
    let mut weighted = Panel::<f32>::copy_of(vectors);
    weighted.par_rows_mut().enumerate().for_each(|(row, values)| rank(row, values));
    let unweighted = |(column, [hits, _]): (usize, Poles)| {
        hits.iter().map(|hit| Hit { row: hit.row, score: vectors[(hit.row, column)] }).collect()
    };
    extremes(weighted.view(), n).into_iter().enumerate().map(unweighted).collect()
}

type Poles = [Vec<Hit>; 2];

/// For each column, its `n` highest positive and `n` lowest negative entries, rounding aside.
fn extremes(vectors: MatRef<f32>, n: usize) -> Vec<Poles> {
    let of_columns = |columns: MatRef<f32>| {
        let mut best = vec![[TopN::new(n), TopN::new(n)]; columns.ncols()];
        for (row, values) in columns.row_iter().enumerate() {
            for ([high, low], &value) in best.iter_mut().zip(values.iter()) {
                high.offer(row, value);
                low.offer(row, -value);
            }
        }
        best.into_iter().map(|poles| {
            let [mut high, mut low] = poles.map(TopN::into_hits);
            let floor =
                1e-4 * high.iter().chain(&low).fold(0.0, |most: f32, hit| most.max(hit.score));
            high.retain(|hit| hit.score > floor);
            low.retain(|hit| hit.score > floor);
            low.iter_mut().for_each(|hit| hit.score = -hit.score);
            [high, low]
        })
    };
    vectors.par_col_chunks(32).flat_map_iter(of_columns).collect()
}
