//! Themes back in the spreadsheet, and by group.

use serde_json::{Value, json};

use crate::Folder;

/// The example with a date in each of four months, a blank row, and a row without text.
fn with_table(date: fn(usize) -> String) -> Folder {
    let folder = Folder::new();
    let row = |(row, line): (usize, &str)| {
        let document: Value = serde_json::from_str(line).unwrap();
        format!("00{row},{},{},{}\n", document["label"], date(row), document["text"])
    };
    let rows: String = folder.text("docs.jsonl").lines().enumerate().map(row).collect();
    folder.write("t.csv", format!("code,kind,when,text\n\nx,,,\n{rows}"));
    folder
}

fn iso(row: usize) -> String {
    format!("2026-0{}-{:02}", 1 + row % 4, 1 + row / 2)
}

fn read_rows(folder: &Folder, name: &str) -> Vec<Value> {
    folder.text(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_row_comes_back_with_the_theme_that_topics_shows() {
    let folder = with_table(iso);
    folder.ok("annotate t.csv -o out.csv");
    let (before, after) = (folder.text("t.csv"), folder.text("out.csv"));
    assert!(after.starts_with(
        "code,kind,when,text,theme,theme_name,strength,second_theme\n,,,,,,,\nx,,,,,,,\n000,"
    ));
    assert_eq!(before.lines().count(), after.lines().count());

    folder.ok("annotate t.csv -o out.jsonl");
    let (names, rows) = (folder.column("topics t.csv", "name"), read_rows(&folder, "out.jsonl"));
    let vectors = folder.rows("transform t.csv t.csv --method plsi");
    for (row, vector) in rows[2..].iter().zip(&vectors[1..]) {
        let (theme, mix) =
            (row["theme"].as_u64().unwrap() as usize - 1, crate::numbers(&vector["vector"]));
        assert_eq!(row["theme_name"], names[theme]);
        assert!(
            mix.iter().all(|&share| share <= mix[theme]) && row["second_theme"] != row["theme"]
        );
        assert!((0.0..1.0).contains(&row["strength"].as_f64().unwrap()));
    }
}

#[test]
fn other_methods_give_the_clusters_that_cluster_shows() {
    let folder = with_table(iso);
    for method in ["lsa", "pca", "lpi", "none", "lsa -k 1"] {
        folder.ok(&format!("fit docs.jsonl -o m.lsa --method {method}"));
        folder.ok("annotate m.lsa docs.jsonl -o out.jsonl --clusters 4");
        for (row, clustered) in
            read_rows(&folder, "out.jsonl").iter().zip(folder.rows("cluster m.lsa --clusters 4"))
        {
            assert_eq!(
                (&row["theme"], &row["theme_name"]),
                (&clustered["cluster"], &clustered["name"]),
                "{method}"
            );
        }
    }
}

#[test]
fn neither_the_input_nor_a_column_is_overwritten() {
    let folder = with_table(iso);
    folder.fails("annotate t.csv -o ./t.csv", 2, &["also an input"]);
    folder.ok("annotate t.csv -o once.xlsx");
    folder.fails("annotate once.xlsx -o twice.xlsx", 1, &["`theme`", "--prefix"]);
    assert!(!folder.path("twice.xlsx").exists());
    folder.ok("annotate once.xlsx -o twice.csv --prefix new_");
    assert!(folder.text("twice.csv").contains("second_theme,new_theme,"));
}

#[test]
fn names_hold_no_bare_numbers_and_no_words_common_to_all() {
    let folder = Folder::new();
    folder.write(
        "more.jsonl",
        folder
            .text("docs.jsonl")
            .replace("\"text\": \"", "\"text\": \"1987 1987 1987 wire wire wire "),
    );
    for (command, field) in [("topics more.jsonl", "name"), ("cluster more.jsonl", "name")] {
        let names = folder.column(command, field).join(" ");
        assert!(!names.contains("1987") && !names.contains("wire") && names.len() > 20, "{names}");
    }
}

#[test]
fn shares_by_group_equal_a_count_of_the_annotated_rows() {
    let folder = with_table(iso);
    folder.ok("fit t.csv -o m.lsa --method plsi --keep-field kind --keep-field when");
    folder.ok("annotate m.lsa t.csv -o out.jsonl");
    let rows = read_rows(&folder, "out.jsonl");
    let count = |is: &dyn Fn(&Value) -> bool| {
        rows.iter().filter(|row| !row["theme"].is_null() && is(row)).count() as f64
    };
    for (by, field, groups) in [("KIND", "kind", 6), ("when --bin month", "when", 4)] {
        let shares = folder.rows(&format!("topics m.lsa --by {by}"));
        assert_eq!(shares.len(), 6 * groups);
        for share in shares {
            let in_group = |row: &Value| {
                row[field].as_str().unwrap().starts_with(share["group"].as_str().unwrap())
            };
            let has_theme = |row: &Value| row["theme"] == share["topic"];
            let both = count(&|row| in_group(row) && has_theme(row));
            let [got, part, lift, low, high] = ["count", "share", "lift", "lift_low", "lift_high"]
                .map(|name| share[name].as_f64().unwrap());
            assert_eq!((got, part), (both, both / count(&in_group)));
            assert!(
                (lift - part * 48.0 / count(&has_theme)).abs() < 1e-9
                    && low <= lift + 1e-9
                    && lift <= high + 1e-9
            );
        }
    }
    folder.fails("cluster m.lsa --by code", 1, &["kind, when, label", "--keep-field"]);

    folder.write("new.jsonl", r#"{"id": "n", "kind": "new", "text": "the doctor"}"#);
    folder.ok("add m.lsa new.jsonl");
    assert!(folder.rows("cluster m.lsa --by kind").iter().any(|row| row["group"] == "new"));
}

#[test]
fn dates_are_binned_and_never_guessed() {
    let groups = |folder: &Folder, flags| {
        folder.rows(&format!("topics t.csv --by when {flags}"))[1]["group"].clone()
    };
    assert_eq!(groups(&with_table(iso), ""), json!("2026-02"));
    assert_eq!(
        groups(&with_table(|row| format!("{}/{}/2026", 1 + row % 4, 1 + row / 2)), ""),
        json!("2026-02")
    );
    let unclear = with_table(|row| format!("0{}/07/2026", 1 + row % 4));
    unclear.fails("topics t.csv --by when", 1, &["01/07/2026", "--date-order"]);
    assert_eq!(groups(&unclear, "--date-order dmy"), json!("2026-07-02"));
    assert_eq!(groups(&unclear, "--date-order mdy"), json!("2026-02-07"));
}
