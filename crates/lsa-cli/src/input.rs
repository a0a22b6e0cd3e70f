//! Getting documents and models, and saying what was got.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use lsa_io::{ReadError, ReadOptions, Reader, Record};
use lsa_model::{
    Analyzer, Collection, Document, FitOptions, LanguageChoice, Model, ModelError, RunningText,
    TermShape, TextOptions,
};

use crate::args::{Common, ModelArgs, ReadArgs, TextArgs};
use crate::console::{Console, counted};
use crate::failure::refuse;
use crate::method::MethodName;
use crate::summary::describe_fit;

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
    summary.broken.iter().for_each(|problem| console.warn(&format!("skipped {problem}")));
    let documents = counted(summary.documents as usize, "document");
    console.note(&format!("Read {documents}, one per {}{skipped}.", units.join(" or ")));
}

pub fn collection(
    inputs: &[PathBuf],
    read: &ReadArgs,
    text: &TextArgs,
    kept_fields: &[String],
    fit: &FitOptions,
    console: &Console,
) -> Result<Collection> {
    if let Some(collection) = matrix(inputs, read, console)? {
        refuse(
            &[
                ("an option about words", *text != TextArgs::default()),
                ("--keep-field or --by", !kept_fields.is_empty()),
            ],
            "to a count matrix",
        )?;
        return Ok(collection);
    }
    let mut options = text.options(LanguageChoice::Auto, read.encoding)?;
    let is_plain = options.shape == TermShape::default() && text.ngrams.is_none() && !text.phrases;
    options.chinese_pairs = is_plain && fit.method.is_supervised();
    let mut reader =
        Reader::open(inputs, &ReadOptions { kept_fields: kept_fields.into(), ..read.options() })?;
    let collection = Collection::read_for(documents(&mut reader), &options, fit, console)?;
    let collection =
        collection.with_fields(kept_fields.iter().cloned().zip(reader.take_kept()).collect());
    note_reading(&reader, console);
    console.note(&describe_language(collection.analyzer()));
    Ok(collection)
}

/// Reads text and keeps the order of its words; with `breaks`, also where phrases end.
pub fn running_text(
    inputs: &[PathBuf],
    read: &ReadArgs,
    text: &TextArgs,
    breaks: bool,
    console: &Console,
) -> Result<RunningText> {
    refuse(
        &[
            ("a count matrix", read.matrix.file(inputs, read.input_format)?.is_some()),
            ("--phrases", text.phrases),
            ("--ngrams or --char-ngrams", text.ngrams.or(text.char_ngrams).is_some()),
            ("--vocabulary", text.vocabulary.is_some()),
            ("--passages", text.passages.is_some()),
        ],
        "here",
    )?;
    let options =
        TextOptions { phrases: breaks, ..text.options(LanguageChoice::None, read.encoding)? };
    let mut reader = Reader::open(inputs, &read.options())?;
    let text = RunningText::read(documents(&mut reader), &options, console)?;
    note_reading(&reader, console);
    console.note(&describe_language(text.analyzer()));
    Ok(text)
}

/// Reads new documents by a model's rules.
pub fn read_for(
    model: &Model,
    inputs: &[PathBuf],
    read: &ReadArgs,
    console: &Console,
) -> Result<Collection> {
    if let Some(collection) = matrix(inputs, read, console)? {
        return Ok(collection);
    }
    let mut reader = Reader::open(inputs, &read.options())?;
    let collection = model.read(documents(&mut reader), console)?;
    note_reading(&reader, console);
    Ok(collection)
}

/// Reads the input, if it is a count matrix.
pub fn matrix(
    inputs: &[PathBuf],
    read: &ReadArgs,
    console: &Console,
) -> Result<Option<Collection>> {
    let Some(path) = read.matrix.file(inputs, read.input_format)? else { return Ok(None) };
    refuse(&[("an option for reading text", read.is_for_text())], "to a count matrix")?;
    read.matrix.read(path, read.encoding, console).map(Some)
}

fn describe_language(analyzer: &Analyzer) -> String {
    let language = analyzer.language.map_or("none", |language| language.name());
    let stems = if analyzer.stem { "stemming" } else { "no stemming" };
    let ngrams = match analyzer.shape.ngrams.lengths().into_inner() {
        (1, 1) => String::new(),
        (shortest, longest) => format!(", n-grams of {shortest} to {longest}"),
    };
    format!(
        "Language: {language} ({}, {stems}{ngrams}).",
        counted(analyzer.stop_words.len(), "stop word")
    )
}

/// Names the inputs in an error that is about all of them.
pub fn naming(inputs: &[PathBuf]) -> String {
    let more =
        if inputs.len() > 1 { format!(" and {} more", inputs.len() - 1) } else { String::new() };
    format!("{}{more}", inputs[0].display())
}

/// Documents, and how to fit a model to them.
pub struct Fitting<'a> {
    pub inputs: &'a [PathBuf],
    pub read: &'a ReadArgs,
    pub args: &'a ModelArgs,
    /// The method, unless the arguments name one.
    pub method: MethodName,
    pub keep_text: bool,
}

impl Fitting<'_> {
    pub fn run(&self, common: &Common, console: &Console) -> Result<Model> {
        let options = self.args.options(self.method, common)?;
        let open = |path: &PathBuf| Model::open(path).with_context(|| path.display().to_string());
        let earlier = self.args.method.plsi.warm_start.as_ref().map(open).transpose()?;
        let collection = collection(
            self.inputs,
            self.read,
            &self.args.text,
            &self.args.keep_field,
            &options,
            console,
        )?;
        let collection = if self.keep_text { collection } else { collection.without_excerpts() };
        let model = Model::fit_from(collection, &options, earlier.as_ref(), console)
            .with_context(|| naming(self.inputs))?;
        describe_fit(model.info(), console);
        Ok(model)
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
    /// For a command that reads no other documents. `method` is the one that suits it.
    pub fn load(&self, method: MethodName, common: &Common, console: &Console) -> Result<Model> {
        if is_model(&self.path) {
            refuse(
                &[("an option for reading documents", self.read != ReadArgs::default())],
                "to a saved model",
            )?;
        }
        self.load_beside_input(method, common, console)
    }

    /// For a command whose reading options also serve its other input.
    pub fn load_beside_input(
        &self,
        method: MethodName,
        common: &Common,
        console: &Console,
    ) -> Result<Model> {
        if !is_model(&self.path) {
            let (inputs, read, args) = (std::slice::from_ref(&self.path), &self.read, &self.args);
            return Fitting { inputs, read, args, method, keep_text: true }.run(common, console);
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

    /// A number of dimensions for a fit in memory that names neither one nor a method.
    pub fn suggest_k(&mut self, k: Option<usize>) {
        if !is_model(&self.path) {
            self.args.method.suggest_k(k);
        }
    }

    /// Makes a fit in memory use the labels, unless it names a method.
    pub fn suggest_supervised(&mut self) {
        if !is_model(&self.path) {
            self.args.method.suggest_supervised();
        }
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
