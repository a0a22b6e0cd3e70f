use std::path::PathBuf;

use clap::Args;
use lsa_rs::files::Product;
use lsa_rs::request::{Purpose, VectorsOf};
use lsa_rs::{Result, VectorFormat};

use crate::model_source::ModelSource;
use crate::session::Session;

/// Write the vectors of a model's documents or terms
#[derive(Args)]
#[command(after_help = "Example:\n  lsa export wiki.lsa terms -o wiki.vec")]
pub struct Export {
    /// A .csv, .tsv, .jsonl, .parquet, .npy or .vec (word2vec text) file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    model: ModelSource,
    /// Whose vectors
    #[arg(help_heading = "Arguments")]
    what: VectorsOf,
}

impl Export {
    pub fn run(self, session: &mut Session) -> Result<()> {
        let lists = VectorFormat::of(&self.output)?.lists();
        session.context.files.claim_with_lists(&self.output, lists, Product::Vectors)?;
        self.model.load(Purpose::General, &session.context)?.export(self.what, &self.output)
    }
}
