//! A collection to measure on, and the commands that are measured.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::process::once;
use crate::python;

#[derive(Clone, Copy)]
pub struct Tools {
    pub threads: usize,
    pub with_peers: bool,
}

impl Tools {
    fn command(self, program: PathBuf) -> Command {
        let mut command = Command::new(program);
        for name in
            ["RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"]
        {
            command.env(name, self.threads.to_string());
        }
        // These would hold the peers' BLAS to an older processor's kernels.
        command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        command
    }

    fn own(self, task: &str, arguments: impl IntoIterator<Item = OsString>) -> Result<Command> {
        let mut command = self.command(std::env::current_exe()?);
        command.arg(task).args(arguments);
        Ok(command)
    }

    pub fn worker(self, arguments: impl IntoIterator<Item = OsString>) -> Result<Command> {
        self.own("worker", arguments)
    }

    pub fn lsa(self, arguments: impl IntoIterator<Item = OsString>) -> Result<Command> {
        self.own("lsa", arguments)
    }

    /// A job of `benches/peers/{script}.py`, in the environment of `{script}.txt` if there is one.
    pub fn peer(
        self,
        script: &str,
        arguments: impl IntoIterator<Item = OsString>,
    ) -> Result<Command> {
        let path = crate::workspace().join("benches/peers").join(script);
        let environment = if path.with_extension("txt").exists() { script } else { "requirements" };
        let mut command = self.command(python::interpreter(environment)?);
        command.arg(path.with_extension("py")).args(arguments);
        Ok(command)
    }
}

pub struct Case {
    pub name: String,
    pub tools: Tools,
    pub folder: PathBuf,
    pub texts: PathBuf,
    /// With scikit-learn's tokens, in two documents or more.
    pub counts: PathBuf,
    pub terms: PathBuf,
    /// Their sublinear TF-IDF.
    pub weights: PathBuf,
}

impl Case {
    pub fn new(name: &str, texts: PathBuf, tools: Tools) -> Result<Self> {
        let folder = crate::scratch(name)?;
        let [counts, terms, weights] = ["counts", "terms", "weights"].map(|file| folder.join(file));
        let counted = once(&mut tools.worker(args!["counts", texts, counts, terms])?)?;
        once(&mut tools.worker(args!["weight", counts, weights])?)?;
        println!("{name}: {}", counted.report["size"].as_str().unwrap_or_default());
        Ok(Self { name: name.into(), tools, folder, texts, counts, terms, weights })
    }
}
