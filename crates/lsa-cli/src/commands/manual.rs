use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::console::Console;
use crate::output::cannot_write;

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
    pub fn run(self, console: &Console) -> Result<()> {
        // The generator panics at a closed pipe.
        let (mut script, mut out) = (Vec::new(), console.stdout());
        clap_complete::generate(self.shell, &mut Cli::command(), "lsa", &mut script);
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
    pub fn run(self, console: &Console) -> Result<()> {
        let Some(folder) = self.output else {
            let mut out = console.stdout();
            return Ok(clap_mangen::Man::new(Cli::command())
                .render(&mut out)
                .and_then(|()| out.flush())?);
        };
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .with_context(|| cannot_write(&folder))
    }
}
