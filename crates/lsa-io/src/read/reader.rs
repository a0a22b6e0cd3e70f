//! All inputs as one stream of records with unique ids.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::source::Source;
use super::{Entries, Entry, Place, Problem, ReadError, ReadOptions, Unit, folder};

/// A document as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// From the id field; or else the file's path, the record's number, or `path:number`.
    pub id: String,
    /// From the label field, or else the subfolder.
    pub label: Option<String>,
    /// The text fields, joined.
    pub text: String,
}

/// What a [`Reader`] has read so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Records given.
    pub documents: u64,
    /// What a document was.
    pub units: BTreeSet<Unit>,
    /// Files of a folder that were left out, by reason.
    pub skipped: BTreeMap<&'static str, u64>,
}

/// An iterator over the records of files, folders and standard input. It ends at its first error.
pub struct Reader {
    options: ReadOptions,
    first_input: Place,
    sources: std::vec::IntoIter<Source>,
    /// One file, named by itself: its records are lines, and their numbers are ids enough.
    is_single: bool,
    current: Option<(Source, Entries, Unit)>,
    ids: HashMap<String, Place>,
    summary: Summary,
    first_number: u64,
    is_done: bool,
}

impl Reader {
    /// Lists the files. `-` is standard input.
    pub fn open(inputs: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self, ReadError> {
        let (mut sources, mut summary) = (Vec::new(), Summary::default());
        for path in inputs.iter().map(AsRef::as_ref) {
            let place = Place::of(path);
            if !place.is_stdin()
                && path.metadata().map_err(|error| place.error(Problem::Open(error)))?.is_dir()
            {
                sources.extend(folder::sources(path, inputs.len() == 1, &mut summary.skipped)?);
            } else {
                sources.push(Source {
                    place,
                    name: path.display().to_string(),
                    label: None,
                    in_folder: false,
                });
            }
        }
        Ok(Self {
            options: options.clone(),
            first_input: Place::of(inputs.first().map_or(Path::new(""), AsRef::as_ref)),
            is_single: matches!(&sources[..], [only] if !only.in_folder),
            sources: sources.into_iter(),
            current: None,
            ids: HashMap::new(),
            summary,
            first_number: 0,
            is_done: false,
        })
    }

    /// Makes the ids that are only numbers of lines go on after `highest`, and not from 1.
    pub fn numbered_after(self, highest: u64) -> Self {
        Self { first_number: highest, ..self }
    }

    /// What has been read so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    fn next_record(&mut self) -> Result<Option<Record>, ReadError> {
        loop {
            let Some((source, entries, unit)) = &mut self.current else {
                let Some(source) = self.sources.next() else { return self.finish().map(|()| None) };
                let default_unit = if self.is_single { Unit::Line } else { Unit::File };
                match source.open(&self.options, self.options.unit.unwrap_or(default_unit)) {
                    Ok((entries, unit)) => self.current = Some((source, entries, unit)),
                    Err(ReadError { problem: Problem::Binary, .. }) if source.in_folder => {
                        *self.summary.skipped.entry("binary").or_default() += 1;
                    }
                    Err(error) => return Err(error),
                }
                continue;
            };
            let Some(Entry { line, number, id, label, text }) = entries.next().transpose()? else {
                self.current = None;
                continue;
            };
            let id = id.unwrap_or_else(|| match unit {
                Unit::File => source.name.clone(),
                _ if self.is_single => number.saturating_add(self.first_number).to_string(),
                _ => format!("{}:{number}", source.name),
            });
            let place = source.place.at(line);
            match self.ids.entry(id.clone()) {
                Occupied(first) => {
                    return Err(place.error(Problem::DuplicateId { id, first: first.remove() }));
                }
                Vacant(slot) => slot.insert(place),
            };
            self.summary.documents += 1;
            self.summary.units.insert(*unit);
            return Ok(Some(Record { id, label: label.or_else(|| source.label.clone()), text }));
        }
    }

    /// Refuses an empty input, and options that no file had a use for.
    fn finish(&self) -> Result<(), ReadError> {
        let ReadOptions { text_fields, id_field, label_field, filters, unit, .. } = &self.options;
        let units = &self.summary.units;
        let field_flags = [
            ("--text-field", !text_fields.is_empty()),
            ("--id-field", id_field.is_some()),
            ("--label-field", label_field.is_some()),
            ("--where", !filters.is_empty()),
        ];
        let problem = match field_flags.iter().find(|flag| flag.1) {
            _ if units.is_empty() && !filters.is_empty() => {
                Problem::Empty("check the values given to --where")
            }
            _ if units.is_empty() => Problem::Empty("give a file or folder with some text"),
            Some(&(flag, _)) if !units.contains(&Unit::Record) => {
                Problem::DoesNotApply { flag, applies_to: "files with fields, not to plain text" }
            }
            _ if unit.is_some_and(|unit| !units.contains(&unit)) => {
                Problem::DoesNotApply { flag: "--per", applies_to: "plain text" }
            }
            _ => return Ok(()),
        };
        Err(self.first_input.error(problem))
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let item = self.next_record().transpose();
        self.is_done = !matches!(item, Some(Ok(_)));
        item
    }
}
