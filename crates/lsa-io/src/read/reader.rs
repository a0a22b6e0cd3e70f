//! All inputs as one stream of records with unique ids.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use super::ahead::{Ahead, Opened};
use super::fields::Selector;
use super::ids::Ids;
use super::source::{Contents, Source};
use super::stamp::stamp_of;
use super::{
    Entry, Items, Naming, Origin, Place, Problem, ReadError, ReadOptions, Rows, Unit, Workbook,
    folder, layout, naming, text,
};
use crate::Value;

/// Broken records whose messages are kept.
const LISTED: usize = 1000;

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
    /// What was left out, by reason: files of a folder, sheets, and broken records.
    pub skipped: BTreeMap<&'static str, u64>,
    /// The place and the problem of the first 1,000 broken records that were skipped.
    pub broken: Vec<String>,
    /// The first 1,000 files that could not be read, or only in part, each with the reason.
    pub unread: Vec<String>,
    /// The columns that were taken for the text, in tables that had no field of that name.
    pub chosen_text: BTreeSet<String>,
    /// Whether some id was made of a file's name.
    pub has_paths_as_ids: bool,
}

/// An iterator over the records of files, folders and standard input. It ends at the first
/// error that it does not skip.
pub struct Reader {
    options: ReadOptions,
    first_input: Place,
    sources: Ahead,
    /// One file, named by itself: its records are lines, and their numbers are ids enough.
    is_single: bool,
    /// Whether some files were passed over, so that it is no fault if the rest hold nothing.
    is_partial: bool,
    current: Option<(Source, Items<Entry>, Unit)>,
    ids: Ids,
    /// Each file that was opened, after how many ids.
    files: Vec<(usize, Place)>,
    kept: Vec<Vec<String>>,
    page: Option<u32>,
    has_workbook: bool,
    /// If all records turn out to be broken, this says why.
    first_skipped: Option<ReadError>,
    summary: Summary,
    first_number: u64,
    is_done: bool,
}

