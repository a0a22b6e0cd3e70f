use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::{CohesionRequest, Purpose};

use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg, Printer, stdout};
use crate::session::Session;

/// Measure how each sentence or paragraph of a text follows from the last
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa cohesion wiki.lsa essays/\n  lsa cohesion wiki.lsa essay.txt --per file --steps"
)]
pub struct Cohesion {
    #[command(flatten)]
    request: CohesionRequest,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// The texts, in any form that `lsa fit` reads; --per file makes one file one text
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
}

impl Cohesion {
    pub fn run(self, session: &Session) -> Result<()> {
        let model = self.model.load_beside_input(Purpose::General, &session.context)?;
        let format = self.format.resolved();
        let columns: &[_] = match format {
            _ if self.request.steps => &["id", "unit", "next", "text"],
            Format::Table => &["id", "units", "mean", "shuffled"],
            _ => &["id", "units", "mean", "shuffled", "similarities"],
        };
        let mut printer = Printer::new(stdout(), format, columns);
        model.cohesion_in_batches(self.model.input(&self.inputs), &self.request, |rows| {
            if self.request.steps {
                let steps: Vec<_> = rows.into_iter().flat_map(|row| row.steps).collect();
                return Ok(printer.write_fields(columns, &steps)?);
            }
            Ok(printer.write_fields(columns, &rows)?)
        })?;
        printer.finish()?;
        Ok(())
    }
}
