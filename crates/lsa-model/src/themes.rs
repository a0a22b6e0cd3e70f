//! One theme for each document: its leading topic, or its cluster.

use lsa_core::Panel;
use lsa_neighbors::{Hit, KMeansOptions, top};

use crate::clusters::members;
use crate::model::Role;
use crate::{Clusters, Fitted, Model, Result, TopicOptions};

const NAME_WORDS: usize = 4;

/// A model's topics or clusters, and which of them each of its documents is mostly about.
#[derive(Clone, Debug, PartialEq)]
pub struct Themes {
    /// A few words for each.
    pub names: Vec<String>,
    /// By row. An empty document has none.
    pub assignments: Vec<Option<usize>>,
    /// Of clusters.
    centres: Option<Panel<f64>>,
}

/// What a text is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Annotation {
    /// Its place in [`Themes::names`].
    pub theme: usize,
    /// The topic's share of the text, or the text's cosine with the cluster's centre.
    pub strength: f32,
    /// The runner-up, if there is more than one theme.
    pub second: Option<usize>,
}

impl Model {
    /// PLSI's topics, and for the other methods clusters. With a number of clusters, always those.
    pub fn themes(&self, clustering: &KMeansOptions) -> Result<Themes> {
        match self.info.fitted {
            Fitted::Plsi(_) if clustering.clusters.is_none() => self.topic_themes(),
            _ => self.cluster_themes(&self.cluster(clustering)?),
        }
    }

    /// The dimensions as themes. A document belongs to the one in which it is largest.
    pub fn topic_themes(&self) -> Result<Themes> {
        let (space, vectors) = (self.space()?, self.document_vectors()?);
        let leading = |(row, vector): (usize, lsa_core::faer::RowRef<f32>)| {
            let sizes: Vec<f32> = vector.iter().map(|value| value.abs()).collect();
            Ok(top(&sizes, usize::from(!space.is_empty(row)?)).first().map(|hit| hit.row))
        };
        let topics = self.topics(&TopicOptions { documents: 0, ..TopicOptions::default() })?;
        Ok(Themes {
            names: topics.into_iter().map(|topic| topic.name).collect(),
            assignments: vectors.row_iter().enumerate().map(leading).collect::<Result<_>>()?,
            centres: None,
        })
    }

    /// Clusters of this model as themes.
    pub fn cluster_themes(&self, found: &Clusters) -> Result<Themes> {
        let points = self.cluster_points(None, self.weighted_documents()?.view())?;
        Ok(Themes {
            names: found.clusters.iter().map(|cluster| cluster.name.clone()).collect(),
            assignments: found.assignments.clone(),
            centres: Some(points.centres(&members(&found.assignments, found.clusters.len()))),
        })
    }

    /// The theme of each text. One without a known word has none.
    pub fn annotate(
        &self,
        themes: &Themes,
        texts: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<Option<Annotation>>> {
        let weighted = self.weigh(self.vocabulary.project(&self.tally(texts)?)?, Role::Document)?;
        let ranked = match &themes.centres {
            Some(centres) => {
                let dense = self
                    .space
                    .as_ref()
                    .map(|space| space.points_of(weighted.clone()))
                    .transpose()?;
                self.cluster_points(dense.as_ref().map(Panel::view), weighted.view())?
                    .nearest_centres(centres, 2)
            }
            None => {
                let (mut vectors, empty) = self.space()?.fold_in(weighted)?;
                vectors.as_mut_slice().iter_mut().for_each(|value| *value = value.abs());
                let best = |row| {
                    top(vectors.row(row), if empty.binary_search(&row).is_ok() { 0 } else { 2 })
                };
                (0..vectors.rows()).map(best).collect()
            }
        };
        let annotation = |hits: Vec<Hit>| {
            let second = hits.get(1).map(|hit| hit.row);
            hits.first().map(|hit| Annotation { theme: hit.row, strength: hit.score, second })
        };
        Ok(ranked.into_iter().map(annotation).collect())
    }

    /// A name for each theme, from its leading columns.
    pub(crate) fn names(&self, themes: &[Vec<usize>]) -> Result<Vec<String>> {
        let mut uses = std::collections::HashMap::<usize, usize>::new();
        themes.iter().flatten().for_each(|&column| *uses.entry(column).or_default() += 1);
        let name = |columns: &Vec<usize>| {
            let (mut telling, mut others) = (Vec::<&str>::new(), Vec::new());
            for &column in columns {
                let word = self.term(column)?;
                let is_common = word.len() == 1
                    || uses[&column] > (themes.len() / 3).max(1)
                    || 10 * self.holders(column)? > 7 * self.info.documents;
                // "new york" says all that "york" would.
                let holds = |longer: &str, shorter| longer.split(' ').any(|part| part == shorter);
                if word.contains(char::is_alphabetic)
                    && !telling.iter().any(|&said| holds(said, word) || holds(word, said))
                {
                    if is_common { others.push(word) } else { telling.push(word) }
                }
            }
            let words = if telling.is_empty() { others } else { telling };
            Ok(words[..words.len().min(NAME_WORDS)].join(" "))
        };
        themes.iter().map(name).collect()
    }
}
