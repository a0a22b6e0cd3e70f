//! One module for each command: its arguments, and what it prints.

mod counts;
mod fit;
mod info;
mod search;
mod topics;
mod transform;

use anyhow::Result;
use clap::Subcommand;

use crate::args::Common;
use crate::console::Console;

#[derive(Subcommand)]
pub enum Command {
    Fit(fit::Fit),
    Info(info::Info),
    Topics(topics::Topics),
    Search(search::Search),
    Similar(search::Similar),
    Transform(transform::Transform),
    Counts(counts::Counts),
}

impl Command {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        match self {
            Self::Fit(command) => command.run(common, console),
            Self::Info(command) => command.run(common, console),
            Self::Topics(command) => command.run(common, console),
            Self::Search(command) => command.run(common, console),
            Self::Similar(command) => command.run(common, console),
            Self::Transform(command) => command.run(common, console),
            Self::Counts(command) => command.run(console),
        }
    }
}
