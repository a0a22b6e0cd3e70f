use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::Problem;
use crate::{MatrixFormat, UnknownName, parse_name};

/// How to find documents in files.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format of every file. By default its extension tells.
    pub format: Option<InputFormat>,
    /// The encoding of files without a byte-order mark. By default UTF-8.
    pub encoding: Option<Encoding>,
    /// What a document is in plain text. By default a line of one file, or each of several files.
    pub unit: Option<Unit>,
    /// What a document is without a `unit`, in place of that default. It may go unused.
    pub default_unit: Option<Unit>,
    /// The fields that are joined into the text. By default `text`, or else the only one with prose.
    pub text_fields: Vec<String>,
    /// By default `id`, or `_id`, or else the record's number.
    pub id_field: Option<String>,
    /// By default `label`, if there is one.
    pub label_field: Option<String>,
    /// Without an `id_field`, the field to try before `id`. It may go unused.
    pub usual_id_field: Option<String>,
    /// Without a `label_field`, the field to try before `label`. It may go unused.
    pub usual_label_field: Option<String>,
    /// How files are named in ids.
    pub naming: Naming,
    /// Fields, and the value that each must have. Values for the same field are alternatives.
    pub filters: Vec<(String, String)>,
    /// More fields, whose values [`Reader::take_kept`](crate::Reader::take_kept) gives.
    pub kept_fields: Vec<String>,
    /// Whether a kept field that no record has is empty, and no error.
    pub may_lack_kept_fields: bool,
    /// The sheet of a workbook. By default the first visible one that has the text field.
    pub sheet: Option<String>,
    /// Whether a table starts with a record. Its fields are then called `1`, `2` and so on.
    pub no_header: bool,
    /// Whether to go on past broken records, and list them in the summary.
    pub skip_bad: bool,
    /// Files to pass over in folders, such as the program's own output. The paths are canonical.
    pub left_out: Vec<PathBuf>,
    /// The bytes of memory that the whole job may take. A record, or a file that is read whole, is
    /// refused if it would take too much of that.
    pub memory: Option<u64>,
}

impl ReadOptions {
    /// An option that no file had a use for, when the files held these `units`.
    pub(super) fn unused(&self, units: &BTreeSet<Unit>, has_workbook: bool) -> Option<Problem> {
        let field_flags = [
            ("--text-field", !self.text_fields.is_empty()),
            ("--id-field", self.id_field.is_some()),
            ("--label-field", self.label_field.is_some()),
            ("--where", !self.filters.is_empty()),
            ("--keep-field", !self.kept_fields.is_empty() && !self.may_lack_kept_fields),
        ];
        let (flag, applies_to) = match field_flags.iter().find(|flag| flag.1) {
            Some(&(flag, _)) if !units.contains(&Unit::Record) => {
                (flag, "files with fields, not to plain text")
            }
            _ if self.unit.is_some_and(|unit| !units.contains(&unit)) => ("--per", "plain text"),
            _ if self.sheet.is_some() && !has_workbook => ("--sheet", ".xlsx files"),
            _ => return None,
        };
        Some(Problem::DoesNotApply { flag, applies_to })
    }
}

/// How files are named in ids. All but the first keep them apart from files that were read earlier.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Naming {
    /// By the paths that were given; in a folder that is the only input, by the path below it.
    #[default]
    Fresh,
    /// By the paths that were given.
    AsGiven,
    /// By the way to them from this canonical folder. Its subfolders are labels.
    From(PathBuf),
    /// By their whole paths. The records of one file that is named by itself have only numbers.
    Absolute,
}

/// The format of a file, once it is decompressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputFormat {
    /// Plain text.
    Text,
    /// A JSON object on each line, or one array of objects.
    Json,
    /// A table with a header, whose delimiter is a comma, tab, semicolon or bar.
    Delimited,
    /// An Excel workbook.
    Xlsx,
    /// A Parquet table.
    Parquet,
    /// A web page, of which the visible text counts.
    Html,
    /// Markdown, without its markup and the addresses of its links.
    Markdown,
    /// A PDF file that has text.
    Pdf,
    /// A Word document.
    Docx,
    /// PowerPoint slides.
    Pptx,
    /// An OpenDocument text or presentation.
    Odt,
    /// An e-book.
    Epub,
    /// One e-mail, or an mbox of them.
    Mail,
    /// References in RIS.
    Ris,
    /// References in BibTeX.
    Bibtex,
    /// References as PubMed exports them.
    Pubmed,
    /// Counts, which only [`read_matrix`](crate::read_matrix) reads.
    Matrix(MatrixFormat),
}

impl InputFormat {
    const NAMES: &[(&str, Self)] = &[
        ("text", Self::Text),
        ("jsonl", Self::Json),
        ("json", Self::Json),
        ("csv", Self::Delimited),
        ("tsv", Self::Delimited),
        ("xlsx", Self::Xlsx),
        ("parquet", Self::Parquet),
        ("html", Self::Html),
        ("markdown", Self::Markdown),
        ("pdf", Self::Pdf),
        ("docx", Self::Docx),
        ("pptx", Self::Pptx),
        ("odt", Self::Odt),
        ("epub", Self::Epub),
        ("mail", Self::Mail),
        ("ris", Self::Ris),
        ("bibtex", Self::Bibtex),
        ("pubmed", Self::Pubmed),
        ("mtx", Self::Matrix(MatrixFormat::MatrixMarket)),
        ("npz", Self::Matrix(MatrixFormat::Npz)),
        ("uci", Self::Matrix(MatrixFormat::Uci)),
        ("lda-c", Self::Matrix(MatrixFormat::LdaC)),
        ("svmlight", Self::Matrix(MatrixFormat::SvmLight)),
    ];

    /// A name that it is parsed from.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|entry| entry.1 == self).map_or("text", |entry| entry.0)
    }
}

impl FromStr for InputFormat {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        parse_name(name, Self::NAMES)
    }
}

/// What a document is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// A sentence, by Unicode's rules.
    Sentence,
    /// A line.
    Line,
    /// Lines up to a blank one.
    Paragraph,
    /// A file.
    File,
    /// A row of a table or a JSON object, which only such files have.
    Record,
}

impl Unit {
    const OF_TEXT: [(&str, Self); 4] = [
        ("sentence", Self::Sentence),
        ("line", Self::Line),
        ("paragraph", Self::Paragraph),
        ("file", Self::File),
    ];
}

impl FromStr for Unit {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        parse_name(name, &Self::OF_TEXT)
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(
            Self::OF_TEXT.iter().find(|entry| entry.1 == *self).map_or("record", |entry| entry.0),
        )
    }
}

/// A text encoding, parsed from any of its labels in the WHATWG Encoding Standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    /// A label that it is parsed from.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

impl FromStr for Encoding {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let expected = "an encoding, such as utf-8, utf-16le, windows-1252, shift_jis or gb18030";
        let found = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        found.map(Self).ok_or_else(|| UnknownName { name: name.into(), expected: expected.into() })
    }
}
