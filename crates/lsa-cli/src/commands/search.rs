use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use lsa_io::{Cell, plain_text};
use lsa_model::{Answer, Document, Hit, Model, ModelError, SearchOptions};

use crate::args::{Common, positive};
use crate::console::Console;
use crate::failure::refuse;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg};
use crate::queries::{self, ModeName};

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
    /// How documents are scored
    #[arg(long, default_value = "blend")]
    mode: ModeName,
    /// Results for each query
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = positive())]
    top: usize,
    /// Find only documents with this label; repeat it for several
    #[arg(long)]
    label: Vec<String>,
    /// Say which words matched, and which related words brought each result in
    #[arg(long)]
    explain: bool,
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
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let is_trec = self.format == Some(SearchFormat::Trec);
        refuse(&[("--explain", self.explain && is_trec)], "to --format trec")?;
        let text = self.query.join(" ");
        let queries =
            self.queries.as_ref().map_or(
                Ok(vec![Document::new(if is_trec { "1" } else { &text }, &text)]),
                |path| queries::read(path, console),
            )?;
        let model = self.model.load(MethodName::Lsa, common, console)?;
        let options =
            SearchOptions { mode: self.mode.into(), top: self.top, labels: self.label.clone() };
        let answers = self.model.ask(model.search(&queries, &options))?;
        match answers.iter().filter(|answer| answer.hits.is_empty()).count() {
            0 => {}
            _ if self.queries.is_none() => {
                console.warn("no results: this search knows none of the query's words")
            }
            empty => console.warn(&format!(
                "no results for {empty} of the queries: this search knows none of their words"
            )),
        }
        if is_trec {
            return self.print_trec(&model, &queries, &answers, console);
        }

        let format = FormatArg {
            format: self.format.map(|format| {
                [Format::Table, Format::Tsv, Format::Csv, Format::Jsonl][format as usize]
            }),
        };
        let shows_query = self.queries.is_some() || format.resolved() != Format::Table;
        let (mut columns, mut all) = (columns(&model), Vec::new());
        columns.splice(..0, shows_query.then_some("query"));
        columns.extend(["matched", "related"].into_iter().filter(|_| self.explain));
        for (query, answer) in queries.iter().zip(&answers) {
            let mut rows = self.model.ask(rows(&model, &answer.hits))?;
            let reasons = self
                .explain
                .then(|| self.model.ask(model.explain(&query.text, answer, options.mode)))
                .transpose()?;
            for (row, why) in rows.iter_mut().zip(reasons.unwrap_or_default()) {
                row.extend([why.matched, why.related].map(Cell::from_iter));
            }
            rows.iter_mut()
                .filter(|_| shows_query)
                .for_each(|row| row.insert(0, query.id.as_str().into()));
            all.extend(rows);
        }
        format.print(&columns, &all, console)
    }

    fn print_trec(
        &self,
        model: &Model,
        queries: &[Document],
        answers: &[Answer],
        console: &Console,
    ) -> Result<()> {
        let (mut out, field) =
            (console.stdout(), |text| plain_text(text).replace(char::is_whitespace, "_"));
        for (query, answer) in queries.iter().zip(answers) {
            let query = field(&query.id);
            for (hit, rank) in answer.hits.iter().zip(1..) {
                let id = self.model.ask(model.documents().id(hit.row))?;
                writeln!(out, "{query} Q0 {} {rank} {} lsa", field(id), hit.score)?;
            }
        }
        Ok(out.flush()?)
    }
}

/// Of [`rows`]. A passage is given by its first character and the one after its last.
pub fn columns(model: &Model) -> Vec<&'static str> {
    let place = ["start", "end"].into_iter().filter(|_| model.info().analyzer.passages.is_some());
    ["rank", "id", "score"].into_iter().chain(place).chain(["excerpt"]).collect()
}

pub fn rows<'a>(model: &'a Model, hits: &[Hit]) -> Result<Vec<Vec<Cell<'a>>>, ModelError> {
    let documents = model.documents();
    let row = |(hit, rank): (&Hit, usize)| {
        let mut row = vec![rank.into(), documents.id(hit.row)?.into(), hit.score.into()];
        row.extend(documents.passage(hit.row)?.into_iter().flatten().map(Cell::from));
        row.push(documents.excerpt(hit.row)?.into());
        Ok(row)
    };
    hits.iter().zip(1..).map(row).collect()
}
