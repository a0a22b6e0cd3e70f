use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use lsa_io::plain_text;
use lsa_rs::request::{HitsRequest, Purpose, SearchRequest, refuse};
use lsa_rs::rows::Match;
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
    /// The words to look for, perhaps with "phrases", +required and -excluded words
    #[arg(required_unless_present = "queries", help_heading = "Arguments")]
    query: Vec<String>,
}

impl Search {
    pub fn run(mut self, session: &Session) -> Result<()> {
        self.request.validate()?;
        self.request.hits.conditions = self.model.take_conditions();
        let is_trec = self.format == Some(SearchFormat::Trec);
        let HitsRequest { per_document, full_text, .. } = self.request.hits;
        let extras = [
            ("--explain", self.request.explain),
            ("--full-text", full_text),
            ("--per-document", per_document.is_some()),
        ];
        refuse(&extras.map(|(flag, is_given)| (flag, is_given && is_trec)), "to --format trec")?;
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
        let mut columns = columns(&model, format, &self.request.hits);
        if self.queries.is_some() || format != Format::Table {
            columns.insert(0, "query");
        }
        if self.request.explain {
            columns.extend(["matched", "related"]);
        }
        if format == Format::Jsonl {
            columns.extend(["offsets", "bm25"]);
            columns.extend(model.snapshot().model().space().is_ok().then_some("cosine"));
        }
        let mut rows = model.search_each(&queries, &self.request)?;
        if format == Format::Table {
            rows.iter_mut().for_each(mark_matches);
        }
        session.print_columns(format, &columns, &rows)
    }
}

fn mark_matches(row: &mut Match) {
    let Some((excerpt, offsets)) = row.excerpt.as_mut().zip(row.offsets.as_ref()) else { return };
    let mut letters: Vec<char> = excerpt.chars().collect();
    for place in offsets.iter().rev() {
        letters.insert(place[1], '»');
        letters.insert(place[0], '«');
    }
    *excerpt = letters.into_iter().collect();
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
pub fn columns(model: &Model, format: Format, request: &HitsRequest) -> Vec<&'static str> {
    let documents = model.snapshot().model().documents();
    let mut columns = vec!["rank", "id", "score"];
    if documents.has_passages() {
        columns.extend(["start", "end"]);
    }
    columns.extend(documents.has_pages().then_some("page"));
    columns.push("excerpt");
    let has_fields = documents.field_names().next().is_some();
    columns.extend(
        (has_fields && matches!(format, Format::Jsonl | Format::Table)).then_some("fields"),
    );
    columns.extend(request.full_text.then_some("text"));
    columns
}
