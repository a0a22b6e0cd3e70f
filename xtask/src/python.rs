//! Python environments.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The interpreter of an environment with `benches/peers/{name}.txt` installed.
pub fn interpreter(name: &str) -> Result<PathBuf> {
    environment(name, &crate::workspace().join(format!("benches/peers/{name}.txt")))
}

/// Builds the Python package, and installs it where `python` finds it.
pub fn install_package(python: &Path) -> Result<()> {
    install(python, &build_package(python)?)
}

/// Builds the Python package's wheel.
pub fn build_package(python: &Path) -> Result<PathBuf> {
    let wheels = crate::scratch("wheels")?;
    fs::remove_dir_all(&wheels)?;
    let tools = python.parent().into_iter().map(PathBuf::from);
    let path = std::env::join_paths(
        tools.chain(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())),
    )?;
    let mut build = Command::new(python);
    build.args(["-m", "maturin", "build", "--release", "--quiet", "--out"]).arg(&wheels);
    run(build.current_dir(crate::workspace()).env("PATH", path))?;
    Ok(wheels.read_dir()?.next().context("maturin made no wheel")??.path())
}

/// Installs a wheel where `python` finds it.
pub fn install(python: &Path, wheel: &Path) -> Result<()> {
    run(Command::new(python)
        .args(["-m", "pip", "install", "--quiet", "--force-reinstall", "--no-deps"])
        .arg(wheel))
}

/// The interpreter of an environment with `requirements` installed, made if need be.
pub fn environment(name: &str, requirements: &Path) -> Result<PathBuf> {
    let folder = crate::scratch(name)?;
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let installed = folder.join("installed.txt");
    if fs::read(&installed).ok() != Some(fs::read(requirements)?) {
        eprintln!("Installing Python packages into {}", folder.display());
        let system = std::env::var_os("PYTHON").unwrap_or("python3".into());
        run(Command::new(system).args(["-m", "venv", "--clear"]).arg(&folder))?;
        run(Command::new(&python)
            .args(["-m", "pip", "install", "--quiet", "-r"])
            .arg(requirements))?;
        fs::copy(requirements, &installed)?;
    }
    Ok(python)
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.env("PIP_DISABLE_PIP_VERSION_CHECK", "1").status().with_context(|| {
        format!("cannot run {command:?}; install Python 3.11 or later, or set PYTHON")
    })?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
