use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::{AddRequest, ReadRequest, RemoveRequest};

use crate::session::{Session, input};

/// Fold new documents into a model; one with a known id replaces the old one
#[derive(Args)]
#[command(after_help = "Example:\n  lsa add news.lsa today.jsonl")]
pub struct Add {
    /// The model file, which is replaced
    model: PathBuf,
    /// The documents, in any form that `lsa fit` reads
    #[arg(required_unless_present = "refit", value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    request: AddRequest,
    #[command(flatten)]
    read: ReadRequest,
}

impl Add {
    pub fn run(self, session: &Session) -> Result<()> {
        session.context.change_file(&self.model, |model| match self.inputs.is_empty() {
            true => model.refit(),
            false => model.add(input(&self.inputs, &self.read), &self.request),
        })
    }
}

/// Take documents out of a model, and fit it again so that nothing of them stays
#[derive(Args)]
#[command(after_help = "Example:\n  lsa remove news.lsa 17 18")]
pub struct Remove {
    /// The model file, which is replaced
    model: PathBuf,
    /// The documents' ids
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    request: RemoveRequest,
}

impl Remove {
    pub fn run(self, session: &Session) -> Result<()> {
        session.context.change_file(&self.model, |model| model.remove(&self.ids, &self.request))
    }
}

/// Make a model hold just what a folder or file holds now; only files that changed are read
#[derive(Args)]
#[command(after_help = "Example:\n  lsa sync reports.lsa reports/")]
pub struct Sync {
    /// The model file, which is replaced
    model: PathBuf,
    /// All the documents that the model should hold. They are read with the options of the fit
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    request: AddRequest,
    #[command(flatten)]
    read: ReadRequest,
}

impl Sync {
    pub fn run(self, session: &Session) -> Result<()> {
        let input = input(&self.inputs, &self.read);
        session.context.change_file(&self.model, |model| model.sync(input, &self.request).map(drop))
    }
}
