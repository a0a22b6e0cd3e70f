//! One theme for each document: its leading topic, or its cluster.

use std::collections::BTreeSet;

use lsa_core::ThemeId;
use lsa_linalg::faer::RowRef;
use lsa_model::{Geometry, Model};
use lsa_neighbors::{KMeansOptions, top};

use crate::basis::{Annotation, Basis, Sign, annotate_counts, members, themes_of_whole_documents};
use crate::clusters::{Clusters, cluster};
use crate::distributions::{Described, describe};
use crate::error::Result;
use crate::names::{distinctive_terms, names};
use crate::topic::TopicOptions;

/// A model's topics or clusters, and which of them each of its documents is mostly about.
#[derive(Clone, Debug, PartialEq)]
pub struct Themes {
    /// A few words for each theme.
    pub names: Vec<String>,
    /// The theme of each row. An empty row has none.
    pub assignments: Vec<Option<ThemeId>>,
    /// The theme of each document. One that is in passages has the theme of its whole text.
    pub of_documents: Vec<Option<ThemeId>>,
    basis: Basis,
}

impl Themes {
    /// The themes that a document can have: all but those that were dropped, or merged into another.
    pub fn in_use(&self) -> Vec<ThemeId> {
        match &self.basis {
            Basis::Topics(in_use) => in_use.clone(),
            Basis::Poles(_) | Basis::Centres(..) => (0..self.names.len()).map(ThemeId).collect(),
        }
    }

    /// The topic or cluster that a theme is; and for a dimension with two ends, which end.
    pub fn source(&self, theme: ThemeId) -> (ThemeId, Option<Sign>) {
        match &self.basis {
            Basis::Poles(poles) => (ThemeId(poles[theme].0), Some(poles[theme].1)),
            Basis::Topics(_) | Basis::Centres(..) => (theme, None),
        }
    }
}

/// PLSI's topics, and for the other methods clusters. With a number of clusters, always those.
pub fn themes(model: &Model, clustering: &KMeansOptions) -> Result<Themes> {
    match model.info().fitted.geometry() {
        Some(Geometry::Mixes) if clustering.clusters.is_none() => topic_themes(model),
        _ => Ok(cluster_themes(&cluster(model, clustering)?)),
    }
}

/// The dimensions as themes. A document belongs to the topic that its words speak for, or to the
/// signed dimension in which it is largest.
///
/// The two ends of a signed dimension are about different things. So each end that has
/// documents is a theme of its own, and is named by the words that set those apart.
pub fn topic_themes(model: &Model) -> Result<Themes> {
    let space = model.space()?;
    if space.geometry() == Geometry::Mixes {
        let options = TopicOptions { documents: 0, ..TopicOptions::default() };
        let Described { topics, of_rows, of_documents } = describe(model, &options, true)?;
        let mut names = vec![String::new(); space.dimensions()];
        let in_use = topics.iter().map(|topic| topic.id).collect();
        topics.into_iter().for_each(|topic| names[topic.id] = topic.name);
        return Ok(Themes {
            names,
            assignments: of_rows,
            of_documents,
            basis: Basis::Topics(in_use),
        });
    }
    let vectors = model.document_vectors()?;
    let leading = |(row, vector): (usize, RowRef<f32>)| {
        let sizes: Vec<f32> = vector.iter().map(|value| value.abs()).collect();
        let largest = top(&sizes, usize::from(!space.is_empty(row)?)).first().map(|hit| hit.row);
        Ok(largest.map(|at| (at, if vector[at] < 0.0 { Sign::Negative } else { Sign::Positive })))
    };
    let leading = vectors.row_iter().enumerate().map(leading).collect::<Result<Vec<_>>>()?;
    let poles = Vec::from_iter(leading.iter().flatten().copied().collect::<BTreeSet<_>>());
    let place = |pole: &Option<_>| poles.binary_search(&(*pole)?).ok().map(ThemeId);
    let assignments: Vec<_> = leading.iter().map(place).collect();
    let groups = members(&assignments, poles.len());
    let terms = distinctive_terms(model, model.weighted_documents()?.view(), &groups)?;
    with_documents(model, names(model, &terms)?, assignments, Basis::Poles(poles))
}

fn with_documents(
    model: &Model,
    names: Vec<String>,
    assignments: Vec<Option<ThemeId>>,
    basis: Basis,
) -> Result<Themes> {
    let of_documents = match model.documents().has_passages() {
        true => themes_of_whole_documents(model, &basis)?,
        false => assignments.clone(),
    };
    Ok(Themes { names, assignments, of_documents, basis })
}

/// Clusters as themes.
pub fn cluster_themes(found: &Clusters) -> Themes {
    Themes {
        names: found.clusters.iter().map(|cluster| cluster.name.clone()).collect(),
        assignments: found.assignments.clone(),
        of_documents: found.of_documents.clone(),
        basis: found.basis.clone(),
    }
}

/// The theme of each text. One without a known word has none, nor has one whose words speak for no topic.
pub fn annotate(
    model: &Model,
    themes: &Themes,
    texts: &[impl AsRef<str> + Sync],
) -> Result<Vec<Option<Annotation>>> {
    annotate_counts(model, &themes.basis, model.count(texts)?)
}
