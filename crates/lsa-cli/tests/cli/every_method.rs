//! What holds for every method. A new method joins by itself.

use lsa_model::{Model, Vectors};
use lsa_rs::request::Method;
use lsa_testkit::generate::Zipf;

use crate::{Folder, numbers};

/// The example collection and some awkward documents, fitted as `m.lsa`.
fn for_each_method(check: impl Fn(&Folder, &str, &str)) {
    let awkward = r#"{"id": "empty", "text": ""}
        {"id": "stopped", "text": "the of and"}
        {"id": "=1+1", "text": "rocket launch \u001b[2J\u009b <script>"}"#;
    for method in Method::ALL.iter().map(|method| method.name()) {
        let folder = Folder::new();
        folder.write("docs.jsonl", folder.text("docs.jsonl") + awkward);
        let (_, notes) = folder.run(&format!("fit docs.jsonl -o m.lsa --method {method}"), 0);
        check(&folder, method, &notes);
    }
}

#[test]
fn empty_documents_keep_their_rows_and_are_nobodys_neighbour() {
    for_each_method(|folder, method, notes| {
        assert!(notes.contains("warning: 2 documents"), "{method}: {notes}");
        assert_eq!(folder.rows("info m.lsa")[0]["documents"], 51);
        assert_eq!(folder.column("transform m.lsa docs.jsonl", "id")[48], "empty");
        for line in ["search m.lsa rocket --top 99", "similar m.lsa --doc space-1 --top 99"] {
            let ids = folder.column(line, "id");
            assert!(
                ids.len() > 2 && !ids.iter().any(|id| id == "empty" || id == "stopped"),
                "{method}: {ids:?}"
            );
        }
        assert!(folder.rows("similar m.lsa --doc empty").is_empty());
        assert!(
            !folder
                .column("similar m.lsa --doc space-1 --top 99", "id")
                .contains(&"space-1".into())
        );
    });
}

#[test]
fn a_query_of_unknown_words_gets_no_results_and_a_note() {
    for_each_method(|folder, method, _| {
        let (results, note) = folder.run("search m.lsa 'zzyzx the' --format jsonl", 0);
        assert!(results.is_empty() && note.contains("no results"), "{method}: {note}");
    });
}

#[test]
fn documents_transform_to_the_vectors_that_the_model_holds_alone_or_together() {
    for_each_method(|folder, method, _| {
        let together = folder.rows("transform m.lsa docs.jsonl");
        assert_eq!(
            folder.rows("transform m.lsa docs.jsonl --where id=cooking-2"),
            together[9..10],
            "{method}"
        );
        let model = Model::open(&folder.path("m.lsa")).unwrap();
        let Vectors::Dense(_) = model.transform(&[""]).unwrap().vectors else { return };
        for (held, row) in model.document_vectors().unwrap().row_iter().zip(&together) {
            assert!(
                held.iter().zip(numbers(&row["vector"])).all(|(&held, got)| held == got as f32),
                "{method}"
            );
        }
    });
}

#[test]
fn a_saved_model_answers_as_one_fitted_in_memory() {
    for_each_method(|folder, method, _| {
        let in_memory =
            folder.rows(&format!("search docs.jsonl --method {method} 'fever and cough'"));
        assert_eq!(folder.rows("search m.lsa 'fever and cough'"), in_memory);
        assert!(in_memory[0]["id"].as_str().unwrap().starts_with("health"), "{method}");
    });
}

#[test]
fn users_text_stays_text() {
    for_each_method(|folder, _, _| {
        for format in ["table", "tsv", "csv", "jsonl"] {
            let out =
                folder.ok(&format!("search m.lsa 'rocket launch' --top 99 --format {format}"));
            assert!(out.contains("=1+1") && !out.contains(['\u{1b}', '\u{9b}']), "{out}");
            assert_eq!(out.contains(",'=1+1,"), format == "csv");
        }
    });
}

#[test]
fn no_text_leaves_the_running_text_out() {
    for_each_method(|folder, method, _| {
        folder.ok(&format!("fit docs.jsonl -o bare.lsa --method {method} --no-text"));
        let holds_text =
            |name| String::from_utf8_lossy(&folder.read(name)).contains("lifted off at dawn");
        assert!(holds_text("m.lsa") && !holds_text("bare.lsa"));
        assert_eq!(
            folder.column("search bare.lsa rocket", "id"),
            folder.column("search m.lsa rocket", "id")
        );
    });
}

#[test]
fn the_model_file_has_the_same_bits_on_any_threads() {
    let folder = Folder::new();
    folder.write("zipf.txt", Zipf::new(3000, 5000, 1).texts().collect::<Vec<_>>().join("\n"));
    for method in Method::ALL.iter().map(|method| method.name()) {
        let k = if method == "none" { "" } else { "-k 20" };
        let [one, two, five] = [1, 2, 5].map(|threads| {
            folder.ok(&format!("fit zipf.txt -o m.lsa --method {method} {k} --threads {threads}"));
            folder.read("m.lsa")
        });
        assert!(one == two && one == five, "{method}");
    }
}

#[test]
fn a_default_k_shrinks_and_an_explicit_one_is_refused() {
    let folder = Folder::new();
    folder.write("twins.txt", "red green\nblue yellow\ngreen blue\n".repeat(20));
    for method in Method::ALL.iter().map(|method| method.name()).filter(|&method| method != "none")
    {
        assert!(
            folder.rows(&format!("info twins.txt --method {method}"))[0]["k"].as_u64().unwrap()
                <= 4
        );
        folder.fails(
            &format!("info twins.txt --method {method} -k 30"),
            1,
            &["twins.txt", "at most", "-k"],
        );
    }
    assert_eq!(folder.rows("info twins.txt -k 3")[0]["k"], 3, "full rank is allowed");
}
