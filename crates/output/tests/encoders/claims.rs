//! Files that take their names together.

use inkband_output::{AtomicFile, Digest, FileStatus, Naming, PendingFile, WriteError};
use std::{fs, io::Write, path::Path};

fn claim(path: &Path, text: &str) -> PendingFile {
    let mut file = AtomicFile::create(path).unwrap();
    file.write_all(text.as_bytes()).unwrap();
    PendingFile { draft: file.close().unwrap(), naming: Naming::Derived, recipe: Digest::of(text) }
}

#[test]
fn a_file_that_appears_during_the_drawing_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a", "b"].map(|name| folder.path().join(name));
    let claims = [claim(&first, "new"), claim(&second, "new")];
    fs::write(&second, "theirs").unwrap();
    assert!(matches!(PendingFile::commit_all(&claims), Err(WriteError::Taken { path, .. }) if path == second));
    assert!(!first.exists() && fs::read(second).unwrap() == b"theirs");
}

#[test]
fn when_a_rename_fails_the_earlier_ones_are_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["old", "new", "blocked"].map(|name| folder.path().join(name));
    PendingFile::commit_all(&[claim(&paths[0], "first")]).unwrap();
    let claims = paths.each_ref().map(|path| claim(path, "second"));
    fs::create_dir(&paths[2]).unwrap();
    assert!(matches!(PendingFile::commit_all(&claims), Err(WriteError::Io(..))));
    assert!(fs::read(&paths[0]).unwrap() == b"first" && !paths[1].exists());
    assert_eq!(FileStatus::of(&paths[0]), FileStatus::Own(Digest::of("first")));
}
