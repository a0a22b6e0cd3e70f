use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::{GroupRequest, KeywordsRequest, Purpose};

use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg, Printer, stdout};
use crate::session::Session;

/// Give each text's key terms, against the model's collection; or with --by, those of each group
#[derive(Args)]
#[command(after_help = "Example:\n  lsa keywords wiki.lsa essays/ --related")]
pub struct Keywords {
    #[command(flatten)]
    request: KeywordsRequest,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    groups: GroupRequest,
    #[command(flatten)]
    model: ModelSource,
    /// The texts, in any form that `lsa fit` reads; --per file makes one file one text
    #[arg(
        required_unless_present = "by",
        conflicts_with = "by",
        value_name = "INPUT",
        help_heading = "Arguments"
    )]
    inputs: Vec<PathBuf>,
}

impl Keywords {
    pub fn run(mut self, session: &Session) -> Result<()> {
        self.request.validate()?;
        self.groups.validate()?;
        let format = self.format.resolved();
        if self.groups.by.is_some() {
            self.model.keep_field_of(&self.groups);
            let model = self.model.load(Purpose::Words, &session.context)?;
            let columns =
                &["group", "terms", "scores"][..if format == Format::Table { 2 } else { 3 }];
            return session.print_columns(
                format,
                columns,
                &model.keywords_by(&self.groups, &self.request)?,
            );
        }
        let model = self.model.load_beside_input(Purpose::General, &session.context)?;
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
