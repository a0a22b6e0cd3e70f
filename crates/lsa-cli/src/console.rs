//! Standard error: notes, warnings and progress.

use std::io::{IsTerminal, Write, stderr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use lsa_io::plain_text;
use lsa_rs::{Message, Observer};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Console {
    quiet: bool,
    started: Instant,
    bar: Mutex<Option<(&'static str, ProgressBar)>>,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, started: Instant::now(), bar: Mutex::default() }
    }

    pub fn error(&self, message: &Message) {
        self.print("error: ", message);
    }

    pub fn clear_progress(&self) {
        if let Some((_, bar)) = self.bar().take() {
            bar.finish_and_clear();
        }
    }

    fn print(&self, prefix: &str, message: &Message) {
        self.clear_progress();
        writeln!(stderr(), "{prefix}{}", plain_text(&message.for_command())).ok();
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

impl Observer for Console {
    /// A warning is shown even under `--quiet`.
    fn warn(&self, message: Message) {
        self.print("warning: ", &message);
    }

    fn note(&self, message: Message) {
        if !self.quiet {
            self.print("", &message);
        }
    }

    fn progress(&self, stage: &'static str, done: usize, total: Option<usize>) -> bool {
        if self.quiet || self.started.elapsed() < PATIENCE || !stderr().is_terminal() {
            return true;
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
        true
    }
}
