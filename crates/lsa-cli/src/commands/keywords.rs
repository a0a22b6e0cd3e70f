use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use lsa_io::Cell;
use lsa_model::Keyword;

use crate::args::{Common, positive};
use crate::console::Console;
use crate::input;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg, Printer};

/// Give each text's key terms, against the model's collection
#[derive(Args)]
#[command(after_help = "Example:\n  lsa keywords wiki.lsa essays/ --related")]
pub struct Keywords {
    /// Terms for each text
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = positive())]
    top: usize,
    /// Also give the words that it implies, but does not use
    #[arg(long)]
    related: bool,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// The texts, in any form that `lsa fit` reads; --per file makes one file one text
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
}

impl Keywords {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let model = self.model.load_beside_input(MethodName::Lsa, common, console)?;
        let has_scores = self.format.resolved() != Format::Table;
        let columns = [
            ("id", true),
            ("terms", true),
            ("scores", has_scores),
            ("related", self.related),
            ("related_scores", self.related && has_scores),
        ];
        let columns: Vec<_> =
            columns.into_iter().filter(|column| column.1).map(|column| column.0).collect();
        let mut printer = Printer::new(console.stdout(), self.format.resolved(), &columns);
        input::for_each_batch(&self.inputs, &self.model.read, console, |batch| {
            let mut lists = vec![self.model.ask(model.keywords(batch, self.top))?];
            if self.related {
                lists.push(self.model.ask(model.related_words(batch, self.top))?);
            }
            let row = |at: usize| {
                let cells = lists.iter().map(|list| &list[at]).flat_map(|found: &Vec<Keyword>| {
                    let words: Cell = found.iter().map(|keyword| keyword.word.as_str()).collect();
                    [words].into_iter().chain(
                        has_scores.then(|| found.iter().map(|keyword| keyword.score).collect()),
                    )
                });
                [batch[at].id.as_str().into()].into_iter().chain(cells).collect()
            };
            Ok(printer.write(&(0..batch.len()).map(row).collect::<Vec<_>>())?)
        })?;
        Ok(printer.finish().map(drop)?)
    }
}
