//! Files of queries and of relevance judgements.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use lsa_io::ReadOptions;
use lsa_model::{Document, Mode, ModelError, TestQuery};

use crate::console::{Console, counted};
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
        let (asked, grades) = (read(queries, console)?, lsa_io::read_qrels(qrels)?);
        let missing = TestQuery::check_ids(&asked, &grades)
            .with_context(|| format!("{} and {}", queries.display(), qrels.display()))?;
        if missing > 0 {
            let queries = queries.display();
            console.warn(&format!(
                "{queries} lacks {missing} of the judged queries, which are left out"
            ));
        }
        let judged = TestQuery::join(asked, grades);
        ensure!(
            !judged.is_empty(),
            "{} judges no query of {}; their ids must match",
            qrels.display(),
            queries.display()
        );
        Ok(judged)
    }
}

/// Makes sure that the judgements are about the documents with these ids.
pub fn check_documents<'a>(
    queries: &[TestQuery],
    ids: impl Iterator<Item = &'a str>,
    console: &Console,
) -> Result<(), ModelError> {
    let missing = TestQuery::check_documents(queries, ids)?;
    if missing > 0 {
        let missing = counted(missing, "relevant document");
        console.warn(&format!("the collection lacks {missing}, which lowers every method's score"));
    }
    Ok(())
}
