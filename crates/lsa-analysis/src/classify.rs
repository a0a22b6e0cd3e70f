//! Labels for new documents, from the model's labelled ones.

use lsa_model::{Collection, Model, ModelError, Vectors};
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
    /// The label's share of the votes or scores. It is not a calibrated probability.
    pub confidence: f32,
}

/// Labels documents from [`Model::read`]. One without a known word gets no label.
pub fn classify(model: &Model, new: &Collection) -> Result<Vec<Option<Prediction>>> {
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
