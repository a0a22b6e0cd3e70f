//! Time and peak memory of a child process.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::Value;

/// Runs are repeated up to this many times, until they have taken [`ENOUGH_SECONDS`].
const REPEATS: usize = 5;
const ENOUGH_SECONDS: f64 = 6.0;

#[derive(Clone)]
pub struct Run {
    /// What the child reports as `seconds`, or else its whole life.
    pub seconds: f64,
    pub peak_bytes: Option<u64>,
    /// The JSON on its last line, if any.
    pub report: Value,
}

impl Run {
    pub fn number(&self, field: &str) -> f64 {
        self.report[field].as_f64().unwrap_or(f64::NAN)
    }

    pub fn numbers(&self, field: &str) -> Vec<f64> {
        self.report[field].as_array().into_iter().flatten().filter_map(Value::as_f64).collect()
    }
}

pub fn once(command: &mut Command) -> Result<Run> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut stdout = child.stdout.take().expect("piped");
    let mut stderr = child.stderr.take().expect("piped");
    let errors =
        std::thread::spawn(move || std::io::read_to_string(&mut stderr).unwrap_or_default());
    let mut output = String::new();
    stdout.read_to_string(&mut output)?;
    let (success, peak_bytes) = wait(child)?;
    let life = start.elapsed().as_secs_f64();
    ensure!(success, "{command:?} failed:\n{}", errors.join().unwrap_or_default());
    let report: Value =
        output.lines().last().and_then(|line| serde_json::from_str(line).ok()).unwrap_or_default();
    Ok(Run { seconds: report["seconds"].as_f64().unwrap_or(life), peak_bytes, report })
}

/// The fastest of several runs.
pub fn best(command: &mut Command) -> Result<Run> {
    best_from(once(command)?, command)
}

/// [`best`], when the first run has been made.
pub fn best_from(first: Run, command: &mut Command) -> Result<Run> {
    let mut runs = vec![first];
    while runs.len() < REPEATS && runs.iter().map(|run| run.seconds).sum::<f64>() < ENOUGH_SECONDS {
        runs.push(once(command)?);
    }
    Ok(runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there is a run"))
}

/// A child's peak counts its parent's at the start, so the parent must stay small.
#[cfg(unix)]
#[allow(unsafe_code)]
fn wait(child: Child) -> Result<(bool, Option<u64>)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers are valid for the call.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage), usage)
    };
    ensure!(reaped > 0, std::io::Error::last_os_error());
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok((status == 0, Some(usage.ru_maxrss as u64 * unit)))
}

#[cfg(not(unix))]
fn wait(mut child: Child) -> Result<(bool, Option<u64>)> {
    Ok((child.wait()?.success(), None))
}
