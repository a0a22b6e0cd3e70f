//! From an error to a message and an exit status.

use std::fmt;
use std::io::{self, ErrorKind};

use lsa_counts::CountError;
use lsa_model::ModelError;
use lsa_plsi::PlsiError;
use lsa_svd::SvdError;

use crate::console::Console;

/// The command line is wrong, whatever the input.
#[derive(Debug)]
pub struct Usage(pub String);

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

impl Usage {
    pub fn of(error: impl ToString) -> Self {
        Self(error.to_string())
    }
}

/// Refuses the first of `flags` that was given. `why` completes "`flag` does not apply".
pub fn refuse(flags: &[(&str, bool)], why: &str) -> Result<(), Usage> {
    let given = flags.iter().find(|flag| flag.1);
    given.map_or(Ok(()), |(flag, _)| {
        Err(Usage(format!("{flag} does not apply {why}; leave it out")))
    })
}

pub fn report(error: &anyhow::Error, console: &Console) -> u8 {
    // Whoever read the output, such as `head`, has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return 0;
    }
    console.error(&message(error));
    if error.is::<Usage>() { 2 } else { 1 }
}

pub fn message(error: &anyhow::Error) -> String {
    let flags = error.downcast_ref().and_then(flags_for).map(|flags| format!(" ({flags})"));
    format!("{error:#}{}", flags.unwrap_or_default())
}

/// The libraries name the remedy; this names the flags that carry it out.
fn flags_for(error: &ModelError) -> Option<&'static str> {
    Some(match error {
        ModelError::Count(CountError::AllPruned { .. }) => "--min-df, --max-df",
        ModelError::Count(CountError::NoWords) => "check --text-field, or try --language none",
        _ if error.most_dimensions().is_some() => "-k",
        ModelError::Plsi(PlsiError::TooLittleToHoldOut) => "-k, --temper, --held-out",
        ModelError::UnmatchedDocuments { .. } => "--id-field",
        ModelError::Clusters(_) => "--clusters",
        ModelError::NoLabels => "--label-field, --labels",
        ModelError::Names(..) => "--terms, --ids",
        ModelError::Count(CountError::AllRare { .. }) => "--min-count",
        ModelError::UnsuitableStart => "--warm-start, -k",
        ModelError::Svd(SvdError::ZeroMatrix) => {
            "give more varied documents, or another --weighting"
        }
        ModelError::OverBudget { .. } => "-k, --max-terms, --memory",
        ModelError::UnknownField { .. } => "--keep-field",
        ModelError::Count(CountError::VocabularyUnused) => "--vocabulary",
        ModelError::AmbiguousDates { .. } => "--date-order dmy or mdy",
        ModelError::NotDates { .. } => "--bin",
        ModelError::Temporary(_) | ModelError::Count(CountError::Spill(_)) => "--temp-dir",
        ModelError::NoSpace => "--method",
        _ => return None,
    })
}

/// The libraries that read tables panic at some damaged files, which `lsa-io` turns into errors.
pub fn hush_foreign_panics() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !lsa_io::is_catching_panics() {
                usual(panic);
            }
        }));
    });
}
