//! Alters a saved model behind its checksums, and asks it everything.
//!
//! The first two bytes choose a model and a section. Each three after them set a byte of that.
#![no_main]

use std::path::Path;

use lsa_core::Silent;
use lsa_analysis::{KMeansOptions, TopicOptions};
use lsa_model::{Mode, Model, SearchOptions};
use lsa_store::Container;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [model, section, edits @ ..] = input else { return };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/lsa-cli/tests/fixtures");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| lsa_store::is_container(path));
    paths.sort();
    let path = &paths[usize::from(*model) % paths.len()];
    let edit = |mut bytes: Vec<u8>| {
        for &[high, low, value] in edits.as_chunks().0 {
            let at = usize::from(u16::from_be_bytes([high, low])) % bytes.len().max(1);
            bytes.get_mut(at).into_iter().for_each(|byte| *byte = value);
        }
        bytes.truncate(bytes.len().saturating_sub(4 * (edits.len() % 3)));
        bytes
    };
    let (mut container, mut bytes) = (Container::open(path).unwrap(), Vec::new());
    let names: Vec<String> = container.names().map(String::from).collect();
    match names.get(usize::from(*section) % (names.len() + 1)) {
        Some(name) => {
            let own = container.array::<u8>(name).unwrap().all().unwrap().to_vec();
            container.put_array(name, edit(own));
            container.write_to(&mut bytes).unwrap();
        }
        None => bytes = edit(std::fs::read(path).unwrap()),
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    if let Ok(model) = Model::open(file.path()) {
        ask(&model);
    }
});

fn ask(model: &Model) {
    let text = "the doctor treats a patient in the garden";
    for mode in [Mode::Blend, Mode::Latent, Mode::Lexical] {
        let answers = model.search(&[text], &SearchOptions { mode, ..SearchOptions::top(3) });
        answers.iter().flatten().for_each(|answer| _ = model.explain(text, answer, mode));
    }
    _ = model.transform(&[text]);
    _ = lsa_analysis::topics(model, &TopicOptions::default());
    _ = lsa_analysis::similar_words(model, &["doctor"], &[], 3);
    _ = lsa_analysis::cluster(model, &KMeansOptions { clusters: Some(2), restarts: 1, seed: 0 });
    _ = model.documents().count();
    if let Ok(id) = model.documents().id(0) {
        _ = model.similar(id, 3);
        _ = model.remove(&[id], &Silent);
    }
}
