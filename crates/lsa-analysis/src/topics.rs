//! What each dimension stands for.

use lsa_core::{TermId, ThemeId};
use lsa_eval::Coherence;
use lsa_model::{Geometry, Model};
use lsa_neighbors::Hit;

use crate::distributions::describe;
use crate::error::Result;
use crate::extremes::{Poles, extremes};
use crate::names::names;
use crate::scored::scored;
use crate::topic::{COHERENCE_WORDS, Pole, Topic, TopicOptions};

/// A pole is hidden if its best weight is below this share of the other's.
const FAINT_POLE: f32 = 0.1;

/// Each dimension, with its leading terms and typical documents. Topics of PLSI that have one name
/// are one, and those that were dropped are left out.
pub fn topics(model: &Model, options: &TopicOptions) -> Result<Vec<Topic>> {
    match model.space()?.geometry() {
        Geometry::Signed => signed_topics(model, options),
        Geometry::Mixes => Ok(describe(model, options, true)?.topics),
    }
}

/// [`topics`], with one for each dimension whatever its name.
pub fn dimensions(model: &Model, options: &TopicOptions) -> Result<Vec<Topic>> {
    match model.space()?.geometry() {
        Geometry::Signed => signed_topics(model, options),
        Geometry::Mixes => Ok(describe(model, options, false)?.topics),
    }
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

fn signed_topics(model: &Model, options: &TopicOptions) -> Result<Vec<Topic>> {
    // Names are drawn from the same words, however many are shown.
    let terms = extremes(model.space()?.terms()?, options.terms.max(COHERENCE_WORDS));
    let columns =
        |[high, _]: &Poles| high.iter().take(COHERENCE_WORDS).map(|hit| hit.row).collect();
    let names = names(model, &terms.iter().map(columns).collect::<Vec<_>>())?;
    let shares = shares(model)?;
    let documents =
        extremes(model.space()?.documents()?, model.documents().rows_to_find(options.documents));
    let topic = |(at, ((terms, documents), name)): (usize, ((Poles, Poles), String))| {
        let strength = |hits: &[Hit]| hits.first().map_or(0.0, |hit| hit.score.abs());
        let is_faint = strength(&terms[1]) < FAINT_POLE * strength(&terms[0]);
        let [high_terms, low_terms] =
            terms.map(|hits| hits.into_iter().take(options.terms).collect());
        let [high_documents, low_documents] = documents;
        let positive = pole(model, high_terms, high_documents, options.documents)?;
        let negative = if is_faint {
            Pole::default()
        } else {
            pole(model, low_terms, low_documents, options.documents)?
        };
        Ok(Topic {
            id: ThemeId(at),
            name,
            share: shares[at],
            positive,
            negative,
            coherence: None,
            size: None,
            stability: None,
            quotes: Vec::new(),
        })
    };
    terms.into_iter().zip(documents).zip(names).enumerate().map(topic).collect()
}
