//! `sync` leaves the collection that a fresh fit would read.

use std::fs;

use crate::Folder;

/// With the example's 48 sentences as files in `notes`, and their model.
fn with_notes(options: &str) -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("notes/old")).unwrap();
    for (at, line) in folder.text("docs.jsonl").lines().enumerate() {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        folder.write(&format!("notes/{at}.txt"), record["text"].as_str().unwrap());
    }
    folder.ok(&format!("fit notes -o m.lsa {options}"));
    folder
}

fn sync(folder: &Folder, inputs: &str) -> String {
    folder.run(&format!("sync m.lsa {inputs}"), 0).1
}

#[track_caller]
fn assert_says(notes: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| notes.contains(part)), "{notes}");
}

fn scores(folder: &Folder, model: &str) -> Vec<String> {
    let line = format!("search {model} 'zebra doctor rocket team' --mode lexical --top 99");
    let rows = folder.rows(&line).into_iter();
    let mut scores: Vec<_> = rows.map(|row| format!("{} {}", row["id"], row["score"])).collect();
    scores.sort();
    scores
}

#[test]
fn it_follows_a_folder_and_reads_only_what_changed() {
    for options in ["", "--no-text", "--passages 5"] {
        let folder = with_notes(options);
        let before = folder.read("m.lsa");
        assert_eq!(sync(&folder, "notes"), "Nothing has changed in the 48 documents.\n");
        assert_eq!(folder.read("m.lsa"), before);

        folder.write("notes/new.txt", "A zebra saw the doctor.");
        folder.write("notes/1.txt", "The team launched a rocket.");
        folder.write("notes/2.txt", folder.read("notes/2.txt"));
        fs::rename(folder.path("notes/3.txt"), folder.path("notes/old/3.txt")).unwrap();
        fs::remove_file(folder.path("notes/4.txt")).unwrap();
        let notes = sync(&folder, "notes");
        let counts = "1 new, 1 changed, 1 renamed, 1 removed, 45 unchanged";
        assert_says(&notes, &["Read 4 documents", counts]);
        assert!(!notes.contains("fitted again"), "{notes}");
        folder.ok(&format!("fit notes -o fresh.lsa {options}"));
        assert_eq!(scores(&folder, "m.lsa"), scores(&folder, "fresh.lsa"));
        assert_eq!(sync(&folder, "notes"), "Nothing has changed in the 48 documents.\n");
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_date_is_noticed() {
    let folder = with_notes("");
    let path = folder.path("notes/0.txt");
    let date = path.metadata().unwrap().modified().unwrap();
    folder.write("notes/0.txt", format!("zebra {}", &folder.text("notes/0.txt")[6..]));
    fs::File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
    assert_says(&sync(&folder, "notes"), &[if cfg!(unix) { "1 changed" } else { "Nothing" }]);
}

#[test]
fn a_missing_or_empty_folder_changes_nothing_and_a_moved_one_is_followed() {
    let folder = with_notes("");
    let before = folder.read("m.lsa");
    fs::rename(folder.path("notes"), folder.path("moved")).unwrap();
    folder.fails("sync m.lsa notes", 1, &["notes"]);
    fs::create_dir(folder.path("notes")).unwrap();
    folder.fails("sync m.lsa notes", 1, &["notes", "no files"]);
    folder.fails("sync m.lsa docs.jsonl notes", 1, &["notes", "no files"]);
    assert_eq!(folder.read("m.lsa"), before);

    assert_says(&sync(&folder, "moved"), &["Nothing has changed"]);
    assert_says(&folder.run("add m.lsa moved/7.txt", 0).1, &["Replaced 1 document"]);
}

#[test]
fn it_fits_again_once_much_has_changed() {
    let folder = with_notes("");
    let zebras = |files: std::ops::Range<usize>| {
        files.for_each(|at| folder.write(&format!("notes/z{at}.txt"), format!("zebra herd {at}")));
        sync(&folder, "notes")
    };
    let latent = || folder.rows("search m.lsa zebra --mode latent").len();
    assert!(!zebras(0..10).contains("fitted again"));
    assert_eq!(latent(), 0);
    assert_says(&zebras(10..25), &["fitted again", "0% changed"]);
    assert_eq!(latent(), 10);
}

#[test]
fn tables_are_read_with_the_options_of_the_fit() {
    let folder = Folder::new();
    fs::create_dir(folder.path("parts")).unwrap();
    let header = "key,state,body\n";
    folder.write(
        "parts/a.csv",
        format!("{header}a1,open,cats purr\na2,secret,codes\na3,open,owls\n"),
    );
    folder.write("parts/b.csv", format!("{header}b1,open,dogs bark\n"));
    folder.ok("fit parts -o m.lsa -k 2 --id-field key --text-field body --where state=open");
    let ids = || folder.column("search m.lsa 'cats codes owls dogs' --mode lexical", "id").len();

    // The file has not changed, but the model has lost one of its rows.
    folder.ok("remove m.lsa a3 --keep-dimensions");
    assert_says(&sync(&folder, "parts"), &["Read 2 documents", "1 new"]);
    assert_eq!(ids(), 3);
    assert_says(&sync(&folder, "parts --where state=open --where state=secret"), &["1 new"]);
    assert_says(&sync(&folder, "parts"), &["Nothing has changed in the 4 documents"]);

    folder.write("parts/b.csv", format!("{header}a1,open,dogs bark\n"));
    folder.fails("sync m.lsa parts", 1, &["two files", "a1"]);
}

#[test]
fn lines_that_only_moved_do_not_make_the_model_stale() {
    let folder = Folder::new();
    let lines: Vec<_> = (0..20).map(|at| format!("word{at} word{} shared", at + 1)).collect();
    folder.write("a.txt", lines.join("\n"));
    folder.ok("fit a.txt -o m.lsa");
    folder.write("a.txt", format!("zebra shared\n{}", lines.join("\n")));
    assert_says(&sync(&folder, "a.txt"), &["21 documents, 5% changed"]);
    assert_eq!(folder.column("search m.lsa zebra --mode lexical", "id"), ["1"]);
}
