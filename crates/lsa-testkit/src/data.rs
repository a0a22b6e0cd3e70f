//! The public data sets, for tests marked `#[ignore]`. `LSA_DATA` names their folder.

use std::io::Read;
use std::path::PathBuf;

/// A file of the data folder, with `.gz` added if only that exists.
pub fn path(name: &str) -> PathBuf {
    let folder =
        std::env::var_os("LSA_DATA").expect("LSA_DATA names the folder of the public data");
    let path = PathBuf::from(folder).join(name);
    if path.exists() { path } else { path.with_added_extension("gz") }
}

/// The contents of a file of the data folder.
pub fn read(name: &str) -> String {
    let path = path(name);
    let mut text = String::new();
    let mut file = std::fs::File::open(&path).unwrap();
    match path.extension().is_some_and(|extension| extension == "gz") {
        true => flate2::read::MultiGzDecoder::new(file).read_to_string(&mut text).unwrap(),
        false => file.read_to_string(&mut text).unwrap(),
    };
    text
}

/// One field of each document of a collection, such as `ir/med`; empty where it is missing.
pub fn field(collection: &str, name: &str) -> Vec<String> {
    let field = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()[name].as_str().unwrap_or("").into()
    };
    read(&format!("{collection}/docs.jsonl")).lines().map(field).collect()
}
