//! Fits that do not fit in `--memory`.

use lsa_testkit::generate::Zipf;

use crate::{Folder, numbers};

/// More than 48 MB as a fit in memory, with an empty document and two forms of some words.
fn with_text() -> Folder {
    let folder = Folder::new();
    let texts = Zipf { length: 100, themes: 5, ..Zipf::new(18_000, 3000, 1) }.texts();
    let texts: Vec<_> = texts.map(|text| text.replacen("x ", "xs ", 3)).collect();
    folder.write("a.txt", format!("\n{}", texts.join("\n")));
    std::fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

fn assert_close(got: &[f64], expected: &[f64], tolerance: f64, what: &str) {
    let is_close = |(got, expected): (&f64, &f64)| {
        (got - expected).abs() <= tolerance * expected.abs().max(0.1)
    };
    assert!(
        got.len() == expected.len() && got.iter().zip(expected).all(is_close),
        "{what}: {got:?}, {expected:?}"
    );
}

#[test]
fn a_fit_from_disk_equals_the_one_in_memory() {
    let folder = with_text();
    for flags in [
        "-k 5",
        "-k 4 --method pca --weighting log-entropy --no-text",
        "-k 5 --method plsi",
        "-k 2,3 --method plsi --plain-em --temper 1 --term-prior 0.1 --max-iterations 4",
        "--method none --ngrams 2 --max-terms 4000",
    ] {
        let fit = format!("fit a.txt --language english {flags} -o");
        folder.ok(&format!("{fit} held.lsa"));
        folder.fails(
            &format!("{fit} disk.lsa --memory 48M --temp-dir tmp"),
            0,
            &["goes through tmp"],
        );
        assert_eq!(folder.path("tmp").read_dir().unwrap().count(), 0);

        let both = |question: &str| {
            ["disk.lsa", "held.lsa"].map(|model| folder.rows(&question.replace("MODEL", model)))
        };
        let [got, expected] = both("info MODEL").map(|mut rows| rows.remove(0));
        for field in [
            "documents",
            "terms",
            "tokens",
            "k",
            "empty_documents",
            "converged",
            "excerpts",
            "iterations",
        ] {
            assert_eq!(got[field], expected[field], "{flags}: {field}");
        }
        let figures = |info: &serde_json::Value| {
            info.get("singular_values")
                .map_or(info["perplexity"].as_f64().into_iter().collect(), numbers)
        };
        assert_close(&figures(&got), &figures(&expected), 1e-4, flags);
        let [got, expected] =
            both("search MODEL 'daxs kex' --mode lexical --explain").map(|mut rows| {
                // Only the cosine comes from the solver.
                rows.iter_mut().for_each(|row| _ = row["cosine"].take());
                rows
            });
        assert!(got == expected && got.len() == 10, "{flags}");
        let scores = |rows: Vec<serde_json::Value>| {
            rows.iter().map(|row| row["score"].as_f64().unwrap()).collect::<Vec<_>>()
        };
        let [got, expected] = both("similar MODEL --doc 18001").map(scores);
        assert_close(&got, &expected, 1e-3, flags);
    }
}

#[test]
fn word_vectors_from_disk_equal_those_in_memory() {
    let folder = with_text();
    let sigmas = |flags| {
        let (_, notes) = folder.run(&format!("words a.txt -k 6 --subsample 0 -o m.lsa {flags}"), 0);
        assert_eq!(notes.contains("goes through"), !str::is_empty(flags), "{notes}");
        numbers(&folder.rows("info m.lsa")[0]["singular_values"])
    };
    assert_close(&sigmas("--memory 48M"), &sigmas(""), 1e-4, "words");
}

#[test]
fn what_must_stay_in_memory_is_refused_if_it_does_not_fit() {
    let folder = with_text();
    for flags in ["-k 1000", "--method lpi", "--method plsi -k auto"] {
        folder.fails(
            &format!("fit a.txt -o m.lsa --memory 48M {flags}"),
            1,
            &["48 MB are allowed", "--max-terms"],
        );
    }
    folder.fails("fit a.txt -o m.lsa --temp-dir nowhere", 2, &["folder that exists"]);
}

#[test]
fn a_default_number_of_topics_shrinks_on_disk_too() {
    let folder = with_text();
    let fit = "fit a.txt -o m.lsa --method plsi --max-terms 10 --memory 48M";
    folder.fails(fit, 0, &["goes through", "with -k 10 "]);
}

#[test]
fn a_model_from_disk_chooses_its_ngrams_anew() {
    let folder = with_text();
    let flags = "--language english --method none --ngrams 2 --max-terms 4000";
    folder.fails(&format!("fit a.txt -o m.lsa {flags} --memory 48M"), 0, &["goes through"]);
    folder.write("b.txt", "daxs kex novel words\n".repeat(500));
    folder.ok("add m.lsa b.txt --refit");
    folder.write("all.txt", folder.text("a.txt") + "\n" + &folder.text("b.txt"));
    folder.ok(&format!("fit all.txt -o fresh.lsa {flags}"));
    assert!(folder.read("m.lsa") == folder.read("fresh.lsa"));
}
