//! The commands for a program that holds the model and the documents itself, as Python does.
//!
//! ```
//! use std::sync::Arc;
//!
//! use lsa_cli::embed::{Call, DOCUMENTS, MODEL};
//! use lsa_io::Value;
//!
//! let rows = ["cats purr", "stocks fell"].map(|text| vec![Value::Text(text.into())]);
//! let call = Call { columns: vec!["text".into()], rows: rows.into(), ..Call::default() };
//! let model = call.run(&["fit", DOCUMENTS, "-o", MODEL], Arc::new(lsa_core::Silent))?.model;
//!
//! let call = Call { model: model.map(Arc::new), ..Call::default() };
//! let found = call.run(&["search", MODEL, "cats", "--format", "jsonl"], Arc::new(lsa_core::Silent))?;
//! assert!(found.output.starts_with(br#"{"query":"cats","rank":1,"id":"1""#));
//! # Ok::<(), lsa_cli::embed::Failure>(())
//! ```

use std::ffi::OsStr;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lsa_core::Progress;
use lsa_io::{Problem, ReadError, ReadOptions, Reader, Table, Value};
use lsa_model::{Model, ModelError};
use lsa_store::StoreError;

use crate::console::Console;
use crate::failure::{self, Usage};
pub use crate::output::save_in_turn as save;
use crate::{Cli, with_threads};

/// As a path: the call's model, or where a new one is to go.
pub const MODEL: &str = "<model>";
/// As a path: the call's table.
pub const DOCUMENTS: &str = "<documents>";

/// What a command may use in place of files.
#[derive(Default)]
pub struct Call {
    /// [`MODEL`].
    pub model: Option<Arc<Model>>,
    /// The names of the fields of [`DOCUMENTS`].
    pub columns: Vec<String>,
    /// Its records.
    pub rows: Vec<Vec<Value>>,
}

/// What a command gave.
#[derive(Default)]
pub struct Outcome {
    /// What it would have printed.
    pub output: Vec<u8>,
    /// What it would have warned of.
    pub warnings: Vec<String>,
    /// What it saved as [`MODEL`].
    pub model: Option<Model>,
}

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// As the command would print it.
    pub message: String,
    /// If the system refused something.
    pub io: Option<io::ErrorKind>,
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let of_reading = |error: &ReadError| match &error.problem {
            Problem::Open(cause) => Some(cause.kind()),
            _ => None,
        };
        let io = error.chain().find_map(|cause| match cause.downcast_ref() {
            Some(ModelError::Store(StoreError::Io(cause))) => Some(cause.kind()),
            Some(ModelError::Input(cause)) => of_reading(cause.downcast_ref()?),
            _ => cause
                .downcast_ref()
                .map(io::Error::kind)
                .or_else(|| of_reading(cause.downcast_ref()?)),
        });
        Self { message: failure::message(&error), io }
    }
}

impl Call {
    /// Runs a command line, without the program's name, on the caller's threads unless it names a number.
    pub fn run(
        self,
        arguments: &[impl AsRef<OsStr>],
        progress: Arc<dyn Progress + Send>,
    ) -> Result<Outcome, Failure> {
        let line = [OsStr::new("lsa")].into_iter().chain(arguments.iter().map(AsRef::as_ref));
        let (Cli { command, common }, files) = Cli::with_files(line).map_err(|error| {
            let text = error.to_string();
            let text = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            Failure { message: text.trim().into(), io: None }
        })?;
        failure::hush_foreign_panics();
        let mut console = Console::new(true, files);
        console.host = Some(Host { call: self.into(), progress, outcome: Mutex::default() });
        match common.threads {
            Some(threads) => with_threads(threads, || command.run(&common, &console))?,
            None => command.run(&common, &console)?,
        }
        Ok(console
            .host
            .as_ref()
            .map(|host| std::mem::take(&mut *host.outcome()))
            .unwrap_or_default())
    }
}

/// A [`Call`] under way.
pub(crate) struct Host {
    call: Mutex<Call>,
    pub progress: Arc<dyn Progress + Send>,
    outcome: Mutex<Outcome>,
}

impl Host {
    fn call(&self) -> MutexGuard<'_, Call> {
        self.call.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn outcome(&self) -> MutexGuard<'_, Outcome> {
        self.outcome.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn model(&self) -> Result<Arc<Model>, Usage> {
        self.call().model.clone().ok_or_else(|| Usage("no model was given".into()))
    }

    pub fn table(&self, options: &ReadOptions) -> Result<Table, ReadError> {
        let mut call = self.call();
        Table::of_values(DOCUMENTS, call.columns.clone(), std::mem::take(&mut call.rows), options)
    }

    pub fn reader(&self, options: &ReadOptions) -> Reader {
        let mut call = self.call();
        Reader::of_values(DOCUMENTS, call.columns.clone(), std::mem::take(&mut call.rows), options)
    }
}

impl Write for &Host {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outcome().output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
