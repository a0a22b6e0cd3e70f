//! Ranking the model's documents for a query.

use lsa_core::Csr;
use lsa_counts::Tally;
use lsa_search::{Answer, Query, Ranker};
use rayon::prelude::*;

use super::index::Searchable;
use super::transform::Role;
use crate::error::{ModelError, Result};
use crate::model::Model;

/// Queries that are answered at once where each may have to rank every passage.
const PASSAGE_BATCH: usize = 128;

/// How documents are scored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// Both of the others, with feedback from the best results.
    #[default]
    Blend,
    /// The cosine in the model's space.
    Latent,
    /// BM25 over all terms.
    Lexical,
}

/// How to search.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchOptions {
    /// How documents are scored.
    pub mode: Mode,
    /// Results for each query.
    pub top: usize,
    /// If there are any, only documents with one of these labels are found.
    pub labels: Vec<String>,
}

impl SearchOptions {
    /// A blended search of all documents.
    pub fn top(top: usize) -> Self {
        Self { mode: Mode::Blend, top, labels: Vec::new() }
    }
}

/// Which rows a question may give.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// For each row, whether it may be given. By default all may.
    pub among: Option<&'a [bool]>,
    /// The most passages of one document.
    pub passages: usize,
}

impl Default for Scope<'_> {
    fn default() -> Self {
        Self { among: None, passages: 1 }
    }
}

impl Model {
    /// The best documents for each query, on all threads. A query without a known word gets none.
    /// A document that was cut into passages is given once, by its best one.
    pub fn search(
        &self,
        queries: &[impl AsRef<str> + Sync],
        options: &SearchOptions,
    ) -> Result<Vec<Answer>> {
        self.search_within(queries, options, Scope::default())
    }

    /// [`search`](Self::search), within a scope.
    pub fn search_within(
        &self,
        queries: &[impl AsRef<str> + Sync],
        options: &SearchOptions,
        scope: Scope,
    ) -> Result<Vec<Answer>> {
        self.require_documents()?;
        let mut labelled = self.labelled(&options.labels)?;
        let both = labelled.iter_mut().flatten().zip(scope.among.into_iter().flatten());
        both.for_each(|(is_wanted, is_allowed)| *is_wanted &= is_allowed);
        let scope = Scope { among: labelled.as_deref().or(scope.among), ..scope };
        if !self.documents.has_passages() {
            return self.search_among(&self.tally(queries)?, options, scope);
        }
        let mut answers = Vec::with_capacity(queries.len());
        for batch in queries.chunks(PASSAGE_BATCH) {
            answers.extend(self.search_among(&self.tally(batch)?, options, scope)?);
        }
        Ok(answers)
    }

    fn search_among(
        &self,
        tally: &Tally<f64>,
        options: &SearchOptions,
        Scope { among, passages }: Scope,
    ) -> Result<Vec<Answer>> {
        let rank = |n: usize| match options.mode {
            Mode::Latent => {
                let nearest = self.nearest(
                    self.vectors(self.vocabulary.project(tally)?, Role::Query)?,
                    n,
                    among,
                )?;
                Ok(nearest.into_iter().map(|hits| Answer { hits, related: Vec::new() }).collect())
            }
            mode => self.by_words(tally, mode, n, among),
        };
        let mut depth = options.top;
        loop {
            let (mut answers, mut is_short): (Vec<Answer>, _) = (rank(depth)?, false);
            for Answer { hits, .. } in &mut answers {
                let has_more = hits.len() == depth && depth < self.info.documents;
                self.documents.keep_passages(hits, passages)?;
                is_short |= has_more && hits.len() < options.top;
                hits.truncate(options.top);
                hits.shrink_to_fit();
            }
            if !is_short {
                return Ok(answers);
            }
            depth = depth.saturating_mul(8);
        }
    }

    fn labelled(&self, labels: &[String]) -> Result<Option<Vec<bool>>> {
        if labels.is_empty() {
            return Ok(None);
        }
        let classes = self.documents.classes()?;
        let class = |label: &String| {
            classes.find(label).ok_or_else(|| ModelError::UnknownLabel {
                label: label.clone(),
                known: classes.names.iter().take(30).cloned().collect(),
            })
        };
        let wanted = labels.iter().map(class).collect::<Result<Vec<_>>>()?;
        let is_wanted = |class: &Option<usize>| class.is_some_and(|class| wanted.contains(&class));
        Ok(Some(classes.of_row.iter().map(is_wanted).collect()))
    }

    fn by_words(
        &self,
        tally: &Tally<f64>,
        mode: Mode,
        n: usize,
        among: Option<&[bool]>,
    ) -> Result<Vec<Answer>> {
        let terms = self.vocabulary.project_to_terms(tally)?;
        let size = self.info.documents;
        let mut points = Vec::new();
        let mut index = Searchable { model: self, graph: None };
        if mode == Mode::Blend {
            if let Some(space) = &self.space {
                let weighted = self.weigh_as(self.vocabulary.project(tally)?, Role::Query)?;
                points.push(space.fold_in(weighted)?.into_points());
            }
            if let Some(ensemble) = &self.ensemble {
                let raw = self.vocabulary.project(tally)?.map(|&count| count as f32);
                points.push(ensemble.fold_in(raw)?.into_points());
            }
            index.graph = self.graph.as_ref().map(|graph| graph.all((size, size))).transpose()?;
        }
        let answer = |ranker: &mut Ranker<_>, row: usize| {
            let terms = entries(&terms, row);
            match mode {
                Mode::Blend => ranker.blend(
                    &Query {
                        terms,
                        points: points.iter().map(|all| all.row(row).into()).collect(),
                    },
                    n,
                ),
                _ => Ok(Answer { hits: ranker.lexical(&terms, n)?, related: Vec::new() }),
            }
        };
        (0..terms.rows()).into_par_iter().map_init(|| Ranker::new(&index, among), answer).collect()
    }
}

fn entries(matrix: &Csr<f64>, row: usize) -> Vec<(u32, f32)> {
    let row = matrix.slice_outer(row..row + 1);
    row.indices().iter().zip(row.data()).map(|(&term, &count)| (term, count as f32)).collect()
}
