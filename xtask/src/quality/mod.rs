//! `cargo xtask quality`: every method's quality on the public data, held to a floor.

mod coding;
mod duplicates;
mod labels;
mod search;
mod texts;
mod themes;
mod words;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use lsa_core::Silent;
use lsa_io::ReadOptions;
use lsa_model::{Collection, Document, FitOptions, Method, Model, TextOptions};

use crate::corpora::{read, read_with};

/// Recompute the quality figures, and fail if one is below its floor
#[derive(Args)]
pub struct Quality {
    /// The folder of the public data sets
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
}

impl Quality {
    pub fn run(self) -> Result<()> {
        let mut sheet = Sheet { data: self.data, passed: 0, failed: 0 };
        themes::check(&mut sheet)?;
        duplicates::check(&mut sheet)?;
        labels::check(&mut sheet)?;
        coding::check(&mut sheet)?;
        search::check(&mut sheet)?;
        words::check(&mut sheet)?;
        texts::check(&mut sheet)?;
        println!("{} passed, {} failed", sheet.passed, sheet.failed);
        ensure!(sheet.failed == 0, "a figure is below its floor");
        Ok(())
    }
}

struct Sheet {
    data: PathBuf,
    passed: usize,
    failed: usize,
}

impl Sheet {
    fn figure(&mut self, name: &str, value: f64, floor: f64) {
        let is_met = value >= floor;
        *if is_met { &mut self.passed } else { &mut self.failed } += 1;
        println!("{name:60} {value:.4}  floor {floor:.3}{}", if is_met { "" } else { "  BELOW" });
    }

    /// The documents of a collection that pass `filters`, as `--where` takes them.
    fn documents(&self, name: &str, filters: &[(&str, &str)]) -> Result<Vec<Document>> {
        read(&self.data.join(name).join("docs.jsonl.gz"), filters)
    }

    fn reviews(&self) -> Result<Vec<Document>> {
        let options =
            ReadOptions { text_fields: vec!["verified_reviews".into()], ..Default::default() };
        read_with(&self.data.join("reviews/alexa.tsv.gz"), &options)
    }
}

fn count(documents: Vec<Document>) -> Result<Collection> {
    Ok(Collection::from_documents(documents, &TextOptions::default())?)
}

fn fit(collection: &Collection, method: Method) -> Result<Model> {
    Ok(Model::fit(collection.clone(), &FitOptions { method, ..Default::default() }, &Silent)?)
}
