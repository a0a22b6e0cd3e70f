//! How to find documents in files.

use std::path::{Path, PathBuf};

use lsa_analysis::{Condition, Relation};
use lsa_io::{Encoding, InputFormat, MatrixFormat, ReadOptions, Unit};

use super::checks::{refuse, within};
use crate::error::{Error, Result};

/// How to find documents in files and tables.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Reading documents"))]
pub struct ReadRequest {
    /// Field with the text; repeat it to join several [default: text, or the only one with prose]
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIELD"))]
    pub text_field: Vec<String>,
    /// Field with the id [default: id, or else the line number]
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIELD"))]
    pub id_field: Option<String>,
    /// Field with the label [default: label]
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIELD"))]
    pub label_field: Option<String>,
    /// Read only records with this value; repeat it for more fields, or more values of one. `search`
    /// and `similar` also take != < <= > >=, and filter a saved model by its ids, labels and kept fields
    #[cfg_attr(feature = "clap", arg(long = "where", value_name = "FIELD=VALUE"))]
    pub filters: Vec<Condition>,
    /// What a document is in plain text: sentence, line, paragraph or file [default: a line of
    /// one file, or each of several files]
    #[cfg_attr(feature = "clap", arg(long, value_name = "UNIT"))]
    pub per: Option<Unit>,
    /// The sheet of a workbook [default: the first with the text field]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub sheet: Option<String>,
    /// The table has no header; its fields go by number from 1
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_header: bool,
    /// Go on past broken records, and list them
    #[cfg_attr(feature = "clap", arg(long))]
    pub skip_bad: bool,
    /// text, html, markdown, csv, tsv, json, jsonl, xlsx, parquet, docx, pptx, odt, epub, mail, ris,
    /// bibtex, pubmed; or for counts mtx, npz, uci, lda-c, svmlight [default: by the name]
    #[cfg_attr(feature = "clap", arg(long, value_name = "FORMAT"))]
    pub input_format: Option<InputFormat>,
    /// Encoding of files without a byte-order mark, such as windows-1252 [default: utf-8]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub encoding: Option<Encoding>,
    /// What a count matrix needs beside it
    #[cfg_attr(feature = "clap", command(flatten))]
    pub matrix: MatrixRequest,
}

impl ReadRequest {
    /// Whether an option was given that only text has a use for.
    pub(crate) fn is_for_text(&self) -> bool {
        let names_field =
            !self.text_field.is_empty() || self.id_field.is_some() || self.label_field.is_some();
        names_field
            || !self.filters.is_empty()
            || self.per.is_some()
            || self.sheet.is_some()
            || self.no_header
            || self.skip_bad
    }

    /// A reader can only tell whether a field has some value.
    pub(crate) fn check_filters(&self) -> Result<()> {
        if self.filters.iter().any(|filter| filter.values.is_empty()) {
            return Err(Error::usage("a field of --where has no value, so nothing would be read"));
        }
        let has_range = self.filters.iter().any(|filter| filter.relation != Relation::Is);
        refuse(&[("--where with another sign than =", has_range)], "to reading documents")
    }

    pub(crate) fn options(&self) -> ReadOptions {
        let pairs = |Condition { field, values, .. }: &Condition| {
            values.iter().map(|value| (field.clone(), value.clone())).collect::<Vec<_>>()
        };
        ReadOptions {
            format: self.input_format,
            encoding: self.encoding,
            unit: self.per,
            text_fields: self.text_field.clone(),
            id_field: self.id_field.clone(),
            label_field: self.label_field.clone(),
            filters: self.filters.iter().flat_map(pairs).collect(),
            sheet: self.sheet.clone(),
            no_header: self.no_header,
            skip_bad: self.skip_bad,
            ..ReadOptions::default()
        }
    }
}

/// The files that name the rows and columns of a count matrix.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(
        next_help_heading = "Reading a count matrix (Matrix Market, .npz, UCI, LDA-C, SVMlight)"
    )
)]
pub struct MatrixRequest {
    /// File with the label of each document, one a line
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub labels: Option<PathBuf>,
    /// File with the name of each term, one a line
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub terms: Option<PathBuf>,
    /// File with the id of each document, one a line [default: the row number]
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub ids: Option<PathBuf>,
    /// The file's rows are terms, as R's tm writes them
    #[cfg_attr(feature = "clap", arg(long))]
    pub transpose: bool,
    /// The number of the first term in an SVMlight file [default: as the file or the model shows]
    #[cfg_attr(feature = "clap", arg(long, value_name = "0|1"))]
    pub first_term: Option<u8>,
}

impl MatrixRequest {
    /// The input, if it is a matrix. Otherwise none of these options may be given.
    pub(crate) fn file<'a>(
        &self,
        inputs: &'a [PathBuf],
        named: Option<InputFormat>,
    ) -> Result<Option<(&'a Path, MatrixFormat)>> {
        within("--first-term", self.first_term, 0..=1)?;
        let format = |path: &PathBuf| match named {
            None => MatrixFormat::of(path),
            Some(InputFormat::Matrix(format)) => Some(format),
            Some(_) => None,
        };
        match (inputs, inputs.iter().find_map(format)) {
            ([only], Some(format)) => Ok(Some((only, format))),
            (_, Some(_)) => Err(Error::usage("a count matrix must be the only input")),
            _ => refuse(
                &[(
                    "--labels, --terms, --ids, --transpose or --first-term",
                    *self != Self::default(),
                )],
                "to text",
            )
            .map(|()| None),
        }
    }
}
