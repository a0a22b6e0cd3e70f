//! Any texts, against a background.

use crate::{Folder, numbers};

fn with_model(method: &str) -> Folder {
    let folder = Folder::new();
    folder.ok(&format!("fit docs.jsonl -o m.lsa --method {method}"));
    folder
}

/// By a plain loop over the vectors of a file's lines.
fn cosines(folder: &Folder, file: &str, is_mix: bool) -> Vec<Vec<f64>> {
    let point = |row: serde_json::Value| {
        numbers(&row["vector"]).iter().map(|&x| if is_mix { x.sqrt() } else { x }).collect()
    };
    let points: Vec<Vec<f64>> =
        folder.rows(&format!("transform m.lsa {file}")).into_iter().map(point).collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    points
        .iter()
        .map(|a| points.iter().map(|b| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()).collect())
        .collect()
}

const LINES: &str =
    "The doctor saw a patient.\nA nurse helps the patient.\nThe rocket reached orbit.\n";

#[test]
fn cosines_and_cohesion_equal_those_of_the_vectors() {
    for method in ["lsa", "pca", "lpi", "plsi", "none"] {
        let folder = with_model(method);
        folder.write("three.txt", LINES);
        let expected = cosines(&folder, "three.txt", method == "plsi");
        let is_near = |got: &serde_json::Value, expected: f64| {
            (got.as_f64().unwrap() - expected).abs() < 1e-5
        };
        let matrix = folder.rows("similarity m.lsa three.txt --per line --matrix");
        assert!(
            matrix.len() == 9
                && matrix
                    .iter()
                    .zip(expected.concat())
                    .all(|(row, cosine)| is_near(&row["cosine"], cosine))
        );

        folder.write("one.txt", LINES.replace(".\nA", ". Zzz. A"));
        let found = folder.rows("cohesion m.lsa one.txt --per file").remove(0);
        let [ab, bc, ac] = [expected[0][1], expected[1][2], expected[0][2]];
        assert!(found["units"] == 4 && is_near(&found["mean"], (ab + bc) / 2.0), "{method}");
        assert!(is_near(&found["shuffled"], (ab + bc + ac) / 3.0), "{method}");
        assert_eq!(
            folder.rows("cohesion m.lsa three.txt --per file --unit paragraph --steps").len(),
            3
        );
    }
}

#[test]
fn texts_files_and_pairs_give_the_same_row() {
    let folder = with_model("lsa");
    folder.write("a.txt", "The doctor saw\nthe xyzzy");
    folder.write("p.tsv", "a.txt\ta nurse\n");
    folder.write("p.csv", "B,A\na nurse,a.txt\n");
    let row = folder.rows("similarity m.lsa a.txt 'a nurse'").remove(0);
    assert_eq!(
        (&row["a"], &row["words_a"], &row["words_b"], &row["unknown_b"]),
        (&"a.txt".into(), &5.into(), &2.into(), &0.0.into())
    );
    assert!(
        row["unknown_a"].as_f64() > Some(0.3)
            && row["baseline"].as_f64() < row["baseline_high"].as_f64()
    );
    assert!(row["cosine"].as_f64() > row["baseline"].as_f64());
    for file in ["p.tsv", "p.csv"] {
        assert_eq!(
            folder.rows(&format!("similarity m.lsa --pairs {file}")),
            std::slice::from_ref(&row)
        );
    }
    assert!(folder.rows("similarity m.lsa xyzzy doctor")[0]["cosine"].is_null());
    folder.fails("similarity m.lsa a.txt typo.txt", 1, &["no file typo.txt", "--literal"]);
    folder.fails("similarity m.lsa --pairs a.txt", 1, &["line 1", "tab"]);
}

#[test]
fn keywords_are_in_the_text_and_related_words_are_not() {
    let folder = with_model("lsa -k 4");
    folder.write("a.txt", "Rockets, rockets and a rocket: 1969 1969 1969 1969 in the launch.");
    let row = folder.rows("keywords m.lsa a.txt --related --top 5").remove(0);
    assert_eq!(row["terms"], serde_json::json!(["rockets", "launch"]));
    let related = row["related"].to_string();
    assert!(
        related.contains("orbit") && !related.contains("rocket") && !related.contains("launch"),
        "{related}"
    );
}
