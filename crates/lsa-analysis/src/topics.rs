//! What each dimension stands for.

use lsa_core::{RowId, TermId};
use lsa_eval::Coherence;
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;
use lsa_model::{Geometry, Model};
use lsa_neighbors::{Hit, TopN};
use rayon::prelude::*;

use crate::error::Result;
use crate::names::names;
use crate::scored::{Scored, scored};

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
    /// For PLSI, the coherence of its ten leading words, in the model's documents.
    pub coherence: Option<Coherence>,
}

/// One end of a dimension. Scores keep their sign, and the strongest come first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pole {
    /// Its leading terms.
    pub terms: Vec<Scored<TermId>>,
    /// Its typical documents.
    pub documents: Vec<Scored<RowId>>,
}

/// Each dimension, with its leading terms and typical documents.
pub fn topics(model: &Model, options: &TopicOptions) -> Result<Vec<Topic>> {
    let space = model.space()?;
    // Names are drawn from the same words, however many are shown.
    let wider = TopicOptions { terms: options.terms.max(COHERENCE_WORDS), ..*options };
    let mut topics = match space.geometry() {
        Geometry::Signed => signed_topics(model, &wider, &shares(model)?)?,
        Geometry::Mixes => distributions(model, &wider, &shares(model)?)?,
    };
    let is_by_probability = space.geometry() == Geometry::Mixes && options.relevance.is_none();
    let leading = |topic: &Topic, n: usize| {
        let mut terms: Vec<_> = topic.positive.terms.iter().copied().take(n).collect();
        if is_by_probability {
            terms.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        terms
    };
    let columns =
        |topic: &Topic| leading(topic, COHERENCE_WORDS).iter().map(|term| term.id.0).collect();
    let names = names(model, &topics.iter().map(columns).collect::<Vec<_>>())?;
    for (topic, name) in topics.iter_mut().zip(names) {
        topic.name = name;
        topic.positive.terms = leading(topic, options.terms);
        topic.negative.terms.truncate(options.terms);
    }
    Ok(topics)
}

/// How often each list of terms occurs together in the model's documents.
pub fn coherence(model: &Model, lists: &[Vec<TermId>]) -> Result<Vec<Coherence>> {
    let columns = |terms: &Vec<TermId>| terms.iter().map(|term| term.0).collect();
    let lists: Vec<_> = lists.iter().map(columns).collect();
    Ok(lsa_eval::coherence(model.weighted_documents()?.view(), &lists))
}

/// Each term's share of the tokens.
pub fn term_shares(model: &Model) -> Result<Vec<f64>> {
    let totals = match model.info().fitted.geometry() {
        Some(Geometry::Mixes) => model.space()?.background()?,
        Some(Geometry::Signed) | None => model.vocabulary().totals()?,
    };
    let sum: f64 = totals.iter().sum();
    Ok(totals.iter().map(|total| total / sum).collect())
}

/// The shares that the fit measured, or else those of the vectors' squared length.
fn shares(model: &Model) -> Result<Vec<f64>> {
    if let Some(shares) = model.info().fitted.shares() {
        return Ok(shares.into());
    }
    let columns = model.space()?.documents()?.col_iter();
    let squares: Vec<f64> = columns.map(|column| column.squared_norm_l2().into()).collect();
    let sum: f64 = squares.iter().sum();
    Ok(squares.iter().map(|square| square / sum).collect())
}

/// Keeps the best passage of each of the first few documents.
fn pole(model: &Model, terms: Vec<Hit>, mut rows: Vec<Hit>, documents: usize) -> Result<Pole> {
    model.documents().keep_best_passages(&mut rows)?;
    rows.truncate(documents);
    Ok(Pole { terms: scored(terms), documents: scored(rows) })
}

fn signed_topics(model: &Model, options: &TopicOptions, shares: &[f64]) -> Result<Vec<Topic>> {
    let terms = extremes(model.space()?.terms()?, options.terms);
    let documents =
        extremes(model.space()?.documents()?, model.documents().rows_to_find(options.documents));
    let topic = |((terms, documents), &share): ((Poles, Poles), &f64)| {
        let strength = |hits: &[Hit]| hits.first().map_or(0.0, |hit| hit.score.abs());
        let is_faint = strength(&terms[1]) < FAINT_POLE * strength(&terms[0]);
        let [high_terms, low_terms] = terms;
        let [high_documents, low_documents] = documents;
        let positive = pole(model, high_terms, high_documents, options.documents)?;
        let negative = if is_faint {
            Pole::default()
        } else {
            pole(model, low_terms, low_documents, options.documents)?
        };
        Ok(Topic { name: String::new(), share, positive, negative, coherence: None })
    };
    terms.into_iter().zip(documents).zip(shares).map(topic).collect()
}

fn distributions(model: &Model, options: &TopicOptions, shares: &[f64]) -> Result<Vec<Topic>> {
    let space = model.space()?;
    let counts = model.weighted_documents()?;
    let frequencies = space.background()?;
    let mut holders = vec![0.0; counts.cols()];
    let tokens = counts.data().iter().copied().map(f64::from).sum::<f64>();
    counts.indices().iter().for_each(|&term| holders[term as usize] += 1.0);
    let is_word = model.vocabulary().has_letter()?;
    let rank = |term: usize, probabilities: &mut [f32]| match (frequencies[term], options.relevance)
    {
        (0.0, _) => probabilities.fill(0.0),
        (frequency, Some(lambda)) => scale(probabilities, frequency.powf(lambda - 1.0)),
        (frequency, None) => {
            // Bare numbers come last, and so only where there are no words.
            let spread = (holders[term] / (frequency * tokens)) as f32
                * if is_word[term] { 1.0 } else { 1e-9 };
            // The small constant ranks by probability where no word stands out, as with one topic.
            let surprise = |lift: f32| if lift > 1.0 { lift.ln().powi(2) + 1e-3 } else { 1e-3 };
            probabilities.iter_mut().for_each(|p| *p *= spread * surprise(*p / frequency as f32));
        }
    };
    let terms = leading(space.terms()?, options.terms, rank);
    let columns = |hits: &Vec<Hit>| hits.iter().take(COHERENCE_WORDS).map(|hit| hit.row).collect();
    let coherences =
        lsa_eval::coherence(counts.view(), &terms.iter().map(columns).collect::<Vec<_>>());

    // A very short document is easily all of one topic, and says little about it.
    let lengths: Vec<f64> =
        counts.outer_iterator().map(|row| row.data().iter().sum::<f32>().into()).collect();
    let short = lengths.iter().sum::<f64>() / lengths.len() as f64 / 4.0;
    let documents = leading(
        space.documents()?,
        model.documents().rows_to_find(options.documents),
        |row, mix| scale(mix, lengths[row] / (lengths[row] + short)),
    );
    let topic = |(((terms, documents), &share), coherence)| {
        Ok(Topic {
            name: String::new(),
            share,
            positive: pole(model, terms, documents, options.documents)?,
            negative: Pole::default(),
            coherence: Some(coherence),
        })
    };
    terms.into_iter().zip(documents).zip(shares).zip(coherences).map(topic).collect()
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
