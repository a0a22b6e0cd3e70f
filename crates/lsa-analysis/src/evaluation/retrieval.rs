//! Scoring a model's search against relevance judgements.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use lsa_eval::{Judgements, RetrievalScores};
use lsa_model::{Answer, Document, Model, ModelError, SearchOptions};

use crate::error::AnalysisError;

/// A query, and the grades of the documents that were judged for it.
#[derive(Clone, Debug, PartialEq)]
pub struct TestQuery {
    /// The query.
    pub text: String,
    /// The grade of each document, by its id. Above 0 is relevant.
    pub judgements: Judgements,
}

impl TestQuery {
    /// The queries that have judgements, from lines of a query's id, a document's id and a grade.
    pub fn join(queries: Vec<Document>, qrels: Vec<(String, String, i32)>) -> Vec<Self> {
        let mut judged = BTreeMap::<String, Judgements>::new();
        for (query, document, grade) in qrels {
            judged.entry(query).or_default().insert(document, grade);
        }
        queries
            .into_iter()
            .filter_map(|query| {
                Some(Self { judgements: judged.remove(&query.id)?, text: query.text })
            })
            .collect()
    }

    /// Checks the ids before a [`join`](Self::join), and counts the judged queries that are missing.
    ///
    /// Either side may have more queries than the other. If both do, they are numbered in different
    /// ways, and those that meet do so by chance.
    pub fn check_ids(
        queries: &[Document],
        qrels: &[(String, String, i32)],
    ) -> Result<usize, AnalysisError> {
        let asked: BTreeSet<&str> = queries.iter().map(|query| &*query.id).collect();
        let judged: BTreeSet<&str> = qrels.iter().map(|line| &*line.0).collect();
        match asked.difference(&judged).next().zip(judged.difference(&asked).next()) {
            Some((&unjudged, &missing)) => Err(AnalysisError::UnmatchedQueries {
                unjudged: unjudged.into(),
                missing: missing.into(),
            }),
            None => Ok(judged.difference(&asked).count()),
        }
    }

    /// Counts the relevant documents that are not among `ids`, and so can never be found. It is an
    /// error if that is most of them, or if the judgements count from 0 and the ids from 1.
    pub fn check_documents<'a>(
        queries: &[Self],
        ids: impl Iterator<Item = &'a str>,
    ) -> Result<usize, AnalysisError> {
        let mut ids = ids.peekable();
        let example = ids.peek().copied().unwrap_or_default();
        let ids: HashSet<&str> = ids.collect();
        let grades = || queries.iter().flat_map(|query| &query.judgements);
        let relevant: BTreeSet<&str> =
            grades().filter(|(_, grade)| **grade > 0).map(|(id, _)| id.as_str()).collect();
        let missing: Vec<&str> = relevant.iter().copied().filter(|id| !ids.contains(id)).collect();
        let is_off_by_one = grades().any(|(id, _)| id == "0")
            && (1..=ids.len()).all(|number| ids.contains(&*number.to_string()));
        if is_off_by_one || 2 * missing.len() > relevant.len() {
            let missing = if is_off_by_one { "0" } else { missing[0] };
            return Err(AnalysisError::UnmatchedDocuments {
                missing: missing.into(),
                example: example.into(),
            });
        }
        Ok(missing.len())
    }
}

/// Searches for each query, and scores the results. A query without any scores 0.
pub fn score_retrieval(
    model: &Model,
    queries: &[TestQuery],
    options: &SearchOptions,
) -> Result<RetrievalScores, AnalysisError> {
    model.require_documents()?;
    TestQuery::check_documents(queries, model.documents().ids()?.into_iter())?;
    let answers =
        model.search(&queries.iter().map(|query| &query.text).collect::<Vec<_>>(), options)?;
    score_answers(model, queries, &answers)
}

/// Scores a model's answer to each query.
pub fn score_answers(
    model: &Model,
    queries: &[TestQuery],
    answers: &[Answer],
) -> Result<RetrievalScores, AnalysisError> {
    let mut rankings = Vec::new();
    for (answer, query) in answers.iter().zip(queries) {
        let scored = answer.hits.iter().map(|hit| Ok((model.documents().id(hit.row)?, hit.score)));
        rankings.push((scored.collect::<Result<_, ModelError>>()?, &query.judgements));
    }
    Ok(lsa_eval::score_retrieval(rankings))
}
