//! The command line as a whole.

use clap::{CommandFactory, Parser, Subcommand};
use lsa_rs::Result;

use crate::args::Common;
use crate::session::Session;
use crate::{commands, manual};

/// Latent semantic analysis: turns text into short vectors that carry its meaning, and uses them
/// for search, topics and neighbours.
#[derive(Parser)]
#[command(name = "lsa", version, max_term_width = 100, propagate_version = true)]
#[command(after_help = "Example:
  lsa fit notes/ -o notes.lsa
  lsa search notes.lsa \"what you are looking for\"")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    Fit(commands::fit::Fit),
    Words(commands::words::Words),
    Add(commands::update::Add),
    Remove(commands::update::Remove),
    Sync(commands::update::Sync),
    Info(commands::info::Info),
    Topics(commands::topics::Topics),
    Search(commands::search::Search),
    Similar(commands::similar::Similar),
    Transform(commands::transform::Transform),
    Cluster(commands::cluster::Cluster),
    Classify(commands::classify::Classify),
    Annotate(commands::annotate::Annotate),
    Codebook(commands::codebook::Codebook),
    Duplicates(commands::duplicates::Duplicates),
    Similarity(commands::similarity::Similarity),
    Keywords(commands::keywords::Keywords),
    Cohesion(commands::cohesion::Cohesion),
    Counts(commands::counts::Counts),
    Collocations(commands::collocations::Collocations),
    Export(commands::export::Export),
    Eval(commands::eval::Eval),
    Compare(commands::compare::Compare),
    Report(commands::report::Report),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    pub fn run(self, session: &mut Session) -> Result<()> {
        match self {
            Self::Fit(command) => command.run(session),
            Self::Info(command) => command.run(session),
            Self::Topics(command) => command.run(session),
            Self::Search(command) => command.run(session),
            Self::Similar(command) => command.run(session),
            Self::Transform(command) => command.run(session),
            Self::Cluster(command) => command.run(session),
            Self::Classify(command) => command.run(session),
            Self::Annotate(command) => command.run(session),
            Self::Codebook(command) => command.run(session),
            Self::Duplicates(command) => command.run(session),
            Self::Similarity(command) => command.run(session),
            Self::Keywords(command) => command.run(session),
            Self::Cohesion(command) => command.run(session),
            Self::Report(command) => command.run(session),
            Self::Completions(command) => command.run(Cli::command()),
            Self::Man(command) => command.run(Cli::command()),
            Self::Eval(command) => command.run(session),
            Self::Compare(command) => command.run(session),
            Self::Add(command) => command.run(session),
            Self::Remove(command) => command.run(session),
            Self::Sync(command) => command.run(session),
            Self::Collocations(command) => command.run(session),
            Self::Counts(command) => command.run(session),
            Self::Words(command) => command.run(session),
            Self::Export(command) => command.run(session),
        }
    }
}
