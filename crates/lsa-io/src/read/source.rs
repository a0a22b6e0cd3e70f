//! One file: its format, and the reader for that.

use std::path::Path;

use super::fields::Selector;
use super::lines::Lines;
use super::text::{Extracted, join};
use super::{InputFormat, Place, Problem, ReadError, ReadOptions, Rows};
use super::{delimited, header, html, json, layout, markdown};
use crate::Value;

pub(super) struct Source {
    pub place: Place,
    /// The id of the file, or the start of its records' ids.
    pub name: String,
    /// The subfolder that it is in.
    pub label: Option<String>,
    pub in_folder: bool,
    /// If it is one part of a table that fills a folder: the columns that its path stands for.
    pub partition: Option<Vec<(String, Value)>>,
    /// From [`stamp_of`](super::stamp::stamp_of), or 0.
    pub stamp: u64,
}

pub(super) enum Contents {
    Rows(Rows),
    Text(Lines),
    /// Text whose lines mean nothing, and what part of the file could not be read.
    Paragraphs(Lines, Option<ReadError>),
}

impl Source {
    pub fn named(path: &Path) -> Self {
        let name = path.display().to_string();
        Self {
            place: Place::of(path),
            name,
            label: None,
            in_folder: false,
            partition: None,
            stamp: 0,
        }
    }

    /// Whether it is a table that may have strayed into a folder of texts.
    pub fn may_be_stray(&self) -> bool {
        self.in_folder
            && matches!(&*extension(&self.place.path), "xlsx" | "xlsm" | "parquet" | "pq")
    }

    /// Whether it is one document, so that a damaged one costs the collection little.
    pub fn is_document(&self) -> bool {
        use InputFormat::{Docx, Epub, Odt, Pdf, Pptx};
        matches!(self.format(false), Ok(Some(Pdf | Docx | Pptx | Odt | Epub)))
    }

