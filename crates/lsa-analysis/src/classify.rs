//! Labels for new documents, from the model's labelled ones.

use lsa_model::{Collection, Guess, Model, ModelError, Transformed, Vectors};
use lsa_neighbors::{LinearClassifier, vote};
use rayon::prelude::*;

use crate::error::Result;

/// Labelled neighbours that vote.
const VOTERS: usize = 15;
/// With fewer labelled documents than this for each class, voting beats least squares.
const PER_CLASS: usize = 20;

/// A label for a new document.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// One of the model's labels.
    pub label: String,
    /// From a supervised model, the probability that the label is right. From another, the label's
    /// share of the neighbours' votes.
    pub confidence: f32,
}

/// Labels documents from [`Model::read`]. One without a known word gets no label.
pub fn classify(model: &Model, new: &Collection) -> Result<Vec<Option<Prediction>>> {
    let Some(labeller) = model.info().fitted.labeller() else { return by_examples(model, new) };
    let named = |Guess { label, confidence, .. }| Prediction {
        label: labeller.names[label].clone(),
        confidence,
    };
    let guesses = guesses(model, &model.transform_counted(new)?)?;
    Ok(guesses.into_iter().map(|guess| guess.map(named)).collect())
}

/// The label of each text by the model's [labeller](lsa_model::Fitted::labeller). One without a known word gets none.
pub fn guesses(model: &Model, texts: &Transformed) -> Result<Vec<Option<Guess>>> {
    let (Some(labeller), Vectors::Dense(vectors)) =
        (model.info().fitted.labeller(), &texts.vectors)
    else {
        return Err(ModelError::NoLabels);
    };
    let mut guesses: Vec<_> = labeller.guess(vectors.view()).into_iter().map(Some).collect();
    texts.empty.iter().for_each(|&row| guesses[row] = None);
    Ok(guesses)
}

/// The places of up to `count` guesses that would teach the most if someone coded them, best first.
///
/// They are the least sure of each label in turn, so that no one muddle takes them all.
pub fn worth_coding(guesses: &[Option<Guess>], count: usize) -> Vec<usize> {
    let mut doubts: Vec<_> =
        guesses.iter().enumerate().filter_map(|(at, &guess)| Some((at, guess?))).collect();
    doubts
        .sort_by(|a, b| a.1.label.cmp(&b.1.label).then(a.1.confidence.total_cmp(&b.1.confidence)));
    // Copies of a text have the same guess, and one of them is enough.
    doubts.dedup_by_key(|doubt| doubt.1);
    let of_each_label = doubts.chunk_by(|a, b| a.1.label == b.1.label);
    let mut turns: Vec<_> = of_each_label.flat_map(|doubts| doubts.iter().enumerate()).collect();
    turns.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.1.confidence.total_cmp(&b.1.1.confidence)));
    turns.into_iter().take(count).map(|(_, doubt)| doubt.0).collect()
}

/// For a model without a labeller: one that is not supervised, or that 0.1.0 saved.
fn by_examples(model: &Model, new: &Collection) -> Result<Vec<Option<Prediction>>> {
    let classes = model.documents().classes()?;
    if classes.names.is_empty() {
        return Err(ModelError::NoLabels);
    }
    let new = model.transform_counted(new)?;
    let has_enough = classes.of_row.iter().flatten().count() >= PER_CLASS * classes.names.len();
    let predictions: Vec<_> = match &new.vectors {
        // On a line, cosines are all ±1.
        Vectors::Dense(vectors)
            if (model.info().options.method.is_supervised() && has_enough)
                || vectors.cols() == 1 =>
        {
            let classifier = LinearClassifier::fit(model.document_vectors()?, &classes.of_row)
                .ok_or(ModelError::NoLabels)?;
            let predict = |row| {
                new.empty
                    .binary_search(&row)
                    .is_err()
                    .then(|| classifier.classify(vectors.row(row)))
            };
            (0..vectors.rows()).into_par_iter().map(predict).collect()
        }
        _ => {
            let is_labelled: Vec<bool> = classes.of_row.iter().map(Option::is_some).collect();
            let neighbors = model.nearest(new, VOTERS, Some(&is_labelled))?;
            neighbors
                .iter()
                .map(|hits| vote(hits, |row| classes.of_row[row].expect("voters are labelled")))
                .collect()
        }
    };
    let named = |(class, confidence): (usize, f32)| Prediction {
        label: classes.names[class].clone(),
        confidence,
    };
    Ok(predictions.into_iter().map(|prediction| prediction.map(named)).collect())
}
