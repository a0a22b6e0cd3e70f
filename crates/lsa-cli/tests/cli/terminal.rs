//! Help, completions, the manual and tables.

use crate::Folder;

#[test]
fn every_command_has_an_example_a_page_and_completions() {
    let folder = Folder::new();
    let (help, script) = (folder.ok("--help"), folder.ok("completions bash"));
    folder.ok("man -o pages");
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let names: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(names.len() >= 20);
    for name in names {
        assert!(
            folder.ok(&format!("{name} --help")).contains(&format!("\n  lsa {name} ")),
            "{name}"
        );
        assert!(
            script.contains(name)
                && folder.text(&format!("pages/lsa-{name}.1")).contains(".SH OPTIONS"),
            "{name}"
        );
    }
    assert!(folder.ok("man").contains(".TH lsa 1"));
}

#[test]
fn wide_characters_keep_a_table_aligned() {
    let folder = Folder::new();
    folder.write("a.csv", "id,text\n北京,cats purr\nabcd,cats run\n");
    let table = folder.ok("keywords a.csv a.csv --format table");
    assert!(
        table.contains("\n北京  ") && table.contains("\nabcd  ") && !table.contains("北京   "),
        "{table}"
    );
}
