//! Files of queries and of relevance judgements.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use lsa_io::ReadOptions;
use lsa_model::{Document, Mode, TestQuery};

use crate::console::Console;
use crate::input;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ModeName {
    /// Both of the others, with feedback from the best results
    Blend,
    /// The cosine in the model's space
    Latent,
    /// BM25 over all terms
    Lexical,
}

impl From<ModeName> for Mode {
    fn from(name: ModeName) -> Self {
        [Self::Blend, Self::Latent, Self::Lexical][name as usize]
    }
}

/// JSON Lines with `id` and `text`, or a query a line.
pub fn read(path: &Path, console: &Console) -> Result<Vec<Document>> {
    Ok(input::documents(&mut input::open(&[path.into()], &ReadOptions::default(), console)?)
        .collect::<Result<_, _>>()?)
}

#[derive(Args)]
#[command(next_help_heading = "Retrieval")]
pub struct TestQueries {
    /// Queries to score search on: JSON Lines with id and text, or one a line
    #[arg(long, value_name = "FILE", requires = "qrels")]
    queries: Option<PathBuf>,
    /// Their relevance judgements, in TREC's form
    #[arg(long, value_name = "FILE", requires = "queries")]
    qrels: Option<PathBuf>,
}

impl TestQueries {
    /// The queries that have judgements; none if the options were not given.
    pub fn read(&self, console: &Console) -> Result<Vec<TestQuery>> {
        let Some((queries, qrels)) = self.queries.as_ref().zip(self.qrels.as_ref()) else {
            return Ok(Vec::new());
        };
        let judged = TestQuery::join(read(queries, console)?, lsa_io::read_qrels(qrels)?);
        ensure!(
            !judged.is_empty(),
            "{} judges no query of {}; their ids must match",
            qrels.display(),
            queries.display()
        );
        Ok(judged)
    }
}
