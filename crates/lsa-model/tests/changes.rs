//! Giving a model more documents, and taking some away.

use std::convert::Infallible;

use lsa_core::Silent;
use lsa_model::{Collection, Document, FitOptions, Model, ModelError, TextOptions};

const TEXTS: [&str; 4] = ["cats purr", "kittens purr", "stock markets fell", "stock prices rose"];

fn collection(texts: &[&str], language: &str) -> Collection {
    let documents = texts.iter().map(|&text| Document::new(text, text));
    let options = TextOptions { language: language.parse().unwrap(), ..TextOptions::default() };
    Collection::from_documents(documents, &options).unwrap()
}

fn fit(texts: &[&str]) -> Model {
    Model::fit(collection(texts, "english"), &FitOptions::default(), &Silent).unwrap()
}

#[test]
fn text_that_was_counted_by_other_rules_is_refused() {
    let (model, unstemmed) = (fit(&TEXTS), collection(&["cats"], "none"));
    assert!(matches!(model.transform_counted(&unstemmed), Err(ModelError::OtherRules)));
    assert!(matches!(model.add(&unstemmed, false, &Silent), Err(ModelError::OtherRules)));

    let documents = [Ok::<_, Infallible>(Document::new("new", "cats"))].into_iter();
    let own = model.read(documents, &Silent).unwrap();
    assert_eq!(model.transform_counted(&own).unwrap(), model.transform(&["cats"]).unwrap());
}

#[test]
fn removing_gives_the_vectors_of_a_fresh_fit() {
    let (changed, fresh) = (fit(&TEXTS).remove(&TEXTS[..1], &Silent).unwrap(), fit(&TEXTS[1..]));
    assert_eq!(changed.document_vectors().unwrap(), fresh.document_vectors().unwrap());
}
