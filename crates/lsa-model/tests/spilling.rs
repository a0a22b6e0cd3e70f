//! The one pipeline gives the same model whether its rows are in memory or have spilled.

use std::convert::Infallible;

use lsa_core::{RowBlocks, Silent};
use lsa_model::*;
use lsa_testkit::generate::Zipf;
use lsa_weight::Scheme;

const ROWS: usize = 12_000;

fn documents(rows: std::ops::Range<usize>) -> impl Iterator<Item = Result<Document, Infallible>> {
    let texts = Zipf { length: 100, themes: 4, ..Zipf::new(rows.end, 2000, 1) }.texts();
    texts.enumerate().skip(rows.start).map(|(id, text)| Ok(Document::new(id, text)))
}

fn small() -> Budget {
    Budget::new(44 << 20)
}

fn lsa() -> FitOptions {
    let settings = SvdSettings { dimensions: Dimensions::Exactly(4), ..Default::default() };
    FitOptions { method: Method::Lsa(settings), ..Default::default() }
}

fn count(
    rows: std::ops::Range<usize>,
    options: &FitOptions,
    budget: &Budget,
) -> Result<Counted, ModelError> {
    let text = TextOptions::default();
    Intake::read(documents(rows), &text, &Keep::default(), options, budget, &Silent)?.count(&Silent)
}

fn fit(rows: std::ops::Range<usize>) -> Model {
    count(rows, &lsa(), &Budget::unlimited()).unwrap().fit(None, &Silent).unwrap()
}

fn bytes(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write_to(&mut bytes).unwrap();
    bytes
}

/// Counts, weights and the index agree to the bit, and vectors to the solver's tolerance.
fn assert_alike(got: &Model, expected: &Model) {
    assert_eq!(got.documents().ids().unwrap(), expected.documents().ids().unwrap());
    assert!(got.weighted_documents().unwrap() == expected.weighted_documents().unwrap());
    let lexical = SearchOptions { mode: Mode::Lexical, ..SearchOptions::top(20) };
    let query = [expected.term(7).unwrap()];
    assert_eq!(got.search(&query, &lexical).unwrap(), expected.search(&query, &lexical).unwrap());
    let expected = expected.document_vectors().unwrap();
    assert!((got.document_vectors().unwrap() - expected).norm_l2() < 1e-2 * expected.norm_l2());
}

#[test]
fn a_fit_spills_from_text_or_from_a_collection() {
    let expected = fit(0..ROWS);
    let collection =
        Collection::read(documents(0..ROWS), &TextOptions::default(), &Silent).unwrap();
    for counted in
        [count(0..ROWS, &lsa(), &small()), Counted::of_collection(collection, &lsa(), &small())]
    {
        let counted = counted.unwrap();
        assert!(counted.spills());
        assert_alike(&counted.fit(None, &Silent).unwrap(), &expected);
    }
}

#[test]
fn a_change_spills_too() {
    let model = fit(0..ROWS);
    let new = model.read_additions(documents(ROWS..ROWS + 50), &small(), &Silent).unwrap();
    let change = |refit, budget| {
        let change = Change { add: Some(&new), remove: &["0"], refit, budget, seed: None };
        model.change(&change, &Silent).map(|(changed, _)| changed)
    };
    let budget = small();
    assert_alike(&change(true, Some(&budget)).unwrap(), &fit(1..ROWS + 50));
    assert!(bytes(&change(false, Some(&budget)).unwrap()) == bytes(&change(false, None).unwrap()));

    // It did use the disk, since it fails without one.
    let no_disk = Budget { temp_dir: "no such folder".into(), ..small() };
    for refit in [true, false] {
        assert!(matches!(change(refit, Some(&no_disk)), Err(ModelError::Temporary(_))));
    }
}

#[test]
fn the_matrix_is_the_same_in_blocks() {
    let none = FitOptions { method: Method::None, ..Default::default() };
    let [in_blocks, whole] = [small(), Budget::unlimited()].map(|budget| {
        let matrix =
            count(0..ROWS, &none, &budget).unwrap().into_matrix(&Scheme::TFIDF, &Silent).unwrap();
        let mut blocks = Vec::new();
        let mut note = |block: lsa_core::CsrView<f64>| {
            blocks.push(block.data().to_vec());
            Ok(())
        };
        matrix.sweep(&mut note).unwrap();
        blocks
    });
    assert!(in_blocks.len() > 1 && whole.len() == 1);
    assert!(in_blocks.concat() == whole[0]);
}

#[test]
fn a_method_that_cannot_spill_is_refused() {
    let options = FitOptions { method: Method::Lpi(Default::default()), ..Default::default() };
    let refusal = count(0..ROWS, &options, &small()).err();
    assert!(
        matches!(refusal, Some(ModelError::OverBudget { needed, allowed }) if needed > allowed)
    );
}

#[test]
fn a_repeated_id_is_named_with_both_its_places() {
    let repeated = documents(0..9).chain(documents(4..6));
    let text = TextOptions { passages: Some(10), ..Default::default() };
    let error = Intake::read(repeated, &text, &Keep::default(), &lsa(), &small(), &Silent).err();
    assert!(
        matches!(error, Some(ModelError::DuplicateId { id, first: 4, second: 9 }) if id == "4")
    );
}
