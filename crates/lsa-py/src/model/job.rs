//! One call of a model: its keywords, its threads, and the warnings that it gives.

use std::sync::{Arc, Mutex, PoisonError};

use lsa_core::Progress;
use lsa_rs::request::ReadRequest;
use lsa_rs::{Context, Error, Input, Message, Observer, parse_size};
use pyo3::prelude::*;

use super::cells::Documents;
use super::keywords::Keywords;
use super::requests::FromKeywords;
use crate::work::{Interrupt, exception, run, run_on};

/// The size of work that is always worth all threads.
pub const LARGE: usize = usize::MAX;

/// A result, and the warnings that came with it. Python raises those where the user's code is.
pub type Warned<T> = PyResult<(T, Vec<String>)>;

#[derive(FromPyObject)]
pub struct Job<'py>(Keywords<'py>);

impl<'py> Job<'py> {
    pub fn keywords(&mut self) -> &mut Keywords<'py> {
        &mut self.0
    }

    pub fn request<R: FromKeywords>(&mut self) -> PyResult<R> {
        R::take(&mut self.0)
    }

    /// The documents, with the keywords that say how to read them.
    pub fn input(&mut self, documents: Documents) -> PyResult<Input> {
        let read: ReadRequest = self.request()?;
        Ok(documents.into_input()?.read_with(read))
    }

    /// Takes the keywords that every call has, refuses any that is left, and does the work.
    /// `size` is a rough measure of that.
    pub fn run<T: Send>(
        self,
        py: Python,
        size: usize,
        work: impl FnOnce(Context) -> Result<T, Error> + Send,
    ) -> Warned<T> {
        let Self(mut keywords) = self;
        let context = Context {
            seed: keywords.count("seed")?,
            memory: keywords.parsed_by("memory", parse_size)?,
            temp_dir: keywords.path("temp_dir")?,
            ..Context::default()
        };
        let threads = keywords.count::<usize>("threads")?;
        // Python gets no notes, so there is nothing for this to silence.
        keywords.flag("quiet")?;
        keywords.finish()?;
        let heard = |interrupt: &Arc<Interrupt>| {
            let listener =
                Arc::new(Listener { interrupt: interrupt.clone(), warnings: Mutex::default() });
            let result = work(Context { observer: Some(listener.clone()), ..context })?;
            let mut warnings = listener.warnings.lock().unwrap_or_else(PoisonError::into_inner);
            Ok((result, std::mem::take(&mut *warnings)))
        };
        match threads {
            None => run(py, size, heard),
            Some(threads @ 1..=1024) => run_on(py, threads, heard),
            Some(_) => Err(exception(Error::usage("--threads must be from 1 to 1024").into())),
        }
    }
}

struct Listener {
    interrupt: Arc<Interrupt>,
    warnings: Mutex<Vec<String>>,
}

impl Observer for Listener {
    fn warn(&self, message: Message) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_string());
    }

    fn progress(&self, stage: &'static str, done: usize, total: Option<usize>) -> bool {
        self.interrupt.update(stage, done, total).is_ok()
    }
}
