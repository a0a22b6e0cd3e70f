//! `cargo xtask test`: the tests of the crates, and then those of the Python package.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use clap::Args;

use crate::python::{build_package, environment, install, run};

/// The tests that need nothing but the package's own dependencies.
const ON_LOWEST_VERSIONS: [&str; 4] =
    ["test_dask.py", "test_estimators.py", "test_model.py", "test_vectorizers.py"];

/// Run all tests, in Rust and in Python. With LSA_DATA set, Python's also use the public data
#[derive(Args)]
pub struct Test {
    /// Also run Python's on the lowest versions of its dependencies that the package allows
    #[arg(long)]
    lowest: bool,
    /// Run only Python's, with these arguments for pytest
    #[arg(long, num_args = 0.., allow_hyphen_values = true, value_name = "ARGUMENT")]
    python: Option<Vec<String>>,
}

impl Test {
    pub fn run(self) -> Result<()> {
        if self.python.is_none() {
            let cargo = std::env::var_os("CARGO").unwrap_or("cargo".into());
            run(Command::new(cargo).arg("test").current_dir(crate::workspace()))?;
        }
        let tests = crate::workspace().join("crates/lsa-py/tests");
        let python = environment("tests", &tests.join("requirements.txt"))?;
        let wheel = build_package(&python)?;
        let pytest = |python: &Path, arguments: &[String]| {
            install(python, &wheel)?;
            let mut pytest = Command::new(python);
            pytest.args(["-m", "pytest", "-q", "-p", "no:cacheprovider"]).current_dir(&tests);
            run(pytest.args(arguments))
        };
        pytest(&python, &self.python.unwrap_or_default())?;
        if self.lowest {
            let python = environment("lowest", &tests.join("requirements-lowest.txt"))?;
            pytest(&python, &ON_LOWEST_VERSIONS.map(String::from))?;
        }
        Ok(())
    }
}
