use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use lsa_core::{Panel, Progress};
use lsa_io::{Cell, Reader};
use lsa_model::{Model, Transformed, Vectors, in_batches};

use crate::args::Common;
use crate::console::Console;
use crate::input::{self, ModelSource};
use crate::method::MethodName;
use crate::output::{self, Format, FormatArg, Printer};
use crate::summary;

/// Give the vectors of new documents
#[derive(Args)]
#[command(after_help = "Example:\n  lsa transform news.lsa today.jsonl -o vectors.csv")]
pub struct Transform {
    /// Write to this .tsv, .csv or .jsonl file, not to standard output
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
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let Some(path) = &self.output else {
            let model = self.model.load_beside_input(MethodName::Lsa, common, console)?;
            return self.write(&model, output::stdout(), self.format.resolved(), console).map(drop);
        };
        let format = self.format.format.map_or_else(|| output::format_of(path), Ok)?;
        let model = self.model.load_beside_input(MethodName::Lsa, common, console)?;
        let file = output::create(
            path,
            &[&self.inputs[..], std::slice::from_ref(&self.model.path)].concat(),
        )?;
        self.write(&model, file, format, console)?
            .commit()
            .with_context(|| output::cannot_write(path))
    }

    fn write<W: Write + Send>(
        &self,
        model: &Model,
        out: W,
        format: Format,
        console: &Console,
    ) -> Result<W> {
        let mut printer = Printer::new(out, format, &["id", "vector"]);
        let (mut done, mut empty) = (0, 0);
        let mut print = |ids: Vec<&str>, transformed: Transformed| -> Result<()> {
            (done, empty) = (done + ids.len(), empty + transformed.empty.len());
            if self.output.is_some() {
                console.update("folding in", done, None)?;
            }
            Ok(print_vectors(&mut printer, &ids, &transformed.vectors)?)
        };
        if let Some(counted) = input::matrix(&self.inputs, &self.model.read, console)? {
            print(
                counted.ids().iter().collect(),
                self.model.ask(model.transform_counted(&counted))?,
            )?;
        } else {
            let mut reader = Reader::open(&self.inputs, &self.model.read.options())?;
            in_batches(input::documents(&mut reader), |batch| {
                print(
                    batch.iter().map(|document| &*document.id).collect(),
                    self.model.ask(model.transform(batch))?,
                )
            })?;
            input::note_reading(&reader, console);
        }
        let out = printer.finish()?;
        summary::warn_of_empty(empty, console);
        Ok(out)
    }
}

fn print_vectors(
    printer: &mut Printer<impl Write>,
    ids: &[&str],
    vectors: &Vectors,
) -> std::io::Result<()> {
    let mut print = |ids: &[&str], vectors: &Panel<f32>| {
        let row = |row: usize| vec![ids[row].into(), Cell::Vector(vectors.row(row))];
        printer.write(&(0..ids.len()).map(row).collect::<Vec<_>>())
    };
    let rows = match vectors {
        Vectors::Dense(vectors) => return print(ids, vectors),
        Vectors::Sparse(rows) => rows,
    };
    // A few at a time, since each is as long as the vocabulary.
    for (ids, first) in ids.chunks(64).zip((0..).step_by(64)) {
        let mut vectors = Panel::zeros(ids.len(), rows.cols());
        for (&value, (row, column)) in rows.slice_outer(first..first + ids.len()).iter() {
            vectors.row_mut(row as usize)[column as usize] = value;
        }
        print(ids, &vectors)?;
    }
    Ok(())
}
