use clap::Args;
use lsa_io::{Cell, fields_of};
use lsa_rs::Result;
use lsa_rs::request::Purpose;

use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg};
use crate::session::Session;

/// Numbers of a long list that a table shows at each end.
const ENDS: usize = 6;

/// Show a model's options, sizes and convergence, and check its whole file
#[derive(Args)]
#[command(after_help = "Example:\n  lsa info news.lsa --format jsonl")]
pub struct Info {
    /// Print the model's stop words instead
    #[arg(long)]
    stop_list: bool,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
}

impl Info {
    pub fn run(self, session: &Session) -> Result<()> {
        let model = self.model.load(Purpose::General, &session.context)?;
        let format = self.format.resolved();
        let mut fields = fields_of(&model.info()?);
        if self.stop_list {
            let rows: Vec<_> = model.stop_words().map(|word| vec![word.into()]).collect();
            return session.print_cells(format, &["stop_word"], &rows);
        }
        for (_, cell) in fields.iter_mut().filter(|_| format == Format::Table) {
            if let Cell::List(items) = cell
                && items.len() > 2 * ENDS + 1
            {
                items.splice(ENDS..items.len() - ENDS, ["…".into()]);
            }
        }
        session.print_record(format, fields)
    }
}
