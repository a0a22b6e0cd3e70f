//! One error for everything: its cause, its place, and the options that would help.

use std::path::Path;
use std::{fmt, io};

use lsa_analysis::AnalysisError;
use lsa_counts::CountError;
use lsa_io::{Problem, ReadError};
use lsa_model::ModelError;
use lsa_plsi::PlsiError;
use lsa_store::StoreError;
use lsa_svd::SvdError;

use crate::message::Message;

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// The cause, the place and the remedy.
    pub message: Message,
}

/// The kinds of [`Error`] that a program may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request is wrong, whatever the input.
    Request,
    /// The documents or the model do not allow it.
    Input,
    /// It would take more memory than is allowed.
    Memory,
    /// The system refused.
    Io(io::ErrorKind),
}

impl Error {
    /// An error in the request.
    pub fn usage(message: impl ToString) -> Self {
        Self { kind: ErrorKind::Request, message: message.to_string().into() }
    }

    /// An error in the input.
    pub fn input(message: impl ToString) -> Self {
        Self { kind: ErrorKind::Input, message: message.to_string().into() }
    }

    /// Puts the name of a file or a model in front.
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: self.message.about(subject), ..self }
    }

    pub(crate) fn because(self, failure: &str) -> Self {
        Self { message: self.message.because(failure), ..self }
    }

    /// Says that a file could not be written because of this.
    pub fn writing(self, path: &Path) -> Self {
        let remedy = "check its folder, the permissions and the free space";
        self.about(format_args!("cannot write {} ({remedy})", path.display()))
    }

    fn with_causes(kind: ErrorKind, error: &dyn std::error::Error, options: Option<&str>) -> Self {
        let chain = std::iter::successors(Some(error), |error| error.source());
        let mut text = chain.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        text.extend(options.map(|options| format!(" ({options})")));
        Self { kind, message: text.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl std::error::Error for Error {}

/// Names the subject of a failure, if it has one.
pub(crate) fn about<T>(
    subject: Option<impl fmt::Display>,
    result: Result<T, impl Into<Error>>,
) -> Result<T> {
    result.map_err(|error| match subject {
        Some(subject) => error.into().about(subject),
        None => error.into(),
    })
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::with_causes(ErrorKind::Io(error.kind()), &error, None)
    }
}

impl From<lsa_core::Error> for Error {
    fn from(error: lsa_core::Error) -> Self {
        ModelError::from(error).into()
    }
}

impl From<ReadError> for Error {
    fn from(ReadError { place, problem }: ReadError) -> Self {
        let kind = match &problem {
            Problem::Open(cause) => ErrorKind::Io(cause.kind()),
            Problem::OverBudget(_) => ErrorKind::Memory,
            _ => ErrorKind::Input,
        };
        Self::with_causes(kind, &problem, None).about(place)
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        let error = match error {
            ModelError::Input(cause) => match cause.downcast::<ReadError>() {
                Ok(cause) => return (*cause).into(),
                Err(other) => ModelError::Input(other),
            },
            other => other,
        };
        let kind = match &error {
            ModelError::Store(StoreError::Io(cause))
            | ModelError::Temporary(cause)
            | ModelError::Count(CountError::Spill(cause)) => ErrorKind::Io(cause.kind()),
            ModelError::OverBudget { .. } | ModelError::Count(CountError::TooManyNgrams { .. }) => {
                ErrorKind::Memory
            }
            _ => ErrorKind::Input,
        };
        Self::with_causes(kind, &error, options_for(&error))
    }
}

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        let options = match error {
            AnalysisError::Model(error) => return error.into(),
            AnalysisError::UnmatchedDocuments { .. } => Some("--id-field"),
            AnalysisError::AmbiguousDates { .. } => Some("--date-order dmy or mdy"),
            AnalysisError::NotDates { .. } => Some("--bin"),
            _ => None,
        };
        Self::with_causes(ErrorKind::Input, &error, options)
    }
}

/// The libraries name the remedy; this names the options that carry it out.
fn options_for(error: &ModelError) -> Option<&'static str> {
    Some(match error {
        ModelError::Count(CountError::AllPruned { .. }) => "--min-df, --max-df",
        ModelError::Count(CountError::NoWords) => "check --text-field, or try --language none",
        _ if error.most_dimensions().is_some() => "-k",
        ModelError::Plsi(PlsiError::TooLittleToHoldOut) => "-k, --temper, --held-out",
        ModelError::Clusters(_) => "--clusters",
        ModelError::NoLabels => "--label-field, --labels",
        ModelError::Names(..) => "--terms, --ids",
        ModelError::Count(CountError::AllRare { .. }) => "--min-count",
        ModelError::UnsuitableStart => "--warm-start, -k",
        ModelError::Svd(SvdError::ZeroMatrix) => {
            "give more varied documents, or another --weighting"
        }
        ModelError::OverBudget { .. } => "-k, --max-terms, --memory",
        ModelError::Count(CountError::TooManyNgrams { .. }) => "--max-terms, --ngrams, --memory",
        ModelError::UnknownField { .. } => "--keep-field",
        ModelError::Count(CountError::VocabularyUnused) => "--vocabulary",
        ModelError::Temporary(_) | ModelError::Count(CountError::Spill(_)) => "--temp-dir",
        ModelError::NoSpace => "--method",
        _ => return None,
    })
}
