use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::{LabelRequest, Purpose};

use crate::model_source::ModelSource;
use crate::output::FormatArg;
use crate::session::Session;

/// Label new documents from a model's labelled ones, or from a --codebook; documents get supervised LPI
#[derive(Args)]
#[command(after_help = "Example:
  lsa fit labelled.jsonl -o labels.lsa --method lpi --supervised
  lsa classify labels.lsa new.jsonl")]
pub struct Classify {
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    request: LabelRequest,
    #[command(flatten)]
    model: ModelSource,
    /// The documents, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
}

impl Classify {
    pub fn run(self, session: &Session) -> Result<()> {
        self.request.validate()?;
        let model = self.model.load_beside_input(Purpose::Labels, &session.context)?;
        session.print(
            self.format.resolved(),
            &model.classify(self.model.input(&self.inputs), &self.request)?,
        )
    }
}
