//! The `lsa` command, as a function: arguments in, results on standard output.
//!
//! ```
//! assert_eq!(lsa_cli::run(["lsa", "--version"]), 0);
//! ```

mod args;
mod by_group;
mod commands;
mod console;
pub mod embed;
mod failure;
mod files;
mod input;
mod matrix_input;
mod memory;
mod method;
mod model_source;
mod output;
mod queries;
mod summary;
mod text_args;
mod vector_file;
mod window;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

use args::Common;
use commands::Command;
use console::Console;
use files::Files;

/// Latent semantic analysis: turns text into short vectors that carry its meaning, and uses them
/// for search, topics and neighbours.
#[derive(Parser)]
#[command(name = "lsa", version, max_term_width = 100, propagate_version = true)]
#[command(after_help = "Example:
  lsa fit notes/ -o notes.lsa
  lsa search notes.lsa \"what you are looking for\"")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

impl Cli {
    fn with_files(
        arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    ) -> Result<(Self, Files), clap::Error> {
        let mut matches = Self::command().try_get_matches_from(arguments)?;
        let files = Files::of(&matches);
        Ok((Self::from_arg_matches_mut(&mut matches)?, files))
    }
}

/// Runs a command line, whose first item is the program's name, and returns its exit status:
/// 0 on success, 1 on bad input or a failure, and 2 on bad usage.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let (Cli { command, common }, files) = match Cli::with_files(arguments) {
        Ok(parsed) => parsed,
        Err(error) => {
            error.print().ok();
            return error.exit_code() as u8;
        }
    };
    failure::hush_foreign_panics();
    let console = Console::new(common.quiet, files);
    let result = with_threads(common.threads.unwrap_or(0), || command.run(&common, &console));
    result.map_or_else(|error| failure::report(&error, &console), |()| 0)
}

/// 0 is one for each core.
fn with_threads(
    threads: u16,
    work: impl FnOnce() -> anyhow::Result<()> + Send,
) -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build()?.install(work)
}
