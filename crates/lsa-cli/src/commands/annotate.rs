use std::path::PathBuf;

use clap::Args;
use lsa_rs::request::{AnnotateRequest, Purpose};
use lsa_rs::{Error, Result};

use crate::model_source::ModelSource;
use crate::session::Session;

/// Write a table again, with each row's theme added; documents get PLSI, or their own labels if only some have one
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa annotate stories.xlsx -o themes.xlsx\n  lsa annotate stories.lsa new.csv -o new-themes.csv"
)]
pub struct Annotate {
    /// An .xlsx, .xlsm, .csv, .tsv, .jsonl or .parquet file; - prints JSON Lines
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    request: AnnotateRequest,
    #[command(flatten)]
    model: ModelSource,
    /// The table [default: MODEL, if that is one]
    #[arg(value_name = "INPUT", help_heading = "Arguments")]
    input: Option<PathBuf>,
}

impl Annotate {
    pub fn run(self, session: &Session) -> Result<()> {
        if self.input.is_none() && self.model.is_saved() {
            return Err(Error::usage("give the table to annotate after the model"));
        }
        let path = self.input.as_ref().unwrap_or(&self.model.path);
        let table = self.model.input(std::slice::from_ref(path));
        if self.model.is_saved() {
            let model = self.model.load_beside_input(Purpose::Topics, &session.context)?;
            let table = table.read_as_for(model.snapshot().model());
            let sheet = session.context.read_sheet(table, Some(&self.output), &self.request)?;
            return model.annotate(sheet).map(drop);
        }
        let sheet = session.context.read_sheet(table, Some(&self.output), &self.request)?;
        let model = match *path == self.model.path {
            true => sheet.fit(&self.model.fit.for_purpose(sheet.purpose()))?,
            false => self.model.load_beside_input(Purpose::Topics, sheet.context())?,
        };
        model.annotate(sheet).map(drop)
    }
}
