use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use lsa_io::plain_text;
use lsa_rs::request::{Purpose, SearchRequest, refuse};
use lsa_rs::{Document, Input, Model, Result};

use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg, stdout};
use crate::session::Session;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SearchFormat {
    Table,
    Tsv,
    Csv,
    Jsonl,
    /// A run for trec_eval
    Trec,
}

/// Rank a model's documents for a query, or for each in a file
#[derive(Args)]
#[command(after_help = "Example:\n  lsa search news.lsa \"shuttle launch delayed\"")]
pub struct Search {
    /// A file of queries: JSON Lines with id and text, or one a line
    #[arg(long, value_name = "FILE", conflicts_with = "query")]
    queries: Option<PathBuf>,
    #[command(flatten)]
    request: SearchRequest,
    /// [default: table on a terminal, tsv in a pipe]
    #[arg(long)]
    format: Option<SearchFormat>,
    #[command(flatten)]
    model: ModelSource,
    /// The words to look for
    #[arg(required_unless_present = "queries", help_heading = "Arguments")]
    query: Vec<String>,
}

impl Search {
    pub fn run(self, session: &Session) -> Result<()> {
        self.request.validate()?;
        let is_trec = self.format == Some(SearchFormat::Trec);
        refuse(&[("--explain", self.request.explain && is_trec)], "to --format trec")?;
        let text = self.query.join(" ");
        let queries = match &self.queries {
            Some(path) => Input::files([path]).into_documents(&session.context)?,
            None => vec![Document::new(if is_trec { "1" } else { &text }, &text)],
        };
        let model = self.model.load(Purpose::General, &session.context)?;
        let format = match self.format {
            Some(SearchFormat::Trec) => {
                return print_run(&queries, &model.rank(&queries, &self.request)?);
            }
            Some(SearchFormat::Table) => Format::Table,
            Some(SearchFormat::Tsv) => Format::Tsv,
            Some(SearchFormat::Csv) => Format::Csv,
            Some(SearchFormat::Jsonl) => Format::Jsonl,
            None => FormatArg { format: None }.resolved(),
        };
        let mut columns = columns(&model);
        if self.queries.is_some() || format != Format::Table {
            columns.insert(0, "query");
        }
        if self.request.explain {
            columns.extend(["matched", "related"]);
        }
        session.print_columns(format, &columns, &model.search_each(&queries, &self.request)?)
    }
}

fn print_run(queries: &[Document], rankings: &[Vec<(&str, f32)>]) -> Result<()> {
    let mut out = stdout();
    let field = |text| plain_text(text).replace(char::is_whitespace, "_");
    for (query, ranking) in queries.iter().zip(rankings) {
        let query = field(&query.id);
        for (&(id, score), rank) in ranking.iter().zip(1..) {
            writeln!(out, "{query} Q0 {} {rank} {score} lsa", field(id))?;
        }
    }
    Ok(out.flush()?)
}

/// The columns of the documents that a model finds.
pub fn columns(model: &Model) -> Vec<&'static str> {
    let documents = model.parts().documents();
    let mut columns = vec!["rank", "id", "score"];
    if documents.has_passages() {
        columns.extend(["start", "end"]);
    }
    columns.extend(documents.has_pages().then_some("page"));
    columns.push("excerpt");
    columns
}
