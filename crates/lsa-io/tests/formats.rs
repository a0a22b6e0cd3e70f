//! Markup, workbooks, Parquet, broken records and the limits.

use std::io::Write;
use std::path::PathBuf;

use lsa_io::{ReadOptions, Reader, SheetFormat, Summary, Table, Value};

struct File(PathBuf, #[allow(dead_code)] tempfile::TempDir);

fn file(name: &str, bytes: impl AsRef<[u8]>) -> File {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    File(folder.path().join(name), folder)
}

impl File {
    /// `id|text` of each record.
    fn read_with(&self, options: &ReadOptions) -> Result<(Vec<String>, Summary), String> {
        let mut reader = Reader::open(&[&self.0], options).unwrap();
        let records = reader.by_ref().map(|record| record.map(|r| format!("{}|{}", r.id, r.text)));
        let records = records.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
        Ok((records, reader.summary().clone()))
    }

    fn read(&self) -> Vec<String> {
        self.read_with(&ReadOptions::default()).unwrap().0
    }

    fn error(&self) -> String {
        self.read_with(&ReadOptions::default()).unwrap_err()
    }

    fn table(&self) -> Table {
        Table::read(&self.0, &ReadOptions::default()).unwrap()
    }

    /// With a column `n` that numbers the rows.
    fn converted(&self, name: &str, format: SheetFormat) -> File {
        let (table, mut bytes) = (self.table(), Vec::new());
        let numbers = (0..table.rows.len() as i64).map(Value::Whole).collect();
        table.write(&mut bytes, format, &[(format!("n{}", table.columns.len()), numbers)]).unwrap();
        file(name, bytes)
    }

    fn text(&self) -> String {
        std::fs::read_to_string(&self.0).unwrap()
    }
}

#[test]
fn a_page_gives_its_visible_text() {
    let page = "<!doctype html><title>T &amp; t</title><style>p{}</style><script>if(a<b)'</p>'</script>
        <h1>Caf&eacute;<br>un<b>bro</b>ken</h1><!-- no --><div hidden>no<div>no</div>no</div>
        <ul><li style='display: none'>no<li>one\n two<li hidden>no</ul><table><tr><td>a<td>b</table>";
    assert_eq!(file("a.html", page).read(), ["1|T & t", "2|Café unbroken", "3|one two", "4|a b"]);
}

#[test]
fn markdown_loses_its_markup_and_keeps_its_lines() {
    let text = "---\ntags: no\n---\n# A *ti*tle\nsee [this](https://no.example) `code`\n\n```\nx\ny\n```\n<div>in\nhtml</div>\n\nend";
    let lines: Vec<_> =
        file("a.md", text).read().into_iter().filter(|line| !line.ends_with('|')).collect();
    assert_eq!(lines, ["4|A title", "5|see this code", "8|x", "9|y", "11|in html", "14|end"]);
}

#[test]
fn zstd_is_read_as_gzip_is() {
    let packed = [&b"id,te"[..], b"xt\n7,one\n"].map(|part| zstd::encode_all(part, 1).unwrap());
    assert_eq!(file("a.csv.zst", packed.concat()).read(), ["7|one"]);
    assert!(file("a.csv.zst", &packed.concat()[..20]).error().contains("whole"));
}

#[test]
fn broken_records_can_be_skipped_and_are_listed() {
    let skipping = ReadOptions { skip_bad: true, ..Default::default() };
    for (name, bytes, kept, lines) in [
        (
            "a.csv",
            &b"id,text\n1,a\n2,\"open\n3,c\n3,again\n4,x,y\n5,\xff\n6,\"f\""[..],
            &["1|a", "3|c", "6|f"][..],
            &[3, 5, 6, 7][..],
        ),
        (
            "a.jsonl",
            b"{\"text\":\"a\"}\n{\"text\n{\"x\":1}\n{\"text\":{}}\n{\"text\":\"e\"}",
            &["1|a", "5|e"],
            &[2, 3, 4],
        ),
        ("a.txt", b"a\n\n\xff\nd", &["1|a", "2|", "4|d"], &[3]),
    ] {
        let (records, summary) = file(name, bytes).read_with(&skipping).unwrap();
        assert_eq!(records, kept);
        let listed = |(message, line): (&String, &i32)| message.contains(&format!("line {line}:"));
        assert!(
            summary.broken.len() == lines.len() && summary.broken.iter().zip(lines).all(listed),
            "{summary:?}"
        );
    }
    let misnamed = file("a.jsonl", "{\"body\":\"a\"}").read_with(&skipping).unwrap_err();
    assert!(misnamed.contains("`body`"), "{misnamed}");
}

#[test]
fn input_past_a_limit_is_refused() {
    let deep = format!("{{\"text\":\"a\",\"x\":{}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    assert!(file("a.jsonl", deep).error().contains("127 levels"));

    let frame = zstd::encode_all(&("word ".repeat(200_000) + "\n").into_bytes()[..], 1).unwrap();
    let bomb = file("a.txt.zst", frame.repeat(100_000));
    let error =
        Reader::open(&[&bomb.0], &ReadOptions::default()).unwrap().take(400).find_map(Result::err);
    assert!(error.unwrap().to_string().contains("200 times"));
}

const ROWS: &str = r#"{"id":1,"text":"two\nlines, \"quoted\"","x":0.25,"ok":true}
{"id":2,"text":null,"x":-3.0,"ok":false}
{"id":3,"text":"=1+1","x":null,"ok":null}
"#;

#[test]
fn a_table_goes_through_every_format_and_comes_back() {
    let source = file("a.jsonl", ROWS);
    for (name, format) in [("b.xlsx", SheetFormat::Xlsx), ("b.parquet", SheetFormat::Parquet)] {
        // The second time it is written from its own format.
        let twice = source.converted(name, format).converted(name, format);
        assert_eq!(twice.read(), source.read());
        assert_eq!(
            twice.converted("c.csv", SheetFormat::Csv).text(),
            "id,text,x,ok,n4,n5,n6\n1,\"two\nlines, \"\"quoted\"\"\",0.25,true,0,0,0\n2,,-3,false,1,1,1\n3,'=1+1,,,2,2,2\n"
        );
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packed.write_all(&std::fs::read(&twice.0).unwrap()).unwrap();
        assert_eq!(file(&format!("{name}.gz"), packed.finish().unwrap()).read(), source.read());
    }
}

#[test]
fn titles_blank_rows_and_odd_objects_are_written_back() {
    let csv = file("a.csv", "Survey 2026\n\nText;a;a\nx;1,5;007\n\ny\n\n");
    assert_eq!(
        csv.converted("b.csv", SheetFormat::Csv).text(),
        "Survey 2026\n\nText;a;a;n3\nx;\"1,5\";007;0\n;;;1\ny;;;2\n"
    );
    let json =
        file("a.json", r#"[{"text":"x","big":123456789012345678901},{"tags":["a"],"text":"y"}]"#);
    assert_eq!(
        json.converted("b.jsonl", SheetFormat::Jsonl).text(),
        "{\"text\":\"x\",\"big\":123456789012345678901,\"n3\":0}\n{\"text\":\"y\",\"tags\":[\"a\"],\"n3\":1}\n"
    );
}

#[test]
fn the_sheet_with_the_text_is_found_and_others_can_be_named() {
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, header) in [("Notes", "about"), ("Jan", " TEXT"), ("Feb", "text")] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet
            .write(0, 0, "A title")
            .unwrap()
            .write(2, 1, header)
            .unwrap()
            .write(4, 1, name)
            .unwrap();
        sheet.write(1_000_000, 16_000, " ").unwrap();
    }
    let book = file("a.xlsx", book.save_to_buffer().unwrap());
    let (records, summary) = book.read_with(&ReadOptions::default()).unwrap();
    assert_eq!((records, summary.skipped.values().sum::<u64>()), (vec!["1|Jan".into()], 2));
    let sheet = |name: &str| {
        book.read_with(&ReadOptions { sheet: Some(name.into()), ..Default::default() })
    };
    assert_eq!(sheet("feb").unwrap().0, ["1|Feb"]);
    assert!(sheet("Mar").unwrap_err().contains("`Notes`, `Jan`, `Feb`"));
}

#[test]
fn a_damaged_table_is_an_error_and_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, format) in [("b.xlsx", SheetFormat::Xlsx), ("b.parquet", SheetFormat::Parquet)] {
        let whole = std::fs::read(&file("a.jsonl", ROWS).converted(name, format).0).unwrap();
        assert!(file(name, &whole[..whole.len() / 2]).error().contains("save it again"));
        let is_refused = |_: &usize| {
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] ^= 1 << random.u8(..8);
            file(name, bytes).read_with(&ReadOptions::default()).is_err()
        };
        assert!((0..300).filter(is_refused).count() > 30);
    }
}
