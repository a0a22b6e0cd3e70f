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
        let found = folder.rows("search m.lsa 'rocket crew' --top 3");
        assert_eq!(found.len(), 3);
        for (got, line) in found.iter().zip(released.lines()) {
            let expected: serde_json::Value = serde_json::from_str(line).unwrap();
            assert!(["id", "start", "excerpt"].iter().all(|field| got[field] == expected[field]));
            assert!(
                (got["score"].as_f64().unwrap() - expected["score"].as_f64().unwrap()).abs() < 1e-4
            );
        }
        folder.ok(&format!("remove m.lsa {}", found[0]["id"].as_str().unwrap()));
    }
}
