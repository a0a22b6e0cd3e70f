//! Search, and the documents or words that are most like others.

use lsa_analysis::Scored;
use lsa_core::{RowId, TermId};
use lsa_model::{Answer, Document, Hit, SearchOptions};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::model::Model;
use crate::request::{SearchRequest, SimilarRequest};
use crate::rows::{Match, SimilarWord};

impl Model {
    /// The best documents for a query. One without a known word gets none, and a warning.
    pub fn search(&self, query: &str, request: &SearchRequest) -> Result<Vec<Match>> {
        let query = Document::new(query, query);
        let answer = self.answers(std::slice::from_ref(&query), request)?.remove(0);
        self.ask(self.matches(&query, &answer, request))
    }

    /// [`search`](Self::search) for each of several queries, on all threads. The rows of each follow
    /// those of the last, and have its id.
    pub fn search_each(&self, queries: &[Document], request: &SearchRequest) -> Result<Vec<Match>> {
        let answers = self.answers(queries, request)?;
        let pairs = queries.par_iter().zip(&answers);
        let rows = pairs.map(|(query, answer)| self.matches(query, answer, request));
        Ok(self.ask(rows.collect::<Result<Vec<_>>>())?.into_iter().flatten().collect())
    }

    /// Only the id and the score of each query's results, which is quicker for long lists.
    pub fn rank(
        &self,
        queries: &[Document],
        request: &SearchRequest,
    ) -> Result<Vec<Vec<(&str, f32)>>> {
        let ranked = |hit: &Hit| Ok((self.parts.documents().id(hit.row)?, hit.score));
        let ranking = |answer: &Answer| answer.hits.iter().map(ranked).collect();
        self.ask(self.answers(queries, request)?.iter().map(ranking).collect::<Result<_>>())
    }

    fn answers(&self, queries: &[Document], request: &SearchRequest) -> Result<Vec<Answer>> {
        request.validate()?;
        if request.label.as_ref().is_some_and(Vec::is_empty) {
            // A filter that allows no label allows no document.
            let nothing = |_| Answer { hits: Vec::new(), related: Vec::new() };
            return Ok(queries.iter().map(nothing).collect());
        }
        let labels = request.label.clone().unwrap_or_default();
        let options = SearchOptions { mode: request.mode.into(), top: request.top, labels };
        let answers = self.ask(self.parts.search(queries, &options))?;
        match answers.iter().filter(|answer| answer.hits.is_empty()).count() {
            0 => {}
            _ if queries.len() == 1 => {
                self.context.warn("no results: this search knows none of the query's words")
            }
            empty => self.context.warn(format!(
                "no results for {empty} of the queries: this search knows none of their words"
            )),
        }
        Ok(answers)
    }

    fn matches(
        &self,
        query: &Document,
        answer: &Answer,
        request: &SearchRequest,
    ) -> Result<Vec<Match>> {
        let mut rows = self.rows_of(&answer.hits)?;
        rows.iter_mut().for_each(|row| row.query = Some(query.id.clone()));
        if request.explain {
            let reasons = self.parts.explain(&query.text, answer, request.mode.into())?;
            for (row, why) in rows.iter_mut().zip(reasons) {
                row.matched = Some(why.matched);
                row.related = Some(why.related);
            }
        }
        Ok(rows)
    }

    fn rows_of(&self, hits: &[Hit]) -> Result<Vec<Match>> {
        let documents = self.parts.documents();
        let row = |(hit, rank): (&Hit, usize)| {
            let row = RowId(hit.row);
            let passage = documents.passage(row)?;
            Ok(Match {
                query: None,
                rank,
                id: documents.id(row)?.into(),
                score: hit.score,
                start: passage.map(|[start, _]| start),
                end: passage.map(|[_, end]| end),
                page: documents.page(row)?,
                excerpt: documents.excerpt(row)?.map(String::from),
                matched: None,
                related: None,
                document: documents.document_of(row)?,
                row,
            })
        };
        hits.iter().zip(1..).map(row).collect()
    }

    /// The other documents most like the one with this id.
    pub fn similar(&self, id: &str, request: &SimilarRequest) -> Result<Vec<Match>> {
        request.validate()?;
        let hits = self.ask(self.parts.similar(id, request.top))?;
        if hits.is_empty() {
            self.context
                .warn("no results: the document has no words that the model uses for another");
        }
        self.ask(self.rows_of(&hits))
    }

    /// The words nearest to the sum of `plus`, less `minus`.
    pub fn similar_words(
        &self,
        plus: &[String],
        minus: &[String],
        request: &SimilarRequest,
    ) -> Result<Vec<SimilarWord>> {
        request.validate()?;
        if plus.is_empty() {
            return Err(Error::usage("give at least one --word"));
        }
        let [plus, minus] =
            [plus, minus].map(|words| words.iter().map(String::as_str).collect::<Vec<_>>());
        let found =
            self.ask(lsa_analysis::similar_words(&self.parts, &plus, &minus, request.top))?;
        let row = |(Scored { id: term, score }, rank): (Scored<TermId>, usize)| {
            Ok(SimilarWord { rank, word: self.ask(self.parts.term(term))?.into(), score, term })
        };
        found.into_iter().zip(1..).map(row).collect()
    }
}
