//! Clusters, classes, their scores, and count matrices as input.

use insta::assert_snapshot;
use lsa_testkit::generate::Zipf;
use serde_json::json;

use crate::Folder;

/// `train.jsonl` with a label on every `every`-th document, and `test.jsonl`.
fn with_themes(themes: usize, every: usize) -> Folder {
    let folder = Folder::new();
    for (name, seed, every) in [("train.jsonl", 1, every), ("test.jsonl", 2, 1)] {
        let texts = Zipf { themes, length: 30, ..Zipf::new(600, 3000, seed) }.texts().enumerate();
        let line = |(at, text): (usize, String)| {
            json!({"text": text + " 1999", "label": (at % every == 0).then_some(at % themes)})
                .to_string()
                + "\n"
        };
        folder.write(name, texts.map(line).collect::<String>());
    }
    folder
}

#[test]
fn clusters_of_the_example() {
    assert_snapshot!(
        Folder::new()
            .transcript(&["cluster docs.jsonl --clusters 6 --format tsv --summary"])
            .lines()
            .map(|line| {
                // Sizes and names; the rest depends on near ties.
                line.split('\t').skip(1).step_by(2).collect::<Vec<_>>().join(" ") + "\n"
            })
            .filter(|line| line.len() > 1)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect::<String>()
    );
}

#[test]
fn every_method_clusters_and_classifies_planted_themes() {
    let folder = with_themes(5, 1);
    for method in [
        "none",
        "lsa -k 8",
        "pca -k 8",
        "plsi -k 5",
        "lpi -k 5",
        "lpi -k 5 --solver direct --span 50",
        "lpi --supervised -k 5",
    ] {
        folder.ok(&format!("fit train.jsonl -o m.lsa --method {method}"));
        let (clusters, classes) =
            (folder.rows("eval m.lsa").remove(0), folder.rows("eval m.lsa test.jsonl").remove(0));
        assert!(
            clusters["nmi"].as_f64() > Some(0.85) && classes["macro_f1"].as_f64() > Some(0.9),
            "{method}: {clusters} {classes}"
        );
    }
    let summary = folder.rows("cluster m.lsa --summary");
    assert_eq!(summary.len(), 5, "the number is found");
    assert!(
        summary.iter().all(|row| row["stability"].as_f64() > Some(0.9)
            && !row["terms"].to_string().contains("1999"))
    );
    assert_eq!(folder.rows("compare train.jsonl").len(), 5);
}

#[test]
fn too_few_dimensions_do_not_change_the_clusters() {
    let folder = with_themes(8, 1);
    let clusters = |k| folder.rows(&format!("cluster train.jsonl --clusters 8 {k}"));
    assert_eq!(clusters("-k 1"), clusters(""));
}

#[test]
fn few_labels_and_two_classes_are_enough() {
    for (themes, every) in [(2, 1), (4, 31)] {
        let folder = with_themes(themes, every);
        let predictions = folder.rows("classify train.jsonl test.jsonl");
        let right = predictions
            .iter()
            .enumerate()
            .filter(|(at, row)| row["label"] == ["0", "1", "2", "3"][at % themes])
            .count();
        assert!(right > 560, "{right} of 600 with {themes} themes");
        assert!(
            predictions
                .iter()
                .all(|row| (0.0..=1.0).contains(&row["confidence"].as_f64().unwrap()))
        );
    }
}

#[test]
fn no_labels_and_no_known_words() {
    let folder = Folder::new();
    folder.write("a.txt", "zzyzx\nfever and cough");
    let labels: Vec<_> =
        folder.rows("classify docs.jsonl a.txt").iter().map(|row| row["label"].clone()).collect();
    assert_eq!(labels, [json!(null), json!("health")]);
    folder.fails("classify a.txt a.txt", 1, &["labelled documents", "--label-field"]);
    folder.fails("cluster docs.jsonl --method lsa --clusters 49", 1, &["at most 48", "--clusters"]);
}

#[test]
fn a_count_matrix_gives_the_model_that_its_text_does() {
    let folder = Folder::new();
    folder.ok("counts docs.jsonl -o c.mtx --language none");
    let (from_text, from_matrix) =
        ("docs.jsonl --language none", "c.mtx --terms c.mtx.terms --ids c.mtx.ids");
    let found = |source| {
        folder
            .rows(&format!("search {source} rocket"))
            .into_iter()
            .map(|row| (row["id"].clone(), row["score"].clone()))
    };
    assert!(found(from_text).eq(found(from_matrix)));

    folder.ok(&format!("fit {from_text} -o m.lsa"));
    assert_eq!(
        folder.ok(&format!("transform m.lsa {from_matrix}")),
        folder.ok("transform m.lsa docs.jsonl")
    );
    folder.fails(
        "fit c.mtx -o x.lsa --labels c.mtx.terms",
        1,
        &["c.mtx.terms", "48 documents", "--transpose"],
    );
    assert_eq!(folder.rows("info c.mtx --transpose --terms c.mtx.ids")[0]["terms"], 48);
    folder.fails("fit c.mtx -o x.lsa --language english", 2, &["count matrix"]);
    folder.fails("fit docs.jsonl -o x.lsa --transpose", 2, &["--transpose"]);
}
