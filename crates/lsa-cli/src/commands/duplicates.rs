use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::Purpose;

use crate::model_source::ModelSource;
use crate::output::FormatArg;
use crate::session::Session;

/// Find groups of copies and near-copies among a model's documents
#[derive(Args)]
#[command(after_help = "Example:\n  lsa duplicates papers.ris")]
pub struct Duplicates {
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
}

impl Duplicates {
    pub fn run(self, session: &Session) -> Result<()> {
        let model = self.model.load(Purpose::Words, &session.context)?;
        let columns = ["id", "group", "score", "excerpt"];
        session.print_columns(self.format.resolved(), &columns, &model.duplicates()?)
    }
}
