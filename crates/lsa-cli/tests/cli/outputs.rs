//! Outputs never replace inputs, and leave nothing behind.

use std::fs;

use crate::Folder;

/// With `site`, a folder that has a file for each document.
fn with_site() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("site")).unwrap();
    for (at, line) in folder.text("docs.jsonl").lines().enumerate() {
        let document: serde_json::Value = serde_json::from_str(line).unwrap();
        folder.write(&format!("site/{at}.txt"), document["text"].as_str().unwrap());
    }
    folder.write("site/index.html", "<p>The rocket</p>");
    folder.write("site/table.csv", "text\nThe doctor\n");
    folder
}

#[test]
fn no_input_is_replaced() {
    let folder = with_site();
    folder.write("words.csv", "rocket\n");
    folder.ok("counts docs.jsonl -o c.mtx");
    folder.write("qrels", "1 0 1 1\n");
    for line in [
        "report site -o site/index.html",
        "fit site -o site/0.txt",
        "words site -o ./site/../site/0.txt",
        "annotate site -o site/table.csv",
        "transform docs.jsonl site -o site/table.csv",
        "export site terms -o site/table.csv",
        "compare site --report site/index.html",
        "fit docs.jsonl --stop-words words.csv -o words.csv",
        "export docs.jsonl terms --vocabulary words.csv -o words.csv",
        "fit c.mtx --terms c.mtx.terms -o c.mtx.terms",
        "compare docs.jsonl --queries words.csv --qrels qrels --report qrels",
    ] {
        folder.fails(line, 2, &["also an input"]);
    }
}

#[test]
fn an_earlier_output_in_the_input_folder_is_replaced_and_not_read() {
    let vectors = ["csv", "tsv", "jsonl", "npy", "vec", "parquet"];
    let vectors = vectors.map(|extension| ("export site documents", extension));
    let tables = ["csv", "xlsx", "jsonl", "parquet"].map(|extension| ("annotate site", extension));
    let others = [("fit site", "lsa"), ("report site", "html"), ("counts site", "mtx")];
    for (command, extension) in vectors.into_iter().chain(tables).chain(others) {
        let (folder, line) = (with_site(), format!("{command} -o site/out.{extension}"));
        let (first, second) = (folder.run(&line, 0).1, folder.run(&line, 0).1);
        assert!(first.contains("Read 50 documents") && first == second, "{line}\n{second}");
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_model_is_refused_by_every_writer() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa");
    fs::set_permissions(folder.path("m.lsa"), fs::Permissions::from_mode(0o444)).unwrap();
    for line in ["fit docs.jsonl -o m.lsa", "add m.lsa --refit", "remove m.lsa 1"] {
        folder.fails(line, 1, &["m.lsa", "read-only"]);
    }
    folder.ok("search m.lsa rocket");
}

#[cfg(unix)]
#[test]
fn a_signal_during_a_write_leaves_no_file() {
    use std::io::Write;
    use std::process::{Command, Stdio};
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa");
    for signal in ["-TERM", "-KILL"] {
        let mut command = folder.command("transform m.lsa - -o out.csv");
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // A pipe holds far less than this, so vectors have been written by the time it is taken.
        let text = "the rocket and the doctor\n".repeat(50_000);
        child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
        let kill = format!("kill {signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2, "{signal}");
    }
}