impl Reader {
    /// Lists the files. `-` is standard input.
    pub fn open(inputs: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self, ReadError> {
        let mut sources = Vec::new();
        let mut summary = Summary::default();
        let mut has_pipe = false;
        for path in inputs.iter().map(AsRef::as_ref) {
            let place = Place::of(path);
            let failed = |error| place.error(Problem::Open(error));
            let mut found = if !place.is_stdin() && path.metadata().map_err(failed)?.is_dir() {
                let is_only = inputs.len() == 1 && options.naming == Naming::Fresh;
                folder::sources(path, is_only, &options.left_out, &mut summary.skipped)?
            } else {
                vec![Source::named(path)]
            };
            has_pipe |= place.is_stdin() || !(path.is_file() || path.is_dir());
            if !has_pipe {
                naming::rename(&mut found, path, &options.naming).map_err(failed)?;
            }
            sources.append(&mut found);
        }
        let joins_files = matches!(options.naming, Naming::AsGiven | Naming::From(_)) && !has_pipe;
        let mut options = options.clone();
        // A pipe has no name of its own, so each would take the place of the last.
        options
            .default_unit
            .take_if(|unit| *unit == Unit::File && has_pipe && options.naming != Naming::Fresh);
        Ok(Self {
            first_input: Place::of(inputs.first().map_or(Path::new(""), AsRef::as_ref)),
            is_single: !joins_files && matches!(&sources[..], [only] if !only.in_folder),
            sources: Ahead::new(sources),
            is_partial: false,
            current: None,
            ids: Ids::default(),
            files: Vec::new(),
            kept: vec![Vec::new(); options.kept_fields.len()],
            page: None,
            has_workbook: false,
            first_skipped: None,
            summary,
            first_number: 0,
            is_done: false,
            options,
        })
    }

    /// Reads a table that is at hand, as if it were a file called `name`. Each row has a value for each column.
    pub fn of_values(
        name: &str,
        columns: Vec<String>,
        rows: Vec<Vec<Value>>,
        options: &ReadOptions,
    ) -> Self {
        let source = Source::named(Path::new(name));
        let mut reader = Self {
            first_input: source.place.clone(),
            is_single: true,
            files: vec![(0, source.place.clone())],
            ..Self::open(&[""; 0], options).expect("there is no file to list")
        };
        let mut selector = Selector::new(options);
        let mut rows = Rows::of_values(columns, rows);
        let entries = match layout::settle(&mut rows, &mut selector, &source.place) {
            Ok(()) => reader.entries_of(rows, selector, &source.place),
            Err(error) => Box::new(std::iter::once(Err(error))),
        };
        Self { current: Some((source, entries, Unit::Record)), ..reader }
    }

    /// Makes the ids that are only numbers of lines go on after `highest`, and not from 1.
    pub fn numbered_after(self, highest: u64) -> Self {
        Self { first_number: highest, ..self }
    }

    /// Notes the state of each file before it is read, for [`stamp`](Self::stamp). One file that is
    /// named by itself gets none.
    pub fn stamped(mut self) -> Self {
        if !self.is_single {
            self.sources.waiting.par_iter_mut().for_each(|file| file.stamp = stamp_of(file));
        }
        self
    }

    /// Leaves out the [stamped](Self::stamped) files that are known, and returns their stamps.
    pub fn pass_over(&mut self, is_known: impl Fn(u64) -> bool) -> Vec<u64> {
        let is_known = |stamp: u64| stamp != 0 && is_known(stamp);
        let stamps = self.sources.waiting.iter().map(|file| file.stamp);
        let known: Vec<_> = stamps.filter(|&stamp| is_known(stamp)).collect();
        self.sources.waiting.retain(|file| !is_known(file.stamp));
        self.is_partial |= !known.is_empty();
        known
    }

    /// A number for the name, size and times of the last record's file, or 0.
    pub fn stamp(&self) -> u64 {
        self.current.as_ref().map_or(0, |current| current.0.stamp)
    }

    /// What has been read so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// For each of the options' kept fields, its value in each record so far.
    pub fn take_kept(&mut self) -> Vec<Vec<String>> {
        self.kept.iter_mut().map(std::mem::take).collect()
    }

    /// The page or slide on which the last record starts, if it is a part of a file that has them.
    /// In a record that is a whole file, a form feed ends each page.
    pub fn page(&self) -> Option<u32> {
        self.page
    }

    fn next_record(&mut self) -> Result<Option<Record>, ReadError> {
        loop {
            let result = match &mut self.current {
                None => match self.sources.next(&self.options) {
                    None => return self.finish().map(|()| None),
                    Some(opened) => self.start(opened).map(|()| None),
                },
                Some((_, entries, _)) => match entries.next() {
                    None => Ok(self.current.take().and(None)),
                    Some(entry) => entry.and_then(|entry| self.identify(entry)).map(Some),
                },
            };
            match result {
                Ok(None) => {}
                Ok(record) => return Ok(record),
                Err(error) => self.skip(error)?,
            }
        }
    }

    fn count_skipped(&mut self, reason: &'static str, count: u64) {
        if count > 0 {
            *self.summary.skipped.entry(reason).or_default() += count;
        }
    }

    fn name_unread(&mut self, reason: Option<String>) {
        let has_room = self.summary.unread.len() < LISTED;
        self.summary.unread.extend(reason.filter(|_| has_room));
    }

    fn start(&mut self, opened: Opened) -> Result<(), ReadError> {
        let Opened { source, selector, contents } = opened;
        let unit = |alone| {
            self.options.unit.or(self.options.default_unit).unwrap_or(if self.is_single {
                alone
            } else {
                Unit::File
            })
        };
        let of_text = |lines, unit| (text::entries(lines, unit), unit);
        let (entries, unit) = match contents {
            Ok(Contents::Text(lines)) => of_text(lines, unit(Unit::Line)),
            Ok(Contents::Paragraphs(lines, left_out)) => {
                let unit = unit(Unit::Paragraph);
                self.name_unread(left_out.map(|error| format!("part of {error}")));
                of_text(lines, unit)
            }
            Ok(Contents::Rows(rows)) => {
                (self.entries_of(rows, selector, &source.place), Unit::Record)
            }
            Err(error) => {
                let Some(reason) = source.reason_to_skip(&error.problem) else { return Err(error) };
                self.count_skipped(reason, 1);
                self.name_unread(Some(error.as_reason()));
                let says_why = !matches!(error.problem, Problem::Binary);
                self.first_skipped = self.first_skipped.take().or(says_why.then_some(error));
                return Ok(());
            }
        };
        self.files.push((self.ids.len(), source.place.clone()));
        self.current = Some((source, entries, unit));
        Ok(())
    }

    fn entries_of(&mut self, rows: Rows, selector: Selector, place: &Place) -> Items<Entry> {
        if let Origin::Workbook(Workbook { other_sheets, .. }) = rows.origin {
            self.has_workbook = true;
            self.count_skipped("other sheets (see --sheet)", other_sheets as u64);
        }
        self.count_skipped("of the survey's header rows", rows.further_headers);
        self.summary.chosen_text.extend(rows.chosen_text);
        selector.entries(rows.rows, place.clone())
    }

    fn identify(&mut self, entry: Entry) -> Result<Record, ReadError> {
        let (source, _, unit) = self.current.as_ref().expect("the entry came from it");
        let Entry { line, number, id, label, text, kept, page } = entry;
        self.page = page;
        self.summary.has_paths_as_ids |= id.is_none() && (*unit == Unit::File || !self.is_single);
        let id = id.unwrap_or_else(|| match unit {
            Unit::File => source.name.clone(),
            _ if self.is_single => number.saturating_add(self.first_number).to_string(),
            _ => format!("{}:{number}", source.name),
        });
        if let Err((index, first_line)) = self.ids.insert(&id, line) {
            let file = &self.files[self.files.partition_point(|file| file.0 <= index) - 1];
            let first = file.1.at(first_line);
            return Err(source.place.at(line).error(Problem::DuplicateId { id, first }));
        }
        let mut kept = kept.into_iter();
        self.kept.iter_mut().for_each(|column| column.push(kept.next().unwrap_or_default()));
        self.summary.documents += 1;
        self.summary.units.insert(*unit);
        Ok(Record { id, label: label.or_else(|| source.label.clone()), text })
    }

    /// Notes an error that may be skipped, and returns any other.
    fn skip(&mut self, error: ReadError) -> Result<(), ReadError> {
        // An error without a line is one of a whole file, such as a misspelt field.
        let is_record = error.problem.is_local() && error.place.line.is_some();
        let is_whole_file =
            !self.is_single && matches!(self.current, None | Some((.., Unit::File)));
        if !(self.options.skip_bad && (is_record || is_whole_file)) {
            return Err(error);
        }
        self.count_skipped("broken", 1);
        if self.summary.broken.len() < LISTED {
            self.summary.broken.push(error.to_string());
        }
        self.first_skipped.get_or_insert(error);
        Ok(())
    }

    /// Refuses an empty input, and options that no file had a use for.
    fn finish(&mut self) -> Result<(), ReadError> {
        if self.is_partial {
            return Ok(());
        }
        if let Some(error) = self.first_skipped.take().filter(|_| self.summary.documents == 0) {
            return Err(error);
        }
        let units = &self.summary.units;
        let problem = if !units.is_empty() {
            self.options.unused(units, self.has_workbook)
        } else if self.options.filters.is_empty() {
            Some(Problem::Empty("give a file or folder with some text"))
        } else {
            Some(Problem::Empty("check the values given to --where"))
        };
        problem.map_or(Ok(()), |problem| Err(self.first_input.error(problem)))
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
