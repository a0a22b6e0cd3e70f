//! `cargo xtask test`: the tests of the crates, and then those of the Python package.

use std::process::Command;

use anyhow::Result;
use clap::Args;

use crate::python::{environment, install_package, run};

/// Run all tests, in Rust and in Python. With LSA_DATA set, Python's also use the public data
#[derive(Args)]
pub struct Test {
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
        install_package(&python)?;
        let mut pytest = Command::new(python);
        pytest.args(["-m", "pytest", "-q", "-p", "no:cacheprovider"]).current_dir(tests);
        run(pytest.args(self.python.unwrap_or_default()))
    }
}
