//! Reading later input as a model's own documents were read.

use std::path::{Path, PathBuf};

use lsa_io::{Naming, ReadOptions, Summary, Unit};
use lsa_model::{Model, ReadingNotes};

/// What a model should remember of reading `paths`.
pub(super) fn notes(paths: &[PathBuf], options: &ReadOptions, summary: &Summary) -> ReadingNotes {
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
    }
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
