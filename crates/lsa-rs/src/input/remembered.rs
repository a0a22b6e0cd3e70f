//! Reading later input as a model's own documents were read.

use std::path::{Path, PathBuf};

use lsa_io::{Encoding, InputFormat, Naming, ReadOptions, Summary, Unit};
use lsa_model::{Model, ReadingNotes};

use crate::request::{Condition, ReadRequest, Relation};

/// What a model should remember of reading `paths`.
pub(super) fn notes(paths: &[PathBuf], request: &ReadRequest, summary: &Summary) -> ReadingNotes {
    let options = request.options();
    let is_whole_folder = summary.has_paths_as_ids && matches!(paths, [only] if only.is_dir());
    let folder = if is_whole_folder { &paths[0] } else { Path::new(".") };
    let folder = summary.has_paths_as_ids.then(|| folder.canonicalize().ok()).flatten();
    // Other units were only what suited one file's format.
    let unit = options.unit.or(summary.units.get(&Unit::File).copied());
    ReadingNotes {
        text_fields: options
            .text_fields
            .iter()
            .chain(summary.chosen_text.first())
            .cloned()
            .collect(),
        id_field: options.id_field.clone(),
        label_field: options.label_field.clone(),
        unit: unit.map(|unit| unit.to_string()),
        folder: folder.map(|folder| folder.display().to_string()),
        is_whole_folder,
        options: spelled_out(request),
    }
}

/// The options that were given, by name. A condition is two entries: its field and a value.
pub(super) fn spelled_out(request: &ReadRequest) -> Vec<(String, String)> {
    let mut all = Vec::new();
    let mut note = |name: &str, value: Option<&str>| {
        all.extend(value.map(|value| (name.into(), value.into())));
    };
    request.text_field.iter().for_each(|field| note("text_field", Some(field)));
    for (field, value) in request.options().filters {
        note("where", Some(&field));
        note("is", Some(&value));
    }
    note("id_field", request.id_field.as_deref());
    note("label_field", request.label_field.as_deref());
    note("per", request.per.map(|unit| unit.to_string()).as_deref());
    note("sheet", request.sheet.as_deref());
    note("no_header", request.no_header.then_some(""));
    note("skip_bad", request.skip_bad.then_some(""));
    note("input_format", request.input_format.map(InputFormat::name));
    note("encoding", request.encoding.map(Encoding::name));
    all
}

/// A request with what was [spelled out](spelled_out) in place of each option that it lacks.
pub(super) fn completed(request: ReadRequest, options: &[(String, String)]) -> ReadRequest {
    let all = |name| options.iter().filter(move |it| it.0 == name).map(|it| it.1.clone());
    let one = |name| all(name).next();
    let condition =
        |(field, value)| Condition { field, relation: Relation::Is, values: vec![value] };
    let mut whole = ReadRequest {
        id_field: request.id_field.or(one("id_field")),
        label_field: request.label_field.or(one("label_field")),
        per: request.per.or(one("per").and_then(|unit| unit.parse().ok())),
        sheet: request.sheet.or(one("sheet")),
        no_header: request.no_header || one("no_header").is_some(),
        skip_bad: request.skip_bad || one("skip_bad").is_some(),
        input_format: request.input_format.or(one("input_format").and_then(|it| it.parse().ok())),
        encoding: request.encoding.or(one("encoding").and_then(|name| name.parse().ok())),
        ..request
    };
    if whole.text_field.is_empty() {
        whole.text_field.extend(all("text_field"));
    }
    if whole.filters.is_empty() {
        whole.filters.extend(all("where").zip(all("is")).map(condition));
    }
    whole
}

/// With the fields that held a model's ids and labels.
pub(super) fn with_fields_of(model: &Model, options: ReadOptions) -> ReadOptions {
    let notes = model.documents().reading().cloned().unwrap_or_default();
    ReadOptions { usual_id_field: notes.id_field, usual_label_field: notes.label_field, ..options }
}

/// For documents that join a model's: also with its unit, and with ids that fit in with its own.
pub(super) fn for_additions(model: &Model, options: ReadOptions) -> ReadOptions {
    let Some(notes) = model.documents().reading() else { return options };
    let is_here =
        |folder: &str| Path::new(".").canonicalize().is_ok_and(|here| here == Path::new(folder));
    let naming = match &notes.folder {
        None => Naming::Absolute,
        Some(folder) if !notes.is_whole_folder && is_here(folder) => Naming::AsGiven,
        Some(folder) => Naming::From(folder.into()),
    };
    let default_unit = notes.unit.as_ref().and_then(|unit| unit.parse().ok());
    ReadOptions { naming, default_unit, ..with_fields_of(model, options) }
}
