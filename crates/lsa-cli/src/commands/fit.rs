use std::path::{Path, PathBuf};

use clap::Args;
use lsa_model::Method;
use lsa_rs::files::Product;
use lsa_rs::request::{FitRequest, ReadRequest};
use lsa_rs::{Result, counted};

use crate::session::{Session, input};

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
    /// Keep no text, excerpts or word order in the model; the documents' words and counts stay
    #[arg(long)]
    no_text: bool,
    #[command(flatten)]
    request: FitRequest,
    #[command(flatten)]
    read: ReadRequest,
}

impl Fit {
    pub fn run(self, session: &mut Session) -> Result<()> {
        session.context.files.claim(&self.output, Product::Model)?;
        let documents = input(&self.inputs, &self.read);
        let source = documents.name().unwrap_or_default();
        let request = FitRequest { no_text: self.no_text, ..self.request };
        let model = session.context.fit(documents, &request)?;
        model.save(&self.output)?;

        let path = self.output.display();
        let excerpts = match self.no_text {
            true => "without their text",
            false if !model.parts()?.documents().has_excerpts() => "which holds no text",
            false if model.parts()?.has_word_order() => {
                "with the whole text of each document and its words in order (--no-text leaves them out)"
            }
            false => "with the whole text of each document (--no-text leaves it out)",
        };
        session.context.note(format!("Saved {path}, {excerpts}."));
        let documents = counted(model.parts()?.documents().count()?, "document");
        let next = next_step(&model.parts()?.info().options.method, &self.output);
        session.context.note(format!(
            "It holds {documents} from {source}. Try: {next}, or lsa report {path} -o report.html"
        ));
        Ok(())
    }
}

/// What the method is best at.
fn next_step(method: &Method, model: &Path) -> String {
    let model = model.display();
    match method {
        Method::Plsi(_) => format!("lsa topics {model}"),
        Method::Lpi(settings) if settings.supervised => format!("lsa classify {model} NEW"),
        Method::Lpi(_) => format!("lsa cluster {model}"),
        _ => format!("lsa search {model} \"some words\""),
    }
}
