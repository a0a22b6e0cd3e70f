//! Matrix Market files, sound and broken.

use lsa_io::read_matrix_market;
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
