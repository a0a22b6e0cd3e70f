use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::{KeywordsRequest, Purpose};

use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg, Printer, stdout};
use crate::session::Session;

/// Give each text's key terms, against the model's collection
#[derive(Args)]
#[command(after_help = "Example:\n  lsa keywords wiki.lsa essays/ --related")]
pub struct Keywords {
    #[command(flatten)]
    request: KeywordsRequest,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// The texts, in any form that `lsa fit` reads; --per file makes one file one text
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
}

impl Keywords {
    pub fn run(self, session: &Session) -> Result<()> {
        self.request.validate()?;
        let model = self.model.load_beside_input(Purpose::General, &session.context)?;
        let format = self.format.resolved();
        let mut columns = vec!["id", "terms", "scores"];
        if self.request.related {
            columns.extend(["related", "related_scores"]);
        }
        columns.retain(|column| format != Format::Table || !column.ends_with("scores"));
        let mut printer = Printer::new(stdout(), format, &columns);
        let texts = self.model.input(&self.inputs);
        model.keywords_in_batches(texts, &self.request, |rows| {
            Ok(printer.write_fields(&columns, &rows)?)
        })?;
        printer.finish()?;
        Ok(())
    }
}
