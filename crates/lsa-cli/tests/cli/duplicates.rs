//! Copies and near-copies.

use lsa_testkit::generate::Zipf;

use crate::Folder;

#[test]
fn planted_copies_are_found_and_nothing_else_is() {
    let folder = Folder::new();
    let mut texts: Vec<_> = Zipf { length: 120, ..Zipf::new(500, 20_000, 1) }.texts().collect();
    let edited =
        |text: &String| text.split(' ').skip(3).chain(["appended"]).collect::<Vec<_>>().join(" ");
    texts.extend([edited(&texts[10]), texts[20].clone(), texts[10].to_uppercase()]);
    texts.extend(["It works!", "it works", "It never works", "", ""].map(String::from));
    let line = |text| format!("{}\n", serde_json::json!({ "text": text }));
    folder.write("a.jsonl", texts.iter().map(line).collect::<String>());

    let rows = folder.rows("duplicates a.jsonl");
    let found: Vec<_> = rows
        .iter()
        .map(|row| format!("{} {}", row["group"], row["id"].as_str().unwrap()))
        .collect();
    assert_eq!(found, ["1 11", "1 501", "1 503", "2 21", "2 502", "3 504", "3 505"]);
    assert!((0.8..1.0).contains(&rows[1]["score"].as_f64().unwrap()) && rows[2]["score"] == 1.0);
    folder.ok("fit a.jsonl -o m.lsa -k 2 --max-terms 50");
    assert_eq!(folder.rows("duplicates m.lsa"), rows);
}