    /// Why a file of a folder is passed over, if this problem in opening it is no error.
    pub fn reason_to_skip(&self, problem: &Problem) -> Option<&'static str> {
        let is_one_of_many = self.in_folder && self.is_document();
        match problem {
            Problem::Binary | Problem::Unsupported(_) if self.in_folder => Some("binary"),
            Problem::Encrypted if is_one_of_many => Some("encrypted"),
            Problem::NoText if is_one_of_many => Some("without text"),
            Problem::Damaged { .. } if is_one_of_many => Some("damaged"),
            Problem::TooMuchDrawing | Problem::TooExpanded if is_one_of_many => Some("too large"),
            Problem::Damaged { .. } if self.may_be_stray() && self.partition.is_none() => {
                Some("binary")
            }
            Problem::NoField { .. } if self.may_be_stray() => Some("without the text field"),
            _ => None,
        }
    }

    fn format(&self, has_no_header: bool) -> Result<Option<InputFormat>, Problem> {
        Ok(Some(match &*extension(&self.place.path) {
            "jsonl" | "ndjson" | "json" => InputFormat::Json,
            "csv" | "tsv" | "tab" | "psv" => InputFormat::Delimited,
            "xlsx" | "xlsm" => InputFormat::Xlsx,
            "parquet" | "pq" => InputFormat::Parquet,
            "html" | "htm" | "xhtml" => InputFormat::Html,
            "md" | "markdown" => InputFormat::Markdown,
            "docx" | "docm" => InputFormat::Docx,
            "pptx" | "pptm" => InputFormat::Pptx,
            "odt" | "odp" => InputFormat::Odt,
            "epub" => InputFormat::Epub,
            "eml" | "mbox" => InputFormat::Mail,
            "ris" => InputFormat::Ris,
            "bib" => InputFormat::Bibtex,
            "nbib" => InputFormat::Pubmed,
            "pdf" => InputFormat::Pdf,
            _ if self.in_folder && !has_no_header => InputFormat::Text,
            other @ ("xls" | "xlsb" | "ods" | "mtx" | "npz" | "zip" | "doc" | "ppt") => {
                return Err(Problem::Unsupported(format!(".{other}")));
            }
            _ => return Ok(None),
        }))
    }

    pub fn open(
        &self,
        options: &ReadOptions,
        selector: &mut Selector,
    ) -> Result<Contents, ReadError> {
        selector.may_choose_text &= !self.may_be_stray() || self.partition.is_some();
        let place = &self.place;
        let format = options
            .format
            .map_or_else(|| self.format(options.no_header), |format| Ok(Some(format)));
        let lines = || {
            let mut lines = Lines::open(place, options.encoding)?.within(selector.memory);
            if lines.peek()?.contains(&0) { Err(place.error(Problem::Binary)) } else { Ok(lines) }
        };
        let converted = |convert: fn(&str) -> String| {
            let (first, text) = join(&mut lines()?, '\n', false)?.unwrap_or((1, String::new()));
            Lines::of_text("\n".repeat(first as usize - 1) + &convert(&text), place)
        };
        let format = format.map_err(|problem| place.error(problem))?;
        if options.no_header
            && !matches!(format, None | Some(InputFormat::Delimited | InputFormat::Xlsx))
        {
            let applies_to = "CSV, TSV and Excel files";
            return Err(place.error(Problem::DoesNotApply { flag: "--no-header", applies_to }));
        }
        let rows = match format {
            Some(InputFormat::Text) => return lines().map(Contents::Text),
            Some(InputFormat::Markdown) => return converted(markdown::text).map(Contents::Text),
            Some(InputFormat::Html) => {
                return Ok(Contents::Paragraphs(converted(html::text)?, None));
            }
            #[cfg(feature = "pdf")]
            Some(InputFormat::Pdf) => {
                let bytes = super::stream::whole(place, selector.memory)?;
                return paragraphs(super::pdf::text(&bytes, selector.memory), place);
            }
            Some(InputFormat::Json) => json::rows(lines()?, selector),
            Some(InputFormat::Delimited) => delimited::rows(lines()?, selector),
            #[cfg(feature = "xlsx")]
            Some(InputFormat::Xlsx) => super::xlsx::rows(place, options.sheet.as_deref(), selector),
            #[cfg(feature = "parquet")]
            Some(InputFormat::Parquet) => {
                super::parquet::rows(place, self.partition.as_deref().unwrap_or_default(), selector)
            }
            #[cfg(feature = "documents")]
            Some(
                format @ (InputFormat::Docx
                | InputFormat::Pptx
                | InputFormat::Odt
                | InputFormat::Epub),
            ) => {
                let bytes = super::stream::whole(place, selector.memory)?;
                let text = super::documents::office::text(&bytes, format, selector.memory);
                return paragraphs(text, place);
            }
            #[cfg(feature = "documents")]
            Some(InputFormat::Mail) => {
                let bytes = super::stream::whole(place, selector.memory)?;
                super::documents::mail::rows(&bytes).map_err(|problem| place.error(problem))
            }
            #[cfg(feature = "documents")]
            Some(format @ (InputFormat::Ris | InputFormat::Bibtex | InputFormat::Pubmed)) => {
                let (_, text) = join(&mut lines()?, '\n', false)?.unwrap_or_default();
                super::documents::references::rows(&text, format)
                    .map_err(|problem| place.error(problem))
            }
            Some(other) => Err(place.error(Problem::Unsupported(format!("{other:?}")))),
            None => {
                let mut lines = lines()?;
                let start = lines.peek()?;
                let is_named_text = matches!(&*extension(&place.path), "txt" | "text");
                if !is_named_text && json::starts_with_object(start) {
                    json::rows(lines, selector)
                } else if options.no_header
                    || (options.unit.is_none() && header::starts_tab_table(start, selector))
                {
                    delimited::rows(lines, selector)
                } else {
                    return Ok(Contents::Text(lines));
                }
            }
        };
        let mut rows = rows?;
        layout::settle(&mut rows, selector, place)?;
        Ok(Contents::Rows(rows))
    }
}

#[cfg_attr(not(any(feature = "documents", feature = "pdf")), expect(dead_code))]
fn paragraphs(extracted: Result<Extracted, Problem>, place: &Place) -> Result<Contents, ReadError> {
    let Extracted { text, has_pages, left_out } =
        extracted.map_err(|problem| place.error(problem))?;
    let mut lines = Lines::of_text(text, place)?;
    lines.has_pages = has_pages;
    Ok(Contents::Paragraphs(lines, left_out.map(|problem| place.error(problem))))
}

/// The file's name in lower case, without the extension of its compression.
pub(super) fn bare_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [".gz", ".zst", ".zstd"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name).into()
}

pub(super) fn extension(path: &Path) -> String {
    bare_name(path).rsplit_once('.').map_or("", |parts| parts.1).into()
}
