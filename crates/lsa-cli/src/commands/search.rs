use anyhow::Result;
use clap::{Args, ValueEnum};
use lsa_io::Cell;
use lsa_model::{Hit, Model, ModelError};

use crate::args::{Common, positive};
use crate::console::Console;
use crate::input::ModelSource;
use crate::method::MethodName;
use crate::output::{Format, FormatArg};

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// The cosine in the model's space
    Latent,
}

/// Rank a model's documents for a query
#[derive(Args)]
#[command(after_help = "Example:\n  lsa search news.lsa \"shuttle launch delayed\"")]
pub struct Search {
    #[command(flatten)]
    model: ModelSource,
    /// The words to look for
    #[arg(required = true, help_heading = "Arguments")]
    query: Vec<String>,
    /// How documents are scored
    #[arg(long, default_value = "latent", help_heading = "Options")]
    mode: Mode,
    #[command(flatten)]
    ranking: Ranking,
}

impl Search {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let (model, query) =
            (self.model.load(MethodName::Lsa, common, console)?, self.query.join(" "));
        let hits = self.model.ask(model.search(&[&query], self.ranking.top))?.remove(0);
        if hits.is_empty() {
            console.warn("no results: the model uses none of the query's words");
        }
        let query =
            Some(query.as_str()).filter(|_| self.ranking.format.resolved() != Format::Table);
        self.ranking.print(query, self.model.ask(rows(&model, &hits))?, console)
    }
}

/// List the documents most like one of the model's own, or the words most like a word
#[derive(Args)]
#[command(
    after_help = "Examples:\n  lsa similar news.lsa --doc 17\n  lsa similar wiki.lsa --word king woman --minus man"
)]
pub struct Similar {
    /// The document's id
    #[arg(long, value_name = "ID", allow_hyphen_values = true, required_unless_present = "word", conflicts_with_all = ["word", "minus"])]
    doc: Option<String>,
    /// Words whose vectors are added
    #[arg(long, value_name = "WORD", num_args = 1..)]
    word: Vec<String>,
    /// Words whose vectors are taken away, for analogies
    #[arg(long, value_name = "WORD", num_args = 1..)]
    minus: Vec<String>,
    #[command(flatten)]
    model: ModelSource,
    #[command(flatten)]
    ranking: Ranking,
}

impl Similar {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let model = self.model.load(MethodName::Lsa, common, console)?;
        let Some(id) = &self.doc else {
            let [plus, minus] = [&self.word, &self.minus]
                .map(|words| words.iter().map(String::as_str).collect::<Vec<_>>());
            let hits = self.model.ask(model.similar_words(&plus, &minus, self.ranking.top))?;
            let row = |(hit, rank): (&Hit, usize)| {
                Ok(vec![rank.into(), model.term(hit.row)?.into(), hit.score.into()])
            };
            let rows: Vec<_> = self.model.ask(hits.iter().zip(1..).map(row).collect())?;
            return self.ranking.format.print(&["rank", "word", "score"], &rows, console);
        };
        let hits = self.model.ask(model.similar(id, self.ranking.top))?;
        if hits.is_empty() {
            console.warn("no results: the document has no words that the model uses for another");
        }
        self.ranking.print(None, self.model.ask(rows(&model, &hits))?, console)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Options")]
struct Ranking {
    /// Results to show
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = positive())]
    top: usize,
    #[command(flatten)]
    format: FormatArg,
}

impl Ranking {
    fn print<'a>(
        &self,
        query: Option<&'a str>,
        mut rows: Vec<Vec<Cell<'a>>>,
        console: &Console,
    ) -> Result<()> {
        let columns = ["query", "rank", "id", "score", "excerpt"];
        if let Some(query) = query {
            rows.iter_mut().for_each(|row| row.insert(0, query.into()));
        }
        self.format.print(&columns[usize::from(query.is_none())..], &rows, console)
    }
}

fn rows<'a>(model: &'a Model, hits: &[Hit]) -> Result<Vec<Vec<Cell<'a>>>, ModelError> {
    let documents = model.documents();
    let row = |(hit, rank): (&Hit, usize)| {
        Ok(vec![
            rank.into(),
            documents.id(hit.row)?.into(),
            hit.score.into(),
            documents.excerpt(hit.row)?.into(),
        ])
    };
    hits.iter().zip(1..).map(row).collect()
}
