use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use lsa_core::Progress;
use lsa_io::Cell;
use lsa_linalg::Panel;
use lsa_model::{Model, Transformed, Vectors};

use crate::args::Common;
use crate::console::Console;
use crate::input;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::{self, Format, FormatArg, Printer};
use crate::summary;
use crate::vector_file::VectorFormat;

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
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let format = match (&self.output, self.format.format) {
            (Some(path), None) => VectorFormat::of(path)?,
            _ => VectorFormat::Rows(self.format.resolved()),
        };
        self.output.iter().try_for_each(|path| format.claim(path, console))?;
        let model = self.model.load_beside_input(MethodName::Lsa, common, console)?;
        match (format, &self.output) {
            (VectorFormat::Rows(format), None) => {
                self.print(&model, console.stdout(), format, console).map(drop)
            }
            (VectorFormat::Rows(format), Some(path)) => {
                let file = self.print(&model, output::create(path)?, format, console)?;
                file.commit().with_context(|| output::cannot_write(path))
            }
            // These formats say how many vectors there are before they give the first.
            (_, path) => {
                let (mut all_ids, mut numbers) = (Vec::<String>::new(), Vec::new());
                self.fold_in(&model, console, &mut |ids, vectors| {
                    all_ids.extend(ids.iter().map(|&id| id.into()));
                    numbers.extend_from_slice(vectors.as_slice());
                    Ok(())
                })?;
                let vectors = numbers.chunks(model.info().dimensions());
                let rows: Vec<_> = all_ids.iter().map(String::as_str).zip(vectors).collect();
                format.save(path.as_ref().expect("it named the format"), "id", &rows)
            }
        }
    }

    fn print<W: Write + Send>(
        &self,
        model: &Model,
        out: W,
        format: Format,
        console: &Console,
    ) -> Result<W> {
        let mut printer = Printer::new(out, format, &["id", "vector"]);
        self.fold_in(model, console, &mut |ids, vectors| {
            let row = |row: usize| vec![ids[row].into(), Cell::Vector(vectors.row(row))];
            printer.write(&(0..ids.len()).map(row).collect::<Vec<_>>())
        })?;
        Ok(printer.finish()?)
    }

    fn fold_in(&self, model: &Model, console: &Console, visit: &mut Visit) -> Result<()> {
        let (mut done, mut empty) = (0, 0);
        let mut take = |ids: Vec<&str>, transformed: Transformed| -> Result<()> {
            (done, empty) = (done + ids.len(), empty + transformed.empty.len());
            if self.output.is_some() {
                console.update("folding in", done, None)?;
            }
            Ok(visit_dense(&ids, &transformed.vectors, visit)?)
        };
        if let Some(counted) = input::matrix(&self.inputs, &self.model.read, Some(model), console)?
        {
            take(
                counted.ids().iter().collect(),
                self.model.ask(model.transform_counted(&counted))?,
            )?;
        } else {
            input::for_each_batch(&self.inputs, &self.model.read, console, |batch| {
                let ids = batch.iter().map(|document| &*document.id).collect();
                take(ids, self.model.ask(model.transform(batch))?)
            })?;
        }
        summary::warn_of_empty(empty, console);
        Ok(())
    }
}

type Visit<'a> = dyn FnMut(&[&str], &Panel<f32>) -> std::io::Result<()> + Send + 'a;

fn visit_dense(ids: &[&str], vectors: &Vectors, visit: &mut Visit) -> std::io::Result<()> {
    let rows = match vectors {
        Vectors::Dense(vectors) => return visit(ids, vectors),
        Vectors::Sparse(rows) => rows,
    };
    // A few at a time, since each is as long as the vocabulary.
    for (ids, first) in ids.chunks(64).zip((0..).step_by(64)) {
        let mut vectors = Panel::zeros(ids.len(), rows.cols());
        for (&value, (row, column)) in rows.slice_outer(first..first + ids.len()).iter() {
            vectors.row_mut(row as usize)[column as usize] = value;
        }
        visit(ids, &vectors)?;
    }
    Ok(())
}
