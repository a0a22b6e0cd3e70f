//! What a search may give, and what it shows of each hit.

use serde_json::json;

use crate::Folder;

const FILLER: &str =
    "Über this and that, there was much to say at the time, and it went on for a long while. ";

fn fitted() -> Folder {
    let folder = Folder::new();
    let texts = [
        format!(
            "{}Then the Rockets left New York, foiled by oil. {FILLER}{FILLER}",
            FILLER.repeat(4)
        ),
        "York has a new rocket and a taxi".into(),
        "A taxi in new-york traffic".into(),
        "To be or not to be a rocket".into(),
        "Bread and soup".into(),
    ];
    let dates = ["31/12/2019", "01/02/2020", "15/03/2020", "", "01/01/2021"];
    let line = |at: usize| {
        format!(
            "{}\n",
            json!({ "text": texts[at], "date": dates[at], "price": 5 * at + 5, "label": at % 2 })
        )
    };
    folder.write("a.jsonl", (0..5).map(line).collect::<String>());
    folder.ok("fit a.jsonl -o m.lsa -k 4 --keep-field date --keep-field price --language english");
    folder
}

fn found(folder: &Folder, line: &str) -> String {
    let mut ids = folder.column(line, "id");
    ids.sort();
    ids.concat()
}

#[test]
fn an_excerpt_is_the_place_that_matched() {
    let folder = fitted();
    let hit = folder.rows("search m.lsa 'oil rocket' --full-text --where id=1").remove(0);
    let letters: Vec<char> = hit["excerpt"].as_str().unwrap().chars().collect();
    let offsets: Vec<[usize; 2]> = serde_json::from_value(hit["offsets"].clone()).unwrap();
    let marked = offsets.iter().map(|&[start, end]| letters[start..end].iter().collect::<String>());
    assert!(marked.eq(["Rockets", "oil"]) && letters[0] == '…' && letters.len() <= 162, "{hit}");
    assert!(hit["text"].as_str().unwrap().starts_with(&FILLER.repeat(4)));
    assert_eq!(hit["fields"], json!({ "date": "31/12/2019", "price": "5" }));
    assert!(folder.ok("search m.lsa oil --format table").contains("foiled by «oil»."));
    for (mode, plain) in [("lexical", "bm25"), ("latent", "cosine")] {
        let own =
            folder.rows(&format!("search m.lsa 'oil rocket' --mode {mode} --where id=1")).remove(0);
        assert!((own["score"].as_f64().unwrap() - hit[plain].as_f64().unwrap()).abs() < 1e-5);
    }
}

#[test]
fn phrases_match_exactly_and_words_can_be_required_or_excluded() {
    let folder = fitted();
    for (query, ids) in [
        ("new york", "123"),
        ("\"new york\"", "13"),
        ("\"new york", "123"),
        ("\"rockets left\"", "1"),
        ("\"rocket left\"", ""),
        ("\"to be or not\"", "4"),
        ("york +rockets", "124"),
        ("york +zebra", ""),
        ("york -taxi", "1"),
        ("york -\"new york\"", "2"),
    ] {
        assert_eq!(
            found(&folder, &format!("search m.lsa --mode lexical '{query}'")),
            ids,
            "{query}"
        );
    }
    folder.ok("fit a.jsonl -o m.lsa -k 2 --no-text");
    folder.fails("search m.lsa '\"new york\"'", 0, &["in any order"]);
    folder.fails("search m.lsa york --full-text", 1, &["--no-text"]);
}

#[test]
fn conditions_take_numbers_dates_and_lists() {
    let folder = fitted();
    for (conditions, ids) in [
        ("price>=10", "2345"),
        ("price<10", "1"),
        ("price=10.0 --where price=15", "23"),
        ("label!=0 --where price>10", "4"),
        ("date<=2020", "123"),
        ("date>2020-02", "35"),
        ("date>=2020-02-01 --where date<2021", "23"),
        ("id=9", ""),
    ] {
        let query = format!("search m.lsa 'york rocket soup' --where {conditions}");
        assert_eq!(found(&folder, &query), ids, "{conditions}");
    }
    assert_eq!(
        found(&folder, "search a.jsonl york --mode lexical --where price>5 --where label=0"),
        "3"
    );
    assert_eq!(found(&folder, "similar m.lsa --doc 2 --where price<=15"), "13");
    folder.fails("search m.lsa york --where date>01/02/2020", 1, &["2026-03-01"]);
    folder.fails("search m.lsa york --where year=2020", 1, &["year", "price"]);
    folder.fails("fit a.jsonl -o x.lsa --where price>5", 2, &["another sign"]);
}

#[test]
fn several_examples_count_by_their_mean_and_passages_can_repeat() {
    let folder = fitted();
    let score = |options: &str| {
        folder.rows(&format!("similar m.lsa {options} --where id=1"))[0]["score"].as_f64().unwrap()
    };
    let expected = (score("--doc 2") + score("--doc 3") - score("--doc 4")) / 2.0;
    assert!((score("--doc 2 --doc 3 --unlike 4") - expected).abs() < 1e-5);
    folder.ok("fit a.jsonl -o m.lsa -k 2 --passages 15");
    assert_eq!(found(&folder, "search m.lsa time --mode lexical"), "1");
    assert_eq!(found(&folder, "search m.lsa time --mode lexical --per-document 3"), "111");
}
