use std::path::{Path, PathBuf};

use lsa_io::{MatrixFormat, ReadOptions, Reader, Record, Table, Value, read_column_names};
use lsa_model::{Document, ReadingNotes};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::request::ReadRequest;

/// What errors call documents that are in memory.
const IN_MEMORY: &str = "<documents>";

/// Some documents, and how to read them. Strings, [`Document`]s and paths convert into it.
///
/// A string is always a text, and never the name of a file. Texts get the ids 1, 2 and so on.
#[derive(Clone, Debug)]
pub struct Input {
    source: Source,
    pub(crate) read: ReadRequest,
}

#[derive(Clone, Debug)]
enum Source {
    Files(Vec<PathBuf>),
    Table { columns: Vec<String>, rows: Vec<Vec<Value>> },
}

impl Input {
    /// Files and folders, in any form that the `lsa` command reads. `-` is standard input.
    pub fn files(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let source = Source::Files(paths.into_iter().map(Into::into).collect());
        Self { source, read: ReadRequest::default() }
    }

    /// A table that is at hand. It is read as a file with these columns would be.
    pub fn table(columns: Vec<String>, rows: Vec<Vec<Value>>) -> Self {
        Self { source: Source::Table { columns, rows }, read: ReadRequest::default() }
    }

    /// Texts that are at hand.
    pub fn texts(texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let rows = texts.into_iter().map(|text| vec![Value::Text(text.into())]);
        Self::table(vec!["text".into()], rows.collect())
    }

    /// Reads it in this way.
    pub fn read_with(self, read: ReadRequest) -> Self {
        Self { read, ..self }
    }

    /// With the text fields that a model's own documents were read from, if it names none and has those.
    pub fn read_as_for(mut self, model: &lsa_model::Model) -> Self {
        let Some(ReadingNotes { text_fields: fields, .. }) = model.documents().reading() else {
            return self;
        };
        let has_field = |field: &String| match &self.source {
            Source::Table { columns, .. } => {
                columns.iter().any(|column| column.trim().eq_ignore_ascii_case(field))
            }
            // A pipe can be read only once.
            Source::Files(paths) => paths
                .first()
                .filter(|path| path.is_file())
                .is_some_and(|path| read_column_names(path, field, &self.read.options()).is_some()),
        };
        if self.read.text_field.is_empty() && fields.iter().all(has_field) {
            self.read.text_field = fields.clone();
        }
        self
    }

    /// Reads all its documents into memory, such as a file of queries.
    pub fn into_documents(self, context: &Context) -> Result<Vec<Document>> {
        let options = self.options(context);
        self.documents(&options)
    }

    pub(crate) fn documents(self, options: &ReadOptions) -> Result<Vec<Document>> {
        let document = |Record { id, label, text }| Document { id, label, text };
        self.open(options)?.map(|record| Ok(document(record?))).collect()
    }

    pub(crate) fn paths(&self) -> &[PathBuf] {
        match &self.source {
            Source::Files(paths) => paths,
            Source::Table { .. } => &[],
        }
    }

    /// Its files, for a message that is about all of them. `None` if it is in memory.
    pub fn name(&self) -> Option<String> {
        let (first, more) = self.paths().split_first()?;
        Some(match more.len() {
            0 => first.display().to_string(),
            more => format!("{} and {more} more", first.display()),
        })
    }

    /// The file, if it is a count matrix.
    pub(crate) fn matrix_file(&self) -> Result<Option<(&Path, MatrixFormat)>> {
        self.read.matrix.file(self.paths(), self.read.input_format)
    }

    /// They pass over the job's own outputs, so that it does not read what it wrote the last time.
    pub(crate) fn options(&self, context: &Context) -> ReadOptions {
        ReadOptions { left_out: context.files.outputs.clone(), ..self.read.options() }
    }

    pub(crate) fn open(self, options: &ReadOptions) -> Result<Reader> {
        self.read.check_filters()?;
        Ok(match self.source {
            Source::Files(paths) => Reader::open(&paths, options)?,
            Source::Table { columns, rows } => Reader::of_values(IN_MEMORY, columns, rows, options),
        })
    }

    /// Reads it whole, with every row and column.
    pub(crate) fn into_table(self, options: &ReadOptions) -> Result<Table> {
        self.read.check_filters()?;
        Ok(match self.source {
            Source::Files(paths) => match &paths[..] {
                [path] => Table::read(path, options)?,
                _ => return Err(Error::usage("give one table, or one folder")),
            },
            Source::Table { columns, rows } => Table::of_values(IN_MEMORY, columns, rows, options)?,
        })
    }
}

macro_rules! input_from {
    ($($type:ty => $convert:expr,)*) => {$(
        impl From<$type> for Input {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

input_from! {
    Vec<String> => Self::texts,
    Vec<&str> => Self::texts,
    &Vec<String> => Self::texts,
    &Vec<&str> => |texts: &Vec<&str>| Self::texts(texts.iter().copied()),
    &[String] => Self::texts,
    &[&str] => |texts: &[&str]| Self::texts(texts.iter().copied()),
    PathBuf => |path| Self::files([path]),
    &Path => |path| Self::files([path]),
}

impl<const N: usize> From<[&str; N]> for Input {
    fn from(texts: [&str; N]) -> Self {
        Self::texts(texts)
    }
}

impl From<Vec<Document>> for Input {
    fn from(documents: Vec<Document>) -> Self {
        let row = |Document { id, label, text }| {
            vec![Value::Text(id), label.map_or(Value::Empty, Value::Text), Value::Text(text)]
        };
        let columns = ["id", "label", "text"].map(String::from).into();
        Self::table(columns, documents.into_iter().map(row).collect())
    }
}
