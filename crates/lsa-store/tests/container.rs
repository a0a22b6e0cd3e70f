//! Saving, opening, and every way in which a file goes bad.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use lsa_store::{AtomicFile, Container, StoreError};
use tempfile::TempDir;

fn saved(numbers: u32) -> (TempDir, PathBuf, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut container) = (folder.path().join("model"), Container::default());
    container.put_value("about", &(7u8, "seven"));
    container.put_array("empty", Vec::<f64>::new());
    container.put_strings("names", ("annbob".into(), vec![0, 0, 3, 6]));
    container.put_array("numbers", (0..numbers).collect::<Vec<_>>());
    container.save(&path).unwrap();
    let bytes = fs::read(&path).unwrap();
    (folder, path, bytes)
}

#[test]
fn what_is_saved_comes_back_and_saves_to_the_same_bytes() {
    let (_folder, path, bytes) = saved(100_000);
    let opened = Container::open(&path).unwrap();
    assert_eq!(opened.value::<(u8, String)>("about").unwrap(), (7, "seven".into()));
    assert!(opened.array::<f64>("empty").unwrap().all().unwrap().is_empty());
    assert_eq!(opened.array::<u32>("numbers").unwrap().at(99_999).unwrap(), 99_999);
    let names = opened.strings("names").unwrap();
    assert_eq!(
        ["", "bob", "cy"].map(|name| names.find_sorted(name).unwrap()),
        [Some(0), Some(2), None]
    );

    opened.save(&path).unwrap();
    assert!(fs::read(&path).unwrap() == bytes);
}

#[test]
fn every_cut_and_every_altered_byte_is_told_apart() {
    let (_folder, path, bytes) = saved(20);
    let error = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Container::open(&path).and_then(|opened| opened.verify()).unwrap_err()
    };
    for at in 0..bytes.len() {
        assert!(matches!(error(&bytes[..at]), StoreError::Truncated { .. }), "cut at {at}");
        let mut altered = bytes.clone();
        altered[at] ^= 0x10;
        match (at, error(&altered)) {
            (0..8, StoreError::NotAContainer) | (8..12, StoreError::NewerVersion { .. }) => {}
            (12.., StoreError::Damaged { .. }) => {}
            (_, other) => panic!("byte {at}: {other}"),
        }
    }
    assert!(matches!(error(&[&bytes[..], b"x"].concat()), StoreError::Damaged { .. }));
}

#[test]
fn only_what_is_read_is_checked() {
    let (_folder, path, mut bytes) = saved(100_000);
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();
    let numbers = Container::open(&path).unwrap().array::<u32>("numbers").unwrap();
    assert_eq!(numbers.get(5..7).unwrap(), [5, 6]);
    assert!(numbers.at(99_990).is_err() && numbers.all().is_err());
}

#[test]
fn an_unfinished_write_leaves_the_earlier_file_and_nothing_else() {
    let (folder, path, bytes) = saved(20);
    let mut file = AtomicFile::create(&path).unwrap();
    file.write_all(&vec![1; 1 << 20]).unwrap();
    assert!(fs::read(&path).unwrap() == bytes, "as a kill would find it");
    drop(file);
    assert!(fs::read(&path).unwrap() == bytes);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn replacing_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, path, bytes) = saved(20);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    let link = folder.path().join("link");
    symlink(&path, &link).unwrap();
    Container::default().save(&link).unwrap();
    assert!(link.is_symlink() && fs::read(&path).unwrap() != bytes);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn replacing_keeps_the_owner_and_a_dangling_link_and_refuses_a_read_only_file() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    let (folder, path, _) = saved(20);
    // Only the superuser can set this up. For others the owner stays their own.
    chown(&path, Some(1234), Some(5678)).ok();
    let owner = || path.metadata().map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    Container::default().save(&path).unwrap();
    assert_eq!(owner(), before);

    let link = folder.path().join("link");
    symlink("new", &link).unwrap();
    Container::default().save(&link).unwrap();
    assert!(link.is_symlink() && folder.path().join("new").is_file());
    let plain = fs::File::create(folder.path().join("plain")).unwrap();
    assert_eq!(link.metadata().unwrap().mode(), plain.metadata().unwrap().mode());

    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(Container::default().save(&path).unwrap_err().to_string().contains("read-only"));
    assert!(lsa_store::WriteLock::acquire(&path).is_err());
}

#[test]
fn a_write_under_way_has_no_name_and_a_finished_one_clears_what_kills_left() {
    let (folder, path, bytes) = saved(20);
    let names = || fs::read_dir(folder.path()).unwrap().count();
    let mut file = AtomicFile::create(&path).unwrap();
    file.write_all(&vec![1; 1 << 20]).unwrap();
    assert_eq!(names(), if cfg!(unix) { 1 } else { 2 });

    fs::write(folder.path().join(".lsa-Ab3dE9.partial"), "some text").unwrap();
    fs::write(folder.path().join(".lsa-Ab3dE9"), &bytes[..40]).unwrap();
    fs::write(folder.path().join(".lsa-config"), "someone's own").unwrap();
    file.commit().unwrap();
    assert!(names() == 2 && folder.path().join(".lsa-config").exists());
}

#[test]
fn an_opened_container_survives_its_file_being_overwritten() {
    let (_folder, path, _) = saved(100_000);
    let opened = Container::open(&path).unwrap();
    fs::write(&path, "short").unwrap();
    opened.verify().unwrap();
    assert_eq!(opened.array::<u32>("numbers").unwrap().len(), 100_000);
}
