//! Each dimension's words, documents and labels.

use std::collections::BTreeMap;

use lsa_analysis::{Scored, Topic, TopicOptions, coherence, term_shares};
use lsa_core::{RowId, TermId};
use lsa_model::{Geometry, Model};
use serde_json::{Value, json};

use crate::Result;
use crate::page::short;

const WORDS: usize = 12;
const DOCUMENTS: usize = 3;
const LABELS: usize = 8;
/// The page ranks again among the words that lead at these settings of its slider.
const RELEVANCES: [f64; 6] = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0];

pub(crate) fn of(model: &Model) -> Result<Vec<Value>> {
    let info = model.info();
    let Some(geometry) = info.fitted.geometry() else { return Ok(Vec::new()) };
    let is_mix = geometry == Geometry::Mixes;
    let topics = lsa_analysis::dimensions(
        model,
        &TopicOptions { terms: WORDS, documents: DOCUMENTS, relevance: None },
    )?;
    let by_column = |hits: &[Scored<TermId>]| {
        hits.iter().map(|hit| (hit.id, hit.score)).collect::<BTreeMap<_, _>>()
    };
    let mut words: Vec<_> = topics
        .iter()
        .map(|topic| by_column(&[&topic.positive.terms[..], &topic.negative.terms].concat()))
        .collect();
    if is_mix {
        let more = lsa_analysis::relevant_terms(model, 2 * WORDS, &RELEVANCES)?;
        words.iter_mut().zip(more).for_each(|(words, more)| words.extend(by_column(&more)));
    }
    let leading = |topic: &Topic| topic.positive.terms.iter().take(10).map(|hit| hit.id).collect();
    let coherence: Vec<Option<f64>> = match info.documents {
        _ if is_mix => topics.iter().map(|topic| Some(topic.coherence?.npmi)).collect(),
        0 => vec![None; topics.len()],
        _ => coherence(model, &topics.iter().map(leading).collect::<Vec<_>>())?
            .iter()
            .map(|both| Some(both.npmi))
            .collect(),
    };
    let shares = term_shares(model)?;
    let mut labels = label_shares(model, is_mix)?.into_iter();
    let documents = |hits: &[Scored<RowId>]| {
        let document = |hit: &Scored<RowId>| {
            Ok(json!([model.documents().name(hit.id)?, model.documents().excerpt(hit.id)?]))
        };
        hits.iter().map(document).collect::<Result<Vec<_>>>()
    };
    let describe = |((topic, words), coherence): ((&Topic, BTreeMap<TermId, f32>), Option<f64>)| {
        let word = |(column, weight): (TermId, f32)| {
            Ok(json!([model.term(column)?, short(weight), short(shares[column])]))
        };
        // Several dimensions may share a pole, so the other one is named too.
        let opposite = topic
            .negative
            .terms
            .iter()
            .take(2)
            .map(|hit| model.term(hit.id))
            .collect::<Result<Vec<_>>>()?;
        let own = || topic.name.split(' ').take(2).collect::<Vec<_>>().join(" ");
        let name: String = match &*topic.name {
            _ if !opposite.is_empty() => format!("{} ↔ {}", own(), opposite.join(" ")),
            "" if is_mix => "(dropped)".into(),
            name => name.into(),
        };
        Ok(json!({
            "name": name,
            "poles": [opposite.join(" "), if opposite.is_empty() { name.clone() } else { own() }],
            "share": short(topic.share),
            "coherence": coherence.map(short),
            "words": words.into_iter().map(word).collect::<Result<Vec<_>>>()?,
            "documents": [documents(&topic.positive.documents)?, documents(&topic.negative.documents)?],
            "labels": labels.next().unwrap_or_default(),
        }))
    };
    topics.iter().zip(words).zip(coherence).map(describe).collect()
}

/// For each dimension, the labels that hold most of it: of its mass, or else of its squares. A
/// share has the sign of the label's mean.
fn label_shares(model: &Model, is_mix: bool) -> Result<Vec<Vec<(String, f64)>>> {
    let classes = model.documents().classes()?;
    if classes.names.is_empty() {
        return Ok(Vec::new());
    }
    let vectors = model.document_vectors()?;
    let of_dimension = |dimension: usize| {
        let mut sums = vec![(0.0, 0.0); classes.names.len()];
        let mut total = f64::MIN_POSITIVE;
        for (&value, class) in vectors.col(dimension).iter().zip(&classes.of_row) {
            let (value, part) =
                (f64::from(value), f64::from(if is_mix { value } else { value * value }));
            total += part;
            class
                .iter()
                .for_each(|&class| sums[class] = (sums[class].0 + part, sums[class].1 + value));
        }
        let mut order: Vec<usize> = (0..sums.len()).collect();
        order.sort_by(|&a, &b| sums[b].0.total_cmp(&sums[a].0));
        let share = |class: usize| {
            (classes.names[class].clone(), short((sums[class].0 / total).copysign(sums[class].1)))
        };
        order.into_iter().take(LABELS).map(share).collect()
    };
    Ok((0..vectors.ncols()).map(of_dimension).collect())
}
