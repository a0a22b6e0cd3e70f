//! Scores and statistics on inputs whose true answer is known.

use std::collections::BTreeMap;

use lsa_testkit::generate::{Zipf, word};
use serde_json::{Value, json};

use crate::Folder;

fn write_records(folder: &Folder, name: &str, records: impl Iterator<Item = Value>) {
    folder.write(name, records.map(|record| format!("{record}\n")).collect::<String>());
}

fn number(row: &Value, field: &str) -> f64 {
    row[field].as_f64().unwrap()
}

#[test]
fn random_labels_cannot_be_learnt_from_passages_or_copies() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    // Each document has words of its own, which give its other passages away.
    let documents: Vec<_> = (0..150)
        .map(|at| {
            let mut sentence = || format!("A {} {} {}. ", word(at), word(at + 200), word(random.usize(400..420)));
            json!({ "text": (0..12).map(|_| sentence()).collect::<String>(), "label": random.u8(..5) })
        })
        .collect();
    write_records(&folder, "once.jsonl", documents.iter().cloned());
    write_records(&folder, "thrice.jsonl", documents.iter().cycle().take(450).cloned());
    for input in ["once.jsonl --passages 8", "thrice.jsonl"] {
        for row in folder.rows(&format!("compare {input} -k 20")) {
            assert!(number(&row, "accuracy") < 0.45, "{input}: {row}");
        }
    }
}

#[test]
fn about_one_random_group_in_twenty_is_marked() {
    const FIELDS: usize = 40;
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(2));
    let record = |text: String| {
        let mut record = json!({ "text": text });
        (0..FIELDS).for_each(|at| record[format!("f{at}")] = random.usize(..2 + at % 3).into());
        record
    };
    write_records(&folder, "t.jsonl", Zipf::new(300, 600, 3).texts().map(record));
    let kept: String = (0..FIELDS).map(|at| format!(" --keep-field f{at}")).collect();
    for flags in ["", "--passages 10"] {
        folder.ok(&format!("fit t.jsonl -o m.lsa --method plsi -k 8 {flags}{kept}"));
        let (mut marked, mut all) = (0.0, 0.0);
        for at in 0..FIELDS {
            let rows = folder.rows(&format!("topics m.lsa --by f{at}"));
            assert_eq!(rows.iter().map(|row| number(row, "count")).sum::<f64>(), 300.0);
            for row in rows.iter().filter(|row| !row["lift"].is_null()) {
                marked +=
                    f64::from(number(row, "lift_low") > 1.0 || number(row, "lift_high") < 1.0);
                all += 1.0;
            }
        }
        assert!((0.025..0.075).contains(&(marked / all)), "{flags}: {marked} of {all}");
    }
}

#[test]
fn clusters_of_passages_count_documents_as_annotate_does() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa --passages 3");
    let summary = folder.rows("cluster m.lsa --clusters 6 --summary");
    let annotated = folder.ok("annotate m.lsa docs.jsonl --clusters 6 -o -");
    for row in &summary {
        let members = annotated.matches(&format!("\"theme\":{},", row["cluster"])).count();
        assert_eq!(row["size"], members);
    }
    let sum = |field| summary.iter().map(|row| number(row, field)).sum::<f64>();
    assert!(sum("size") == 48.0 && sum("passages") > 48.0);
}

#[test]
fn the_name_of_a_dimensions_group_describes_its_members() {
    let folder = Folder::new();
    let mut texts = BTreeMap::<String, String>::new();
    for line in folder.text("docs.jsonl").lines() {
        let document: Value = serde_json::from_str(line).unwrap();
        let text = texts.entry(document["label"].to_string()).or_default();
        *text += &document["text"].as_str().unwrap().to_lowercase();
    }
    for method in ["lsa", "pca", "lpi"] {
        let rows = folder.rows(&format!("topics docs.jsonl --method {method} -k 4 --by label"));
        assert!(method == "lsa" || rows.iter().any(|row| row["pole"] == "negative"), "{method}");
        for theme in rows.chunks(texts.len()) {
            let own = theme.iter().filter(|row| row["count"] != 0);
            let own: String = own.map(|row| &*texts[&row["group"].to_string()]).collect();
            let name = theme[0]["name"].as_str().unwrap();
            assert!(name.split(' ').all(|word| own.contains(word)), "{method}: {name}");
        }
    }
}

