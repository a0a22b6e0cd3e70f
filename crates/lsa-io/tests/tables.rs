//! Tables as survey tools, spreadsheets and scripts write them.

use std::path::Path;

use lsa_io::{ReadOptions, Reader, SheetFormat, Table};

const ONE: &str = "the parcel came late";
const TWO: &str = "the driver was very kind";

/// `id|text` of each record.
fn read_path(path: &Path, options: &ReadOptions) -> Result<Vec<String>, String> {
    let records = Reader::open(&[path], options).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let records = records.map_err(|error| error.to_string())?;
    Ok(records.iter().map(|record| format!("{}|{}", record.id, record.text)).collect())
}

fn read_with(
    name: &str,
    bytes: impl AsRef<[u8]>,
    options: &ReadOptions,
) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    read_path(&folder.path().join(name), options)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    read_with(name, bytes, &ReadOptions::default())
}

fn both() -> Result<Vec<String>, String> {
    Ok(vec![format!("1|{ONE}"), format!("2|{TWO}")])
}

fn field(name: &str) -> ReadOptions {
    ReadOptions { text_fields: vec![name.into()], ..ReadOptions::default() }
}

#[test]
fn the_further_header_rows_of_a_survey_are_no_respondents() {
    let questions = "ResponseId,Q1\nResponse ID,What did you think of us?\n";
    let import_ids = r#""{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}""#;
    let monkey = "Respondent ID,Q1\n,Open-Ended Response\n";
    let with_gap = format!("{questions},\n{import_ids}\n");
    for header in [&format!("{questions}{import_ids}\n"), &with_gap, questions, monkey] {
        let file = format!("{header}7,{ONE}\n8,{TWO}\n");
        assert_eq!(read("a.csv", &file), both(), "{header}");
        assert_eq!(read_with("a.csv", &file, &field("Q1")), both(), "{header}");

        // They are written back all the same.
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.csv"), &file).unwrap();
        let table = Table::read(&folder.path().join("a.csv"), &field("Q1")).unwrap();
        let mut written = Vec::new();
        table.write(&mut written, SheetFormat::Csv, &[]).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), file);
    }
}

#[test]
fn the_only_column_of_prose_is_the_text() {
    for (name, file) in [
        ("a.csv", format!("name,comment\nAnn Lee,{ONE}\nBo,{TWO}\n")),
        ("a.csv", format!("Results;\nday;note\n1;{ONE}\n2;{TWO}\n")),
        ("a.csv", format!("day,Any comments on our service?\n1,{ONE}\n2,{TWO}\n")),
        ("a.csv", format!("comment\n{ONE}\n{TWO}\n")),
        ("a.jsonl", format!("{{\"body\":\"{ONE}\",\"n\":1}}\n{{\"n\":2,\"body\":\"{TWO}\"}}\n")),
        ("a.tab", format!("place\tnote\nnorth\t{ONE}\nsouth\t{TWO}\n")),
        ("a.txt", format!("place\ttext\nnorth\t{ONE}\nsouth\t{TWO}\n")),
        ("export", format!("place\tnote\nnorth\t{ONE}\nsouth\t{TWO}\n")),
    ] {
        assert_eq!(read(name, &file), both(), "{file}");
    }
    let message = read("a.csv", format!("good,n,bad\n{ONE},1,{TWO}\n")).unwrap_err();
    assert!(message.contains("`good`, `bad` all hold prose"), "{message}");
    assert!(read("a.csv", "a,b\nx,y\n").unwrap_err().contains("no field `text`, only `a`, `b`"));
    // Prose that has tabs is still prose.
    assert_eq!(read("a.txt", format!("a\t{ONE}\nb\t{TWO}\n")).unwrap()[0], format!("1|a\t{ONE}"));
}

#[test]
fn a_table_without_a_header_is_read_only_when_that_is_said() {
    let file = format!("2,x,{ONE}\n3,y,{TWO}\n");
    for options in [field("3"), field("2"), ReadOptions::default()] {
        assert!(read_with("a.csv", &file, &options).unwrap_err().contains("--no-header"));
    }
    for options in [field("3"), ReadOptions::default()] {
        let options = ReadOptions { no_header: true, ..options };
        assert_eq!(read_with("a.csv", &file, &options), both());
        assert_eq!(read_with("a.txt", file.replace(',', "\t"), &options), both());
    }
    // pandas numbers the columns that have no names.
    assert_eq!(read_with("a.csv", format!(",0\n0,{ONE}\n1,{TWO}\n"), &field("0")), both());
}

#[test]
fn breaks_commas_and_quotes_shift_no_column() {
    for header in ["\"Rating\n(1-5)\",text,place", "place,text,\"Rating\r\n(1-5)\""] {
        assert_eq!(read("a.csv", format!("{header}\n4,{ONE},4\n5,{TWO},5\n")), both());
    }
    for name in ["a.csv", "a.tsv"] {
        assert_eq!(read(name, "text\nlate, again\nkind\n").unwrap(), ["1|late, again", "2|kind"]);
    }
    let texts = ["\"Great\" launch", "\"never closed", "plain", "a screen of 12\""];
    let file = texts.iter().fold("n\ttext\n".to_owned(), |file, text| file + "0\t" + text + "\n");
    let expected: Vec<_> = texts.iter().zip(1..).map(|(text, id)| format!("{id}|{text}")).collect();
    assert_eq!(read("a.tsv", file).unwrap(), expected);
    assert_eq!(read("a.tsv", "n\ttext\n0\t\"two\nlines\"\n").unwrap(), ["1|two\nlines"]);
}

#[test]
fn half_an_emoji_and_nan_spoil_no_record() {
    let objects = [r#"{"text": "NaN \" \ud83d", "a": NaN}"#, r#"{"text": NaN, "a": [-Infinity]}"#];
    for file in [objects.join("\n"), format!("[{}]", objects.join(",\n"))] {
        assert_eq!(read("a.json", file).unwrap(), ["1|NaN \" ", "2|"]);
    }
    let units = "\u{feff}text\nlate".encode_utf16().chain([0xd83d, 10]);
    let bytes: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("a.tsv", bytes).unwrap(), ["1|late\u{fffd}"]);
}

#[test]
#[cfg(feature = "parquet")]
fn parquet_may_have_uuids_and_brotli() {
    let read = |name| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name);
        read_path(&path, &ReadOptions::default()).unwrap()
    };
    assert_eq!(read("brotli.parquet").len(), 24);
    assert!(read("uuid.parquet")[1].starts_with("33138131-c541-013d-0326-324dfb695ffb|"));
}
