//! The first byte chooses the format and the options, and the rest is the file.
#![no_main]

use lsa_io::{ReadOptions, Reader, SheetFormat, Table, Unit};

const FORMATS: [&str; 11] =
    ["csv", "json", "text", "html", "markdown", "docx", "mail", "ris", "bibtex", "pubmed", "pdf"];
const UNITS: [Option<Unit>; 4] = [None, Some(Unit::Sentence), Some(Unit::Paragraph), Some(Unit::File)];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else { return };
    let (choice, file) = (usize::from(choice), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, bytes).unwrap();
    let options = ReadOptions {
        format: FORMATS[choice % 11].parse().ok(),
        unit: UNITS[choice / 11 % 4],
        no_header: choice / 44 % 2 == 1,
        skip_bad: choice >= 128,
        ..ReadOptions::default()
    };
    Reader::open(&[&file], &options).unwrap().for_each(drop);
    if let Ok(table) = Table::read(file.path(), &options) {
        for format in [SheetFormat::Csv, SheetFormat::Jsonl] {
            table.write(&mut Vec::new(), format, &[]).unwrap();
        }
    }
    _ = lsa_io::read_word_pairs(file.path());
    _ = lsa_io::read_analogies(file.path());
    _ = lsa_io::read_qrels(file.path());
});
