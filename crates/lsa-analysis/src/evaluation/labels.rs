//! Scoring a model's labels and clusters against the true labels.

use lsa_eval::{ClassScores, Contingency};
use lsa_model::{Classes, Collection, Model, ModelError};

use crate::classify::classify;
use crate::clusters::Clusters;
use crate::error::Result;

/// How well clusters match the labels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClusterScores {
    /// Mutual information over the larger entropy.
    pub nmi: f64,
    /// The adjusted Rand index.
    pub ari: f64,
    /// Accuracy under the best one-to-one matching of clusters to labels.
    pub matched_accuracy: f64,
}

/// Classifies the labelled documents of `test`, which comes from [`Model::read`].
pub fn score_classes(model: &Model, test: &Collection) -> Result<ClassScores> {
    let predictions = classify(model, test)?;
    let predicted =
        predictions.iter().map(|prediction| prediction.as_ref().map_or("", |p| &p.label));
    let classes = Classes::of(test.labels().iter().chain(predicted)).of_row;
    let (truth, predicted) = classes.split_at(predictions.len());
    if truth.iter().all(Option::is_none) {
        return Err(ModelError::NoLabels);
    }
    Ok(lsa_eval::score_classes(
        truth.iter().zip(predicted).filter_map(|(truth, &predicted)| Some(((*truth)?, predicted))),
    ))
}

/// Scores clusters of the model's documents against their labels. Empty documents are a cluster.
pub fn score_clusters(model: &Model, clusters: &Clusters) -> Result<ClusterScores> {
    let classes = model.documents().classes()?;
    if classes.names.is_empty() {
        return Err(ModelError::NoLabels);
    }
    let labels = model.documents().spans()?.into_iter().map(|span| classes.of_row[span.start]);
    let table: Contingency = labels
        .zip(&clusters.of_documents)
        .filter_map(|(class, cluster)| {
            Some((class?, cluster.map_or(usize::MAX, |cluster| cluster.0)))
        })
        .collect();
    Ok(ClusterScores {
        nmi: table.nmi(),
        ari: table.ari(),
        matched_accuracy: table.matched_accuracy(),
    })
}
