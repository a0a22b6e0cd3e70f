//! The commands that describe the others.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;
use lsa_rs::{Error, Result};

use crate::output::stdout;

/// Print the script that lets a shell complete commands and options
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa completions bash > ~/.local/share/bash-completion/completions/lsa"
)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut cli: Command) -> Result<()> {
        // The generator panics at a closed pipe.
        let mut script = Vec::new();
        let mut out = stdout();
        clap_complete::generate(self.shell, &mut cli, "lsa", &mut script);
        Ok(out.write_all(&script).and_then(|()| out.flush())?)
    }
}

/// Print the manual page, or write one for each command
#[derive(Args)]
#[command(after_help = "Example:\n  lsa man | man -l -\n  lsa man -o ~/.local/share/man/man1")]
pub struct Man {
    /// The folder to write lsa.1, lsa-fit.1 and the others to
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Man {
    pub fn run(self, cli: Command) -> Result<()> {
        let Some(folder) = self.output else {
            let mut out = stdout();
            return Ok(clap_mangen::Man::new(cli).render(&mut out).and_then(|()| out.flush())?);
        };
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(cli, &folder))
            .map_err(|error| Error::from(error).writing(&folder))
    }
}
