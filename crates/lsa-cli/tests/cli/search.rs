//! Search modes, passages, and collections that change.

use insta::assert_snapshot;
use lsa_testkit::generate::Zipf;
use serde_json::json;

use crate::Folder;

const METHODS: [&str; 6] = ["lsa", "pca", "lpi", "plsi", "none", "lsa --thorough"];

#[test]
fn lexical_scores_are_bm25_over_pruned_terms_too() {
    let folder = Folder::new();
    folder.write("a.txt", "red red fox\nred hen\nblue hen hen hen");
    let hits = folder.rows("search a.txt 'fox red' --mode lexical --min-df 2 --language none");
    let weight = |count: f64, df: f64, length: f64| {
        (1.0 + (3.5 - df) / (df + 0.5)).ln() * count / (count + 1.5 * (0.25 + 0.25 * length))
    };
    let scores: Vec<_> = hits.iter().map(|hit| hit["score"].as_f64().unwrap()).collect();
    lsa_testkit::assert_close(
        &scores,
        &[weight(1.0, 1.0, 3.0) + weight(2.0, 2.0, 3.0), weight(1.0, 2.0, 2.0)],
        1e-6,
    );
}

#[test]
fn a_code_in_one_document_finds_it_first_by_every_method() {
    let (folder, mut texts): (_, Vec<_>) =
        (Folder::new(), Zipf::new(1100, 2000, 1).texts().collect());
    texts[700] += " XK-4471b";
    folder.write("a.txt", texts.join("\n"));
    for method in METHODS {
        assert_eq!(
            folder.column(&format!("search a.txt xk-4471B --method {method}"), "id")[0],
            "701",
            "{method}"
        );
    }
}

#[test]
fn explanations_labels_and_batches() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o m.lsa");
    let hits = folder.rows("search m.lsa physicians --explain");
    assert_eq!(hits[0]["matched"], json!(["physician"]));
    assert!(hits[2]["matched"] == json!([]) && hits[2]["related"] != json!([]), "{}", hits[2]);
    for mode in ["blend", "latent", "lexical"] {
        let ids = folder
            .column(&format!("search m.lsa 'rocket oven' --label cooking --mode {mode}"), "id");
        assert!(!ids.is_empty() && ids.iter().all(|id| id.starts_with("cooking")), "{mode}");
    }
    folder.fails("search m.lsa oven --label cook", 1, &["`cook`", "cooking"]);

    folder.write("q.txt", "fever\nzzyzx\npenalty goal");
    folder.write("qrels", "1 0 health-4 1\n1 0 cars-1 1\n3 0 football-2 2\n2 0 cars-1 1\n");
    assert_eq!(
        folder.column("search m.lsa --queries q.txt", "id")[..10],
        folder.column("search m.lsa fever", "id")
    );
    assert_snapshot!(
        folder.transcript(&[
            "eval m.lsa --queries q.txt --qrels qrels --mode lexical --format table"
        ])
    );
    assert!(
        folder
            .ok("search m.lsa --queries q.txt --top 1 --format trec")
            .contains("\n3 Q0 football-2 1 ")
    );
    assert!(
        folder
            .rows("compare docs.jsonl --queries q.txt --qrels qrels")
            .iter()
            .all(|row| row["map"].as_f64() > Some(0.3))
    );
}

#[test]
fn a_hit_has_its_page_also_after_the_collection_changes() {
    use lsa_testkit::pdf::{file, lines};
    let folder = Folder::new();
    let pdf =
        |pages: &[&str]| file(&pages.iter().map(|&page| lines(&[page])).collect::<Vec<_>>(), &[]);
    folder.write("a.txt", "Plain text has no pages.");
    folder.write("b.pdf", pdf(&["Reeds grow in mud.", "", "Herons hunt small fish."]));
    folder.write("c.pdf", pdf(&["Ovens bake the bread.", "Yeast makes dough rise."]));
    folder.write("d.txt", "Notes come at last.");
    let page =
        |query| folder.rows(&format!("search m.lsa {query} --mode lexical"))[0]["page"].as_u64();
    folder.ok("fit a.txt b.pdf -o m.lsa --passages 4");
    folder.ok("add m.lsa c.pdf d.txt");
    let pages = ["plain", "reeds", "herons", "yeast", "notes"].map(page);
    assert_eq!(pages, [None, Some(1), Some(3), Some(2), None]);
    assert!(folder.ok("search m.lsa plain --top 1").ends_with("\t\tPlain text has no pages.\n"));
    folder.ok("remove m.lsa b.pdf");
    assert_eq!(page("yeast"), Some(2));
    assert_eq!(folder.rows("search b.pdf herons")[0]["page"], 3);
}

