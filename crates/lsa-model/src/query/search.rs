//! Ranking the model's documents for a query.

use lsa_linalg::Panel;
use lsa_neighbors::{Hit, SparseIndex};
use lsa_search::{Answer, Blend, Ranker, RowSet};
use lsa_sparse::SparseRows;
use rayon::prelude::*;

use super::asked::{Asked, Mode};
use super::index::Searchable;
use super::snapshot::Snapshot;
use crate::error::Result;
use crate::model::Model;

/// Queries that are answered at once where each may have to rank every passage.
const PASSAGE_BATCH: usize = 128;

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

/// Which rows a question may give, and how many.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// The most rows.
    pub top: usize,
    /// The rows that may be given. By default all may.
    pub among: Option<&'a RowSet>,
    /// The most passages of one document.
    pub passages: usize,
}

impl Scope<'_> {
    /// So many of all documents, each by its best passage.
    pub fn top(top: usize) -> Self {
        Self { top, among: None, passages: 1 }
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
        let snapshot = Snapshot::from(self);
        let asked = snapshot.ask(queries, options.mode)?;
        let labelled = self.labelled(&options.labels)?;
        let scope = Scope { among: labelled.as_ref(), ..Scope::top(options.top) };
        snapshot.search(&asked, options.mode, scope)
    }

    fn labelled(&self, labels: &[String]) -> Result<Option<RowSet>> {
        if labels.is_empty() {
            return Ok(None);
        }
        let classes = self.lookups.classes(&self.documents)?;
        let wanted = labels.iter().map(|label| classes.require(label));
        let wanted = wanted.collect::<Result<Vec<_>>>()?;
        let is_wanted = |&row: &usize| classes.of_row[row].is_some_and(|it| wanted.contains(&it));
        Ok(Some((0..self.info.documents).filter(is_wanted).collect()))
    }
}

impl Snapshot<'_> {
    /// The best rows for each query, on all threads.
    pub fn search(self, queries: &[Asked], mode: Mode, scope: Scope) -> Result<Vec<Answer>> {
        self.search_with(queries, mode, scope, &Blend::default())
    }

    /// [`search`](Self::search), with other weights for a blend.
    pub fn search_with(
        self,
        queries: &[Asked],
        mode: Mode,
        scope: Scope,
        blend: &Blend,
    ) -> Result<Vec<Answer>> {
        let among = self.staying_among(scope.among);
        let rank = |queries: &[Asked], n: usize| match mode {
            Mode::Latent => {
                let nearest = self.by_meaning(queries, n, among.as_deref())?.into_iter();
                Ok(nearest.map(|hits| Answer { hits, related: Vec::new() }).collect())
            }
            Mode::Lexical => self.by_words(queries, None, n, among.as_deref()),
            Mode::Blend => self.by_words(queries, Some(blend), n, among.as_deref()),
        };
        if !self.model.documents.has_passages() {
            return rank(queries, scope.top);
        }
        let mut all = Vec::with_capacity(queries.len());
        for batch in queries.chunks(PASSAGE_BATCH) {
            all.extend(self.deep_enough(scope, |depth| rank(batch, depth))?);
        }
        Ok(all)
    }

    /// Ranks ever more passages, until each answer has enough documents.
    fn deep_enough(
        self,
        scope: Scope,
        rank: impl Fn(usize) -> Result<Vec<Answer>>,
    ) -> Result<Vec<Answer>> {
        let mut depth = scope.top;
        loop {
            let mut answers = rank(depth)?;
            let mut is_short = false;
            for Answer { hits, .. } in &mut answers {
                let has_more = hits.len() == depth && depth < self.rows();
                self.keep_passages(hits, scope.passages)?;
                is_short |= has_more && hits.len() < scope.top;
                hits.truncate(scope.top);
                hits.shrink_to_fit();
            }
            if !is_short {
                return Ok(answers);
            }
            depth = depth.saturating_mul(8);
        }
    }

    fn by_words(
        self,
        queries: &[Asked],
        blend: Option<&Blend>,
        n: usize,
        among: Option<&RowSet>,
    ) -> Result<Vec<Answer>> {
        let index = Searchable::new(self);
        let index = if blend.is_some() { index.with_graph()? } else { index };
        let answer = |ranker: &mut Ranker<_>, Asked { query, .. }: &Asked| match blend {
            Some(blend) => ranker.blend_with(query, n, blend),
            None => Ok(Answer { hits: ranker.lexical(&query.terms, n)?, related: Vec::new() }),
        };
        queries.par_iter().map_init(|| Ranker::within(&index, among), answer).collect()
    }

    fn by_meaning(
        self,
        queries: &[Asked],
        n: usize,
        among: Option<&RowSet>,
    ) -> Result<Vec<Vec<Hit>>> {
        if let Some(space) = &self.model.space {
            let entry = |row: usize, at| queries[row].query.points.first().map_or(0.0, |it| it[at]);
            let points = Panel::from_fn(queries.len(), space.dimensions(), entry);
            return Ranker::within(&Searchable::new(self), among).latent(points.view(), n);
        }
        let rows = queries.iter().flat_map(|asked| asked.weights.clone()).map(SparseRows::from);
        let rows = SparseRows::stack(rows.collect(), self.model.info.terms);
        let marks = |among: &RowSet| (0..self.rows()).map(|row| among.contains(row)).collect();
        let among: Option<Vec<bool>> = among.map(marks);
        let index = SparseIndex::new(self.weighted_rows()?.view());
        Ok(index.nearest(rows.view(), n, among.as_deref()))
    }
}
