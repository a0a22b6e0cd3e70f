//! The `lsa` command, as a function: arguments in, results on standard output.
//!
//! ```
//! assert_eq!(lsa_cli::run(["lsa", "--version"]), 0);
//! ```

mod args;
mod by_group;
mod cli;
mod commands;
mod console;
mod manual;
mod model_source;
mod output;
mod session;

use std::ffi::OsString;
use std::io;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches};
use lsa_rs::{Context, Error, ErrorKind};

use cli::Cli;
use console::Console;
use session::Session;

/// Runs a command line, whose first item is the program's name, and returns its exit status:
/// 0 on success, 1 on bad input or a failure, and 2 on bad usage.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let parsed = Cli::command().try_get_matches_from(arguments).and_then(|mut matches| {
        let files = args::files_of(&matches);
        Ok((Cli::from_arg_matches_mut(&mut matches)?, files))
    });
    let (Cli { command, common }, files) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            error.print().ok();
            return error.exit_code() as u8;
        }
    };
    lsa_io::hush_caught_panics();
    let affordable_threads = lsa_rs::threads_within_address_limit();
    if affordable_threads.is_some() {
        lsa_sparse::use_one_heap();
    }
    let console = Arc::new(Console::new(common.quiet));
    let context = Context {
        seed: common.seed,
        memory: common.memory,
        temp_dir: common.temp_dir,
        observer: Some(console.clone()),
        files,
    };
    let mut session = Session { context, console };
    // 0 threads is one for each core.
    let threads = common.threads.map(usize::from).or(affordable_threads).unwrap_or(0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let result = match pool.build() {
        Ok(pool) => pool.install(|| command.run(&mut session)),
        Err(error) => {
            Err(Error::input(format!("cannot start the threads ({error}); lower --threads")))
        }
    };
    match result {
        // A closed pipe means that its reader, such as `head`, has seen enough.
        Ok(()) | Err(Error { kind: ErrorKind::Io(io::ErrorKind::BrokenPipe), .. }) => 0,
        Err(Error { kind, message }) => {
            session.console.error(&message);
            if kind == ErrorKind::Request { 2 } else { 1 }
        }
    }
}
