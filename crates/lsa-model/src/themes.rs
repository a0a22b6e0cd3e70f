//! One theme for each document: its leading topic, or its cluster.

use std::collections::BTreeSet;

use lsa_core::Csr;
use lsa_linalg::Panel;
use lsa_linalg::faer::RowRef;
use lsa_neighbors::{Hit, KMeansOptions, top};

use crate::clusters::members;
use crate::collection::sum_rows;
use crate::model::Role;
use crate::{Clusters, Fitted, Model, Result, TopicOptions};

const NAME_WORDS: usize = 4;

/// A model's topics or clusters, and which of them each of its documents is mostly about.
#[derive(Clone, Debug, PartialEq)]
pub struct Themes {
    /// A few words for each.
    pub names: Vec<String>,
    /// By row. An empty row has none.
    pub assignments: Vec<Option<usize>>,
    /// By document. One that is in passages has the theme of its whole text.
    pub of_documents: Vec<Option<usize>>,
    basis: Basis,
}

/// Which end of a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Sign {
    Positive,
    Negative,
}

/// What a text's theme is decided by.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Basis {
    /// Its largest share of a topic.
    Shares,
    /// The one of these ends of dimensions that it lies furthest toward.
    Poles(Vec<(usize, Sign)>),
    /// The nearest of these centres.
    Centres(Panel<f64>),
}

impl Themes {
    /// The topic or cluster that a theme is, from 0; and for a dimension with two ends, which end.
    pub fn source(&self, theme: usize) -> (usize, Option<Sign>) {
        match &self.basis {
            Basis::Poles(poles) => (poles[theme].0, Some(poles[theme].1)),
            Basis::Shares | Basis::Centres(_) => (theme, None),
        }
    }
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
    ///
    /// The two ends of a signed dimension are about different things. So each end that has
    /// documents is a theme of its own, and is named by the words that set those apart.
    pub fn topic_themes(&self) -> Result<Themes> {
        let (space, vectors) = (self.space()?, self.document_vectors()?);
        let leading = |(row, vector): (usize, RowRef<f32>)| {
            let sizes: Vec<f32> = vector.iter().map(|value| value.abs()).collect();
            let largest =
                top(&sizes, usize::from(!space.is_empty(row)?)).first().map(|hit| hit.row);
            Ok(largest
                .map(|at| (at, if vector[at] < 0.0 { Sign::Negative } else { Sign::Positive })))
        };
        let leading = vectors.row_iter().enumerate().map(leading).collect::<Result<Vec<_>>>()?;
        if let Fitted::Plsi(_) = self.info.fitted {
            let topics = self.topics(&TopicOptions { documents: 0, ..TopicOptions::default() })?;
            let names = topics.into_iter().map(|topic| topic.name).collect();
            let assignments = leading.iter().map(|pole| pole.map(|pole| pole.0)).collect();
            return self.with_documents(names, assignments, Basis::Shares);
        }
        let poles = Vec::from_iter(leading.iter().flatten().copied().collect::<BTreeSet<_>>());
        let place = |pole: &Option<_>| poles.binary_search(&(*pole)?).ok();
        let assignments: Vec<_> = leading.iter().map(place).collect();
        let groups = members(&assignments, poles.len());
        let terms = self.distinctive_terms(self.weighted_documents()?.view(), &groups)?;
        self.with_documents(self.names(&terms)?, assignments, Basis::Poles(poles))
    }

    fn with_documents(
        &self,
        names: Vec<String>,
        assignments: Vec<Option<usize>>,
        basis: Basis,
    ) -> Result<Themes> {
        let of_documents = match self.documents.has_passages() {
            true => self.themes_of_whole_documents(&basis)?,
            false => assignments.clone(),
        };
        Ok(Themes { names, assignments, of_documents, basis })
    }

    /// Clusters of this model as themes.
    pub fn cluster_themes(&self, found: &Clusters) -> Result<Themes> {
        let points = self.cluster_points(None, self.weighted_documents()?.view())?;
        let centres = points.centres(&members(&found.assignments, found.clusters.len()));
        Ok(Themes {
            names: found.clusters.iter().map(|cluster| cluster.name.clone()).collect(),
            assignments: found.assignments.clone(),
            of_documents: found.of_documents.clone(),
            basis: Basis::Centres(centres),
        })
    }

    /// The theme of each text. One without a known word has none.
    pub fn annotate(
        &self,
        themes: &Themes,
        texts: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<Option<Annotation>>> {
        self.annotate_counts(&themes.basis, self.vocabulary.project(&self.tally(texts)?)?)
    }

    /// What [`annotate`](Self::annotate) would give each of the model's own documents.
    pub(crate) fn themes_of_whole_documents(&self, basis: &Basis) -> Result<Vec<Option<usize>>> {
        let rows = self.vocabulary.project_own(self.counts.rows(0..self.info.documents)?.view())?;
        let found = self.annotate_counts(basis, sum_rows(rows.view(), &self.documents.spans()?))?;
        Ok(found.into_iter().map(|found| Some(found?.theme)).collect())
    }

    fn annotate_counts(&self, basis: &Basis, counts: Csr<f64>) -> Result<Vec<Option<Annotation>>> {
        let weighted = self.weigh(counts, Role::Document)?;
        let by_scores = |weighted, scores: &dyn Fn(&[f32]) -> Vec<f32>| -> Result<Vec<Vec<Hit>>> {
            let (vectors, empty) = self.space()?.fold_in(weighted)?;
            let wanted = |row| if empty.binary_search(&row).is_ok() { 0 } else { 2 };
            Ok((0..vectors.rows()).map(|row| top(&scores(vectors.row(row)), wanted(row))).collect())
        };
        let ranked = match basis {
            Basis::Centres(centres) => {
                let dense = self
                    .space
                    .as_ref()
                    .map(|space| space.points_of(weighted.clone()))
                    .transpose()?;
                self.cluster_points(dense.as_ref().map(Panel::view), weighted.view())?
                    .nearest_centres(centres, 2)
            }
            Basis::Shares => by_scores(weighted, &<[f32]>::to_vec)?,
            Basis::Poles(poles) => by_scores(weighted, &|vector| {
                let toward = |&(at, sign): &(usize, Sign)| match sign {
                    Sign::Positive => vector[at],
                    Sign::Negative => -vector[at],
                };
                poles.iter().map(toward).collect()
            })?,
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
