//! Getting documents, and saying what was got.

use std::path::PathBuf;

use anyhow::Result;
use lsa_io::{ReadError, ReadOptions, Reader, Record};
use lsa_model::{
    Analyzer, Budget, Collection, Document, FitOptions, Intake, LanguageChoice, Model, RunningText,
    TextOptions, WordIntake, in_batches,
};

use crate::args::{ReadArgs, TextArgs};
use crate::console::{Console, counted};
use crate::embed::DOCUMENTS;
use crate::failure::refuse;

/// Of files, or of the documents that a host holds.
pub fn open(inputs: &[PathBuf], options: &ReadOptions, console: &Console) -> Result<Reader> {
    match inputs.first().and_then(|input| console.host_of(input, DOCUMENTS)) {
        Some(host) => Ok(host.reader(options)),
        None => Ok(Reader::open(inputs, &without_outputs(options, console))?),
    }
}

/// So that a command does not read what it wrote into its input folder the last time.
pub fn without_outputs(options: &ReadOptions, console: &Console) -> ReadOptions {
    ReadOptions { left_out: console.files.outputs(), ..options.clone() }
}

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

/// Reads documents for a fit.
pub fn intake(
    inputs: &[PathBuf],
    read: &ReadArgs,
    text: &TextArgs,
    kept_fields: &[String],
    (fit, budget): (&FitOptions, &Budget),
    console: &Console,
) -> Result<Intake> {
    if let Some(collection) = matrix(inputs, read, None, console)? {
        let misplaced = [
            ("an option about words", *text != TextArgs::default()),
            ("--keep-field or --by", !kept_fields.is_empty()),
        ];
        refuse(&misplaced, "to a count matrix")?;
        return Ok(Intake::of_collection(collection, fit, budget));
    }
    let options = text.options_for(fit, read.encoding)?;
    let mut reader =
        open(inputs, &ReadOptions { kept_fields: kept_fields.into(), ..read.options() }, console)?;
    let mut intake = Intake::read(documents(&mut reader), &options, fit, budget, console)?;
    intake.set_fields(kept_fields.iter().cloned().zip(reader.take_kept()).collect());
    intake.set_skipped(
        reader.summary().skipped.iter().map(|(&reason, &count)| (reason.into(), count)).collect(),
    );
    note_reading(&reader, console);
    console.note(&describe_language(intake.analyzer()));
    Ok(intake)
}

/// Reads text and keeps the order of its words; with `breaks`, also where phrases end.
pub fn running_text(
    inputs: &[PathBuf],
    read: &ReadArgs,
    text: &TextArgs,
    breaks: bool,
    console: &Console,
) -> Result<RunningText> {
    let (mut reader, options) = open_running_text(inputs, read, text, console)?;
    let text = RunningText::read(
        documents(&mut reader),
        &TextOptions { phrases: breaks, ..options },
        console,
    )?;
    note_reading(&reader, console);
    console.note(&describe_language(text.analyzer()));
    Ok(text)
}

/// Reads text for word vectors.
pub fn word_intake(
    inputs: &[PathBuf],
    read: &ReadArgs,
    text: &TextArgs,
    budget: &Budget,
    console: &Console,
) -> Result<WordIntake> {
    let (mut reader, options) = open_running_text(inputs, read, text, console)?;
    let intake = WordIntake::read(documents(&mut reader), &options, budget, console)?;
    note_reading(&reader, console);
    console.note(&describe_language(intake.analyzer()));
    Ok(intake)
}

fn open_running_text(
    inputs: &[PathBuf],
    read: &ReadArgs,
    text: &TextArgs,
    console: &Console,
) -> Result<(Reader, TextOptions)> {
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
    let options = text.options(LanguageChoice::None, read.encoding)?;
    Ok((open(inputs, &read.options(), console)?, options))
}

/// Reads new documents by a model's rules.
pub fn read_for(
    model: &Model,
    inputs: &[PathBuf],
    read: &ReadArgs,
    console: &Console,
) -> Result<Collection> {
    if let Some(collection) = matrix(inputs, read, Some(model), console)? {
        return Ok(collection);
    }
    let mut reader = open(inputs, &read.options(), console)?;
    let collection = model.read(documents(&mut reader), console)?;
    note_reading(&reader, console);
    Ok(collection)
}

/// Hands text to `consume` a few megabytes at a time.
pub fn for_each_batch(
    inputs: &[PathBuf],
    read: &ReadArgs,
    console: &Console,
    consume: impl FnMut(&[Document]) -> Result<()> + Send,
) -> Result<()> {
    refuse(&[("a count matrix", read.matrix.file(inputs, read.input_format)?.is_some())], "here")?;
    let mut reader = open(inputs, &read.options(), console)?;
    in_batches(documents(&mut reader), consume)?;
    note_reading(&reader, console);
    Ok(())
}

/// Reads the input, if it is a count matrix. `model` is the one that it is meant for.
pub fn matrix(
    inputs: &[PathBuf],
    read: &ReadArgs,
    model: Option<&Model>,
    console: &Console,
) -> Result<Option<Collection>> {
    let Some(path) = read.matrix.file(inputs, read.input_format)? else { return Ok(None) };
    refuse(&[("an option for reading text", read.is_for_text())], "to a count matrix")?;
    read.matrix.read(path, read.encoding, model, console).map(Some)
}

pub fn describe_language(analyzer: &Analyzer) -> String {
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
