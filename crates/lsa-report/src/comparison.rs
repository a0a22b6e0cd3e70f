//! The methods side by side.

use lsa_analysis::{Clusters, Trial};
use lsa_model::Model;
use serde_json::{Value, json};

use crate::{Result, maps, page};

const SAMPLE: usize = 2000;

/// A small map of one method's documents.
pub struct Thumbnail(Value);

impl Thumbnail {
    /// Draws a model and its clusters, as [`lsa_analysis::compare_and_inspect`] shows them.
    pub fn of(model: &Model, clusters: &Clusters, seed: u64) -> Result<Self> {
        let sample = maps::Sample::of(model, SAMPLE, seed)?;
        let mut map = sample.arranged(model, seed)?;
        maps::color_by_clusters(&mut map, &sample.rows, clusters);
        map["documents"] = model.documents().count()?.into();
        Ok(Self(map))
    }
}

/// What [`lsa_analysis::compare`] found.
pub struct Comparison<'a> {
    /// The page's heading.
    pub title: &'a str,
    /// Each method's name and scores.
    pub trials: &'a [(&'a str, Trial)],
    /// One for each trial.
    pub maps: Vec<Thumbnail>,
}

impl Comparison<'_> {
    /// The whole page. It loads nothing from elsewhere.
    pub fn page(&self) -> String {
        let method = |((name, trial), map): (&(&str, Trial), &Thumbnail)| json!({ "name": name, "k": trial.k, "scores": trial.scores(), "map": map.0 });
        let methods: Vec<_> = self.trials.iter().zip(&self.maps).map(method).collect();
        page::render(self.title, json!({ "methods": methods }))
    }
}
