//! The options that say how files and words are read.

use crate::Folder;

#[test]
fn every_table_format_gives_the_same_model() {
    let folder = Folder::new();
    folder.ok("fit docs.jsonl -o clean.lsa");
    for name in ["t.csv", "t.tsv", "t.xlsx", "t.parquet"] {
        folder.ok(&format!("annotate docs.jsonl -o {name}"));
        folder.ok(&format!("fit {name} -o m.lsa"));
        assert!(folder.read("m.lsa") == folder.read("clean.lsa"), "{name}");
    }
}

#[test]
fn written_counts_are_read_again() {
    let folder = Folder::new();
    let sigmas = |input: &str| folder.rows(&format!("info {input}"))[0]["singular_values"].clone();
    for name in ["c.mtx", "c.npz"] {
        folder.ok(&format!("counts docs.jsonl -o {name} --no-stem"));
        assert_eq!(sigmas(&format!("{name} --terms {name}.terms")), sigmas("docs.jsonl --no-stem"));
    }
    folder.write("x", "a 1:2 2:1\nb 2:1\n");
    folder.write("terms", "p\nq\nr\n");
    assert_eq!(
        folder.column("classify x x --input-format svmlight --terms terms --method none", "label"),
        ["a", "b"]
    );
}

#[test]
fn a_fixed_vocabulary_gives_its_columns_in_its_order() {
    let folder = Folder::new();
    folder.write("a.txt", "New York is not new\ncats\n");
    folder.write("v", "zebra\nnew york\nCat\nnot\n");
    folder.ok("counts a.txt -o c.mtx --vocabulary v --language english");
    assert_eq!(folder.text("c.mtx.terms"), folder.text("v"));
    assert!(folder.text("c.mtx").ends_with("2 4 3\n1 2 1\n1 4 1\n2 3 1\n"));
}

#[test]
fn a_model_reads_new_text_by_its_own_rules() {
    let folder = Folder::new();
    for (flags, query) in [
        ("--ngrams 2 --max-terms 300", "rocket"),
        ("--char-ngrams 3-4", "rokket"),
        ("--strip-accents", "röckét"),
        ("--token-pattern [A-Za-z]{6}", "rocketship"),
    ] {
        folder.ok(&format!("fit docs.jsonl -o m.lsa {flags}"));
        folder.ok("add m.lsa --refit");
        let best =
            folder.column(&format!("search m.lsa {query} --mode lexical"), "excerpt").remove(0);
        assert!(best.contains("rocket"), "{flags}: {best}");
    }
    folder.fails("fit docs.jsonl -o m.lsa --ngrams 3-2", 2, &["shortest first"]);
    folder.fails("fit docs.jsonl -o m.lsa --token-pattern (", 2, &["not valid"]);
}

#[test]
fn skipped_records_are_listed_even_when_quiet() {
    let folder = Folder::new();
    folder.write("bad.jsonl", folder.text("docs.jsonl") + "{oops\n");
    folder.fails("fit bad.jsonl -o m.lsa", 1, &["line 49"]);
    folder.fails("fit bad.jsonl -o m.lsa --skip-bad -q", 0, &["skipped bad.jsonl, line 49"]);
}
