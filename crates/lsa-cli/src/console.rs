//! Standard error: notes, warnings and progress.

use std::io::{BufWriter, IsTerminal, Write, stderr};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use lsa_core::Progress;
use lsa_io::plain_text;

use crate::embed::Host;
use crate::files::Files;

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Console {
    /// The program that runs the command, in place of a terminal.
    pub(crate) host: Option<Host>,
    pub files: Files,
    quiet: bool,
    pub started: Instant,
    bar: Mutex<Option<(&'static str, ProgressBar)>>,
}

impl Console {
    pub fn new(quiet: bool, files: Files) -> Self {
        Self { host: None, files, quiet, started: Instant::now(), bar: Mutex::default() }
    }

    pub fn note(&self, message: &str) {
        if !self.quiet {
            self.print("", message);
        }
    }

    /// Shown even under `--quiet`, since the result may not be what the user expects.
    pub fn warn(&self, message: &str) {
        match &self.host {
            Some(host) => host.outcome().warnings.push(message.into()),
            None => self.print("warning: ", message),
        }
    }

    pub fn error(&self, message: &str) {
        self.print("error: ", message);
    }

    /// Where results go.
    pub fn stdout(&self) -> BufWriter<Box<dyn Write + Send + '_>> {
        let out: Box<dyn Write + Send> = match &self.host {
            Some(host) => Box::new(host),
            None => Box::new(std::io::stdout()),
        };
        BufWriter::with_capacity(1 << 16, out)
    }

    /// The host, if `path` is this name of something that it holds.
    pub fn host_of(&self, path: &Path, name: &str) -> Option<&Host> {
        self.host.as_ref().filter(|_| path == Path::new(name))
    }

    pub fn clear_progress(&self) {
        if let Some((_, bar)) = self.bar().take() {
            bar.finish_and_clear();
        }
    }

    fn print(&self, prefix: &str, message: &str) {
        self.clear_progress();
        writeln!(stderr(), "{prefix}{}", plain_text(message)).ok();
    }

    fn bar(&self) -> MutexGuard<'_, Option<(&'static str, ProgressBar)>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.clear_progress();
    }
}

impl Progress for Console {
    fn update(
        &self,
        stage: &'static str,
        done: usize,
        total: Option<usize>,
    ) -> Result<(), lsa_core::Error> {
        if let Some(host) = &self.host {
            return host.progress.update(stage, done, total);
        }
        if self.quiet || self.started.elapsed() < PATIENCE || !stderr().is_terminal() {
            return Ok(());
        }
        if self.bar().as_ref().is_some_and(|current| current.0 != stage) {
            self.clear_progress();
        }
        let mut current = self.bar();
        let (_, bar) = current.get_or_insert_with(|| {
            let template = match (total, done) {
                (Some(_), _) => "{msg:10} {bar:32} {percent:>3}%  {elapsed}",
                (None, 0) => "{msg:10} {spinner}  {elapsed}",
                (None, _) => "{msg:10} {spinner} {human_pos}  {elapsed}",
            };
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let bar = ProgressBar::no_length().with_style(style).with_message(stage);
            bar.enable_steady_tick(Duration::from_millis(100));
            (stage, bar)
        });
        bar.update(|state| {
            state.set_len(total.unwrap_or(done) as u64);
            state.set_pos(done as u64);
        });
        Ok(())
    }
}

/// "1 term", "12,000 terms".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count as u64), if count == 1 { "" } else { "s" })
}
