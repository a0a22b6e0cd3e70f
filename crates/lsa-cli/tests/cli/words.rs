//! Word vectors, collocations and phrases.

use insta::assert_snapshot;

use crate::{Folder, numbers};

/// Each noun appears with a word for its sex and one for its station, and then "in new york".
fn with_grammar() -> Folder {
    let (folder, mut random, mut text) =
        (Folder::new(), fastrand::Rng::with_seed(1), String::new());
    let nouns = [["king", "queen"], ["man", "woman"], ["boy", "girl"]];
    for _ in 0..4000 {
        let (station, sex, pick) = (random.usize(..3), random.usize(..2), random.usize(..2));
        let (pronoun, place) = (
            [["he", "his"], ["she", "her"]][sex][pick],
            [["throne", "crown"], ["work", "wage"], ["school", "toy"]][station][random.usize(..2)],
        );
        text += &format!(
            "{pronoun} the {} of the {place}{}.\n",
            nouns[station][sex],
            if random.u8(..) < 9 { ", New York" } else { "" }
        );
    }
    folder.write("a.txt", text);
    folder
}

#[test]
fn analogies_neighbours_and_their_tests() {
    let folder = with_grammar();
    folder.ok("words a.txt -o w.lsa -k 10 --subsample 0 --context-weight 0");
    assert_eq!(folder.column("similar w.lsa --word King woman --minus man", "word")[0], "queen");
    assert_eq!(folder.column("similar w.lsa --word throne", "word")[0], "crown");
    folder.fails("similar w.lsa --word quene", 1, &["`quene`", "did you mean queen"]);
    folder.fails("search w.lsa king", 1, &["word vectors"]);
    folder.fails("words a.txt -o w.lsa --weighting tfidf", 2, &["ppmi"]);

    folder.write("pairs.csv", "a,b,score\nthrone,crown,9\nthrone,toy,1\nking,zzyzx,5\n");
    folder.write(
        "analogies.txt",
        ": family\nman king woman queen\nboy girl man throne\nman zzyzx a b\n",
    );
    let scores = folder.rows("eval w.lsa --pairs pairs.csv --analogies analogies.txt");
    let got: Vec<_> = scores
        .iter()
        .map(|row| ["score", "covered", "items"].map(|field| row[field].as_f64().unwrap()))
        .collect();
    assert_eq!(got, [[1.0, 2.0, 3.0], [0.5, 2.0, 3.0]]);

    folder.ok("export w.lsa terms -o w.vec");
    let exported = folder.text("w.vec");
    assert!(
        exported.starts_with("20 10\nthe ")
            && exported.lines().skip(1).all(|line| line.split(' ').count() == 11)
    );
}

#[test]
fn collocations_can_be_recomputed_and_put_phrases_first() {
    let folder = with_grammar();
    let found = folder.rows("collocations a.txt --top 500");
    assert_eq!(found[0]["words"].to_string(), r#"["new","york"]"#);
    for row in &found {
        let [count, total, npmi] =
            ["count", "total", "npmi"].map(|field| row[field].as_f64().unwrap());
        let counts = numbers(&row["word_counts"]);
        let pmi =
            (count / total / counts.iter().map(|count| count / total).product::<f64>()).log2();
        assert!(
            (npmi - pmi / (counts.len() - 1) as f64 / (total / count).log2()).abs() < 1e-9
                && npmi <= 1.0
        );
    }
    let avoided = folder.rows("collocations a.txt --avoided");
    assert!(
        avoided
            .iter()
            .any(|row| row["words"] == serde_json::json!(["the", "of"]) && row["count"] == 0)
    );
}

#[test]
fn phrases_become_terms_that_queries_use_too() {
    let folder = with_grammar();
    folder.ok("fit a.txt -o m.lsa --phrases --language english -k 5");
    folder.ok("export m.lsa terms -o t.vec");
    assert!(folder.text("t.vec").contains("\nnew_york "));
    folder.write("b.txt", "new york\nyork new");
    let vectors = folder.rows("transform m.lsa b.txt");
    assert_ne!(vectors[0]["vector"], vectors[1]["vector"]);
    assert!(!folder.column("similar m.lsa --word 'New York'", "word").contains(&"new york".into()));
}

#[test]
fn window_counts() {
    let folder = Folder::new();
    folder.ok("words docs.jsonl -o small.lsa");
    folder.fails("counts docs.jsonl -o c.npy", 2, &["Matrix Market"]);
    folder.write("a.txt", "a b c\nc a");
    let written = |options: &str| {
        folder.ok(&format!("counts a.txt -o w.mtx --window 2 {options}"));
        format!("{options}\n{}", folder.text("w.mtx"))
    };
    assert_snapshot!([written(""), written("--side right --decay linear")].concat());
}
