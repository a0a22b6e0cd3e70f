//! From strings to a search, topics and a saved model, with one dependency.

use lsa_rs::request::{FitRequest, Method, SearchRequest};
use lsa_rs::{Error, Model};

fn main() -> Result<(), Error> {
    let texts: Vec<String> = [
        "Cats purr when they are content.",
        "Kittens purr as they sleep.",
        "The stock markets fell on Monday.",
        "Stock prices rose again.",
    ]
    .map(String::from)
    .into();

    let mut model = Model::fit(&texts, &FitRequest::default())?;
    for found in model.search("cats", &SearchRequest { top: 2, ..Default::default() })? {
        println!("{:.2} {}", found.score, texts[found.document]);
        assert!(texts[found.document].contains("purr"));
    }

    // Each field of a request is an option of the `lsa` command.
    let mut request = FitRequest::default();
    request.method.method = Some(Method::Plsi);
    request.method.k = Some(2.into());
    for topic in Model::fit(&texts, &request)?.topics(&Default::default())? {
        println!("{} {}", topic.topic.number(), topic.name);
    }

    model.add(["A cat chased the dog."], &Default::default())?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("notes.lsa");
    model.save(&path)?;
    assert_eq!(Model::open(&path)?.search("dog", &Default::default())?[0].id, "5");
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
