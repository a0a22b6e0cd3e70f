//! The options that every command has, and the files that a command line names.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use lsa_rs::files::Files;
use lsa_rs::parse_size;

/// Every other argument that is a path is an input, so that a new option is protected by itself.
const NOT_INPUTS: [&str; 3] = ["output", "report", "temp_dir"];
/// A fit may replace the model that it starts from.
const WARM_START: &str = "warm_start";

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Common {
    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Seed of the solvers' random starts [default: 0; in a refit, the model's]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Show no progress or notes, only warnings and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Memory that a fit may use, such as 500M or 2G; a larger one goes through the disk [default:
    /// four fifths of what is available]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<u64>,
    /// Folder for temporary files [default: the system's]
    #[arg(long, global = true, value_name = "DIR", value_parser = parse_folder)]
    pub temp_dir: Option<PathBuf>,
}

fn parse_folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("expected a folder that exists")
}

pub fn files_of(arguments: &ArgMatches) -> Files {
    let mut files = Files::default();
    // The shell may have made a file of standard output, inside an input folder.
    files.outputs.extend(Path::new("/dev/stdout").canonicalize());
    let Some((_, arguments)) = arguments.subcommand() else { return files };
    for name in arguments.ids().map(|id| id.as_str()).filter(|id| !NOT_INPUTS.contains(id)) {
        let mut paths = arguments.try_get_many::<PathBuf>(name).into_iter().flatten().flatten();
        match name {
            WARM_START => files.warm_start = paths.next().cloned(),
            _ => files.inputs.extend(paths.cloned()),
        }
    }
    files
}
