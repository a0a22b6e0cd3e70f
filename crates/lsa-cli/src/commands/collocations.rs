use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::{CollocationsRequest, ReadRequest};

use crate::output::FormatArg;
use crate::session::{Session, input};

/// List word sequences that occur far more often than chance, or far less
#[derive(Args)]
#[command(after_help = "Example:\n  lsa collocations wiki.txt.gz --top 100")]
pub struct Collocations {
    /// The text, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    request: CollocationsRequest,
    #[command(flatten)]
    read: ReadRequest,
}

impl Collocations {
    pub fn run(self, session: &Session) -> Result<()> {
        let rows = session.context.collocations(input(&self.inputs, &self.read), &self.request)?;
        let columns = ["words", "count", "expected", "pmi", "npmi", "llr", "word_counts", "total"];
        session.print_columns(self.format.resolved(), &columns, &rows)
    }
}
