//! Reading an input for each kind of job, and saying what was read.

use lsa_io::{ReadError, ReadOptions, Reader, Record};
use lsa_model::{
    Analyzer, Budget, Collection, Counted, Document, Entry, FitOptions, Intake, Keep,
    LanguageChoice, Model, RunningText, TextOptions, counted, in_batches,
};

use super::source::Input;
use super::{matrix, remembered};
use crate::context::Context;
use crate::error::{Result, about};
use crate::request::{TextRequest, refuse};

pub(crate) fn entries(
    reader: &mut Reader,
) -> impl Iterator<Item = Result<Entry, ReadError>> + Send {
    std::iter::from_fn(|| {
        let entry = reader.next()?.map(|Record { id, label, text }| Entry {
            document: Document { id, label, text },
            fields: reader.take_kept().into_iter().flatten().collect(),
            page: reader.page(),
            stamp: reader.stamp(),
        });
        Some(entry)
    })
}

/// Reads and counts documents for a fit.
pub(crate) fn count(
    input: Input,
    text: &TextRequest,
    keep: &Keep,
    fit: &FitOptions,
    budget: &Budget,
    context: &Context,
) -> Result<Counted> {
    let name = input.name();
    if let Some(collection) = matrix::read(&input, None, budget, context)? {
        let misplaced = [
            ("an option about words", *text != TextRequest::default()),
            ("--keep-field or --by", !keep.fields.is_empty()),
        ];
        refuse(&misplaced, "to a count matrix")?;
        return about(name, Counted::of_collection(collection, fit, budget));
    }
    let text = text.options_for(fit, input.read.encoding)?;
    let options = ReadOptions {
        kept_fields: keep.fields.clone(),
        memory: Some(budget.memory),
        ..input.options(context)
    };
    let paths = input.paths().to_vec();
    let request = input.read.clone();
    let mut reader = input.open(&options)?.stamped();
    let mut intake = Intake::read(entries(&mut reader), &text, keep, fit, budget, context)?;
    let skipped = reader.summary().skipped.iter().map(|(&reason, &count)| (reason.into(), count));
    intake.set_skipped(&skipped.collect::<Vec<_>>());
    intake.set_reading(&remembered::notes(&paths, &request, reader.summary()));
    note_reading(reader, context);
    note_copies(intake.copies(), context);
    note_language(intake.analyzer(), context);
    about(name, intake.count(context))
}

/// Reads text and keeps the order of its words; with `breaks`, also where phrases end.
pub(crate) fn running_text(
    input: Input,
    text: &TextRequest,
    breaks: bool,
    budget: &Budget,
    context: &Context,
) -> Result<RunningText> {
    let misplaced = [
        ("a count matrix", input.matrix_file()?.is_some()),
        ("--phrases", text.phrases),
        ("--ngrams or --char-ngrams", text.ngrams.or(text.char_ngrams).is_some()),
        ("--vocabulary", text.vocabulary.is_some()),
        ("--passages", text.passages.is_some()),
    ];
    refuse(&misplaced, "here")?;
    let rules = text.options(LanguageChoice::None, input.read.encoding)?;
    let rules = TextOptions { phrases: breaks, ..rules };
    let options = ReadOptions { memory: Some(budget.memory), ..input.options(context) };
    let mut reader = input.open(&options)?;
    let text = RunningText::read(entries(&mut reader), &rules, budget, context)?;
    note_reading(reader, context);
    note_language(text.analyzer(), context);
    Ok(text)
}

/// Reads new documents by a model's rules.
pub(crate) fn new_documents(model: &Model, input: Input, context: &Context) -> Result<Collection> {
    if let Some(collection) = matrix::read(&input, Some(model), &Budget::unlimited(), context)? {
        return Ok(collection);
    }
    let input = input.read_as_for(model);
    let options = remembered::with_fields_of(model, input.options(context));
    let mut reader = input.open(&options)?;
    let documents = entries(&mut reader).map(|entry| entry.map(|entry| entry.document));
    let collection = model.read(documents, context)?;
    note_reading(reader, context);
    Ok(collection)
}

/// Reads documents to add to a model. Those without ids are numbered on from `highest`.
pub(crate) fn additions(
    model: &Model,
    input: Input,
    highest: u64,
    budget: &Budget,
    context: &Context,
) -> Result<Collection> {
    if let Some(counts) = matrix::read(&input, Some(model), budget, context)? {
        let has_ids = input.read.matrix.ids.is_some();
        return Ok(if has_ids { counts } else { counts.numbered_after(highest) });
    }
    let input = input.read_as_for(model);
    let options = options_to_join(model, &input, budget, context);
    let mut reader =
        input.open(&remembered::for_additions(model, options))?.numbered_after(highest);
    let new = model.read_additions(entries(&mut reader), budget, context)?;
    note_reading(reader, context);
    Ok(new)
}

/// How to read documents that will be a model's own.
pub(super) fn options_to_join(
    model: &Model,
    input: &Input,
    budget: &Budget,
    context: &Context,
) -> ReadOptions {
    ReadOptions {
        kept_fields: model.documents().field_names().map(String::from).collect(),
        may_lack_kept_fields: true,
        memory: Some(budget.memory),
        ..input.options(context)
    }
}

/// Hands text to `consume` a few megabytes at a time.
pub(crate) fn for_each_batch(
    input: Input,
    context: &Context,
    consume: impl FnMut(&[Entry]) -> Result<()> + Send,
) -> Result<()> {
    refuse(&[("a count matrix", input.matrix_file()?.is_some())], "here")?;
    let options = input.options(context);
    let mut reader = input.open(&options)?;
    in_batches(entries(&mut reader), consume)?;
    note_reading(reader, context);
    Ok(())
}

pub(super) fn note_reading(reader: Reader, context: &Context) {
    let summary = reader.summary();
    summary.broken.iter().for_each(|problem| context.warn(format!("skipped {problem}")));
    warn_of_unread(&summary.unread, context);
    if summary.documents == 0 {
        return;
    }
    let documents = counted(summary.documents as usize, "document");
    let units: Vec<_> = summary.units.iter().map(ToString::to_string).collect();
    let mut note = format!("Read {documents}, one per {}", units.join(" or "));
    let skipped: Vec<_> =
        summary.skipped.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    if !skipped.is_empty() {
        note += &format!("; skipped {}", skipped.join(", "));
    }
    context.note(note + ".");
    summary.chosen_text.iter().for_each(|name| note_chosen_text(name, context));
}

pub(crate) fn note_copies(copies: usize, context: &Context) {
    if copies > 0 {
        let documents = counted(copies, "document");
        context.note(format!("Found {documents} with the text of an earlier one; `lsa duplicates` also finds near-copies."));
    }
}

pub(crate) fn warn_of_unread(problems: &[String], context: &Context) {
    problems.iter().for_each(|problem| context.warn(format!("left out {problem}")));
}

pub(crate) fn note_chosen_text(name: &str, context: &Context) {
    context.note(format!(
        "The text is the field `{name:.80}`, the only one with prose (--text-field names another)."
    ));
}

pub(crate) fn note_language(analyzer: &Analyzer, context: &Context) {
    let language = analyzer.language_names().replace(',', ", ");
    let stems = if analyzer.stem { "stemming" } else { "no stemming" };
    let ngrams = match analyzer.shape.ngrams.lengths().into_inner() {
        (1, 1) => String::new(),
        (shortest, longest) => format!(", n-grams of {shortest} to {longest}"),
    };
    let stop_words = counted(analyzer.stop_words.len(), "stop word");
    context.note(format!("Language: {language} ({stop_words}, {stems}{ngrams})."));
}
