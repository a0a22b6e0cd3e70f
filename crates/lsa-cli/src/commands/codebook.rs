use std::path::PathBuf;

use clap::Args;
use lsa_rs::request::Purpose;
use lsa_rs::{Error, Result};

use crate::model_source::ModelSource;
use crate::output::FormatArg;
use crate::session::Session;

/// Write a model's themes as a table to edit, or take the names from one; documents get PLSI
#[derive(Args)]
#[command(after_help = "Example:
  lsa codebook themes.lsa -o themes.xlsx
  lsa codebook themes.lsa --apply themes.xlsx")]
pub struct Codebook {
    /// An .xlsx, .csv, .tsv, .jsonl or .parquet file [default: print the table]
    #[arg(short, long, value_name = "FILE", conflicts_with = "format")]
    output: Option<PathBuf>,
    /// Take the names in this codebook. One name on several rows merges them; an empty one drops the theme
    #[arg(long, value_name = "FILE", conflicts_with_all = ["output", "format"])]
    apply: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
}

impl Codebook {
    pub fn run(self, session: &Session) -> Result<()> {
        if let Some(codebook) = &self.apply {
            if !self.model.is_saved() {
                return Err(Error::usage(
                    "--apply needs a saved model; save one with `lsa fit --method plsi`",
                ));
            }
            self.model.refuse_unused_options()?;
            return session
                .context
                .change_file(&self.model.path, |model| model.apply_codebook(codebook));
        }
        let Some(output) = &self.output else {
            let model = self.model.load(Purpose::Topics, &session.context)?;
            return session.print(self.format.resolved(), &model.codebook()?);
        };
        self.model
            .load(Purpose::Topics, &session.context.claim_codebook(output)?)?
            .save_codebook(output)
            .map(drop)
    }
}
