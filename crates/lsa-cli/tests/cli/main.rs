//! The command, run as users run it.

mod additions;
mod analyst;
mod codebook;
mod coding;
mod duplicates;
mod errors;
mod every_method;
mod files;
mod hits;
mod labels;
#[cfg(target_os = "linux")]
mod memory;
mod outputs;
mod plsi;
mod researcher;
mod saved_models;
mod scores;
mod search;
mod snapshots;
mod streaming;
mod sync;
mod terminal;
mod themes;
mod updates;
mod words;

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

/// A folder to run in, which holds the example collection as `docs.jsonl`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("docs.jsonl", include_str!("../../../../docs/example.jsonl"));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// `line` is split at spaces, except between single quotes.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lsa"));
        for (index, part) in line.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(part)
            } else {
                command.args(part.split_whitespace())
            };
        }
        command.current_dir(self.0.path());
        command
    }

    /// Standard output and standard error of a command that must end with `status`.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> (String, String) {
        let Output { status: got, stdout, stderr } = self.command(line).output().unwrap();
        let (stdout, stderr) =
            (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert_eq!(got.code(), Some(status), "lsa {line}\n{stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        self.run(line, 0).0
    }

    #[track_caller]
    fn rows(&self, line: &str) -> Vec<Value> {
        self.ok(&format!("{line} --format jsonl"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// One text field of each row.
    #[track_caller]
    fn column(&self, line: &str, field: &str) -> Vec<String> {
        self.rows(line).iter().map(|row| row[field].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    fn fails(&self, line: &str, status: i32, parts: &[&str]) {
        let (_, message) = self.run(line, status);
        assert!(parts.iter().all(|part| message.contains(part)), "lsa {line}\n{message}");
    }

    /// A transcript of some commands that succeed.
    fn transcript(&self, lines: &[&str]) -> String {
        let one = |line: &&str| {
            let (stdout, stderr) = self.run(line, 0);
            format!("$ lsa {line}\n{stderr}{stdout}")
        };
        lines.iter().map(one).collect::<Vec<_>>().join("\n")
    }
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}
