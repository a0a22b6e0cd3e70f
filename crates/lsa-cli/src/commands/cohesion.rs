use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use lsa_io::Cell;
use lsa_model::TextUnit;

use crate::args::Common;
use crate::console::Console;
use crate::input;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg, Printer};

#[derive(Clone, Copy, ValueEnum)]
enum UnitName {
    Sentence,
    Paragraph,
}

/// Measure how each sentence or paragraph of a text follows from the last
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa cohesion wiki.lsa essays/\n  lsa cohesion wiki.lsa essay.txt --per file --steps"
)]
pub struct Cohesion {
    /// What each text is cut into
    #[arg(long, default_value = "sentence")]
    unit: UnitName,
    /// Give a row for each sentence or paragraph, and not one for each text
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// The texts, in any form that `lsa fit` reads; --per file makes one file one text
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
}

impl Cohesion {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let model = self.model.load_beside_input(MethodName::Lsa, common, console)?;
        let is_table = self.format.resolved() == Format::Table;
        let columns = match self.steps {
            true => &["id", "unit", "next", "text"][..],
            false => {
                &["id", "units", "mean", "shuffled", "similarities"][..5 - usize::from(is_table)]
            }
        };
        let mut printer = Printer::new(console.stdout(), self.format.resolved(), columns);
        let (unit, mut has_any) =
            ([TextUnit::Sentence, TextUnit::Paragraph][self.unit as usize], false);
        input::for_each_batch(&self.inputs, &self.model.read, console, |batch| {
            let mut rows = Vec::new();
            for (text, found) in batch.iter().zip(self.model.ask(model.cohesion(batch, unit))?) {
                let id = || Cell::from(text.id.as_str());
                has_any |= found.mean.is_some();
                if self.steps {
                    let step = |((text, next), number): ((_, Option<f32>), usize)| {
                        vec![id(), number.into(), next.into(), Cell::from(text)]
                    };
                    rows.extend(found.steps.into_iter().zip(1..).map(step));
                } else {
                    let mut row = vec![
                        id(),
                        found.steps.len().into(),
                        found.mean.into(),
                        found.shuffled.into(),
                    ];
                    row.extend(
                        (!is_table).then(|| found.steps.iter().filter_map(|step| step.1).collect()),
                    );
                    rows.push(row);
                }
            }
            Ok(printer.write(&rows)?)
        })?;
        printer.finish()?;
        if !has_any {
            console.warn("no text has two units with words that the model uses; --per file makes a whole file one text");
        }
        Ok(())
    }
}
