//! What the documents are about: PLSI's topics, and for the other methods clusters.

use std::cmp::Reverse;

use lsa_analysis::{
    Cluster, Clusters, KMeansOptions, Themes, Topic, TopicOptions, cluster, cluster_themes,
    excerpt, topic_themes, topics,
};
use lsa_core::{TermId, ThemeId};
use lsa_model::{Geometry, Model, ModelError};
use serde_json::{Value, json};

use crate::page::short;
use crate::{ReportOptions, Result};

const QUOTES: usize = 1;

/// The themes of a model's documents.
pub(crate) struct Found {
    pub themes: Themes,
    /// Those that documents can have. A theme's place here is its number in the page's data.
    pub in_use: Vec<ThemeId>,
    /// If the themes are topics, clusters that were asked for beside them.
    pub other_clusters: Option<Clusters>,
    /// What the page shows of each.
    pub described: Vec<Value>,
}

impl Found {
    /// `None` if the documents are too few to group.
    pub fn of(model: &Model, options: &ReportOptions) -> Result<Option<Self>> {
        let has_topics = model.info().fitted.geometry() == Some(Geometry::Mixes);
        let clustering =
            KMeansOptions { clusters: options.clusters, seed: options.seed, ..Default::default() };
        let is_asked = options.clusters.is_some();
        let clusters = match (is_asked || !has_topics).then(|| cluster(model, &clustering)) {
            Some(Err(ModelError::Clusters(_))) if !is_asked => None,
            found => found.transpose()?,
        };
        let (themes, described, other_clusters) = match clusters {
            _ if has_topics => {
                let found =
                    topics(model, &TopicOptions { documents: QUOTES, ..Default::default() })?;
                let described = found.iter().map(|topic| of_topic(model, topic));
                (topic_themes(model)?, described.collect::<Result<_>>()?, clusters)
            }
            Some(found) => {
                let described = found.clusters.iter().enumerate();
                let described = described.map(|(at, cluster)| of_cluster(model, at, cluster));
                (cluster_themes(&found), described.collect::<Result<_>>()?, None)
            }
            None => return Ok(None),
        };
        Ok(Some(Self { in_use: themes.in_use(), themes, other_clusters, described }))
    }

    pub fn place_of(&self, theme: ThemeId) -> Option<usize> {
        self.in_use.iter().position(|&other| other == theme)
    }
}

fn words(model: &Model, terms: impl Iterator<Item = TermId>) -> Result<Vec<&str>> {
    terms.map(|term| model.term(term)).collect()
}

fn of_topic(model: &Model, topic: &Topic) -> Result<Value> {
    // A codebook has a row for each of the topics that were merged into this one.
    let notes = model.theme_notes().ok();
    let is_part =
        |&part: &usize| notes.map_or(Some(part), |it| it.theme_of(part)) == Some(topic.id.0);
    let parts = (0..model.info().dimensions()).filter(is_part).map(|part| part + 1);
    let quotes = topic.positive.documents.iter().zip(&topic.quotes);
    let quotes = quotes.map(|(row, quote)| Ok(json!([model.documents().name(row.id)?, quote])));
    Ok(json!({
        "numbers": parts.collect::<Vec<_>>(),
        "name": topic.name,
        "size": topic.size,
        "stability": topic.stability.map(short),
        "words": words(model, topic.positive.terms.iter().map(|term| term.id))?,
        "quotes": quotes.collect::<Result<Vec<_>>>()?,
    }))
}

fn of_cluster(model: &Model, at: usize, cluster: &Cluster) -> Result<Value> {
    let documents = model.documents();
    let words = words(model, cluster.terms.iter().copied())?;
    // The start of a text is often a header, so the quote is the place with most of the theme's words.
    let mut quotes = Vec::new();
    for &row in &cluster.documents {
        quotes.extend(excerpt(documents, row.0, &words)?.map(|quote| (row, quote)));
    }
    quotes.sort_by_key(|(_, quote)| Reverse(quote.matches.len()));
    let quotes = quotes.iter().map(|(row, quote)| Ok(json!([documents.name(*row)?, quote.text])));
    let quotes = quotes.take(QUOTES);
    Ok(json!({
        "numbers": [at + 1],
        "name": cluster.name,
        "size": cluster.size,
        "stability": cluster.stability.map(short),
        "words": words,
        "quotes": quotes.collect::<Result<Vec<_>>>()?,
    }))
}
