//! Bad usage, bad input and bad luck.

use std::io::{Read, Write};
use std::process::Stdio;

use crate::Folder;

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa");
    for (line, part) in [
        ("fit docs.jsonl", "--output"),
        ("fit docs.jsonl -o x.lsa -k 0", "-k"),
        ("fit docs.jsonl -o x.lsa --method none -k 5", "-k does not apply"),
        ("fit docs.jsonl -o x.lsa --k1 2", "--k1 does not apply"),
        ("fit docs.jsonl -o x.lsa --energy 1.5", "at most 1"),
        ("fit docs.jsonl -o x.lsa --tolerance NaN", "tolerance"),
        ("fit docs.jsonl -o x.lsa --weighting tf-idf", "tfidf-log10"),
        ("fit docs.jsonl -o x.lsa --language klingon", "english"),
        ("fit docs.jsonl -o x.lsa --memory lots", "2G"),
        ("fit docs.jsonl -o ./docs.jsonl", "also an input"),
        ("transform m.lsa docs.jsonl -o m.lsa --format tsv", "also an input"),
        ("search m.lsa rocket -k 5", "saved model"),
    ] {
        folder.fails(line, 2, &[part]);
    }
}

#[test]
fn bad_input_exits_with_1_and_leaves_the_model_alone() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa");
    let before = folder.read("m.lsa");
    folder.write("cut.jsonl", folder.text("docs.jsonl") + "{\"text\": \"cut");
    folder.write("stop.txt", "the of\nand the");
    for (input, parts) in [
        ("cut.jsonl", &["cut.jsonl, line 49"][..]),
        ("missing.txt", &["missing.txt"]),
        ("stop.txt --language english", &["stop.txt", "only stop words"]),
        ("docs.jsonl --min-df 40", &["docs.jsonl", "--min-df"]),
        ("docs.jsonl -k 49", &["at most 48"]),
        ("docs.jsonl --memory 1K", &["--memory"]),
    ] {
        folder.fails(&format!("fit {input} -o m.lsa"), 1, parts);
    }
    folder.fails("fit docs.jsonl -o nowhere/m.lsa", 1, &["cannot write nowhere/m.lsa"]);
    folder.fails("similar m.lsa --doc nobody", 1, &["`nobody`", "space-1"]);
    folder.fails("topics docs.jsonl --method none", 1, &["no latent dimensions"]);
    assert!(folder.read("m.lsa") == before);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 4, "no temporary file is left");
}

#[test]
fn a_bad_model_file_says_which_way_it_is_bad() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa");
    let good = folder.read("m.lsa");
    let changed = |at: usize| [&good[..at], &[good[at] ^ 4], &good[at + 1..]].concat();
    for (bytes, part) in [
        (good[..good.len() / 2].to_vec(), "cut short"),
        (changed(good.len() - 9), "altered"),
        (changed(8), "newer release"),
        (b"just some text".to_vec(), "not a model"),
    ] {
        folder.write("bad.lsa", bytes);
        folder.fails("info bad.lsa", 1, &["bad.lsa", part]);
        folder.fails("search bad.lsa rocket", 1, &["bad.lsa", part]);
    }
}

/// A limit on the size of files stands in for a full disk; not ignoring its signal, for a kill.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_while_saving_leaves_the_earlier_model() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa -k 3");
    let before = folder.read("m.lsa");
    for (trap, status) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let script =
            format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" fit docs.jsonl -o m.lsa");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_lsa")]).current_dir(folder.path(""));
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert!(folder.read("m.lsa") == before);
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa");
    let mut command = folder.command("transform m.lsa -");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all("rocket launch\n".repeat(4000).as_bytes()).unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn annotate_refuses_an_option_that_its_files_have_no_use_for() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa");
    std::fs::create_dir(folder.path("notes")).unwrap();
    folder.write("notes/a.txt", "a rocket in orbit\n");
    for (input, flag, value) in [
        ("notes", "--where", "year=2020"),
        ("notes", "--text-field", "body"),
        ("notes", "--sheet", "First"),
        ("notes/a.txt", "--where", "year=2020"),
        ("docs.jsonl", "--per", "sentence"),
    ] {
        let line = format!("annotate m.lsa {input} -o out.csv {flag} {value}");
        folder.fails(&line, 1, &[input, flag, "applies only to"]);
    }
    folder.ok("annotate m.lsa notes -o out.csv --per sentence");
}
