//! Office files, e-books, mail and references.
#![cfg(feature = "documents")]

use std::io::{Cursor, Write};

use lsa_io::{ReadOptions, Reader};

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each record's text, and then the values of each of the `fields`.
fn read(name: &str, bytes: impl AsRef<[u8]>, fields: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let kept_fields = fields.iter().map(|&field| field.into()).collect();
    let options = ReadOptions { kept_fields, ..ReadOptions::default() };
    let mut reader = Reader::open(&[folder.path().join(name)], &options).unwrap();
    let texts: Vec<_> = reader.by_ref().map(|record| record.unwrap().text).collect();
    [texts, reader.take_kept().concat()].concat()
}

const WORD: &str = "<w:body><w:p><w:r><w:t>R&amp;D hos</w:t></w:r><w:del><w:delText>gone</w:delText></w:del>\
    <w:r><w:t>pital</w:t><w:tab/><w:t>caf&#233;</w:t></w:r></w:p><w:p/><w:p><w:t>Two</w:t></w:p></w:body>";

#[test]
fn office_files_and_books_give_their_paragraphs_in_order() {
    let open_document = "<o:text><t:tracked-changes><t:p>gone</t:p></t:tracked-changes>\
        <t:h>R&amp;D <t:span>hos</t:span>pital<t:s/>café</t:h><t:p>Two</t:p></o:text>";
    let slides = [
        ("ppt/presentation.xml", r#"<l><p:sldId id="9" r:id="b"/><p:sldId r:id="a" id="8"/></l>"#),
        (
            "ppt/_rels/presentation.xml.rels",
            r#"<Relationship Id="a" Target="1.xml"/><Relationship Id="b" Target="/ppt/2.xml"/>"#,
        ),
        ("ppt/1.xml", "<a:p><a:t>Two</a:t></a:p>"),
        ("ppt/2.xml", "<a:p><a:t>R&amp;D hospital</a:t><a:br/><a:t>café</a:t></a:p>"),
    ];
    let book = [
        ("META-INF/container.xml", r#"<rootfile full-path="b/book.opf"/>"#),
        (
            "b/book.opf",
            r#"<item id="x" href="a%201.html"/><item id="y" href="z.html"/><itemref idref="y"/><itemref idref="x"/>"#,
        ),
        ("b/a 1.html", "<p>Two</p>"),
        ("b/z.html", "<style>p {}</style><h1>R&amp;D hospital café</h1>"),
    ];
    for (name, parts) in [
        ("a.docx", &[("word/document.xml", WORD)][..]),
        ("a.odt", &[("content.xml", open_document)]),
        ("a.pptx", &slides),
        ("a.epub", &book),
    ] {
        assert_eq!(read(name, zipped(parts), &[]), ["R&D hospital café", "Two"], "{name}");
    }
}

#[test]
fn a_paragraph_knows_its_slide_though_some_are_blank() {
    let slides = "<d:page/><d:page><t:p>One</t:p><t:p>Two</t:p><p:notes><t:p>Aside</t:p></p:notes>\
        </d:page><d:page><d:frame/></d:page><d:page><t:p>Three</t:p></d:page>";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.odp");
    std::fs::write(&path, zipped(&[("content.xml", slides)])).unwrap();
    let mut reader = Reader::open(&[path], &ReadOptions::default()).unwrap();
    for (text, slide) in [("One", 2), ("Two", 2), ("Three", 4)] {
        assert_eq!(reader.next().unwrap().unwrap().text, text);
        assert_eq!(reader.page(), Some(slide));
    }
}

#[test]
fn a_text_has_pages_only_if_its_marks_agree_with_their_count() {
    let word = "<w:p><w:t>One</w:t></w:p><w:p><w:lastRenderedPageBreak/><w:t>Two</w:t></w:p>";
    let open_document = "<t:p>One</t:p><t:p><t:soft-page-break/>Two</t:p>";
    let folder = tempfile::tempdir().unwrap();
    for (count, pages) in [(2, [Some(1), Some(2)]), (3, [None, None])] {
        let statistic = format!(r#"<m:document-statistic m:page-count="{count}"/>"#);
        for (name, parts) in [
            (
                "a.docx",
                [
                    ("word/document.xml", word),
                    ("docProps/app.xml", &format!("<Pages>{count}</Pages>")),
                ],
            ),
            ("a.odt", [("content.xml", open_document), ("meta.xml", &statistic)]),
        ] {
            let path = folder.path().join(name);
            std::fs::write(&path, zipped(&parts)).unwrap();
            let mut reader = Reader::open(&[path], &ReadOptions::default()).unwrap();
            for (text, page) in ["One", "Two"].into_iter().zip(pages) {
                assert_eq!(reader.next().unwrap().unwrap().text, text);
                assert_eq!(reader.page(), page, "{name}");
            }
        }
    }
}

#[test]
fn each_file_that_a_folder_cannot_give_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("good.docx", &zipped(&[("word/document.xml", WORD)]));
    write("scan.pdf", b"%PDF-1.7");
    write("photo.jpg", b"\xff\xd8\0");
    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..300 {
        let mut xml = WORD.to_owned();
        xml.remove(random.usize(..xml.len()));
        write(&format!("changed-{number}.docx"), &zipped(&[("word/document.xml", &xml)]));
    }
    let mut reader = Reader::open(&[folder.path()], &ReadOptions::default()).unwrap();
    let ids: Vec<_> = reader.by_ref().map(|record| record.unwrap().id).collect();
    let unread = &reader.summary().unread;
    assert!(ids.contains(&"good.docx".into()) && ids.len() + unread.len() == 303);
    assert!(unread.iter().any(|message| message.contains("scan.pdf: ")));
}

#[test]
fn mail_loses_its_quotes_and_keeps_its_header_as_fields() {
    let header = "From: Desk <desk@example.org>\nDate: Mon, 4 Jan 2027 09:00:00 +0000\nSubject: =?utf-8?q?caf=C3=A9?=\n\n";
    let reply = format!("{header}It came.\n\nOn Monday, the shop wrote:\n\n> Did it come?\n");
    let outlook = format!("{header}Thanks.\n\n-----Original Message-----\nIt came.\n");
    let found = read("a.eml", reply.replace('\n', "\r\n"), &["sender", "date", "subject"]);
    assert_eq!(found, ["It came.", "desk@example.org", "2027-01-04T09:00:00Z", "café"]);
    let start = "From desk Mon Jan  4 09:00:00 2027\n";
    assert_eq!(
        read("a.mbox", format!("{start}{reply}\n{start}{outlook}"), &[]),
        ["It came.", "Thanks."]
    );
}

#[test]
fn a_reference_is_a_document() {
    for (name, file) in [
        (
            "a.ris",
            "TY  - JOUR\nTI  - Reeds\nAB  - They grow.\nPY  - 2020\nT2  - Soil\nDO  - 10.1000/x\nER  - \n",
        ),
        (
            "a.bib",
            "@article{a,\ntitle={Reeds},\nabstract={They grow.},\nfunding_text\u{a0}1={None},\nyear={2020},\njournal={Soil},\ndoi={10.1000/x},\n}\n",
        ),
        (
            "a.nbib",
            "PMID- 1\nDP  - 2020\nTI  - Reeds\nLID - 10.1000/x [doi]\nAB  - They grow.\nJT  - Soil\n",
        ),
    ] {
        for file in [file.into(), format!("\u{feff}{}", file.replace('\n', "\r\n"))] {
            let found = read(name, file, &["year", "journal", "doi"]);
            assert_eq!(found, ["Reeds\n\nThey grow.", "2020", "Soil", "10.1000/x"], "{name}");
        }
    }
}
