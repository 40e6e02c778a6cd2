use std::fs;
use std::path::Path;

use idealect::report::{Folder, FolderError};

fn publish(path: &Path, identity: &str, name: &str, overwrite: bool) -> Result<(), FolderError> {
    let folder = Folder::open(path, &identity, overwrite)?;
    folder.write(name, identity).unwrap();
    folder.finish()
}

fn names_in(path: &Path) -> Vec<String> {
    let entries = fs::read_dir(path).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn only_the_same_experiment_replaces_results_unasked() {
    let out = tempfile::tempdir().unwrap();
    publish(out.path(), "first", "a.csv", false).unwrap();
    publish(out.path(), "first", "a.csv", false).unwrap();
    let refusal = publish(out.path(), "second", "b.csv", false);
    assert!(matches!(refusal, Err(FolderError::Occupied(_))));
    assert_eq!(names_in(out.path()), ["a.csv", "manifest.json"]);
}

#[test]
fn overwriting_removes_the_earlier_results_and_nothing_else() {
    let out = tempfile::tempdir().unwrap();
    fs::write(out.path().join("notes.txt"), "mine").unwrap();
    publish(out.path(), "first", "a.csv", false).unwrap();
    publish(out.path(), "second", "b.csv", true).unwrap();
    assert_eq!(
        names_in(out.path()),
        ["b.csv", "manifest.json", "notes.txt"]
    );
}

#[test]
fn a_users_own_file_is_not_replaced() {
    let out = tempfile::tempdir().unwrap();
    fs::write(out.path().join("a.csv"), "mine").unwrap();
    let refusal = publish(out.path(), "first", "a.csv", false);
    assert!(matches!(refusal, Err(FolderError::Foreign(_))));
    assert_eq!(
        fs::read_to_string(out.path().join("a.csv")).unwrap(),
        "mine"
    );
}

#[test]
fn an_interrupted_run_leaves_earlier_results_whole() {
    let out = tempfile::tempdir().unwrap();
    publish(out.path(), "first", "a.csv", false).unwrap();
    let interrupted = Folder::open(out.path(), &"second", true).unwrap();
    interrupted.write("a.csv", "half").unwrap();
    std::mem::forget(interrupted);
    assert_eq!(
        fs::read_to_string(out.path().join("a.csv")).unwrap(),
        "first"
    );
    publish(out.path(), "first", "a.csv", false).unwrap();
    assert_eq!(names_in(out.path()), ["a.csv", "manifest.json"]);
}

#[test]
fn results_of_a_newer_release_are_not_replaced() {
    let out = tempfile::tempdir().unwrap();
    publish(out.path(), "first", "a.csv", false).unwrap();
    let manifest = out.path().join("manifest.json");
    let text = fs::read_to_string(&manifest).unwrap();
    fs::write(&manifest, text.replace("version\": 1", "version\": 2")).unwrap();
    let refusal = publish(out.path(), "first", "a.csv", false);
    assert!(matches!(refusal, Err(FolderError::Occupied(_))));
}

#[test]
fn a_run_that_is_overtaken_changes_nothing() {
    let out = tempfile::tempdir().unwrap();
    let slower = Folder::open(out.path(), &"second", true).unwrap();
    slower.write("b.csv", "second").unwrap();
    publish(out.path(), "first", "a.csv", false).unwrap();
    assert!(slower.finish().is_err());
    publish(out.path(), "first", "a.csv", false).unwrap();
}
