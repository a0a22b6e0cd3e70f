//! Getting documents and models, and saying what was got.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use lsa_io::{ReadError, Reader, Record};
use lsa_model::{Analyzer, Collection, Document, Frequency, Model, ModelError};

use crate::args::{Common, ModelArgs, ReadArgs, TextArgs};
use crate::console::{Console, counted};
use crate::failure::refuse;

pub fn documents(reader: &mut Reader) -> impl Iterator<Item = Result<Document, ReadError>> + Send {
    reader.map(|record| record.map(|Record { id, label, text }| Document { id, label, text }))
}

pub fn note_reading(reader: &Reader, console: &Console) {
    let summary = reader.summary();
    let units: Vec<_> = summary.units.iter().map(ToString::to_string).collect();
    let skipped: Vec<_> =
        summary.skipped.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    let skipped = if skipped.is_empty() {
        String::new()
    } else {
        format!("; skipped {}", skipped.join(", "))
    };
    let documents = counted(summary.documents as usize, "document");
    console.note(&format!("Read {documents}, one per {}{skipped}.", units.join(" or ")));
}

pub fn collection(
    inputs: &[PathBuf],
    read: &ReadArgs,
    text: &TextArgs,
    console: &Console,
) -> Result<Collection> {
    let options = text.options(read.encoding)?;
    let mut reader = Reader::open(inputs, &read.options())?;
    let collection = Collection::read(documents(&mut reader), &options, console)?;
    note_reading(&reader, console);
    console.note(&describe_language(collection.analyzer()));
    Ok(collection)
}

fn describe_language(analyzer: &Analyzer) -> String {
    let language = analyzer.language.map_or("none", |language| language.name());
    let stems = if analyzer.stem { "stemming" } else { "no stemming" };
    format!("Language: {language} ({}, {stems}).", counted(analyzer.stop_words.len(), "stop word"))
}

pub fn describe_frequency(limit: Frequency) -> String {
    match limit {
        Frequency::Documents(count) => count.to_string(),
        Frequency::Share(share) => format!("{share:?}"),
    }
}

/// Names the inputs in an error that is about all of them.
pub fn naming(inputs: &[PathBuf]) -> String {
    let more =
        if inputs.len() > 1 { format!(" and {} more", inputs.len() - 1) } else { String::new() };
    format!("{}{more}", inputs[0].display())
}

/// Reads documents and fits a model to them.
pub fn fit(
    inputs: &[PathBuf],
    (read, args): (&ReadArgs, &ModelArgs),
    keep_text: bool,
    common: &Common,
    console: &Console,
) -> Result<Model> {
    let options = args.options(common)?;
    let collection = collection(inputs, read, &args.text, console)?;
    let collection = if keep_text { collection } else { collection.without_excerpts() };
    let model = Model::fit(collection, &options, console).with_context(|| naming(inputs))?;

    let info = model.info();
    let k = if info.fitted == lsa_model::Fitted::None {
        String::new()
    } else {
        format!(" with -k {}", info.dimensions())
    };
    let (terms, min_df) = (counted(info.terms, "term"), describe_frequency(info.min_df));
    console.note(&format!("Fitted {}{k} on {terms} (--min-df {min_df}).", options.method.name()));
    warn_of_empty(info.empty_documents, console);
    if !info.converged() {
        console.warn("the solver did not converge; try another --seed, or a larger --tolerance");
    }
    Ok(model)
}

pub fn warn_of_empty(documents: usize, console: &Console) {
    if documents > 0 {
        let documents = counted(documents, "document");
        console
            .warn(&format!("{documents} had no words that the model uses, and will match nothing"));
    }
}

/// A saved model, or documents to fit one to in memory.
#[derive(Args)]
pub struct ModelSource {
    /// A model file; or documents, to fit a model in memory with the options of `lsa fit`
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    #[command(flatten)]
    pub read: ReadArgs,
    #[command(flatten)]
    args: ModelArgs,
}

impl ModelSource {
    /// For a command that reads no other documents.
    pub fn load(&self, common: &Common, console: &Console) -> Result<Model> {
        if is_model(&self.path) {
            refuse(
                &[("an option for reading documents", self.read != ReadArgs::default())],
                "to a saved model",
            )?;
        }
        self.load_beside_input(common, console)
    }

    /// For a command whose reading options also serve its other input.
    pub fn load_beside_input(&self, common: &Common, console: &Console) -> Result<Model> {
        if !is_model(&self.path) {
            return fit(
                std::slice::from_ref(&self.path),
                (&self.read, &self.args),
                true,
                common,
                console,
            );
        }
        refuse(
            &[("an option for fitting", self.args != ModelArgs::default())],
            "to a saved model",
        )?;
        let model = self.ask(Model::open(&self.path))?;
        if model.info().stems_may_differ() {
            console.warn(
                "the model was fitted with other stemmers, so some words may not match; refit it",
            );
        }
        Ok(model)
    }

    /// Names the model in the error of a question to it.
    pub fn ask<T>(&self, answer: Result<T, ModelError>) -> Result<T> {
        answer.with_context(|| self.path.display().to_string())
    }
}

/// By its extension too, so that a damaged model is not taken for documents.
fn is_model(path: &Path) -> bool {
    lsa_store::is_container(path)
        || (path.extension().is_some_and(|extension| extension == "lsa") && !path.is_dir())
}
