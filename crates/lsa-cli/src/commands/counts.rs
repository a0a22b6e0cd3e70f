use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use lsa_core::Progress;
use lsa_io::{write_lines, write_matrix_market};
use lsa_model::WeightedCounts;
use lsa_store::AtomicFile;
use lsa_weight::Scheme;

use crate::args::{MatrixArgs, ReadArgs, TextArgs};
use crate::console::{Console, counted};
use crate::{input, output};

/// Write the document × term matrix, raw or weighted
#[derive(Args)]
#[command(after_help = "Example:\n  lsa counts news.jsonl -o news.mtx --weighting tfidf")]
pub struct Counts {
    /// The documents, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The Matrix Market file to write; terms go to FILE.terms and ids to FILE.ids
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    matrix: MatrixArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Counts {
    pub fn run(self, console: &Console) -> Result<()> {
        let scheme = self.matrix.weighting(Scheme::RAW.into())?.documents;
        let collection = input::collection(&self.inputs, &self.read, &self.text, console)?;
        let WeightedCounts { matrix, terms, min_df } = collection
            .matrix(&self.matrix.terms(), &scheme)
            .with_context(|| input::naming(&self.inputs))?;

        console.update("writing", 0, None)?;
        let create = |path: PathBuf| output::create(&path, &self.inputs);
        let beside = |extension| create(self.output.with_added_extension(extension));
        let mut files = [create(self.output.clone())?, beside("terms")?, beside("ids")?];
        write_matrix_market(&mut files[0], matrix.view())
            .and_then(|()| write_lines(&mut files[1], terms.iter()))
            .and_then(|()| write_lines(&mut files[2], collection.ids().iter()))
            .and_then(|()| files.into_iter().try_for_each(AtomicFile::commit))
            .with_context(|| output::cannot_write(&self.output))?;

        let (path, terms, min_df) = (
            self.output.display(),
            counted(terms.len(), "term"),
            input::describe_frequency(min_df),
        );
        console.note(&format!(
            "Wrote {path} with {terms} (--min-df {min_df}), {path}.terms and {path}.ids."
        ));
        input::warn_of_empty(matrix.outer_iterator().filter(|row| row.nnz() == 0).count(), console);
        Ok(())
    }
}
