//! Search by words.

use lsa_analysis::Demands;
use lsa_model::{Answer, Document, Hit, Scope, SearchOptions};
use rayon::prelude::*;

use crate::error::Result;
use crate::model::Model;
use crate::request::SearchRequest;
use crate::rows::Match;

impl Model {
    /// The best documents for a query, which may have "phrases", +required and -excluded words. One
    /// without a known word gets none, and a warning.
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
        let among = self.allowed_rows(&request.hits)?;
        let scope = request.hits.scope(among.as_deref());
        let demands: Vec<_> = queries.iter().map(|query| Demands::of(&query.text)).collect();
        let ordinary = queries.iter().zip(&demands).filter(|query| query.1.is_none());
        let ordinary: Vec<_> = ordinary.map(|(query, _)| &query.text).collect();
        let mut ordinary =
            self.ask(self.parts.search_within(&ordinary, &options, scope))?.into_iter();
        let answer = |demands: &Option<Demands>| match demands {
            Some(demands) => self.answer_with(demands, &options, scope),
            None => Ok(ordinary.next().unwrap_or_default()),
        };
        let answers = self.ask(demands.iter().map(answer).collect::<Result<Vec<_>>>())?;

        if demands.iter().flatten().any(Demands::has_phrase) && !self.parts.documents().has_texts()
        {
            self.context
                .warn("the model holds no whole texts, so a phrase matches its words in any order");
        }
        let is_narrowed = among.is_some() || demands.iter().any(Option::is_some);
        let cause = |whose: &str| match is_narrowed {
            true => format!("no document has {whose} words and meets the conditions"),
            false => format!("this search knows none of {whose} words"),
        };
        match answers.iter().filter(|answer| answer.hits.is_empty()).count() {
            0 => {}
            _ if queries.len() == 1 => {
                self.context.warn(format!("no results: {}", cause("the query's")))
            }
            empty => self
                .context
                .warn(format!("no results for {empty} of the queries: {}", cause("their"))),
        }
        Ok(answers)
    }

    fn answer_with(
        &self,
        demands: &Demands,
        options: &SearchOptions,
        scope: Scope,
    ) -> Result<Answer> {
        let mut among =
            scope.among.map_or_else(|| vec![true; self.parts.info().documents], <[_]>::to_vec);
        demands.narrow(&self.parts, &mut among)?;
        let scope = Scope { among: Some(&among), ..scope };
        let mut answer = self.parts.search_within(&[&demands.words], options, scope)?.remove(0);
        // A phrase of stop words is found, though nothing ranks it.
        if answer.hits.is_empty() && demands.requires_any() && options.labels.is_empty() {
            answer.hits = (0..among.len())
                .filter(|&row| among[row])
                .map(|row| Hit { row, score: 0.0 })
                .collect();
            self.parts.documents().keep_passages(&mut answer.hits, scope.passages)?;
            answer.hits.truncate(options.top);
        }
        Ok(answer)
    }

    fn matches(
        &self,
        query: &Document,
        answer: &Answer,
        request: &SearchRequest,
    ) -> Result<Vec<Match>> {
        let mut rows = self.rows_of(&answer.hits, &request.hits)?;
        let words =
            Demands::of(&query.text).map_or_else(|| query.text.clone(), |demands| demands.words);
        for (row, evidence) in rows.iter_mut().zip(self.parts.evidence(&words, &answer.hits)?) {
            let excerpt = lsa_analysis::excerpt(&self.parts, row.row.0, &evidence.words)?;
            row.query = Some(query.id.clone());
            row.offsets = Some(
                excerpt
                    .iter()
                    .flat_map(|found| &found.matches)
                    .map(|place| place.to_vec())
                    .collect(),
            );
            row.excerpt = excerpt.map(|found| found.text);
            row.cosine = evidence.cosine;
            row.bm25 = Some(evidence.bm25);
        }
        if request.explain {
            let reasons = self.parts.explain(&words, answer, request.mode.into())?;
            for (row, why) in rows.iter_mut().zip(reasons) {
                row.matched = Some(why.matched);
                row.related = Some(why.related);
            }
        }
        Ok(rows)
    }
}
