//! Format 3's settings, and the conversion of the earlier formats.

use std::path::Path;

use ciborium::Value;
use lsa_core::Silent;
use lsa_model::*;
use lsa_store::{Container, StoreError};
use lsa_testkit::generate::Zipf;

fn bytes(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write_to(&mut bytes).unwrap();
    bytes
}

fn fit(method: Method) -> Model {
    let texts = Zipf::new(80, 200, 1).texts().enumerate();
    let shape = TermShape {
        pattern: Some(r"\w+".parse().unwrap()),
        ngrams: "2".parse().unwrap(),
        accents: Accents::Strip,
        ..Default::default()
    };
    let text = TextOptions { shape, language: "english".parse().unwrap(), ..Default::default() };
    let collection =
        Collection::from_documents(texts.map(|(id, text)| Document::new(id, text)), &text);
    let options = FitOptions {
        method,
        terms: TermOptions { max_df: Some(Frequency::Share(0.1 + 0.7)), ..Default::default() },
        weighting: Some("bm25".parse().unwrap()),
        seed: u64::MAX,
        ..Default::default()
    };
    Model::fit(collection.unwrap(), &options, &Silent).unwrap()
}

#[test]
fn every_setting_comes_back_to_the_bit() {
    let chosen = PlsiSettings { topics: TopicCount::HeldOut, ..Default::default() };
    for method in [
        Method::None,
        Method::Pca(Default::default()),
        Method::Lpi(Default::default()),
        Method::Plsi(chosen),
    ] {
        let model = fit(method.clone());
        let opened = Model::from_bytes(&bytes(&model)).unwrap();
        assert_eq!(opened.info(), model.info());
        assert_eq!(opened.info().options.method, method);
        assert_eq!(opened.info().options.seed, u64::MAX);
        assert_eq!(opened.info().options.terms.max_df, Some(Frequency::Share(0.1 + 0.7)));
    }
}

/// Opens a model whose settings were edited as plain CBOR.
fn edited(edit: impl FnOnce(&mut Vec<(Value, Value)>)) -> Result<Model, ModelError> {
    let mut container = Container::from_bytes(&bytes(&fit(Method::None))).unwrap();
    let section = container.array::<u8>("settings").unwrap();
    let mut settings: Value = ciborium::from_reader(section.all().unwrap()).unwrap();
    let fields = settings.as_map_mut().unwrap();
    let options = fields.iter_mut().find(|field| field.0.as_text() == Some("options")).unwrap();
    edit(options.1.as_map_mut().unwrap());
    let mut encoded = Vec::new();
    ciborium::into_writer(&settings, &mut encoded).unwrap();
    container.put_array("settings", encoded);
    let mut file = Vec::new();
    container.write_to(&mut file).unwrap();
    Model::from_bytes(&file)
}

#[test]
fn options_go_by_name() {
    assert_eq!(edited(|options| options.reverse()).unwrap().info(), fit(Method::None).info());
    let without = edited(|options| options.retain(|field| field.0.as_text() != Some("memory")));
    assert_eq!(without.unwrap().info().options.memory, None);
}

#[test]
fn an_option_of_a_later_release_is_named_and_not_ignored() {
    let error = edited(|options| options.push(("codebook".into(), true.into()))).err();
    assert!(
        matches!(error, Some(ModelError::Store(StoreError::NewerSetting { cause })) if cause.contains("codebook"))
    );
}

#[test]
fn earlier_formats_are_saved_again_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../lsa-cli/tests/fixtures");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| lsa_store::is_container(path)).collect();
    assert!(paths.len() >= 14);
    for path in paths {
        let model = Model::open(&path).unwrap();
        let saved = bytes(&model);
        assert_eq!(Model::from_bytes(&saved).unwrap().info(), model.info(), "{path:?}");
        let [old, new] =
            [Container::open(&path), Container::from_bytes(&saved)].map(Result::unwrap);
        assert!(!new.contains("metadata"));
        for name in old.names().filter(|&name| name != "metadata") {
            let [old, new] = [&old, &new].map(|container| container.array::<u8>(name).unwrap());
            assert!(old.all().unwrap() == new.all().unwrap(), "{path:?}: {name}");
        }
    }
}
