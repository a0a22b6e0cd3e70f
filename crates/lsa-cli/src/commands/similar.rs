use anyhow::Result;
use clap::Args;
use lsa_model::Hit;

use super::search::{columns, rows};
use crate::args::{Common, positive};
use crate::console::Console;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::FormatArg;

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
    /// Results to show
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = positive())]
    top: usize,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
}

impl Similar {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let model = self.model.load(MethodName::Lsa, common, console)?;
        let Some(id) = &self.doc else {
            let [plus, minus] = [&self.word, &self.minus]
                .map(|words| words.iter().map(String::as_str).collect::<Vec<_>>());
            let hits = self.model.ask(model.similar_words(&plus, &minus, self.top))?;
            let row = |(hit, rank): (&Hit, usize)| {
                Ok(vec![rank.into(), model.term(hit.row)?.into(), hit.score.into()])
            };
            let rows: Vec<_> = self.model.ask(hits.iter().zip(1..).map(row).collect())?;
            return self.format.print(&["rank", "word", "score"], &rows, console);
        };
        let hits = self.model.ask(model.similar(id, self.top))?;
        if hits.is_empty() {
            console.warn("no results: the document has no words that the model uses for another");
        }
        self.format.print(&columns(&model), &self.model.ask(rows(&model, &hits))?, console)
    }
}
