//! PDF files: their text and pages, and those that cannot be read.
#![cfg(feature = "pdf")]

use lsa_io::{ReadOptions, Reader, Table};
use lsa_testkit::pdf::{file, lines};

/// Each with its page.
type Paragraphs = Vec<(u32, String)>;

/// The paragraphs and the warnings, or the error.
fn read(bytes: Vec<u8>) -> Result<(Paragraphs, Vec<String>), String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pdf");
    std::fs::write(&path, bytes).unwrap();
    let mut reader = Reader::open(&[path], &ReadOptions::default()).unwrap();
    let mut paragraphs = Vec::new();
    while let Some(record) = reader.next() {
        let text = record.map_err(|error| error.to_string())?.text;
        paragraphs.push((reader.page().unwrap(), text));
    }
    Ok((paragraphs, reader.summary().unread.clone()))
}

#[test]
fn paragraphs_have_their_pages_and_a_scanned_page_is_named() {
    let pages = [String::new(), lines(&["Reeds grow."]), "/Picture Do".into(), lines(&["Mud."])];
    let (paragraphs, warnings) = read(file(&pages, &[])).unwrap();
    assert_eq!(paragraphs, [(2, "Reeds grow.".into()), (4, "Mud.".into())]);
    assert!(warnings[0].contains("1 of its 4 pages") && warnings[0].contains("page 3"));
}

#[test]
fn broken_words_are_joined_and_compounds_are_not() {
    let page = lines(&["the land of the hos-", "pital is a marsh-", "land by the marsh"]);
    let (paragraphs, _) = read(file(&[page], &[])).unwrap();
    assert_eq!(paragraphs[0].1, "the land of the hospital is a marsh-land by the marsh");
}

#[test]
fn endless_drawing_and_nesting_are_refused() {
    let padding = " ".repeat(10_000);
    let forms: Vec<_> =
        (1..20).map(|next| format!("/Form{next} Do ").repeat(9) + &padding).collect();
    assert!(read(file(&["/Form0 Do".into()], &forms)).unwrap_err().contains("draw far more"));
    let deep = "[".repeat(100_000);
    assert!(read(file(std::slice::from_ref(&deep), &[])).unwrap_err().contains("nested"));
    assert!(read(format!("%PDF-1.4\n1 0 obj {deep}").into()).unwrap_err().contains("nested"));
    // Brackets in the text are no nesting.
    assert!(read(file(&[lines(&[&format!("a {}", &deep[..200])])], &[])).is_ok());
}

#[test]
fn a_folder_gives_or_names_every_file_however_it_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let good = file(&[lines(&["Reeds grow."]), "/Form0 Do".into()], &[lines(&["Mud."])]);
    write("good.pdf", &good);
    write("scan.pdf", &file(&["/Picture Do".into()], &[]));
    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..200 {
        let mut bytes = good.clone();
        bytes[random.usize(..good.len())] = random.u8(..);
        bytes.truncate(random.usize(..4 * good.len()));
        write(&format!("changed-{number}.pdf"), &bytes);
    }
    let mut reader = Reader::open(&[folder.path()], &ReadOptions::default()).unwrap();
    let records: Vec<_> = reader.by_ref().map(Result::unwrap).collect();
    let unread = &reader.summary().unread;
    let wholly = unread.iter().filter(|message| !message.starts_with("part of")).count();
    assert_eq!(records.len() + wholly, 202);
    assert_eq!(records.last().unwrap().text, "Reeds grow.\n\n\x0cMud.\n\n\x0c");
    assert!(unread.last().unwrap().contains("scan.pdf: it has no text"));
    assert_eq!(&Table::read(folder.path(), &ReadOptions::default()).unwrap().unread, unread);
}
