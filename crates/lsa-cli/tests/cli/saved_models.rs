//! Models that earlier releases saved must open, whole, and give the same answers.
//!
//! Never remake a file in `tests/fixtures`. A new format version gets new files beside them.

use crate::Folder;

#[test]
fn format_1() {
    insta::assert_snapshot!(answers(1));
}

/// These also have n-grams and a kept field.
#[test]
fn format_2() {
    insta::assert_snapshot!(answers(2));
}

#[test]
fn format_3() {
    insta::assert_snapshot!(answers(3));
}

fn answers(version: u32) -> String {
    let folder = Folder::new();
    let mut answers = String::new();
    for name in ["lsa", "pca", "lpi", "plsi", "none", "words"] {
        let fixture =
            format!("{}/tests/fixtures/v{version}-{name}.lsa", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(fixture, folder.path("m.lsa")).unwrap();
        let info = folder.rows("info m.lsa").remove(0);
        let question = if name == "words" {
            "similar m.lsa --word rocket"
        } else {
            "search m.lsa 'rocket crew' --mode latent"
        };
        let best = folder.rows(question).remove(0);
        let (found, score) =
            (best.get("id").unwrap_or(&best["word"]), best["score"].as_f64().unwrap());
        answers += &format!(
            "{} {} {} {}: {found} {score:.3}\n",
            info["method"], info["documents"], info["terms"], info["k"]
        );
        if name != "words" {
            folder.ok("search m.lsa oven --explain");
            folder.ok("add m.lsa --refit");
            if version >= 2 {
                assert_eq!(folder.rows("cluster m.lsa --clusters 2 --by shelf").len(), 4);
            }
        }
    }
    answers
}

/// A thorough fit has more sections, and passages have several rows for a document.
#[test]
fn format_2_with_an_ensemble_or_passages() {
    let folder = Folder::new();
    for name in ["thorough", "passages"] {
        let fixture =
            |end| format!("{}/tests/fixtures/v2-{name}.{end}", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(fixture("lsa"), folder.path("m.lsa")).unwrap();
        assert_eq!(folder.rows("info m.lsa")[0]["documents"], 48);
        // The answers of the release that saved it.
        let released = std::fs::read_to_string(fixture("jsonl")).unwrap();
        let model = lsa_model::Model::open(&folder.path("m.lsa")).unwrap();
        let hits = search_as_released(&model, "rocket crew");
        assert_eq!(hits.len(), 3);
        let documents = model.documents();
        for (hit, line) in hits.iter().zip(released.lines()) {
            let expected: serde_json::Value = serde_json::from_str(line).unwrap();
            assert_eq!(documents.id(hit.row).unwrap(), expected["id"]);
            assert_eq!(documents.excerpt(hit.row).unwrap(), expected["excerpt"].as_str());
            let start = documents.passage(hit.row).unwrap().map(|place| place[0]);
            assert_eq!(start, expected["start"].as_u64());
            assert!((f64::from(hit.score) - expected["score"].as_f64().unwrap()).abs() < 1e-4);
        }
        let best = folder.column("search m.lsa 'rocket crew'", "id").remove(0);
        folder.ok(&format!("remove m.lsa {best}"));
    }
}

/// The best three, by the weights that a blend had in 0.1.0.
fn search_as_released(model: &lsa_model::Model, query: &str) -> Vec<lsa_model::Hit> {
    use lsa_model::{Blend, Mode, Scope, Snapshot};
    let snapshot = Snapshot::from(model);
    let asked = snapshot.ask(&[query], Mode::Blend).unwrap();
    let weights = Blend { meaning: 0.3, feedback: 1.0, ..Blend::default() };
    snapshot.search_with(&asked, Mode::Blend, Scope::top(3), &weights).unwrap().remove(0).hits
}
