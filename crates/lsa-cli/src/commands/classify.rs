use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::args::Common;
use crate::console::Console;
use crate::input;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::FormatArg;
use crate::summary;

/// Label new documents from a model's labelled ones; documents get supervised LPI
#[derive(Args)]
#[command(after_help = "Example:
  lsa fit labelled.jsonl -o labels.lsa --method lpi --supervised
  lsa classify labels.lsa new.jsonl")]
pub struct Classify {
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// The documents, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
}

impl Classify {
    pub fn run(mut self, common: &Common, console: &Console) -> Result<()> {
        self.model.suggest_supervised();
        let model = self.model.load_beside_input(MethodName::Lpi, common, console)?;
        let new = input::read_for(&model, &self.inputs, &self.model.read, console)?;
        let predictions = self.model.ask(model.classify(&new))?;
        summary::warn_of_empty(
            predictions.iter().filter(|prediction| prediction.is_none()).count(),
            console,
        );
        let rows = new.ids().iter().zip(predictions).map(|(id, prediction)| {
            let (label, confidence) =
                prediction.map(|prediction| (prediction.label, prediction.confidence)).unzip();
            vec![id.into(), label.into(), confidence.unwrap_or(0.0).into()]
        });
        self.format.print(&["id", "label", "confidence"], &rows.collect::<Vec<_>>(), console)
    }
}
