//! Small changes are held beside a model. Searches must not be able to tell.

use lsa_rs::request::*;
use lsa_rs::rows::Match;
use lsa_rs::{Input, Model, Value};
use lsa_testkit::generate::Zipf;

const QUICKLY: RemoveRequest = RemoveRequest { keep_dimensions: true };

/// Each document's id and text.
type Texts = Vec<(usize, String)>;

fn table(texts: &[(usize, String)]) -> Input {
    let row = |(id, text): &(usize, String)| {
        let day = format!("{}/{}/2026", 1 + id % 28, 1 + id % 12);
        [id.to_string(), format!("c{}", id % 3), day, text.clone()].map(Value::Text).into()
    };
    let columns = ["id", "label", "day", "text"].map(String::from).into();
    Input::table(columns, texts.iter().map(row).collect())
}

/// Adds, replaces and removes at random, and returns what the model should then hold.
fn churn(model: &mut Model, mut held: Texts, spare: &[String]) -> Texts {
    let mut random = fastrand::Rng::with_seed(1);
    for (step, texts) in spare.chunks(2).enumerate() {
        // The last documents are those that were added.
        let victim = [random.usize(..held.len()), held.len() - 1 - random.usize(..3)][step % 2];
        let (id, _) = held.remove(victim);
        let mut new = vec![(10_000 + step, format!("{} novel{}", texts[0], step % 7))];
        match step % 3 {
            0 => new.push((id, texts[1].clone())),
            _ => model.remove(&[id.to_string()], &QUICKLY).unwrap(),
        }
        model.add(table(&new), &AddRequest::default()).unwrap();
        held.extend(new);
    }
    held
}

fn requests(mode: Mode) -> Vec<SearchRequest> {
    let filters: [&[&str]; 4] =
        [&[], &["label=c1"], &["day>=2026-05", "id<10020"], &["id=10039", "id=10037", "id=5"]];
    let request = |filter: &[&str]| {
        let conditions = filter.iter().map(|text| text.parse().unwrap()).collect();
        let hits = HitsRequest { conditions, full_text: true, ..Default::default() };
        SearchRequest { mode, hits, ..Default::default() }
    };
    filters.map(request).into()
}

#[track_caller]
fn assert_alike(got: &[Match], expected: &[Match]) {
    let facts =
        |hit: &Match| (hit.id.clone(), hit.row, hit.document, hit.excerpt.clone(), hit.bm25);
    assert_eq!(Vec::from_iter(got.iter().map(facts)), Vec::from_iter(expected.iter().map(facts)));
    for (got, expected) in got.iter().zip(expected) {
        assert!((got.score - expected.score).abs() < 1e-4, "{got:?} {expected:?}");
        assert_eq!((&got.text, &got.fields), (&expected.text, &expected.fields));
    }
}

#[test]
fn searches_equal_those_of_a_fresh_fit_and_of_the_saved_model() {
    let texts: Vec<_> = Zipf { length: 14, ..Zipf::new(1280, 900, 2) }.texts().collect();
    let (first, spare) = texts.split_at(1200);
    let first: Texts = first.iter().cloned().enumerate().collect();
    let start = |text: &String| text.split(' ').take(4).collect::<Vec<_>>().join(" ");
    let mut queries: Vec<_> = texts.iter().step_by(71).chain(&spare[74..]).map(start).collect();
    queries.extend(["novel3".into(), format!("\"{}\" -novel1", start(&spare[78]))]);

    for (method, passages) in [(Method::Lsa, None), (Method::Plsi, Some(6)), (Method::None, None)] {
        let mut request = FitRequest { keep_field: vec!["day".into()], ..Default::default() };
        request.method.method = Some(method);
        request.text.passages = passages;
        request.text.language = Some(LanguageChoice::None);
        let original = Model::fit(table(&first), &request).unwrap();
        let mut model = original.clone();
        let held = churn(&mut model, first.clone(), spare);
        assert!(model.snapshot().rows() > original.snapshot().rows() + 40, "nothing is pending");
        assert_eq!(original.search("novel3", &Default::default()).unwrap(), []);

        let fresh = Model::fit(table(&held), &request).unwrap();
        let saved = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        assert_eq!(saved.ids().unwrap(), fresh.ids().unwrap());
        let others = [(Mode::Lexical, &fresh), (Mode::Latent, &saved), (Mode::Blend, &saved)];
        for (mode, other) in others {
            for request in requests(mode) {
                for query in &queries {
                    let [got, expected] = [&model, other].map(|it| it.search(query, &request));
                    assert_alike(&got.unwrap(), &expected.unwrap());
                }
            }
        }
        let similar = |model: &Model| model.similar("10039", &Default::default()).unwrap();
        assert_alike(&similar(&model), &similar(&saved));
    }
}

#[test]
fn numbers_and_errors_follow_what_the_model_holds_now() {
    let mut model =
        Model::fit(["cats purr", "dogs bark", "cows moo"], &Default::default()).unwrap();
    model.remove(&["3"], &QUICKLY).unwrap();
    assert!(model.remove(&["1", "3"], &QUICKLY).unwrap_err().to_string().contains("`3`"));
    model.add(["owls hoot"], &Default::default()).unwrap();
    assert_eq!(model.search("owls", &Default::default()).unwrap()[0].id, "3");
    assert_eq!(model.search("cows", &Default::default()).unwrap(), []);
    assert!(model.remove(&["1", "2", "3"], &QUICKLY).is_err());
    assert_eq!(model.ids().unwrap(), ["1", "2", "3"]);
    assert!(!model.to_bytes().unwrap().windows(4).any(|bytes| bytes == b"cows"));
}

#[test]
fn a_thorough_model_finds_what_was_just_added() {
    let mut request = FitRequest::default();
    request.method.thorough = true;
    let texts: Vec<_> = Zipf { length: 14, ..Zipf::new(200, 300, 2) }.texts().collect();
    let mut model = Model::fit(&texts[1..], &request).unwrap();
    model.add(&texts[..1], &Default::default()).unwrap();
    let saved = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let [held, worked_in] =
        [model, saved].map(|it| it.search(&texts[0], &Default::default()).unwrap().remove(0));
    assert_eq!([held.id, worked_in.id], ["200", "200"]);
    assert!((held.score - worked_in.score).abs() < 0.03);
}

#[test]
fn a_latent_search_gives_the_highest_cosines_however_it_finds_them() {
    let texts: Vec<_> = Zipf { length: 20, ..Zipf::new(1500, 2000, 4) }.texts().collect();
    let model = Model::fit(&texts, &Default::default()).unwrap();
    let vectors = model.vectors(VectorsOf::Documents).unwrap();
    let dot = |a: usize, b: usize| -> f32 {
        vectors.row(a).iter().zip(vectors.row(b)).map(|(a, b)| a * b).sum()
    };
    // The first search goes without the sketch, and the rest use it.
    for query in (0..1500).step_by(150) {
        let cosine = |row: usize| dot(query, row) / (dot(query, query) * dot(row, row)).sqrt();
        let mut rows: Vec<usize> = (0..1500).collect();
        rows.sort_by(|&a, &b| cosine(b).total_cmp(&cosine(a)));
        let found = model.similar_to_vector(vectors.row(query), &Default::default()).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|hit| hit.row.0)), rows[..10]);
    }
}
