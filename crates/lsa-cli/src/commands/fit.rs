use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use lsa_model::{Info, Method};

use crate::args::{Common, ModelArgs, ReadArgs};
use crate::console::{Console, counted};
use crate::files::Product;
use crate::input::naming;
use crate::method::MethodName;
use crate::model_source::Fitting;
use crate::output;

/// Fit a model to documents, and save it
#[derive(Args)]
#[command(after_help = "Example:\n  lsa fit news.jsonl.gz -o news.lsa -k 300")]
pub struct Fit {
    /// Folders, text, HTML, CSV, xlsx, Parquet, JSON or a count matrix, compressed or not; - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Keep no excerpts or word order in the model; the documents' words and counts stay
    #[arg(long)]
    no_text: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Fit {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        console.files.claim(&self.output, Product::Model)?;
        let (inputs, read, args) = (&self.inputs, &self.read, &self.model);
        let model =
            Fitting { inputs, read, args, method: MethodName::Lsa, keep_text: !self.no_text }
                .run(common, console)?;
        let (documents, next) = (model.documents().count()?, next_step(model.info(), &self.output));
        let has_word_order = model.has_word_order();
        output::save(model, &self.output, console)?;

        let path = self.output.display();
        let excerpts = match self.no_text {
            true => "without excerpts",
            false if has_word_order => {
                "with an excerpt of each document and its words in order (--no-text leaves them out)"
            }
            false => "with an excerpt of each document (--no-text leaves them out)",
        };
        console.note(&format!("Saved {path}, {excerpts}."));
        console.note(&format!(
            "It holds {} from {}. Try: {next}, or lsa report {path} -o report.html",
            counted(documents, "document"),
            naming(&self.inputs)
        ));
        Ok(())
    }
}

/// What the method is best at.
fn next_step(info: &Info, model: &Path) -> String {
    let model = model.display();
    match &info.options.method {
        Method::Plsi(_) => format!("lsa topics {model}"),
        Method::Lpi(settings) if settings.supervised => format!("lsa classify {model} NEW"),
        Method::Lpi(_) => format!("lsa cluster {model}"),
        _ => format!("lsa search {model} \"some words\""),
    }
}
