//! `add` reads as the fit did, and never takes one file for another.

use crate::Folder;

fn with_files() -> Folder {
    let folder = Folder::new();
    for name in ["jan/minutes", "feb", "work"] {
        std::fs::create_dir_all(folder.path(name)).unwrap();
    }
    folder.write("jan/notes.txt", "rockets reach orbit\nprobes follow");
    folder.write("jan/minutes/a.txt", "doctors treat patients");
    folder.write("feb/notes.txt", "markets fell");
    folder.write("notes.txt", "bread rises");
    folder
}

fn ids(folder: &Folder) -> Vec<String> {
    folder.ok("export m.lsa documents -o v.npy");
    folder.text("v.npy.ids").lines().map(String::from).collect()
}

#[test]
fn a_corrected_row_takes_the_place_of_the_old_one() {
    let folder = Folder::new();
    folder.write("a.csv", "key,cat,body,note\nk1,pets,cats purr,x\nk2,money,markets fell,y\n");
    folder.ok("fit a.csv -o m.lsa -k 2 --id-field key --label-field cat --text-field body");
    folder.write("b.csv", "key,cat,body,note\nk1,pets,dogs bark,x\n");
    folder.ok("add m.lsa b.csv");
    assert_eq!(ids(&folder), ["k2", "k1"]);
    assert_eq!(folder.column("search m.lsa dogs --label pets", "id"), ["k1"]);
    folder.ok("add m.lsa docs.jsonl");
    assert_eq!(ids(&folder)[2..], folder.column("transform m.lsa docs.jsonl", "id"));
}

#[test]
fn a_file_of_the_folder_replaces_itself_and_no_other_file_does() {
    let folder = with_files();
    folder.ok("fit jan -o m.lsa -k 2");
    for input in ["jan/notes.txt", "./jan/minutes", "feb", "notes.txt", "feb/notes.txt"] {
        folder.ok(&format!("add m.lsa {input}"));
    }
    let mut elsewhere = folder.command("add ../m.lsa ../feb -q");
    assert!(elsewhere.current_dir(folder.path("work")).status().unwrap().success());
    assert_eq!(ids(&folder), ["notes.txt", "minutes/a.txt", "../notes.txt", "../feb/notes.txt"]);
    assert_eq!(folder.column("search m.lsa doctors --label minutes", "id"), ["minutes/a.txt"]);
}

#[test]
fn files_stay_apart_after_a_fit_to_other_input() {
    let folder = with_files();
    for (input, documents) in [("docs.jsonl", 48 + 3), ("notes.txt jan", 1 + 3)] {
        folder.ok(&format!("fit {input} -o m.lsa -k 2"));
        ["jan", "feb", "jan"].iter().for_each(|new| _ = folder.ok(&format!("add m.lsa {new}")));
        assert_eq!(ids(&folder).len(), documents);
    }
}
