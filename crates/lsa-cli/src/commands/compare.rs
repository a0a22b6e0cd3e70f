use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::{CompareRequest, ReadRequest};

use crate::output::FormatArg;
use crate::session::{Session, input};

/// Fit TF-IDF, LSA, LPI and PLSI to the same documents, and show their time and quality
#[derive(Args)]
#[command(after_help = "Example:\n  lsa compare labelled.jsonl --report methods.html")]
pub struct Compare {
    /// The documents, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    request: CompareRequest,
    #[command(flatten)]
    read: ReadRequest,
}

impl Compare {
    pub fn run(self, session: &Session) -> Result<()> {
        let rows = session.context.compare(input(&self.inputs, &self.read), &self.request)?;
        session.print(self.format.resolved(), &rows)
    }
}
