//! The peers' Python environments.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The interpreter of an environment with `benches/peers/{name}.txt` installed, made if need be.
pub fn interpreter(name: &str) -> Result<PathBuf> {
    let requirements = crate::workspace().join(format!("benches/peers/{name}.txt"));
    let folder = crate::scratch(name)?;
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let installed = folder.join("installed.txt");
    if fs::read(&installed).ok() != Some(fs::read(&requirements)?) {
        eprintln!("Installing the peers into {}", folder.display());
        let system = std::env::var_os("PYTHON").unwrap_or("python3".into());
        run(Command::new(system).args(["-m", "venv", "--clear"]).arg(&folder))?;
        run(Command::new(&python)
            .args(["-m", "pip", "install", "--quiet", "-r"])
            .arg(&requirements))?;
        fs::copy(&requirements, &installed)?;
    }
    Ok(python)
}

fn run(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot run {command:?}; set PYTHON, or use --no-peers"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
