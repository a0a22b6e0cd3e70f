use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use lsa_io::Cell;
use lsa_rs::files::{self, Product};
use lsa_rs::request::Purpose;
use lsa_rs::{Error, Input, Model, Result, VectorFormat};

use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg, Printer, stdout};
use crate::session::Session;

/// Give the vectors of new documents
#[derive(Args)]
#[command(after_help = "Example:\n  lsa transform news.lsa today.jsonl -o vectors.csv")]
pub struct Transform {
    /// Write to this .csv, .tsv, .jsonl, .parquet, .npy or .vec file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// The documents, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
}

impl Transform {
    pub fn run(self, session: &mut Session) -> Result<()> {
        let format = match (&self.output, self.format.format) {
            (Some(path), None) => Some(VectorFormat::of(path)?),
            _ => self.format.resolved().for_programs().map(VectorFormat::Rows),
        };
        if let Some(path) = &self.output {
            let lists = format.map(VectorFormat::lists).unwrap_or_default();
            session.context.files.claim_with_lists(path, lists, Product::Vectors)?;
        }
        let model = self.model.load_beside_input(Purpose::General, &session.context)?;
        let documents = self.model.input(&self.inputs);
        match (&self.output, format) {
            (Some(path), Some(format)) => model.transform_to_file(documents, path, format),
            (Some(path), None) => {
                let file = print(&model, documents, files::create(path)?, Format::Table)?;
                file.commit().map_err(|error| Error::from(error).writing(path))
            }
            (None, _) => print(&model, documents, stdout(), self.format.resolved()).map(drop),
        }
    }
}

fn print<W: Write + Send>(model: &Model, documents: Input, out: W, format: Format) -> Result<W> {
    let mut printer = Printer::new(out, format, &["id", "vector"]);
    model.transform_in_batches(documents, |ids, vectors| {
        let row = |row: usize| vec![ids[row].into(), Cell::Vector(vectors.row(row))];
        printer.write(&(0..ids.len()).map(row).collect::<Vec<_>>())
    })?;
    Ok(printer.finish()?)
}
