//! Scoring a model and drawing it.

use std::path::PathBuf;

use super::checks::{at_least_one, exclusive, refuse, within};
use super::choice::choice;
use super::search::Mode;
use super::themes::ClusterRequest;
use crate::error::{Error, Result};

choice! {
    /// Whose vectors to give.
    VectorsOf {
        Documents = "documents",
        /// From the most frequent down
        Terms = "terms",
    }
}

/// Files of queries and of their relevant documents. Give both or neither.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Retrieval"))]
pub struct Judgements {
    /// Queries to score search on: JSON Lines with id and text, or one a line
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub queries: Option<PathBuf>,
    /// Their relevance judgements, in TREC's form
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub qrels: Option<PathBuf>,
}

impl Judgements {
    /// The two files, if they are given.
    pub(crate) fn files(&self) -> Result<Option<[&PathBuf; 2]>> {
        match (&self.queries, &self.qrels) {
            (Some(queries), Some(qrels)) => Ok(Some([queries, qrels])),
            (None, None) => Ok(None),
            _ => Err(Error::usage("--queries and --qrels go together; give both")),
        }
    }
}

/// What to score a model on. Without any of these, it is its labels or its clusters.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct EvalRequest {
    /// Files of rated word pairs, `word word score` a line, to correlate cosines with
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", num_args = 1..))]
    pub pairs: Vec<PathBuf>,
    /// Files of analogies, `a b c d` a line
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", num_args = 1..))]
    pub analogies: Vec<PathBuf>,
    /// The search to score [default: blend]
    #[cfg_attr(feature = "clap", arg(long))]
    pub mode: Option<Mode>,
    /// Results of each query to score [default: 1000]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub top: Option<usize>,
    /// The queries to score search on
    #[cfg_attr(feature = "clap", command(flatten))]
    pub judgements: Judgements,
    /// How to cluster, if clusters are scored
    #[cfg_attr(feature = "clap", command(flatten))]
    pub clustering: ClusterRequest,
}

impl EvalRequest {
    /// Checks that it asks for one kind of test, given whether there are documents to classify.
    pub fn validate(&self, has_test_set: bool) -> Result<()> {
        self.clustering.validate()?;
        at_least_one(&[("--top", self.top)])?;
        let queries = ("--queries", self.judgements.files()?.is_some());
        let words =
            ("--pairs or --analogies", !self.pairs.is_empty() || !self.analogies.is_empty());
        let test_set = ("a test set", has_test_set);
        let clusters = ("--clusters", self.clustering.clusters.is_some());
        let restarts = ("--restarts", self.clustering.restarts.is_some());
        if !queries.1 {
            let of_search = [("--mode", self.mode.is_some()), ("--top", self.top.is_some())];
            refuse(&of_search, "without --queries")?;
        }
        exclusive(queries, &[words, test_set, clusters, restarts])?;
        exclusive(words, &[test_set, clusters, restarts])?;
        exclusive(test_set, &[clusters, restarts])
    }
}

/// How to draw a model.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct ReportRequest {
    /// The page's heading [default: the file's name]
    #[cfg_attr(feature = "clap", arg(long, value_name = "TEXT"))]
    pub title: Option<String>,
    /// The most documents on the map [default: 8000, and fewer beyond 200 dimensions]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub sample: Option<usize>,
    /// Number of clusters, which are the themes of all methods but PLSI [default: chosen, up to 20]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub clusters: Option<usize>,
    /// Put the whole text of the map's documents in the page, and not only their starts
    #[cfg_attr(feature = "clap", arg(long))]
    pub full_text: bool,
}

impl ReportRequest {
    /// Checks its options, as the question does first.
    pub fn validate(&self) -> Result<()> {
        within("--sample", self.sample, 1..=50_000)?;
        at_least_one(&[("--clusters", self.clusters)])
    }
}