#[test]
fn beirs_layout_is_read_as_it_is_and_ids_must_meet_the_judgements() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("beir/qrels")).unwrap();
    let subjects = ["rocket", "doctor", "bread"];
    let document =
        |at: usize| json!({ "_id": at.to_string(), "title": subjects[at], "text": "news" });
    write_records(&folder, "beir/corpus.jsonl", (0..3).map(document));
    let query = |at: usize| json!({ "_id": at.to_string(), "text": subjects[at] });
    write_records(&folder, "beir/queries.jsonl", (0..3).map(query));
    folder.write("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\n0\t0\t1\n1\t1\t1\n2\t2\t1\n");
    let eval = |documents, queries| {
        format!("eval {documents} --queries {queries} --qrels beir/qrels/test.tsv")
    };
    for documents in ["beir", "beir/corpus.jsonl"] {
        assert_eq!(folder.rows(&eval(documents, "beir/queries.jsonl"))[0]["map"], 1.0);
    }
    folder.write("lines.txt", subjects.join("\n"));
    folder.fails(&eval("beir", "lines.txt"), 1, &["`3` has no judgements", "`0`"]);
    for documents in ["lines.txt", "docs.jsonl"] {
        folder.fails(&eval(documents, "beir/queries.jsonl"), 1, &["model lacks", "--id-field"]);
    }
}

#[test]
fn an_svmlight_file_is_numbered_as_the_models_was() {
    let folder = Folder::new();
    folder.write("terms", "p\nq\nr\ns\nt\n");
    folder.write("from0.svm", "a 0:1 1:1\nb 2:1\nc 3:1\n");
    folder.write("from1.svm", "a 1:1\nb 2:1\nc 3:1 5:1\n");
    folder.write("test.svm", "b 2:1\nc 3:1\n");
    let classify = "classify m.lsa test.svm --terms terms";
    for train in ["from0.svm", "from1.svm"] {
        folder.ok(&format!("fit {train} --terms terms -o m.lsa --method none"));
        folder.ok("add m.lsa --refit");
        assert_eq!(folder.column(classify, "label"), ["b", "c"], "{train}");
    }
    folder.fails("fit test.svm --terms terms -o m.lsa -q", 0, &["--first-term"]);
    folder.fails("classify m.lsa from0.svm --terms terms", 1, &["from 0", "--first-term"]);

    folder.write("t.csv", "label,text\nb,r\nc,s\n");
    folder.ok("fit t.csv -o m.lsa --method none --language none");
    folder.fails(classify, 1, &["--first-term"]);
    assert_eq!(folder.column(&format!("{classify} --first-term 0"), "label"), ["b", "c"]);
}

#[test]
fn one_and_one_point_zero_are_one_label() {
    let folder = Folder::new();
    folder.write("train.csv", "label,text\n1.0,cats purr\n2.0,stocks fell\n,rain falls\n");
    folder.write("test.csv", "label,text\n1,cats\n2,stocks\n");
    folder.ok("fit train.csv -o m.lsa --method none");
    assert_eq!(folder.rows("eval m.lsa test.csv")[0]["accuracy"], 1.0);
    assert_eq!(folder.column("classify m.lsa test.csv", "label"), ["1", "2"]);
    assert_eq!(folder.column("search m.lsa 'cats stocks' --label 2", "id"), ["2"]);
    assert_eq!(folder.column("search train.csv cats --where label=1", "id"), ["1"]);

    folder.write("versions.csv", "label,text\n1.0,cats\n1.1,stocks\n1.10,rain\n");
    let labels = folder.column("classify versions.csv versions.csv --method none", "label");
    assert_eq!(labels, ["1.0", "1.1", "1.10"]);
}

#[test]
fn perplexity_is_measured_on_documents_of_which_no_passage_was_seen() {
    let folder = Folder::new();
    // Half of each passage is a word that only its document has.
    let text = |at: usize| format!("Rocket {}. ", word(at)).repeat(10);
    write_records(&folder, "t.jsonl", (0..20).map(|at| json!({ "text": text(at) })));
    let flags = "--method plsi -k 2 --held-out 0.1 --passages 2 --language none";
    assert_eq!(folder.rows(&format!("info t.jsonl {flags}"))[0]["held_out_unseen_tokens"], 20);
}

#[test]
fn a_document_is_empty_only_if_all_its_passages_are() {
    let folder = Folder::new();
    folder.write("t.txt", "Cats purr. It is. So it is.\nDogs bark.\nIt is. It was.\n");
    let info = folder.rows("info t.txt --passages 2 --language english --method none");
    assert_eq!(info[0]["empty_documents"], 1);
}
