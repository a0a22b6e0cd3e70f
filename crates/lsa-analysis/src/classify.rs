//! Labels for new documents, from the model's labelled ones.

use lsa_core::CsrView;
use lsa_model::{Collection, Guess, Model, ModelError, Transformed, Vectors, Verdict};
use lsa_neighbors::{LinearClassifier, top, vote};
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
    let Some(labeller) = model.info().fitted.labeller() else {
        let has_codebook = !model.info().options.method.codebook().is_empty();
        return if has_codebook { by_named_themes(model, new) } else { by_examples(model, new) };
    };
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

/// The places of up to `count` guesses that would teach the most if someone coded their texts, best
/// first. `weighted` has a row for each.
///
/// Such a text is doubtful, and shares its words with other doubtful ones. The least sure texts
/// alone are oddities, and teach no more than a random choice.
pub fn worth_coding(weighted: CsrView<f32>, guesses: &[Option<Guess>], count: usize) -> Vec<usize> {
    let doubt = |guess: &Option<Guess>| guess.map_or(0.0, |guess| 1.0 - guess.confidence);
    let mut doubts: Vec<f32> = guesses.iter().map(doubt).collect();
    let row = |at: usize| weighted.outer_view(at).expect("each guess has a row");
    let mut of_terms = vec![0.0; weighted.cols()];
    for (at, doubt) in doubts.iter().enumerate() {
        row(at).iter().for_each(|(term, weight)| of_terms[term] += doubt * weight);
    }
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let gain = |(at, doubt): (usize, &f32)| {
            doubt * row(at).iter().map(|(term, weight)| of_terms[term] * weight).sum::<f32>()
        };
        let gains: Vec<f32> = doubts.par_iter().enumerate().map(gain).collect();
        let Some(best) = top(&gains, 1).pop().filter(|best| best.score > 0.0) else { break };
        // Its words are now half known, and its copies have nothing to add.
        row(best.row).indices().iter().for_each(|&term| of_terms[term as usize] /= 2.0);
        (0..doubts.len()).filter(|&at| gains[at] == best.score).for_each(|at| doubts[at] = 0.0);
        chosen.push(best.row);
    }
    chosen
}

/// For themes from a codebook. A text of a free theme has no label.
fn by_named_themes(model: &Model, new: &Collection) -> Result<Vec<Option<Prediction>>> {
    let notes = model.theme_notes()?;
    let verdicts = model.judge(true)?.verdicts_on_counts(&model.counts_of_collection(new)?);
    let named = |Verdict { theme, strength, .. }| {
        Some(Prediction { label: notes.name(theme)?.into(), confidence: strength })
    };
    Ok(verdicts.into_iter().map(|verdict| verdict.and_then(named)).collect())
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
