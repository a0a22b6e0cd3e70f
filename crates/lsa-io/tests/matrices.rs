//! Matrix Market files, sound and broken.

use lsa_io::{CountMatrix, MatrixFormat, read_matrix, read_matrix_market};
use lsa_testkit::generate::from_rows;

fn read(text: &str) -> Result<lsa_core::Csr<f64>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("%%MatrixMarket matrix {text}")).unwrap();
    read_matrix_market(file.path()).map_err(|error| error.to_string())
}

#[test]
fn every_form_of_one_matrix() {
    for text in [
        "coordinate integer general\n% note\n\n 2 2  4\r\n2 1 1\n1 1 1\n1 2 1\n2 2 0\n",
        "coordinate REAL general\n2 2 4\n1 1 0.5\n1 2 1e0\n2 1 1.0\n1 1 .5",
        "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n",
        "array real general\n2 2\n1\n1\n1\n0\n",
        "array integer symmetric\n2 2\n1\n1\n0\n",
    ] {
        assert_eq!(read(text).unwrap(), from_rows(&[[1.0, 1.0], [1.0, 0.0]]), "{text}");
    }
    assert_eq!(
        read("array real general\n1 2\n4294967297\n2\n").unwrap().data(),
        [4_294_967_297.0, 2.0]
    );
}

#[test]
fn errors_name_the_line() {
    for (text, place, cause) in [
        ("coordinate real general\n", "line 1", "must follow the header"),
        ("coordinate complex general\n1 1 0\n", "line 1", "complex"),
        ("coordinate real general\n2 2 1\n3 1 1\n", "line 3", "outside 2 × 2"),
        ("coordinate real general\n2 2 1\n0 1 1\n", "line 3", "count from 1"),
        ("coordinate real general\n2 2 2\n1 1 1\n", "line 3", "whole"),
        ("coordinate real general\n2 2 1\n1 1 1\n2 2 1\n", "line 4", "one more"),
        ("coordinate real general\n2 2 1\n1 2 -1\n", "line 3", "row 1, column 2 is -1"),
        ("coordinate real general\n2 2 1\n2 1 nan\n", "line 3", "row 2, column 1 is NaN"),
        ("coordinate real general\n4000000000 9 1\n1 1 1\n", "line 3", "too large"),
        ("array real general\n0 4000000000\n", "line 2", "too large"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(place) && message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs LSA_DATA"]
fn the_public_samples_equal_their_general_forms() {
    for name in ["array_symmetric", "coordinate_pattern_symmetric_row", "coordinate_symmetric_row"]
    {
        let [short, long] = ["", "_general"].map(|form| {
            lsa_testkit::data::path(&format!("formats/matrix-market/{name}{form}.mtx"))
        });
        assert_eq!(read_matrix_market(&short).unwrap(), read_matrix_market(&long).unwrap());
    }
}

fn read_named(name: &str, bytes: impl AsRef<[u8]>) -> Result<CountMatrix, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    read_matrix(&path, MatrixFormat::of(&path).unwrap()).map_err(|error| error.to_string())
}

#[test]
fn every_other_format_of_one_matrix() {
    let expected = read("coordinate real general\n3 3 3\n1 1 2\n1 3 1\n3 2 0.5").unwrap();
    let mut npz = Vec::new();
    lsa_io::write_npz(&mut npz, &[expected.clone()][..]).unwrap();
    for (name, bytes) in [
        ("docword.x.txt", &b"3\n3\n3\n1 1 2\n1 3 1\n3 2 0.5\n"[..]),
        ("x.dat", b"2 2:1 0:2\r\n0\r\n1 1:0.5\r\n"),
        ("x.svm", b"# from 1\na qid:1 1:2 3:1 # note\nb\na 2:.5"),
        ("x.svm", b"1 0:2 2:1\n1\n1 1:.5"),
        ("x.npz", &npz),
    ] {
        assert_eq!(read_named(name, bytes).unwrap().counts, expected, "{name}");
    }
    assert_eq!(read_named("x.svm", "a 1:1\nb 1:1").unwrap().labels.unwrap(), ["a", "b"]);
}

#[test]
fn errors_of_the_other_formats_name_the_line() {
    for (name, text, part) in [
        ("x.uci", "3\n3\n", "line 2: it must start"),
        ("x.uci", "1\n1\n1\n1 2 1", "line 4: row 1, column 2 is outside"),
        ("x.uci", "4000000000\n4000000000\n1\n1 1 1", "too large"),
        ("x.ldac", "1 0:1\n2 0:1", "line 2: it starts with `2`"),
        ("x.svm", "1 1:1\n1 1:-1", "line 2: `1:-1` is no count"),
        ("x.svm", "1 4000000000:1", "too large"),
        ("x.svm", "1 1:1e308 1:1e308", "too large"),
        ("x.npz", "PK", "save it again"),
    ] {
        let message = read_named(name, text).unwrap_err();
        assert!(message.contains(part), "{message}");
    }
}

#[test]
#[ignore = "needs LSA_DATA"]
fn the_public_samples_have_their_published_sizes() {
    let read = |name: &str| {
        let path = lsa_testkit::data::path(&format!("formats/{name}"));
        let counts = read_matrix(&path, MatrixFormat::of(&path).unwrap()).unwrap().counts;
        (counts.shape(), counts.data().iter().sum::<f64>())
    };
    assert_eq!(read("uci-bow/docword.kos.txt"), ((3430, 6906), 467_714.0));
    assert_eq!(read("lda-c/ap.dat"), ((2246, 10_473), 435_838.0));
    for extension in ["mm", "uci", "blei", "svmlight"] {
        assert_eq!(read(&format!("gensim/testcorpus.{extension}")), ((9, 12), 29.0), "{extension}");
    }
}
