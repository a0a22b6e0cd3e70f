//! The analyses on documents whose themes are known, and against plain loops.

use std::collections::HashMap;
use std::convert::Infallible;

use lsa_analysis::*;
use lsa_core::Silent;
use lsa_model::*;
use lsa_testkit::generate::Zipf;

const THEMES: [[&str; 5]; 3] = [
    ["rocket", "orbit", "launch", "crew", "moon"],
    ["oven", "flour", "dough", "bake", "yeast"],
    ["goal", "match", "striker", "league", "coach"],
];

/// Document `d` has four words of the theme `d % 3`, which is also its label.
fn documents() -> Vec<Document> {
    let document = |id: usize| {
        let words = THEMES[id % 3];
        let text = [0, 1, 2, id / 15].map(|step| words[(id / 3 + step) % 5]).join(" ");
        Document { label: Some(words[0].into()), ..Document::new(id, text) }
    };
    (0..60).map(document).collect()
}

fn fit(method: Method) -> Model {
    let collection = Collection::from_documents(documents(), &TextOptions::default()).unwrap();
    Model::fit(collection, &FitOptions { method, ..Default::default() }, &Silent).unwrap()
}

fn each_method() -> impl Iterator<Item = Model> {
    let svd = SvdSettings { dimensions: Dimensions::Exactly(3), ..Default::default() };
    let lpi = LpiSettings { supervised: true, ..Default::default() };
    let plsi = PlsiSettings { topics: 3.into(), ..Default::default() };
    [Method::None, Method::Lsa(svd), Method::Lpi(lpi), Method::Plsi(plsi)].into_iter().map(fit)
}

fn three() -> KMeansOptions {
    KMeansOptions { clusters: Some(3), ..Default::default() }
}

#[test]
fn clusters_are_the_themes_and_are_named_by_their_words() {
    for model in each_method() {
        let found = cluster(&model, &three()).unwrap();
        assert_eq!(score_clusters(&model, &found).unwrap().matched_accuracy, 1.0);
        for cluster in &found.clusters {
            let words = THEMES[cluster.documents[0].0 % 3];
            assert_eq!(cluster.size, 20);
            assert!(cluster.name.split(' ').all(|word| words.contains(&word)), "{}", cluster.name);
            assert!(cluster.terms.iter().all(|&term| words.contains(&model.term(term).unwrap())));
        }
    }
}

#[test]
fn new_texts_get_the_label_and_the_theme_of_their_words() {
    let texts = ["moon crew", "yeast dough", "zebra"];
    for model in each_method() {
        let new = texts.iter().map(|&text| Ok::<_, Infallible>(Document::new(text, text)));
        let labels = classify(&model, &model.read(new, &Silent).unwrap()).unwrap();
        let labels: Vec<_> =
            labels.iter().map(|found| Some(found.as_ref()?.label.as_str())).collect();
        assert_eq!(labels, [Some("rocket"), Some("oven"), None]);

        let themes = themes(&model, &three()).unwrap();
        let found = annotate(&model, &themes, &texts).unwrap();
        let found: Vec<_> = found.iter().map(|found| Some((*found)?.theme)).collect();
        assert_eq!(found, [themes.of_documents[0], themes.of_documents[1], None]);
    }
}

#[test]
fn each_topic_fills_one_group() {
    let model = fit(Method::Plsi(PlsiSettings { topics: 3.into(), ..Default::default() }));
    for topic in topics(&model, &TopicOptions { terms: 5, ..Default::default() }).unwrap() {
        let words = THEMES[topic.positive.documents[0].id.0 % 3];
        assert!(
            topic.positive.terms.iter().all(|term| words.contains(&model.term(term.id).unwrap()))
        );
        assert!((topic.share - 1.0 / 3.0).abs() < 0.02);
    }
    let by_label = GroupOptions { field: "label".into(), ..Default::default() };
    let shares = themes_by(&model, &topic_themes(&model).unwrap(), &by_label).unwrap();
    let mut counts: Vec<_> = shares.iter().map(|share| share.count).collect();
    counts.sort_unstable();
    assert_eq!(counts, [0, 0, 0, 0, 0, 0, 20, 20, 20]);
}

#[test]
fn words_and_texts_are_near_those_of_their_theme() {
    let model = each_method().nth(1).unwrap();
    let near = similar_words(&model, &["oven"], &[], 4).unwrap();
    assert!(near.iter().all(|word| THEMES[1].contains(&model.term(word.id).unwrap())));
    let typo = similar_words(&model, &["rocet"], &[], 4).unwrap_err();
    assert!(matches!(typo, AnalysisError::UnknownWord { near, .. } if near == ["rocket"]));

    let pairs = similarity(&model, &["rocket", "moon", "flour"], &[[0, 1], [0, 2]], 0).unwrap();
    assert!(pairs[0].cosine.unwrap() > 0.99 && pairs[1].cosine.unwrap().abs() < 0.01);
    let steps = cohesion(&model, &["A rocket. The moon. Some flour."], TextUnit::Sentence).unwrap();
    assert!((steps[0].mean.unwrap() - 0.5).abs() < 0.01);
    assert_eq!(keywords(&model, &["yeast yeast yeast goal"], 1).unwrap()[0][0].word, "yeast");
}

#[test]
fn collocations_have_the_counts_of_a_plain_loop_within_any_budget() {
    let texts: Vec<String> = Zipf { length: 200, ..Zipf::new(2500, 3000, 2) }.texts().collect();
    let mut counts = HashMap::<Vec<&str>, u64>::new();
    for words in texts.iter().map(|text| text.split(' ').collect::<Vec<_>>()) {
        for run in words.windows(2).chain(words.windows(3)) {
            *counts.entry(run.into()).or_default() += 1;
        }
    }
    let options =
        CollocationOptions { max_words: 3, min_count: Some(4), ranking: Ranking::Llr, top: 3000 };
    let [tight, free] = [Budget::new(36 << 20), Budget::unlimited()].map(|budget| {
        let documents = texts.iter().map(|text| Ok::<_, Infallible>(Document::new("", text)));
        let rules =
            TextOptions { language: LanguageChoice::None, phrases: true, ..Default::default() };
        collocations(&RunningText::read(documents, &rules, &budget, &Silent).unwrap(), &options)
            .unwrap()
    });
    assert!(tight == free && free.len() == 3000);
    for found in free {
        assert_eq!(
            found.count,
            counts[&found.words.iter().map(String::as_str).collect::<Vec<_>>()]
        );
    }
}
