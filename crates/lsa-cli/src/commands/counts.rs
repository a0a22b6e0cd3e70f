use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::{CountsRequest, ReadRequest};

use crate::session::{Session, input};

/// Write the document × term matrix, or with --window the word × context matrix, raw or weighted
#[derive(Args)]
#[command(after_help = "Example:\n  lsa counts news.jsonl -o news.mtx --weighting tfidf")]
pub struct Counts {
    /// The documents, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A .mtx (Matrix Market) or .npz (scipy) file; terms go to FILE.terms and ids to FILE.ids
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    request: CountsRequest,
    #[command(flatten)]
    read: ReadRequest,
}

impl Counts {
    pub fn run(self, session: &Session) -> Result<()> {
        session.context.counts(input(&self.inputs, &self.read), &self.output, &self.request)
    }
}
