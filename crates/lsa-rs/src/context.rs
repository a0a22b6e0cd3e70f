//! What every job shares: its seed, its memory, and who hears of its progress.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsa_core::Progress;
use lsa_model::Budget;

use crate::error::{Error, Result};
use crate::files::{Files, Product};
use crate::memory;
use crate::message::Message;

/// Hears what a job has to say beside its result.
pub trait Observer: Send + Sync {
    /// The result may not be what the user expects.
    fn warn(&self, message: Message);

    /// What was read, which defaults were chosen, and the like.
    fn note(&self, _message: Message) {}

    /// `done` of `total` units of `stage` are finished. Return `false` to cancel the job.
    fn progress(&self, _stage: &'static str, _done: usize, _total: Option<usize>) -> bool {
        true
    }
}

/// The surroundings of a job. Work runs on the caller's rayon pool.
#[derive(Clone, Default)]
pub struct Context {
    /// Seeds the solvers. By default it is 0, and in a refit the model's own.
    pub seed: Option<u64>,
    /// The bytes that a job may take: by default four fifths of what is available. A larger job
    /// spills into temporary files, or is refused.
    pub memory: Option<u64>,
    /// The folder for temporary files. By default it is the system's.
    pub temp_dir: Option<PathBuf>,
    /// Without one, notes and warnings are dropped.
    pub observer: Option<Arc<dyn Observer>>,
    /// Files to protect, beside those that a job is given.
    pub files: Files,
}

impl Context {
    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub(crate) fn budget(&self) -> Result<Budget> {
        self.budget_of(memory::allowed(self.memory))
    }

    /// [`budget`](Self::budget), for jobs that may be tiny and many.
    pub(crate) fn recent_budget(&self) -> Result<Budget> {
        if self.memory.is_some() { self.budget() } else { self.budget_of(memory::lately_allowed()) }
    }

    fn budget_of(&self, memory: u64) -> Result<Budget> {
        let temp_dir = match &self.temp_dir {
            Some(folder) if folder.is_dir() => folder.clone(),
            Some(folder) => {
                let error = Error::usage("--temp-dir must be a folder that exists");
                return Err(error.about(folder.display()));
            }
            None => std::env::temp_dir(),
        };
        Ok(Budget { memory, temp_dir })
    }

    /// The same context for a job that reads `inputs`, and writes `output` if that harms none of them.
    pub(crate) fn writing(
        &self,
        inputs: &[PathBuf],
        output: &Path,
        lists: &[&str],
        product: Product,
    ) -> Result<Self> {
        let mut context = self.clone();
        let known = &mut context.files.inputs;
        known.extend(inputs.iter().filter(|&input| !self.files.inputs.contains(input)).cloned());
        context.files.claim_with_lists(output, lists, product)?;
        Ok(context)
    }

    /// Tells the observer what was done.
    pub fn note(&self, message: impl Into<Message>) {
        if let Some(observer) = &self.observer {
            observer.note(message.into());
        }
    }

    /// Tells the observer that the result may not be what the user expects.
    pub fn warn(&self, message: impl Into<Message>) {
        if let Some(observer) = &self.observer {
            observer.warn(message.into());
        }
    }
}

impl Progress for Context {
    fn update(
        &self,
        stage: &'static str,
        done: usize,
        total: Option<usize>,
    ) -> Result<(), lsa_core::Error> {
        let goes_on = self.observer.as_ref().is_none_or(|it| it.progress(stage, done, total));
        if goes_on { Ok(()) } else { Err(lsa_core::Error::Cancelled) }
    }
}
