//! What the commands print. Review changes with `cargo insta review`.

use insta::assert_snapshot;

use crate::{Folder, numbers};

#[test]
fn the_main_job() {
    assert_snapshot!(Folder::new().transcript(&[
        "fit docs.jsonl -o m.lsa -k 6",
        "topics m.lsa --first 3 --top 4 --documents 1 --format table",
        "search m.lsa 'physician' --mode latent --top 5 --format table",
        "similar m.lsa --doc cars-4 --top 3 --format table",
        "transform m.lsa docs.jsonl --where id=space-1 --format table",
    ]));
}

#[test]
fn info() {
    let folder = Folder::new();
    let text = folder
        .ok("info docs.jsonl --method pca -k 20 --weighting lnc.ltc --max-df 0.5 --format table");
    // The residual is rounding, which differs between processors.
    assert_snapshot!(
        text.lines().filter(|line| !line.contains("residual")).collect::<Vec<_>>().join("\n")
    );
    assert!(folder.column("info docs.jsonl --stop-list", "stop_word").contains(&"the".into()));
}

#[test]
fn counts() {
    let folder = Folder::new();
    folder.write("a.txt", "Cats chase a cat.\n\nDogs chase 2 cats.\n");
    let notes = folder.transcript(&["counts a.txt -o a.mtx --language english --numbers drop"]);
    assert_snapshot!(
        [notes, folder.text("a.mtx"), folder.text("a.mtx.terms"), folder.text("a.mtx.ids")]
            .join("--\n")
    );
}

#[test]
fn help() {
    assert_snapshot!(Folder::new().transcript(&["-h", "fit -h"]));
}

#[test]
fn the_fields_for_programs() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa -k 2");
    let headers = [
        "topics m.lsa",
        "search m.lsa rocket",
        "similar m.lsa --doc cars-1",
        "transform m.lsa docs.jsonl",
    ];
    assert_snapshot!(
        headers.map(|line| folder.ok(line).lines().next().unwrap().replace('\t', " ")).join("\n")
    );
}

/// The titles and the query of Deerwester et al. (1990), from the text on.
#[test]
fn deerwesters_example() {
    let folder = Folder::new();
    let titles = [
        "Human machine interface for Lab ABC computer applications",
        "A survey of user opinion of computer system response time",
        "The EPS user interface management system",
        "System and human system engineering testing of EPS",
        "Relation of user-perceived response time to error measurement",
        "The generation of random, binary, unordered trees",
        "The intersection graph of paths in trees",
        "Graph minors IV: Widths of trees and well-quasi-ordering",
        "Graph minors: A survey",
    ];
    folder.write("titles.txt", titles.join("\n"));
    let source = "titles.txt --weighting raw --min-df 2 --no-stem";
    let info = folder.rows(&format!("info {source} -k 2")).remove(0);
    assert_eq!((&info["terms"], &info["language"]), (&12.into(), &"english".into()));
    lsa_testkit::assert_close(&numbers(&info["singular_values"]), &[3.3409, 2.5417], 5e-5);
    let ids = folder
        .column(&format!("search {source} -k 2 --mode latent 'human computer interaction'"), "id");
    assert_eq!(ids[..5], ["3", "1", "4", "2", "5"]);
}
