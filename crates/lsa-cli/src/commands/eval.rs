use std::path::PathBuf;

use clap::Args;
use lsa_io::fields_of;
use lsa_rs::Result;
use lsa_rs::request::{EvalRequest, Purpose};
use lsa_rs::rows::Evaluation;

use crate::model_source::ModelSource;
use crate::output::FormatArg;
use crate::session::Session;

/// Score a model: its labels for a test set, its clusters, its search, or its word vectors
#[derive(Args)]
#[command(
    after_help = "Examples:\n  lsa eval labels.lsa test.jsonl\n  lsa eval news.lsa --clusters 20"
)]
pub struct Eval {
    #[command(flatten)]
    request: EvalRequest,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// Labelled documents to classify; without them, the model's own are clustered
    #[arg(value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
}

impl Eval {
    pub fn run(self, session: &Session) -> Result<()> {
        let test_set = (!self.inputs.is_empty()).then(|| self.model.input(&self.inputs));
        self.request.validate(test_set.is_some())?;
        let model = match test_set {
            Some(_) => self.model.load_beside_input(Purpose::General, &session.context)?,
            None => self.model.load(Purpose::General, &session.context)?,
        };
        let rows = model.eval(test_set, &self.request)?;
        match &rows[0] {
            Evaluation::Words(_) => session.print(self.format.resolved(), &rows),
            only => session.print_record(self.format.resolved(), fields_of(only)),
        }
    }
}
