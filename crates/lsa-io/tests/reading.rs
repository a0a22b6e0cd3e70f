//! Files as people save them.

use std::fs;
use std::io::Write;
use std::path::Path;

use lsa_io::{ReadOptions, Reader, Record, Unit};

fn read_path(path: &Path, options: &ReadOptions) -> Result<Vec<Record>, String> {
    Reader::open(&[path], options).and_then(Iterator::collect).map_err(|error| error.to_string())
}

fn read_with(
    name: &str,
    bytes: impl AsRef<[u8]>,
    options: &ReadOptions,
) -> Result<Vec<Record>, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    read_path(&folder.path().join(name), options)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<Record>, String> {
    read_with(name, bytes, &ReadOptions::default())
}

/// `id|label|text` of each record.
fn brief(records: Result<Vec<Record>, String>) -> Vec<String> {
    records
        .unwrap()
        .into_iter()
        .map(|r| format!("{}|{}|{}", r.id, r.label.unwrap_or_default(), r.text))
        .collect()
}

#[track_caller]
fn assert_error(result: Result<Vec<Record>, String>, parts: &[&str]) {
    let message = result.unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn line_ends_marks_and_compression_change_nothing() {
    for (name, clean) in
        [("a.txt", "café one\n\ntwo\n"), ("a.jsonl", "{\"text\": \"café\"}\n{\"text\": \"two\"}\n")]
    {
        let (head, tail) = clean.as_bytes().split_at(4);
        for variant in [
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.trim_end().into(),
            format!("\u{feff}{clean}\n \n").into_bytes(),
            utf16(&format!("\u{feff}{clean}")),
            [gzip(head), gzip(tail)].concat(),
        ] {
            assert_eq!(read(name, &variant), Ok(read(name, clean).unwrap()), "{variant:?}");
        }
    }
}

#[test]
fn plain_text_by_each_unit() {
    let by = |unit| {
        brief(read_with(
            "a.txt",
            "One is\nhere. Two!\n\nThree.\n",
            &ReadOptions { unit, ..Default::default() },
        ))
    };
    assert_eq!(by(None), ["1||One is", "2||here. Two!", "3||", "4||Three."]);
    assert_eq!(by(Some(Unit::Paragraph)), ["1||One is\nhere. Two!", "2||Three."]);
    assert_eq!(by(Some(Unit::Sentence)), ["1||One is here.", "2||Two!", "3||Three."]);
    assert!(by(Some(Unit::File))[0].ends_with("a.txt||One is\nhere. Two!\n\nThree."));
}

#[test]
fn json_fields() {
    let lines = r#"{"ID": 123456789012345678901, "Text": "a", "label": 3, "title": "t", "split": "x"}
        {"id": null, "text": null, "split": "y"}
        {"text": ["b", "c"], "more": {"deep": [1]}, "split": "z"}"#;
    assert_eq!(brief(read("a.jsonl", lines)), ["123456789012345678901|3|a", "2||", "3||b c"]);
    assert_eq!(read("no-extension", lines), read("a.jsonl", lines));

    let options = ReadOptions {
        text_fields: vec!["title".into(), "text".into()],
        id_field: Some("split".into()),
        filters: vec![("split".into(), "x".into()), ("split".into(), "z".into())],
        ..Default::default()
    };
    assert_eq!(brief(read_with("a.jsonl", lines, &options)), ["x|3|t\n\na", "z||b c"]);
}

#[test]
fn errors_name_the_file_the_line_and_the_remedy() {
    let good = "{\"id\": \"a\", \"text\": \"fine\"}\n";
    assert_error(
        read("a.jsonl", format!("{good}{{\"text\": \"cut")),
        &["a.jsonl, line 2", "invalid JSON", "mend"],
    );
    assert_error(
        read("a.jsonl", "{\"body\": \"x\", \"n\": 1}"),
        &["line 1", "`body`, `n`", "--text-field"],
    );
    assert_error(
        read("a.jsonl", format!("{good}\n{good}")),
        &["line 3", "`a`", "line 1", "--id-field"],
    );
    assert_error(
        read("a.jsonl", "{\"text\": {\"en\": \"x\"}}"),
        &["line 1", "no text", "--text-field"],
    );
    assert_error(read("a.txt", b"fine\ncaf\xe9\n"), &["a.txt, line 2", "--encoding"]);
    assert_error(read("a.txt", b"\xef\xbb\xbffine\ncaf\xe9\n"), &["line 2", "--encoding"]);
    assert_error(read("a.txt", utf16("no mark")), &["a.txt", "--encoding utf-16le"]);
    assert_error(
        read("a.txt.gz", &gzip(&b"some words\n".repeat(99))[..30]),
        &["a.txt.gz", "whole"],
    );
    assert_error(read("a.txt", "\n\n"), &["a.txt", "no documents"]);
    assert_error(
        read_path(Path::new("nowhere.txt"), &ReadOptions::default()),
        &["nowhere.txt", "check the path"],
    );

    let misspelt = ReadOptions { label_field: Some("lable".into()), ..Default::default() };
    assert_error(
        read_with("a.jsonl", good, &misspelt),
        &["`lable`", "`id`, `text`", "--label-field"],
    );
    assert_error(read_with("a.txt", "words", &misspelt), &["--label-field", "plain text"]);
}

#[test]
fn a_named_encoding() {
    let options =
        |name: &str| ReadOptions { encoding: Some(name.parse().unwrap()), ..Default::default() };
    assert_eq!(brief(read_with("a.txt", b"caf\xe9", &options("latin1"))), ["1||café"]);
    assert_eq!(brief(read_with("a.txt", utf16("café"), &options("utf-16le"))), ["1||café"]);
    assert_eq!(brief(read_with("a.txt", "\u{feff}café", &options("latin1"))), ["1||café"]);
    assert_error(
        read_with("a.txt", b"\x82\xff", &options("shift_jis")),
        &["Shift_JIS", "--encoding"],
    );
}

#[test]
fn a_folder_gives_a_document_a_file_and_counts_what_it_skips() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("top.txt", &b"one\ntwo"[..]),
        ("pets/cat", b"purr"),
        ("pets/old/dog.txt.gz", &gzip(b"woof")),
        ("pets/empty.txt", b""),
        ("pets/photo.png", b"\x89PNG\r\n\x1a\n\0\0"),
        (".git/config", b"hidden"),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("pets/loop")).unwrap();

    let mut reader = Reader::open(&[folder.path()], &ReadOptions::default()).unwrap();
    let records = reader.by_ref().map(Result::unwrap).collect();
    let expected = [
        "pets/cat|pets|purr",
        "pets/empty.txt|pets|",
        "pets/old/dog.txt.gz|pets|woof",
        "top.txt||one\ntwo",
    ];
    assert_eq!(brief(Ok(records)), expected);
    let skipped = &reader.summary().skipped;
    assert_eq!(
        (skipped["binary"], skipped["hidden"], skipped.contains_key("link loop")),
        (1, 1, cfg!(unix))
    );
}

