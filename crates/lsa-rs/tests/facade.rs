//! The library as a Rust program uses it.

use std::path::Path;
use std::sync::{Arc, Mutex};

use lsa_rs::request::*;
use lsa_rs::{Context, Document, ErrorKind, Input, Message, Model, Observer};
use serde_json::json;

fn example() -> Input {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/example.jsonl").into()
}

#[derive(Default)]
struct Heard(Mutex<Vec<String>>);

impl Observer for Heard {
    fn warn(&self, message: Message) {
        self.0.lock().unwrap().push(message.to_string());
    }
}

#[test]
fn rows_serialise_with_the_commands_fields() {
    let documents = vec![Document::new("a", "cats purr"), Document::new("b", "dogs bark")];
    let model = Model::fit(documents, &FitRequest::default()).unwrap();
    let found = model.search("cats", &SearchRequest { top: 1, ..Default::default() }).unwrap();
    let expected = json!([{"query": "cats", "rank": 1, "id": "a", "score": 1.0, "excerpt": "cats purr",
        "offsets": [[0, 4]], "cosine": 1.0, "bm25": found[0].bm25}]);
    assert_eq!(serde_json::to_value(found).unwrap(), expected);
    let topic = serde_json::to_value(&model.topics(&Default::default()).unwrap()[0]).unwrap();
    assert!(topic["topic"] == 1 && topic["documents"][0].is_string());
}

#[test]
fn a_match_points_to_its_text_even_among_passages() {
    let texts = ["The sun rose. It was warm. Birds sang.", "Rain fell. A zebra ran. Night came."];
    let mut request = FitRequest::default();
    request.text.passages = Some(3);
    let found =
        Model::fit(&texts[..], &request).unwrap().search("zebra", &Default::default()).unwrap();
    let place = found[0].start.unwrap() as usize..found[0].end.unwrap() as usize;
    assert!(found[0].row.0 > 1 && texts[found[0].document][place].contains("zebra"));
}

#[test]
fn a_filter_that_allows_no_label_finds_nothing() {
    let model = Model::fit(example(), &FitRequest::default()).unwrap();
    let found = |label| {
        model.search("rocket", &SearchRequest { label, ..Default::default() }).unwrap().len()
    };
    assert_eq!([found(None), found(Some(Vec::new()))], [10, 0]);
}

#[test]
fn errors_and_warnings_name_fields_and_not_flags() {
    let mut request = FitRequest::default();
    request.method.plsi.max_iterations = Some(1);
    let error = Model::fit(example(), &request).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Request);
    assert!(error.to_string().starts_with("`max_iterations` does not apply"), "{error}");

    let heard = Arc::new(Heard::default());
    let context = Context { observer: Some(heard.clone()), ..Context::default() };
    context.fit(example(), &request.for_purpose(Purpose::Topics)).unwrap();
    assert!(heard.0.lock().unwrap()[0].contains("raise `max_iterations`"));

    let missing = Model::open("no--such.lsa").unwrap_err();
    assert_eq!(missing.kind, ErrorKind::Io(std::io::ErrorKind::NotFound));
    assert!(missing.to_string().starts_with("no--such.lsa: "));
}

#[test]
fn writers_of_one_file_take_turns() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.lsa");
    Model::fit(example(), &FitRequest::default()).unwrap().save(&path).unwrap();
    let add = |id: usize| {
        let new = vec![Document::new(format!("new-{id}"), "a rocket")];
        Context::default().change_file(&path, |model| model.add(new, &AddRequest::default()))
    };
    std::thread::scope(|scope| (0..6).for_each(|id| _ = scope.spawn(move || add(id).unwrap())));
    assert_eq!(Model::open(&path).unwrap().info().unwrap().documents, 54);
}

#[test]
fn an_output_never_replaces_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    std::fs::write(&path, "text\ncats purr\n").unwrap();
    let sheet = Context::default().read_sheet(&*path, Some(&path), &AnnotateRequest::default());
    assert!(sheet.err().unwrap().to_string().contains("also an input"));
}
