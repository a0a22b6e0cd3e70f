use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A file, and perhaps a line in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// `-` is standard input.
    pub path: Arc<Path>,
    /// Counted from 1.
    pub line: Option<u64>,
}

impl Place {
    pub(super) fn of(path: &Path) -> Self {
        Self { path: path.into(), line: None }
    }

    pub(super) fn at(&self, line: u64) -> Self {
        Self { path: self.path.clone(), line: Some(line) }
    }

    pub(super) fn error(&self, problem: impl Into<Problem>) -> ReadError {
        ReadError { place: self.clone(), problem: problem.into() }
    }

    pub(super) fn is_stdin(&self) -> bool {
        &*self.path == Path::new("-")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.is_stdin() {
            true => formatter.write_str("standard input")?,
            false => self.path.display().fmt(formatter)?,
        }
        self.line.map_or(Ok(()), |line| write!(formatter, ", line {line}"))
    }
}

/// What is wrong, and where.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct ReadError {
    /// Where.
    pub place: Place,
    /// What.
    pub problem: Problem,
}

impl ReadError {
    /// What to say of a file that is left out for this reason.
    pub(super) fn as_reason(&self) -> String {
        match self.problem {
            Problem::Binary => format!("{}: it is not text", self.place),
            _ => self.to_string(),
        }
    }
}

/// What is wrong with an input, and what would help.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each message says it.
pub enum Problem {
    #[error("{0}; check the path, and that it may be read")]
    Open(std::io::Error),
    #[error("reading failed: {0}; if it is compressed, check that it is whole")]
    Read(std::io::Error),
    #[error("the text is not valid {0}; name its encoding, as in --encoding windows-1252")]
    Encoding(&'static str),
    #[error("there is a zero byte, so this is not text; if it is UTF-16, use --encoding utf-16le")]
    Binary,
    #[error("the record is longer than the limit of {} MiB; split it", .0 >> 20)]
    TooLong(usize),
    #[error("the {0} is too large for the memory allowed; split it, or raise --memory")]
    OverBudget(&'static str),
    #[error(
        "it expands to more than 256 MiB plus 200 times its size; decompress it first, or save it as CSV"
    )]
    TooExpanded,
    #[error("a value is nested more than 127 levels deep; flatten it")]
    TooDeep,
    #[error("it is not a whole {format} file ({cause:.200}); save it again, without a password")]
    Damaged { format: &'static str, cause: String },
    #[error("there is no sheet `{name}`, only {}; choose one with --sheet", list(found))]
    NoSheet { name: String, found: Vec<String> },
    #[error("it needs a password; save a copy without one")]
    Encrypted,
    #[error("it has no text, and may be a scan; run it through OCR, as ocrmypdf does")]
    NoText,
    #[error(
        "{lost} of its {of} pages had no text that can be read, first page {first}; if it is a scan, run OCR"
    )]
    UnreadPages { lost: usize, first: usize, of: usize },
    #[error(
        "its pages draw far more than a file of its size should; convert it, as pdftotext does"
    )]
    TooMuchDrawing,
    #[error(
        "{0} files cannot be read as documents; save it as .docx, .xlsx, CSV, JSON Lines or text"
    )]
    Unsupported(String),
    #[error(
        "{0}; mend this line, so that the file is a JSON object a line or one array of objects"
    )]
    Json(String),
    #[error("{0}")]
    Matrix(String),
    #[error("each line must hold {0}; mend or remove this one")]
    Line(&'static str),
    #[error(
        "a quote that opens in this row is not closed where a field ends; close it, and double any quote inside the field"
    )]
    Quote,
    #[error(
        "the row has {found} fields and the header {expected}; put quotes around a field that holds the delimiter"
    )]
    Ragged { found: usize, expected: usize },
    #[error(
        "pairs need a table with the columns `a` and `b`, or lines of two texts with a tab between"
    )]
    Pairs,
    #[error("two columns are called `{0}`; rename one")]
    RepeatedField(String),
    #[error("there is no field `{name}`, {}", instead(found, flag))]
    NoField { name: String, found: Vec<String>, flag: &'static str },
    #[error("there is no field `text`, and {} all hold prose; choose one or more with --text-field", list(.0))]
    SeveralTexts(Vec<String>),
    #[error(
        "no header names a field `{0}`; if the table has no header, add --no-header, and its fields go by number from 1"
    )]
    NoHeader(String),
    #[error("a workbook needs a header row to get new columns; add one, and leave out --no-header")]
    NeedsHeader,
    #[error("the fields {} differ only in case; give the exact name with {flag}", list(found))]
    AmbiguousField { found: Vec<String>, flag: &'static str },
    #[error("the field `{name}` holds no text or number; choose another with {flag}")]
    NotText { name: String, flag: &'static str },
    #[error(
        "the id `{id}` was already used at {first}; make ids unique, or choose another --id-field"
    )]
    DuplicateId { id: String, first: Place },
    #[error("{flag} applies only to {applies_to}; leave it out")]
    DoesNotApply { flag: &'static str, applies_to: &'static str },
    #[error("it holds no documents; {0}")]
    Empty(&'static str),
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::FileTooLarge => Self::TooExpanded,
            _ => Self::Read(error),
        }
    }
}

impl Problem {
    /// Whether it spoils one record only, so that reading can go on.
    pub fn is_local(&self) -> bool {
        use Problem::*;
        matches!(
            self,
            Encoding(_)
                | Json(_)
                | Quote
                | Ragged { .. }
                | TooDeep
                | NotText { .. }
                | NoField { .. }
                | DuplicateId { .. }
        )
    }

    pub(super) fn damaged(format: &'static str, cause: impl ToString) -> Self {
        Self::Damaged { format, cause: cause.to_string() }
    }

    /// For libraries that panic at some damaged files.
    pub(super) fn unless_panic<T>(
        format: &'static str,
        read: impl FnOnce() -> Result<T, Self>,
    ) -> Result<T, Self> {
        IS_CATCHING.set(true);
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(read));
        IS_CATCHING.set(false);
        result.unwrap_or_else(|_| Err(Self::damaged(format, "its parts do not fit together")))
    }
}

thread_local! {
    static IS_CATCHING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// For a panic hook: whether a panic on this thread will become a [`Problem::Damaged`].
pub fn is_catching_panics() -> bool {
    IS_CATCHING.get()
}

/// Keeps the panic hook quiet about the panics that become a [`Problem::Damaged`].
pub fn hush_caught_panics() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !is_catching_panics() {
                usual(panic);
            }
        }));
    });
}

fn list(names: &[String]) -> String {
    const SHOWN: usize = 40;
    let mut quoted: Vec<_> = names.iter().take(SHOWN).map(|name| format!("`{name:.60}`")).collect();
    quoted.extend((names.len() > SHOWN).then(|| format!("and {} more", names.len() - SHOWN)));
    quoted.join(", ")
}

fn instead(found: &[String], flag: &str) -> String {
    match found {
        [] => "nor any other; check that it is not empty".into(),
        _ => format!("only {}; choose one with {flag}", list(found)),
    }
}