#[test]
fn passages_give_each_document_once_with_the_place() {
    let folder = Folder::new();
    let sentences = folder.column(
        "search docs.jsonl 'rocket oven fever bank match car' --mode latent --top 48",
        "excerpt",
    );
    let texts: Vec<_> =
        sentences.chunks(12).map(|some| format!("Été. {}", some.join(" "))).collect();
    folder.write("a.txt", texts.join("\n"));
    folder.ok("fit a.txt -o m.lsa --passages 20");
    assert_eq!(folder.rows("info m.lsa")[0]["documents"], 4);
    for mode in ["blend", "latent", "lexical"] {
        let hits = folder.rows(&format!("search m.lsa 'goalkeeper saved' --mode {mode}"));
        let ids: std::collections::BTreeSet<_> =
            hits.iter().map(|hit| hit["id"].to_string()).collect();
        let [start, end] = ["start", "end"].map(|field| hits[0][field].as_u64().unwrap() as usize);
        let text = &texts[hits[0]["id"].as_str().unwrap().parse::<usize>().unwrap() - 1];
        let passage: String = text.chars().take(end).skip(start).collect();
        assert!(
            ids.len() == hits.len()
                && passage.contains("goalkeeper")
                && passage.trim().ends_with('.')
                && passage.len() < 300,
            "{passage}"
        );
    }
    let mut others = folder.column("similar m.lsa --doc 2", "id");
    others.sort();
    assert_eq!(others, ["1", "3", "4"]);
    folder.ok("remove m.lsa 2");
    folder.ok("add m.lsa a.txt");
    assert_eq!(folder.rows("info m.lsa")[0]["documents"], 7);
}

#[test]
fn adding_replacing_removing_and_refitting() {
    let secret =
        json!({"id": "x", "text": "Quixotry: the doctoring of rocket launches, said Zbigniew"});
    for method in METHODS {
        let folder = Folder::new();
        folder.write(
            "new.jsonl",
            format!("{secret}\n{}", json!({"id": "cars-8", "text": "Bake the bread in the oven"})),
        );
        folder.ok(&format!("fit docs.jsonl -o m.lsa --method {method}"));
        let vector = || folder.rows("transform m.lsa new.jsonl --where id=cars-8");
        let before = vector();
        assert!(folder.run("add m.lsa new.jsonl", 0).1.contains("Drift"));
        assert!(method == "none" || vector() == before, "{method}: the space stays");
        assert_eq!(folder.column("search m.lsa Zbigniew", "id")[0], "x");
        assert!(
            folder.column("similar m.lsa --doc cars-8", "id")[0].starts_with("cooking"),
            "{method}"
        );

        let old: Vec<_> =
            folder.text("docs.jsonl").lines().take(47).map(|line| format!("{line}\n")).collect();
        folder.write("all.jsonl", old.concat() + &folder.text("new.jsonl"));
        folder.ok(&format!("fit all.jsonl -o fresh.lsa --method {method}"));
        folder.ok("add m.lsa --refit");
        assert!(
            folder.read("m.lsa") == folder.read("fresh.lsa"),
            "{method}: a refit is a fresh fit"
        );

        folder.fails("remove m.lsa x nobody", 1, &["`nobody`"]);
        folder.ok("remove m.lsa x");
        let file = String::from_utf8_lossy(&folder.read("m.lsa")).to_lowercase();
        assert!(
            ["quixotr", "zbigniew", "doctoring", "launches"]
                .iter()
                .all(|word| !file.contains(word)),
            "{method}"
        );
        assert!(folder.column("search m.lsa doctor", "id")[0].starts_with("health"), "{method}");
    }
}

#[test]
fn two_writers_at_once_lose_nothing() {
    let folder = Folder::new();
    folder.write("a.txt", "red fox\nred hen");
    folder.ok("fit a.txt -o m.lsa");
    let writers: Vec<_> =
        (0..8).map(|_| folder.command("add m.lsa a.txt -q").spawn().unwrap()).collect();
    assert!(writers.into_iter().all(|mut writer| writer.wait().unwrap().success()));
    assert_eq!(folder.rows("info m.lsa")[0]["documents"], 18);
}
