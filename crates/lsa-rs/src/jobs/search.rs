//! Search by words.

use std::sync::Arc;

use lsa_analysis::Demands;
use lsa_model::{Answer, Asked, Document, Hit, Mode, Scope};
use rayon::prelude::*;

use crate::error::Result;
use crate::model::Model;
use crate::request::SearchRequest;
use crate::rows::Match;

/// A query that has been answered.
struct Answered {
    /// Its text, without what it excludes.
    words: String,
    asked: Asked,
    answer: Answer,
}

impl Model {
    /// The best documents for a query, which may have "phrases", +required and -excluded words. One
    /// without a known word gets none, and a warning.
    pub fn search(&self, query: &str, request: &SearchRequest) -> Result<Vec<Match>> {
        self.search_each(&[Document::new(query, query)], request)
    }

    /// [`search`](Self::search) for each of several queries, on all threads. The rows of each follow
    /// those of the last, and have its id.
    pub fn search_each(&self, queries: &[Document], request: &SearchRequest) -> Result<Vec<Match>> {
        // Every hit gets its cosine.
        let depth = match request.mode.into() {
            Mode::Lexical => Mode::Latent,
            mode => mode,
        };
        let answers = self.answers(queries, request, depth)?;
        let pairs = queries.par_iter().zip(&answers);
        let rows = pairs.map(|(query, answered)| self.matches(&query.id, answered, request));
        Ok(self.ask(rows.collect::<Result<Vec<_>>>())?.into_iter().flatten().collect())
    }

    /// Only the id and the score of each query's results, which is quicker for long lists.
    pub fn rank(
        &self,
        queries: &[Document],
        request: &SearchRequest,
    ) -> Result<Vec<Vec<(&str, f32)>>> {
        let ranked = |hit: &Hit| Ok((self.snapshot().id(hit.row)?, hit.score));
        let ranking = |answered: &Answered| answered.answer.hits.iter().map(ranked).collect();
        let answers = self.answers(queries, request, request.mode.into())?;
        self.ask(answers.iter().map(ranking).collect::<Result<_>>())
    }

    /// The queries are read as far as the mode `depth` needs.
    fn answers(
        &self,
        queries: &[Document],
        request: &SearchRequest,
        depth: Mode,
    ) -> Result<Vec<Answered>> {
        request.validate()?;
        let snapshot = self.snapshot();
        let mode = request.mode.into();
        let demands: Vec<_> = queries.iter().map(|query| Demands::of(&query.text)).collect();
        let words = |(query, demands): (&Document, &Option<Demands>)| {
            demands.as_ref().map_or(&query.text, |demands| &demands.words).clone()
        };
        let words: Vec<_> = queries.iter().zip(&demands).map(words).collect();
        let asked = self.ask(snapshot.ask(&words, depth))?;

        let mut among = self.allowed_rows(&request.hits)?;
        if let Some(labels) = &request.label {
            let mut labelled = self.labelled_rows(labels)?;
            among.inspect(|allowed| labelled.intersect_with(allowed));
            among = Some(Arc::new(labelled));
        }
        let scope = request.hits.scope(request.top, among.as_deref());
        let ordinary = asked.iter().zip(&demands).filter(|query| query.1.is_none());
        let ordinary: Vec<_> = ordinary.map(|query| query.0.clone()).collect();
        let mut ordinary = self.ask(snapshot.search(&ordinary, mode, scope))?.into_iter();
        let answer = |((words, asked), demands): ((String, Asked), &Option<Demands>)| {
            let answer = match demands {
                Some(demands) => self.answer_with(&asked, demands, mode, scope)?,
                None => ordinary.next().unwrap_or_default(),
            };
            Ok(Answered { words, asked, answer })
        };
        let answers = words.into_iter().zip(asked).zip(&demands).map(answer);
        let answers = self.ask(answers.collect::<Result<Vec<_>>>())?;
        // A list of no labels is known to allow nothing.
        if !request.label.as_ref().is_some_and(Vec::is_empty) {
            self.warn_about(&answers, &demands, among.is_some());
        }
        Ok(answers)
    }

    fn warn_about(&self, answers: &[Answered], demands: &[Option<Demands>], is_filtered: bool) {
        if demands.iter().flatten().any(Demands::has_phrase)
            && !self.snapshot().model().documents().has_texts()
        {
            self.context
                .warn("the model holds no whole texts, so a phrase matches its words in any order");
        }
        let is_narrowed = is_filtered || demands.iter().any(Option::is_some);
        let cause = |whose: &str| match is_narrowed {
            true => format!("no document has {whose} words and meets the conditions"),
            false => format!("this search knows none of {whose} words"),
        };
        match answers.iter().filter(|it| it.answer.hits.is_empty()).count() {
            0 => {}
            _ if answers.len() == 1 => {
                self.context.warn(format!("no results: {}", cause("the query's")))
            }
            empty => self
                .context
                .warn(format!("no results for {empty} of the queries: {}", cause("their"))),
        }
    }

    fn answer_with(
        &self,
        asked: &Asked,
        demands: &Demands,
        mode: Mode,
        scope: Scope,
    ) -> Result<Answer> {
        let snapshot = self.snapshot();
        let mut among = scope.among.cloned().unwrap_or_else(|| snapshot.staying_rows());
        demands.narrow(snapshot, &mut among)?;
        let scope = Scope { among: Some(&among), ..scope };
        let mut answer = snapshot.search(std::slice::from_ref(asked), mode, scope)?.remove(0);
        // A phrase of stop words is found, though nothing ranks it.
        if answer.hits.is_empty() && demands.requires_any() {
            answer.hits = among.ones().map(|row| Hit { row, score: 0.0 }).collect();
            snapshot.keep_passages(&mut answer.hits, scope.passages)?;
            answer.hits.truncate(scope.top);
        }
        Ok(answer)
    }

    fn matches(&self, id: &str, query: &Answered, request: &SearchRequest) -> Result<Vec<Match>> {
        let Answered { words, asked, answer } = query;
        let snapshot = self.snapshot();
        let mut rows = self.rows_of(&answer.hits, &request.hits)?;
        let evidence = snapshot.evidence(asked, &answer.hits)?;
        for ((row, hit), evidence) in rows.iter_mut().zip(&answer.hits).zip(evidence) {
            let (documents, at) = snapshot.locate(hit.row);
            let excerpt = lsa_analysis::excerpt(documents, at, &evidence.words)?;
            row.query = Some(id.into());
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
            let reasons = snapshot.explain(words, answer, request.mode.into())?;
            for (row, why) in rows.iter_mut().zip(reasons) {
                row.matched = Some(why.matched);
                row.related = Some(why.related);
            }
        }
        Ok(rows)
    }
}
