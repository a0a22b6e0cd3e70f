//! Labels from a partly coded table, or from a codebook.

use lsa_testkit::generate::Zipf;
use serde_json::{Value, json};

use crate::Folder;

const THEMES: usize = 6;

/// Short texts on planted themes, of which the first `coded` have their label.
fn table(rows: usize, coded: usize) -> String {
    let texts = Zipf { themes: THEMES, length: 8, ..Zipf::new(rows, 3000, 1) }.texts();
    let line = |(at, text): (usize, String)| {
        let label = (at < coded).then(|| format!("theme {}", at % THEMES));
        json!({ "text": text, "label": label }).to_string() + "\n"
    };
    texts.enumerate().map(line).collect()
}

fn is_right((at, row): &(usize, &Value)) -> bool {
    row["label"] == format!("theme {}", at % THEMES)
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn blank_rows_help_and_confidence_is_the_share_that_is_right() {
    let folder = Folder::new();
    let all = table(2400, 90);
    folder.write("all.jsonl", &all);
    folder.write("coded.jsonl", all.split_inclusive('\n').take(90).collect::<String>());
    let [with_blanks, without] =
        ["all", "coded"].map(|name| folder.rows(&format!("classify {name}.jsonl all.jsonl")));
    let accuracy =
        |rows: &[Value]| rows.iter().enumerate().skip(90).filter(is_right).count() as f64 / 2310.0;
    assert!(
        accuracy(&with_blanks) > accuracy(&without) + 0.03,
        "{} {}",
        accuracy(&with_blanks),
        accuracy(&without)
    );
    let confidence: f64 =
        with_blanks[90..].iter().map(|row| row["confidence"].as_f64().unwrap()).sum();
    assert!((confidence / 2310.0 - accuracy(&with_blanks)).abs() < 0.1);

    folder.ok("fit all.jsonl -o m.lsa --method lpi --supervised");
    assert_eq!(folder.rows("classify m.lsa all.jsonl"), with_blanks);
    let expected = folder.rows("info m.lsa")[0]["expected_accuracy"].as_f64().unwrap();
    assert!((expected - accuracy(&with_blanks)).abs() < 0.12);
    for row in folder.rows("classify m.lsa all.jsonl --min-confidence 0.8") {
        assert_eq!(row["label"].is_null(), row["confidence"].as_f64() < Some(0.8));
    }
}

#[test]
fn labels_that_the_words_do_not_tell_get_the_accuracy_of_chance() {
    let folder = Folder::new();
    let texts = Zipf { length: 30, ..Zipf::new(400, 5000, 1) }.texts();
    let mut random = fastrand::Rng::with_seed(1);
    let line = |text| json!({ "text": text, "label": random.usize(..4) }).to_string() + "\n";
    folder.write("a.jsonl", texts.map(line).collect::<String>());
    folder.ok("fit a.jsonl -o m.lsa --method lpi --supervised");
    assert!(folder.rows("info m.lsa")[0]["expected_accuracy"].as_f64() < Some(0.33));
}

#[test]
fn annotate_keeps_the_given_labels_and_fills_in_the_others() {
    let folder = Folder::new();
    folder.write("a.jsonl", table(600, 60) + "{\"text\": \"\"}\n");
    let rows = lines(&folder.ok("annotate a.jsonl -o -"));
    assert!(
        rows[..60]
            .iter()
            .all(|row| row["theme_name"] == row["label"] && row["theme_source"] == "given")
    );
    let predicted = folder.rows("classify a.jsonl a.jsonl");
    for (row, predicted) in rows.iter().zip(&predicted).take(600).skip(60) {
        assert_eq!(
            [&row["theme_name"], &row["theme_source"]],
            [&predicted["label"], &json!("predicted")]
        );
        assert!(row["label"].is_null());
    }
    assert!(rows[600]["theme"].is_null() && rows[600]["theme_source"].is_null());
    let proposed: Vec<_> = rows.iter().filter(|row| !row["code_next"].is_null()).collect();
    let mean = |rows: &[&Value]| {
        rows.iter().map(|row| row["strength"].as_f64().unwrap()).sum::<f64>() / rows.len() as f64
    };
    assert!(proposed.len() == 50 && proposed.iter().all(|row| row["theme_source"] == "predicted"));
    assert!(mean(&proposed) < mean(&Vec::from_iter(&rows[60..600])));
    assert!(
        lines(&folder.ok("annotate a.jsonl -o - --method plsi"))[0].get("theme_source").is_none()
    );
}

#[test]
fn a_codebook_labels_texts_without_its_words_and_names_the_words_that_never_occur() {
    let folder = Folder::new();
    let texts = [
        "the money supply grew and inflation rose",
        "inflation rose as the money supply swelled",
        "inflation worries grew",
        "supply trucks cost money at the depot",
        "trucks left the depot with cargo",
        "cargo waits at the depot",
    ];
    folder.write("a.txt", texts.join("\n"));
    folder.write(
        "b.csv",
        "Name,Words\nPrices,\"money supply, zebra, supply money\"\ntrucks,\n,unused\n",
    );
    let (_, messages) = folder.run("fit a.txt --supervised --codebook b.csv -o m.lsa -q", 0);
    assert!(messages.ends_with("nothing: `zebra`, `supply money`\n"), "{messages}");
    let expected = ["Prices", "Prices", "Prices", "trucks", "trucks", "trucks"];
    assert_eq!(folder.column("classify m.lsa a.txt", "label"), expected);
    let rows = lines(&folder.ok("annotate a.txt --codebook b.csv -o -"));
    assert!(rows.iter().map(|row| &row["theme_name"]).eq(&expected));

    // The model holds its codebook, and coded rows may bring a label of their own.
    std::fs::remove_file(folder.path("b.csv")).unwrap();
    folder.write("c.csv", "text,label\nreeds grow in mud,Marsh\nmud hides the reeds,Marsh\n");
    folder.ok("add m.lsa c.csv");
    assert_eq!(folder.column("classify m.lsa a.txt", "label"), expected);
    assert_eq!(folder.column("classify m.lsa c.csv", "label"), ["Marsh"; 2]);

    folder.write("d.csv", "name,words\nA,zebra\nB,trucks\n");
    folder.fails("fit a.txt --supervised --codebook d.csv -o x.lsa", 1, &["fewer than two"]);
    folder.write("e.csv", "name,keywords\nA,zebra\n");
    folder.fails("fit a.txt --codebook e.csv -o x.lsa", 1, &["e.csv", "`name` and `words`"]);
}
