//! The workspace's chores. Run them as `cargo xtask ...`.

mod bench;
mod corpora;
mod matrix_file;
mod process;
mod python;
mod quality;
mod test;
mod worker;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
enum Task {
    Bench(bench::Bench),
    Quality(quality::Quality),
    Test(test::Test),
    /// One measured step, in a process of its own
    #[command(hide = true, subcommand)]
    Worker(worker::Job),
    /// The `lsa` command
    #[command(hide = true)]
    Lsa {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
}

fn main() -> anyhow::Result<ExitCode> {
    match Task::parse() {
        Task::Bench(bench) => bench.run()?,
        Task::Quality(quality) => quality.run()?,
        Task::Test(test) => test.run()?,
        Task::Worker(job) => println!("{}", job.run()?),
        Task::Lsa { arguments } => {
            return Ok(lsa_cli::run(["lsa".into()].into_iter().chain(arguments)).into());
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

/// A folder below `target`, for what the chores download and write.
fn scratch(name: &str) -> std::io::Result<PathBuf> {
    let folder = workspace().join("target/xtask").join(name);
    std::fs::create_dir_all(&folder).map(|()| folder)
}
