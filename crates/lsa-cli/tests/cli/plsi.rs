//! What is particular to PLSI models.

use lsa_testkit::generate::Zipf;

use crate::{Folder, numbers};

/// Four themes, and "said" all over every document.
fn with_themes() -> Folder {
    let (folder, zipf) = (Folder::new(), Zipf { themes: 4, ..Zipf::new(400, 300, 1) });
    folder.write(
        "a.txt",
        zipf.texts().map(|text| text + &" said".repeat(12) + "\n").collect::<String>(),
    );
    folder
}

#[test]
fn documents_are_compared_by_hellingers_measure() {
    let folder = with_themes();
    folder.ok("fit a.txt -o m.lsa --method plsi -k 3,5");
    let mixes: Vec<_> =
        folder.rows("transform m.lsa a.txt").iter().map(|row| numbers(&row["vector"])).collect();
    assert!(mixes.iter().all(|mix| mix.len() == 8 && (mix.iter().sum::<f64>() - 1.0).abs() < 1e-6));
    for hit in folder.rows("similar m.lsa --doc 1 --top 400") {
        let other = &mixes[hit["id"].as_str().unwrap().parse::<usize>().unwrap() - 1];
        let overlap: f64 = mixes[0].iter().zip(other).map(|(a, b)| (a * b).sqrt()).sum();
        assert!((hit["score"].as_f64().unwrap() - overlap).abs() < 1e-5);
    }
}

#[test]
fn a_word_common_to_all_leads_no_topic_by_default() {
    let folder = with_themes();
    let led_by_said = |options: &str| {
        folder
            .rows(&format!("topics a.txt -k 4 {options}"))
            .iter()
            .filter(|topic| topic["terms"][0] == "said")
            .count()
    };
    assert_eq!((led_by_said("--background 0 --relevance 1"), led_by_said("")), (4, 0));

    let topics = folder.rows("topics a.txt -k 4");
    assert!(
        (topics.iter().map(|topic| topic["share"].as_f64().unwrap()).sum::<f64>() - 1.0).abs()
            < 1e-6
    );
    assert!(
        topics
            .iter()
            .all(|topic| topic["npmi"].as_f64() > Some(0.1) && topic["umass"].as_f64() < Some(0.0))
    );
    assert!(topics.iter().all(|topic| numbers(&topic["weights"]).is_sorted_by(|a, b| a >= b)));
}

#[test]
fn k_auto_finds_the_planted_number_and_shows_its_curve() {
    let folder = with_themes();
    let fit = "fit a.txt -o m.lsa --method plsi -k auto --background 0 --temper 1 --held-out 0.2";
    let fit = |seed| {
        let notes = folder.run(&format!("{fit} --seed {seed}"), 0).1;
        (folder.rows("info m.lsa").remove(0), notes)
    };
    // EM may end in a local optimum, so one seed in five may miss.
    let found: Vec<_> = (0..5).map(fit).filter(|(info, _)| info["k"] == 4).collect();
    assert!(found.len() >= 4, "{found:?}");
    let (info, notes) = &found[0];
    assert!(
        notes.contains("chosen")
            && info["held_out_perplexity"].as_f64() > info["perplexity"].as_f64()
    );
}

#[test]
fn a_warm_start_matches_terms_by_name() {
    let folder = with_themes();
    folder.ok("fit a.txt -o m.lsa --method plsi -k 4");
    folder.write("b.txt", folder.text("a.txt") + "aardvark");
    let leaders = |source| -> std::collections::BTreeSet<_> {
        folder
            .rows(&format!("topics {source} --top 3"))
            .iter()
            .map(|topic| topic["terms"].to_string())
            .collect()
    };
    assert_eq!(leaders("m.lsa"), leaders("b.txt --warm-start m.lsa --max-iterations 1 --seed 9"));
    folder.fails("topics b.txt --warm-start m.lsa -k 5", 1, &["--warm-start"]);
    folder.fails("fit a.txt -o x.lsa -k auto", 2, &["--method plsi"]);
    folder.fails(
        "fit a.txt -o x.lsa --temper auto",
        2,
        &["--temper does not apply to --method lsa"],
    );
}
