//! Scoring a model.

use std::path::PathBuf;

use lsa_analysis::{ClassScores, ClusterScores, KMeansOptions, WordScore};
use lsa_model::{ModelError, SearchOptions};

use crate::error::Result;
use crate::input::{Input, queries, reading};
use crate::model::Model;
use crate::request::EvalRequest;
use crate::rows::{Evaluation, Retrieval, WordTest};

/// The results of each query that are scored by default, as is usual at TREC.
const DEPTH: usize = 1000;

impl Model {
    /// Scores its labels for a test set; or its search or its words, if the request has tests of
    /// those; or else its clusters. Tests of words give a row for each file, and the others one.
    pub fn eval(&self, test_set: Option<Input>, request: &EvalRequest) -> Result<Vec<Evaluation>> {
        request.validate(test_set.is_some())?;
        if !request.pairs.is_empty() || !request.analogies.is_empty() {
            return self.eval_words(request);
        }
        let row = match test_set {
            Some(test_set) => self.eval_labels(test_set)?,
            None if request.judgements.queries.is_some() => self.eval_search(request)?,
            None => self.eval_clusters(request)?,
        };
        Ok(vec![row])
    }

    fn eval_labels(&self, test_set: Input) -> Result<Evaluation> {
        let test_set = reading::new_documents(self.parts()?, test_set, &self.context)?;
        let ClassScores { accuracy, macro_f1 } =
            self.ask(lsa_analysis::score_classes(self.parts()?, &test_set))?;
        Ok(Evaluation::Labels { accuracy, macro_f1 })
    }

    fn eval_search(&self, request: &EvalRequest) -> Result<Evaluation> {
        let judged = queries::judged(&request.judgements, &self.context)?;
        self.ask(self.parts()?.require_documents())?;
        let ids = self.ask(self.parts()?.documents().ids())?;
        self.ask(queries::check_documents(&judged, ids.into_iter(), &self.context))?;
        let mode = request.mode.map(Into::into).unwrap_or_default();
        let options = SearchOptions { mode, ..SearchOptions::top(request.top.unwrap_or(DEPTH)) };
        let scores = self.ask(lsa_analysis::score_retrieval(self.parts()?, &judged, &options))?;
        Ok(Evaluation::Search(Retrieval {
            queries: judged.len(),
            map: scores.map,
            ndcg_at_10: scores.ndcg_at_10,
            precision_at_10: scores.precision_at_10,
            recall: scores.recall,
            interpolated_precision: scores.interpolated.into(),
        }))
    }

    fn eval_clusters(&self, request: &EvalRequest) -> Result<Evaluation> {
        let labels = self.ask(self.parts()?.documents().classes())?.names.len();
        if labels == 0 {
            return self.ask(Err(ModelError::NoLabels));
        }
        let clusters = request.clustering.clusters.unwrap_or(labels);
        let options = request.clustering.options(self.context.seed())?;
        let options = KMeansOptions { clusters: Some(clusters), ..options };
        let found = self.ask(lsa_analysis::cluster(self.parts()?, &options))?;
        let ClusterScores { nmi, ari, matched_accuracy } =
            self.ask(lsa_analysis::score_clusters(self.parts()?, &found))?;
        Ok(Evaluation::Clusters { clusters, nmi, ari, matched_accuracy })
    }

    fn eval_words(&self, request: &EvalRequest) -> Result<Vec<Evaluation>> {
        let row = |path: &PathBuf, measure, score: Result<WordScore, ModelError>| {
            let WordScore { score, covered, items } = self.ask(score)?;
            let file = path.display().to_string();
            Ok(Evaluation::Words(WordTest { file, measure, score, covered, items }))
        };
        let pairs = request.pairs.iter().map(|path| {
            let pairs = lsa_io::read_word_pairs(path)?;
            row(path, "spearman", lsa_analysis::score_pairs(self.parts()?, &pairs))
        });
        let analogies = request.analogies.iter().map(|path| {
            let analogies = lsa_io::read_analogies(path)?;
            row(path, "accuracy", lsa_analysis::score_analogies(self.parts()?, &analogies))
        });
        pairs.chain(analogies).collect()
    }
}
