use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::files::Product;
use lsa_rs::request::{ReadRequest, WordsRequest};

use crate::session::{Session, input};

/// Fit word vectors to running text, and save them
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa words wiki.txt.gz -o wiki.lsa\n  lsa similar wiki.lsa --word king woman --minus man"
)]
pub struct Words {
    /// The text, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    request: WordsRequest,
    #[command(flatten)]
    read: ReadRequest,
}

impl Words {
    pub fn run(self, session: &mut Session) -> Result<()> {
        session.context.files.claim(&self.output, Product::Model)?;
        let model = session.context.fit_words(input(&self.inputs, &self.read), &self.request)?;
        model.save(&self.output)?;
        let path = self.output.display();
        session.context.note(format!("Saved {path}. Try: lsa similar {path} --word WORD"));
        Ok(())
    }
}