#[test]
fn tables_and_arrays_as_people_save_them() {
    for (name, text) in [
        ("a.csv", "label,text\nx,\"a, \"\"b\"\"\nc\"\n,5\" nail\n"),
        (
            "a.csv",
            "sep=;\r\nMy survey, 2026;;\r\n;;\r\n Label;TEXT;\r\nx;\"a, \"\"b\"\"\r\nc\";\r\n;;\r\n;5\" nail",
        ),
        ("a.tsv", "\u{feff}\"text\"\tlabel\n\"a, \"\"b\"\"\nc\"\tx\n\n5\" nail\n"),
        (
            "a.json",
            "\n[\n  {\"label\": \"x\",\n \"text\": \"a, \\\"b\\\"\\nc\"},\n  {\"text\": \"5\\\" nail\"}\n]",
        ),
    ] {
        assert_eq!(brief(read(name, text)), ["1|x|a, \"b\"\nc", "2||5\" nail"], "{text}");
    }
}

#[test]
fn a_broken_table_swallows_no_rows() {
    assert_error(read("a.csv", "id,text\n1,fine\n2,\"open\n3,lost\n"), &["line 3", "not closed"]);
    assert_error(read("a.csv", "id,text\n1,\"open\n2,\"quoted\"\n"), &["line 2", "not closed"]);
    assert_error(read("a.csv", "id,text\n1,one, two\n"), &["line 2", "3 fields", "quotes"]);
    assert_error(
        read("a.csv", "Title\nid;body\n1;words\n"),
        &["line 2", "`id`, `body`", "--text-field"],
    );
    assert_error(read("a.csv", "text,text\na,b\n"), &["two columns"]);
    assert_error(read("a.json", "[{\"text\": \"a\"},\n{\"body\": 1}]"), &["line 2", "`body`"]);
    assert_error(read("a.json", "[{\"text\": \"a\"},\n{\"text\": "), &["line 2", "invalid JSON"]);
}

#[test]
#[ignore = "needs LSA_DATA"]
fn every_cell_of_csv_spectrum() {
    for name in [
        "comma_in_quotes",
        "empty",
        "empty_crlf",
        "escaped_quotes",
        "json",
        "newlines",
        "quotes_and_newlines",
        "simple_crlf",
        "utf8",
    ] {
        let [csv, json] = ["csv", "json"]
            .map(|kind| lsa_testkit::data::path(&format!("formats/csv-spectrum/{name}.{kind}")));
        for column in fs::read_to_string(&csv).unwrap().lines().next().unwrap().split(',') {
            let options = ReadOptions { text_fields: vec![column.into()], ..Default::default() };
            assert_eq!(
                brief(read_path(&csv, &options)),
                brief(read_path(&json, &options)),
                "{name}"
            );
        }
    }
}
