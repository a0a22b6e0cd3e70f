//! The real inputs that break a plain block Lanczos, and a search of real text.

use lsa_core::{Csr, Silent};
use lsa_counts::{LanguageChoice, Pruning, TextOptions, Tokenizer};
use lsa_linalg::SparseOperator;
use lsa_model::{
    Collection, Dimensions, Document, FitOptions, Method, Model, SearchOptions, SvdSettings,
};
use lsa_svd::{Rank, SvdOptions};
use lsa_testkit::data;
use lsa_testkit::generate::tfidf;
use lsa_testkit::reference::{orthonormality_error, singular_values_by_rows};

fn counts(texts: &[String]) -> Csr<f32> {
    let options = TextOptions {
        tokenizer: Tokenizer::Sklearn,
        language: LanguageChoice::None,
        ..Default::default()
    };
    options
        .read(texts)
        .unwrap()
        .tally()
        .prune(&Pruning::default())
        .unwrap()
        .matrix
        .map(|&count| count as f32)
}

fn check_against(name: &str, matrix: &Csr<f32>, k: usize, expected: &[f64]) {
    let (svd, report) = SvdOptions::new(Rank::Exactly(k))
        .fit::<f32>(&SparseOperator::new(matrix.view()).unwrap())
        .unwrap();
    let error = svd
        .singular_values()
        .iter()
        .zip(expected)
        .map(|(a, b)| (a / b - 1.0).abs())
        .fold(0.0, f64::max);
    assert!(report.converged && error <= 1e-4, "{name}, k = {k}: off by {error:e}");
    assert!(orthonormality_error(svd.components()) < 1e-4, "{name}, k = {k}");
}

#[test]
#[ignore = "needs LSA_DATA"]
fn awkward_collections_have_accurate_singular_values() {
    let med = data::field("ir/med", "text");
    let wiki: Vec<String> =
        data::read("wiki/text.txt").lines().take(1500).map(String::from).collect();
    let news = data::field("20news", "text");
    let subjects: Vec<String> =
        news[..2000].iter().map(|text| text.lines().next().unwrap_or("").into()).collect();
    let pages = (0..300).map(|at| format!("page moved see zq{0}a zq{0}b cell", at % 100)).collect();
    let med_with = |more: Vec<String>| counts(&[med.clone(), more].concat());
    for (name, matrix, ks) in [
        ("template pages", tfidf(&med_with(pages)), [50, 100]),
        ("subject lines", tfidf(&counts(&subjects)), [100, 300]),
        ("raw wiki", counts(&wiki), [100, 300]),
        ("one huge document", med_with(vec![wiki[..600].join(" ")]), [50, 100]),
        ("one huge count", med_with(vec!["cell ".repeat(1_000_000)]), [50, 100]),
        ("600 abstracts", tfidf(&counts(&med[..600])), [64, 100]),
        ("ten copies", tfidf(&counts(&[&med[..200]; 10].concat())), [50, 200]),
        ("50 abstracts", tfidf(&counts(&med[..50])), [2, 50]),
        ("700 abstracts", tfidf(&counts(&med[..700])), [2, 300]),
    ] {
        let expected = singular_values_by_rows(&matrix);
        ks.into_iter().for_each(|k| check_against(name, &matrix, k, &expected));
    }

    // Too large for a dense solver, so the reference is our own, in `f64` and from another start.
    let raw = counts(&news);
    let exact = SvdOptions { tolerance: 1e-10, seed: 1, ..SvdOptions::new(Rank::Exactly(100)) };
    let (exact, _) = exact.fit::<f64>(&SparseOperator::new(raw.view()).unwrap()).unwrap();
    [50, 100]
        .into_iter()
        .for_each(|k| check_against("raw 20news", &raw, k, exact.singular_values()));
}

#[test]
#[ignore = "needs LSA_DATA"]
fn a_query_about_the_shuttle_finds_the_space_group() {
    let documents = data::field("20news", "id").into_iter().zip(data::field("20news", "text"));
    let collection = Collection::from_documents(
        documents.map(|(id, text)| Document::new(id, text)),
        &TextOptions::default(),
    );
    let method =
        Method::Lsa(SvdSettings { dimensions: Dimensions::Exactly(100), ..Default::default() });
    let model =
        Model::fit(collection.unwrap(), &FitOptions { method, ..Default::default() }, &Silent)
            .unwrap();
    let hits =
        model.search(&["shuttle launch delayed"], &SearchOptions::top(10)).unwrap().remove(0).hits;
    assert_eq!(
        hits.iter()
            .filter(|hit| model.documents().id(hit.row).unwrap().contains("sci.space"))
            .count(),
        10
    );
}
