//! Themes that the user renames, merges, drops and steers.

use serde_json::json;

use crate::Folder;
use crate::themes::{annotated, answers, lines};

/// A model whose themes are parking, the canteen, wifi and teaching, in that order.
fn fitted() -> Folder {
    let folder = Folder::new();
    folder
        .write("a.jsonl", lines(&answers([100, 80, 60, 40], 1)).replace("\"text\"", "\"answer\""));
    folder.ok("fit a.jsonl -o m.lsa --method plsi -k 4 --text-field answer --keep-field subject");
    folder
}

fn sizes(folder: &Folder, model: &str) -> Vec<String> {
    let topics = folder.rows(&format!("topics {model}"));
    topics
        .iter()
        .map(|topic| format!("{} {}", topic["name"].as_str().unwrap(), topic["size"]))
        .collect()
}

#[test]
fn an_unedited_codebook_changes_nothing() {
    let folder = fitted();
    let before = folder.rows("topics m.lsa");
    for name in ["b.xlsx", "b.csv"] {
        folder.ok(&format!("codebook m.lsa -o {name}"));
        folder.ok(&format!("codebook m.lsa --apply {name}"));
        assert_eq!(folder.rows("topics m.lsa"), before);
        assert_eq!(
            sizes(&folder, &format!("a.jsonl --text-field answer --codebook {name}")),
            sizes(&folder, "m.lsa")
        );
    }
}

#[test]
fn names_merges_and_drops_reach_every_answer_and_outlive_a_refit() {
    let folder = fitted();
    folder.write("b.csv", "theme,name\n1,Campus\n2.0,Food\n3,Campus\n4,\n");
    folder.ok("codebook m.lsa --apply b.csv");
    assert_eq!(sizes(&folder, "m.lsa"), ["Campus 160", "Food 80"]);
    assert_eq!(folder.column("codebook m.lsa", "name"), ["Campus", "Food", "Campus", ""]);
    let rows = annotated(&folder, "m.lsa a.jsonl");
    let names = [0, 100, 180, 240].map(|row| rows[row]["theme_name"].clone());
    assert_eq!(json!(names), json!(["Campus", "Food", "Campus", null]));
    let mut by_group = folder.column("topics m.lsa --by subject", "name");
    by_group.dedup();
    assert_eq!(by_group, ["Campus", "Food"]);
    folder.ok("report m.lsa -o a.html");
    assert!(folder.text("a.html").contains("Campus"));

    folder.write("c.jsonl", lines(&answers([0, 200, 0, 10], 2)).replace("\"text\"", "\"answer\""));
    folder.ok("add m.lsa c.jsonl");
    assert_eq!(sizes(&folder, "m.lsa"), ["Campus 160", "Food 280"]);
    folder.ok("add m.lsa --refit");
    assert_eq!(sizes(&folder, "m.lsa"), ["Food 280", "Campus 160"]);
}

#[test]
fn free_themes_take_what_the_codebook_misses() {
    let folder = fitted();
    folder.write("b.csv", "name,words\nFood,\"soup, menu\"\nTeaching,\"exam, tutor\"\n");
    let found = sizes(&folder, "a.jsonl --text-field answer --codebook b.csv -k 4");
    assert_eq!([&found[1], &found[3]], ["Food 80", "Teaching 40"]);
    assert!(found[0].ends_with(" 100") && found[2].ends_with(" 60"), "{found:?}");
    folder.fails("topics a.jsonl --text-field answer --codebook b.csv -k 1", 1, &["at least 2"]);
}

#[test]
fn a_codebook_that_does_not_fit_leaves_the_model_as_it_was() {
    let folder = fitted();
    let before = folder.read("m.lsa");
    for (table, cause) in [
        ("theme,name\n5,Food\n", "no theme 5"),
        ("theme,name\n1,Food\n1,Drink\n", "two rows"),
        ("theme,name\n,Food\n", "no theme's number"),
        ("theme,name\n1,\n", "no names"),
        ("name,words\nFood,soup\n", "`name` and `theme`"),
    ] {
        folder.write("b.csv", table);
        folder.fails("codebook m.lsa --apply b.csv", 1, &["b.csv", cause]);
    }
    assert!(folder.read("m.lsa") == before);
    folder.ok("fit docs.jsonl -o lsa.lsa");
    folder.fails("codebook lsa.lsa", 1, &["plsi"]);
}
