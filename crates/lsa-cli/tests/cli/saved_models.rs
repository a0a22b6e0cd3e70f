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
