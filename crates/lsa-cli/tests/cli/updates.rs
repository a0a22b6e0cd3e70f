//! `add` and `remove` against fresh fits.

use serde_json::json;

use crate::Folder;

const SECRET: &str = r#"{"id": "secret", "label": "health", "text": "Zorblat Quux failed a drugs test. Zorblat Quux saw the doctor. Zorblat Quux faces a ban."}"#;

/// With `all.jsonl`, which is `docs.jsonl` and one more document.
fn with_secret() -> Folder {
    let folder = Folder::new();
    let more = |at: usize| {
        let text = "The solar panel fed the space station. The heart rate of the patient fell.";
        json!({ "id": format!("more-{at}"), "label": "space", "text": format!("{text} Log {at}.") })
    };
    let more: String = (0..3).map(|at| format!("{}\n", more(at))).collect();
    folder.write("docs.jsonl", folder.text("docs.jsonl") + &more);
    folder.write("all.jsonl", folder.text("docs.jsonl") + SECRET);
    folder.write("secret.jsonl", SECRET);
    folder
}

const FITS: [&str; 11] = [
    "",
    "--method pca",
    "--method plsi",
    "--method lpi",
    "--method lpi --supervised",
    "--method none",
    "--thorough",
    "--passages 5",
    "--phrases",
    "--ngrams 2 --max-terms 60",
    "--ngrams 2-3 --max-terms 60 --passages 5",
];

#[test]
fn removing_and_refitting_give_the_file_of_a_fresh_fit() {
    let folder = with_secret();
    for flags in FITS {
        folder.ok(&format!("fit docs.jsonl -o rest.lsa {flags}"));
        folder.ok(&format!("fit all.jsonl -o all.lsa {flags}"));
        folder.write("m.lsa", folder.read("all.lsa"));
        folder.ok("remove m.lsa secret");
        assert!(folder.read("m.lsa") == folder.read("rest.lsa"), "remove {flags}");
        folder.ok("add m.lsa secret.jsonl --refit");
        assert!(folder.read("m.lsa") == folder.read("all.lsa"), "add --refit {flags}");
        folder.ok("remove m.lsa secret --keep-dimensions");
        folder.ok("add m.lsa secret.jsonl");
        folder.ok("add m.lsa --refit");
        assert!(folder.read("m.lsa") == folder.read("all.lsa"), "add, then --refit {flags}");
    }
}

#[test]
fn no_word_of_a_removed_document_stays_in_the_file() {
    let folder = with_secret();
    for flags in ["--phrases", "--phrases --no-text", "--ngrams 2 --max-terms 60"] {
        for removal in ["", "--keep-dimensions"] {
            folder.ok(&format!("fit all.jsonl -o m.lsa {flags}"));
            folder.ok(&format!("remove m.lsa secret {removal}"));
            let file = String::from_utf8_lossy(&folder.read("m.lsa")).to_lowercase();
            assert!(!file.contains("zorblat"), "{flags} {removal}");
        }
    }
}

#[test]
fn a_model_without_text_holds_no_word_order_and_says_what_that_costs() {
    let folder = with_secret();
    folder.ok("fit all.jsonl -o m.lsa --ngrams 2 --max-terms 60 --no-text");
    assert!(!lsa_model::Model::open(&folder.path("m.lsa")).unwrap().has_word_order());
    folder.fails("add m.lsa --refit -q", 0, &["no word order"]);
}

#[test]
fn a_refit_takes_a_new_seed_and_otherwise_keeps_the_old() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o fresh.lsa --method plsi --seed 7");
    folder.ok("fit docs.jsonl -o m.lsa --method plsi");
    for flags in ["--seed 7", ""] {
        folder.ok(&format!("add m.lsa --refit {flags}"));
        assert!(folder.read("m.lsa") == folder.read("fresh.lsa"), "{flags}");
    }
}

#[test]
fn removing_lowers_a_k_that_the_rest_cannot_give() {
    let folder = Folder::new();
    folder.write("t.txt", "cats purr\ndogs bark\nstocks fell\n");
    for method in ["lsa", "plsi"] {
        folder.ok(&format!("fit t.txt -o m.lsa -k 3 --method {method}"));
        folder.fails("remove m.lsa 2", 0, &["only 2 dimensions"]);
    }
}

#[test]
fn a_label_that_is_added_to_a_supervised_model_is_predicted() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa --method lpi --supervised");
    let document = |at: usize| {
        let words = ["violin", "cello", "sonata", "orchestra", "concert"];
        let text = format!("{} {} {}", words[at % 5], words[(at + 1) % 5], words[(at + 3) % 5]);
        format!("{}\n", json!({ "id": format!("music-{at}"), "label": "music", "text": text }))
    };
    folder.write("music.jsonl", (0..8).map(document).collect::<String>());
    folder.fails("add m.lsa music.jsonl", 0, &["1 new label"]);
    folder.write("new.txt", "a violin concert\nthe cello sonata\n");
    assert_eq!(folder.column("classify m.lsa new.txt", "label"), ["music", "music"]);
}
