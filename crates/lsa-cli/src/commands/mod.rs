//! One module for each command: its arguments, and what it prints.

mod annotate;
mod classify;
mod cluster;
mod cohesion;
mod collocations;
mod compare;
mod counts;
mod eval;
mod export;
mod fit;
mod info;
mod keywords;
mod manual;
mod report;
mod search;
mod similar;
mod similarity;
mod topics;
mod transform;
mod update;
mod words;

use anyhow::Result;
use clap::Subcommand;

use crate::args::Common;
use crate::console::Console;

#[derive(Subcommand)]
pub enum Command {
    Fit(fit::Fit),
    Words(words::Words),
    Add(update::Add),
    Remove(update::Remove),
    Info(info::Info),
    Topics(topics::Topics),
    Search(search::Search),
    Similar(similar::Similar),
    Transform(transform::Transform),
    Cluster(cluster::Cluster),
    Classify(classify::Classify),
    Annotate(annotate::Annotate),
    Similarity(similarity::Similarity),
    Keywords(keywords::Keywords),
    Cohesion(cohesion::Cohesion),
    Counts(counts::Counts),
    Collocations(collocations::Collocations),
    Export(export::Export),
    Eval(eval::Eval),
    Compare(compare::Compare),
    Report(report::Report),
    Completions(manual::Completions),
    Man(manual::Man),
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
            Self::Cluster(command) => command.run(common, console),
            Self::Classify(command) => command.run(common, console),
            Self::Annotate(command) => command.run(common, console),
            Self::Similarity(command) => command.run(common, console),
            Self::Keywords(command) => command.run(common, console),
            Self::Cohesion(command) => command.run(common, console),
            Self::Report(command) => command.run(common, console),
            Self::Completions(command) => command.run(console),
            Self::Man(command) => command.run(console),
            Self::Eval(command) => command.run(common, console),
            Self::Compare(command) => command.run(common, console),
            Self::Add(command) => command.run(common, console),
            Self::Remove(command) => command.run(common, console),
            Self::Collocations(command) => command.run(console),
            Self::Counts(command) => command.run(common, console),
            Self::Words(command) => command.run(common, console),
            Self::Export(command) => command.run(common, console),
        }
    }
}
