//! What the writers put out, to the byte.

use lsa_core::Csr;
use lsa_io::{Cell, TableFormat, TableWriter, write_matrix_market};

fn written(format: TableFormat, ids: &[&str]) -> String {
    let mut writer = TableWriter::new(Vec::new(), format, &["id", "v"]);
    writer
        .write(
            &ids.iter().map(|&id| vec![id.into(), Cell::Vector(&[-0.1, 2.0])]).collect::<Vec<_>>(),
        )
        .unwrap();
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn text_stays_text() {
    let ids = ["=1+1", " @x", "-3", "a,\"b\"", "\u{1b}[31m\tred\u{9b}\n"];
    let csv = ["'=1+1", "' @x", "-3", "\"a,\"\"b\"\"\"", "\u{fffd}[31m red\u{fffd} "]
        .map(|id| format!("{id},-0.1,2.0\n"));
    assert_eq!(written(TableFormat::Csv, &ids), format!("id,v1,v2\n{}", csv.concat()));
    assert_eq!(
        written(TableFormat::Tsv, &ids[4..]),
        "id\tv1\tv2\n\u{fffd}[31m red\u{fffd} \t-0.1\t2.0\n"
    );

    let jsonl = written(TableFormat::Jsonl, &ids);
    assert!(!jsonl.contains(['\u{1b}', '\u{9b}']));
    for (line, id) in jsonl.lines().zip(ids) {
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(line).unwrap(),
            serde_json::json!({"id": id, "v": [-0.1, 2.0]})
        );
    }
}

#[test]
fn matrix_market_keeps_large_counts_exact() {
    let written = |values: Vec<f64>| {
        let mut out = Vec::new();
        write_matrix_market(
            &mut out,
            &[Csr::new((3, 2), vec![0, 2, 2, 3], vec![0, 1, 1], values)][..],
        )
        .unwrap();
        String::from_utf8(out).unwrap()
    };
    let header = "%%MatrixMarket matrix coordinate";
    assert_eq!(
        written(vec![4_294_967_297.0, 0.0, 2.0]),
        format!("{header} integer general\n3 2 2\n1 1 4294967297\n3 2 2\n")
    );
    assert_eq!(
        written(vec![0.1, 0.0, 2.0]),
        format!("{header} real general\n3 2 2\n1 1 0.1\n3 2 2.0\n")
    );
}
