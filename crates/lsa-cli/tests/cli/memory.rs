//! `--memory` holds, or the job is refused before it passes the limit.

use std::process::{Command, Stdio};
use std::time::Duration;

use lsa_testkit::generate::Zipf;
use serde_json::json;

use crate::Folder;

const LIMIT_MB: u64 = 64;
/// A debug build holds over 5 MB more than a release build before it reads anything.
const DEBUG_MB: u64 = if cfg!(debug_assertions) { 5 } else { 0 };

fn with_inputs() -> Folder {
    let folder = Folder::new();
    let texts: Vec<_> = Zipf { length: 100, ..Zipf::new(24_000, 6000, 1) }.texts().collect();
    folder.write("a.txt", texts.join("\n"));
    folder.write("few.txt", texts[..2500].join("\n"));
    folder.write("one.txt", texts.join(" ").repeat(6) + "\nkex");
    for (name, field) in [("ids.jsonl", "id"), ("notes.jsonl", "note")] {
        let record =
            |at: usize| json!({field: format!("{at:04000}"), "text": &texts[at][..20]}).to_string();
        folder.write(name, (0..texts.len()).map(record).collect::<Vec<_>>().join("\n"));
    }
    folder
}

/// Whether it succeeded, and its messages. The peak is read while it runs, so it is never too high.
fn run_within_limit(folder: &Folder, line: &str) -> (bool, String) {
    let mut command = folder.command(&format!("{line} --memory {LIMIT_MB}M --threads 2"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut peak_kb: u64 = 0;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak_kb = peak.map_or(peak_kb, |peak| peak.trim().parse().unwrap());
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(peak_kb <= (LIMIT_MB + DEBUG_MB) << 10, "lsa {line} took {} MB", peak_kb >> 10);
    let output = child.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn each_job_keeps_to_it_or_is_refused() {
    let folder = with_inputs();
    for line in [
        "fit a.txt -k 5 -o m.lsa",
        "fit notes.jsonl -k 5 -o notes.lsa --keep-field note",
        "counts a.txt -o a.mtx",
        "collocations a.txt",
        "add m.lsa docs.jsonl",
        "add m.lsa --refit",
        "remove m.lsa 7",
        "remove m.lsa 8 --keep-dimensions",
        "remove notes.lsa 8",
    ] {
        let (is_done, messages) = run_within_limit(&folder, line);
        assert!(is_done, "lsa {line}\n{messages}");
    }
    for line in [
        "fit few.txt -o x.lsa --energy 0.95",
        "fit a.txt -o x.lsa -k 5 --ngrams 3",
        "fit few.txt -o x.lsa --method lpi --solver direct",
        "fit ids.jsonl -o x.lsa -k 5",
        "fit one.txt -o x.lsa",
        "fit a.mtx -o x.lsa -k 5",
        "add m.lsa a.txt",
    ] {
        let (is_done, messages) = run_within_limit(&folder, line);
        assert!(!is_done && messages.contains("--memory"), "lsa {line}\n{messages}");
    }
}

#[test]
fn a_limit_on_addresses_is_a_budget_too() {
    let folder = with_inputs();
    let run = |line: &str| {
        let script = format!("ulimit -v 200000; exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_lsa")])
            .current_dir(folder.path(""))
            .output();
        output
            .map(|output| (output.status.code(), String::from_utf8(output.stderr).unwrap()))
            .unwrap()
    };
    let (status, messages) = run("fit a.txt -k 5 -o m.lsa");
    assert!(status == Some(0) && messages.contains("goes through"), "{messages}");
    // The first is refused by its estimate, and the second, which has none, by the system.
    for line in ["fit a.txt -o x.lsa --method lpi", "annotate m.lsa notes.jsonl -o out.jsonl"] {
        let (status, messages) = run(line);
        assert!(status == Some(1) && messages.contains("memory"), "{line}: {messages}");
    }
}
