use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use lsa_io::Cell;
use lsa_model::{
    ClassScores, ClusterScores, KMeansOptions, ModelError, SearchOptions, TestQuery, WordScore,
};

use super::cluster::ClusterArgs;
use crate::args::{Common, positive};
use crate::console::Console;
use crate::failure::refuse;
use crate::input;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::FormatArg;
use crate::queries::{self, ModeName, TestQueries};

/// Score a model: its labels for a test set, its clusters, its search, or its word vectors
#[derive(Args)]
#[command(
    after_help = "Examples:\n  lsa eval labels.lsa test.jsonl\n  lsa eval news.lsa --clusters 20"
)]
pub struct Eval {
    /// Files of rated word pairs, `word word score` a line, to correlate cosines with
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["inputs", "clusters", "restarts"])]
    pairs: Vec<PathBuf>,
    /// Files of analogies, `a b c d` a line
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["inputs", "clusters", "restarts"])]
    analogies: Vec<PathBuf>,
    /// The search to score [default: blend]
    #[arg(long, requires = "queries", conflicts_with_all = ["inputs", "clusters", "restarts", "pairs", "analogies"])]
    mode: Option<ModeName>,
    /// Results of each query to score [default: 1000]
    #[arg(long, value_name = "N", requires = "queries", value_parser = positive())]
    top: Option<usize>,
    #[command(flatten)]
    tests: TestQueries,
    #[command(flatten)]
    clustering: ClusterArgs,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// Labelled documents to classify; without them, the model's own are clustered
    #[arg(value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
}

impl Eval {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let queries = self.tests.read(console)?;
        if !queries.is_empty() {
            return self.retrieval(&queries, common, console);
        }
        if !self.pairs.is_empty() || !self.analogies.is_empty() {
            return self.words(common, console);
        }
        let fields = if self.inputs.is_empty() {
            self.clusters(common, console)?
        } else {
            self.classes(common, console)?
        };
        self.format.print_fields(fields, console)
    }

    fn retrieval(&self, queries: &[TestQuery], common: &Common, console: &Console) -> Result<()> {
        let has_other =
            !(self.inputs.is_empty() && self.pairs.is_empty() && self.analogies.is_empty())
                || self.clustering.clusters.is_some();
        refuse(&[("another kind of test", has_other)], "beside --queries")?;
        let model = self.model.load(MethodName::Lsa, common, console)?;
        let ids = self.model.ask(model.documents().ids())?;
        if !ids.is_empty() {
            self.model.ask(queries::check_documents(queries, ids.into_iter(), console))?;
        }
        let options = SearchOptions {
            mode: self.mode.map(Into::into).unwrap_or_default(),
            ..SearchOptions::top(self.top.unwrap_or(1000))
        };
        let scores = self.model.ask(model.score_retrieval(queries, &options))?;
        let fields = vec![
            ("queries", queries.len().into()),
            ("map", scores.map.into()),
            ("ndcg_at_10", scores.ndcg_at_10.into()),
            ("precision_at_10", scores.precision_at_10.into()),
            ("recall", scores.recall.into()),
            ("interpolated_precision", scores.interpolated.into_iter().collect()),
        ];
        self.format.print_fields(fields, console)
    }

    fn words(&self, common: &Common, console: &Console) -> Result<()> {
        let (model, mut rows) = (self.model.load(MethodName::Lsa, common, console)?, Vec::new());
        let mut add = |path: &PathBuf, measure: &'static str, score| {
            let WordScore { score, covered, items } = self.model.ask(score)?;
            rows.push(vec![
                path.display().to_string().into(),
                measure.into(),
                score.into(),
                covered.into(),
                items.into(),
            ]);
            anyhow::Ok(())
        };
        for path in &self.pairs {
            add(path, "spearman", model.score_pairs(&lsa_io::read_word_pairs(path)?))?;
        }
        for path in &self.analogies {
            add(path, "accuracy", model.score_analogies(&lsa_io::read_analogies(path)?))?;
        }
        self.format.print(&["file", "measure", "score", "covered", "items"], &rows, console)
    }

    fn classes(
        &self,
        common: &Common,
        console: &Console,
    ) -> Result<Vec<(&'static str, Cell<'static>)>> {
        refuse(
            &[
                ("--clusters", self.clustering.clusters.is_some()),
                ("--restarts", self.clustering.restarts.is_some()),
            ],
            "to a test set",
        )?;
        let model = self.model.load_beside_input(MethodName::Lsa, common, console)?;
        let test = input::read_for(&model, &self.inputs, &self.model.read, console)?;
        let ClassScores { accuracy, macro_f1 } = self.model.ask(model.score_classes(&test))?;
        Ok(vec![("accuracy", accuracy.into()), ("macro_f1", macro_f1.into())])
    }

    fn clusters(
        &self,
        common: &Common,
        console: &Console,
    ) -> Result<Vec<(&'static str, Cell<'static>)>> {
        let model = self.model.load(MethodName::Lsa, common, console)?;
        let labels = self.model.ask(model.documents().classes())?.names.len();
        let clusters = self.model.ask(
            self.clustering
                .clusters
                .or(Some(labels))
                .filter(|_| labels > 0)
                .ok_or(ModelError::NoLabels),
        )?;
        let found = self.model.ask(model.cluster(&KMeansOptions {
            clusters: Some(clusters),
            ..self.clustering.options(common)
        }))?;
        let ClusterScores { nmi, ari, matched_accuracy } =
            self.model.ask(model.score_clusters(&found))?;
        Ok(vec![
            ("clusters", clusters.into()),
            ("nmi", nmi.into()),
            ("ari", ari.into()),
            ("matched_accuracy", matched_accuracy.into()),
        ])
    }
}
