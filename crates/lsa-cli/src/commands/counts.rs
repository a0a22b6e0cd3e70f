use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use lsa_core::{Progress, RowBlocks};
use lsa_counts::{Strings, WindowOptions};
use lsa_io::{write_lines, write_matrix_market, write_npz};
use lsa_model::{FitOptions, Method, WeightedCounts};
use lsa_store::AtomicFile;
use lsa_weight::Scheme;

use crate::args::{Common, MatrixArgs, ReadArgs, TextArgs};
use crate::console::{Console, counted};
use crate::failure::{Usage, refuse};
use crate::files::Product;
use crate::summary;
use crate::window::WindowArgs;
use crate::{input, output};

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
    window: WindowArgs,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    matrix: MatrixArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Counts {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let extension = output::extension(&self.output);
        if ["npy", "gz", "zst", "csv", "tsv", "jsonl", "parquet", "xlsx"]
            .iter()
            .any(|other| extension == *other)
        {
            return Err(Usage(
                "a matrix is written as Matrix Market or for scipy; name the file .mtx or .npz"
                    .into(),
            )
            .into());
        }
        console.files.claim_with_lists(&self.output, &["terms", "ids"], Product::Matrix)?;
        if let Some(size) = self.window.window {
            return self.pairs(size, common, console);
        }
        refuse(
            &[("an option of windows", self.window != WindowArgs::default())],
            "without --window",
        )?;
        let scheme = self.matrix.weighting(Scheme::RAW.into())?.documents;
        let limits = FitOptions {
            terms: self.matrix.terms(),
            method: Method::None,
            ..FitOptions::default()
        };
        let collection = input::intake(
            &self.inputs,
            &self.read,
            &self.text,
            &[],
            (&limits, &common.budget()),
            console,
        )?
        .into_collection()?;
        let WeightedCounts { matrix, terms, min_df } = collection
            .matrix(&self.matrix.terms(), &scheme)
            .with_context(|| input::naming(&self.inputs))?;
        console.note(&format!(
            "Kept {} (--min-df {}).",
            counted(terms.len(), "term"),
            summary::describe_frequency(min_df)
        ));
        let empty = matrix.outer_iterator().filter(|row| row.nnz() == 0).count();
        summary::warn_of_empty_rows(empty, collection.analyzer(), console);
        self.write(&[matrix][..], [collection.ids(), &terms], console)
    }

    fn pairs(&self, size: usize, common: &Common, console: &Console) -> Result<()> {
        let (window, pmi) = self.window.options(&self.matrix, WindowOptions::new(size), None)?;
        let text = input::running_text(&self.inputs, &self.read, &self.text, false, console)?;
        console.update("counting", 0, None)?;
        let (pairs, names) = text
            .pairs(&window, common.seed(), Some(common.budget().memory))
            .with_context(|| input::naming(&self.inputs))?;
        match pmi {
            Some(pmi) => self.write(&pmi.fit(&pairs)?, names.each_ref(), console),
            None => self.write(&pairs, names.each_ref(), console),
        }
    }

    fn write(
        &self,
        matrix: &(impl RowBlocks<Value = f64> + ?Sized),
        [rows, columns]: [&Strings; 2],
        console: &Console,
    ) -> Result<()> {
        console.update("writing", 0, None)?;
        let beside = |extension| output::create(&self.output.with_added_extension(extension));
        let mut files = [output::create(&self.output)?, beside("terms")?, beside("ids")?];
        let is_npz = output::extension(&self.output) == "npz";
        if is_npz {
            write_npz(&mut files[0], matrix)
        } else {
            write_matrix_market(&mut files[0], matrix)
        }
        .and_then(|()| write_lines(&mut files[1], columns.iter()))
        .and_then(|()| write_lines(&mut files[2], rows.iter()))
        .and_then(|()| files.into_iter().try_for_each(AtomicFile::commit))
        .with_context(|| output::cannot_write(&self.output))?;
        let path = self.output.display();
        console.note(&format!(
            "Wrote {path}, with its columns' names in {path}.terms and its rows' in {path}.ids."
        ));
        Ok(())
    }
}
