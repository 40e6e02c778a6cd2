//! Dependencies run one way, as docs/architecture.md lays them out.

use std::fs;
use std::path::Path;

/// A module of `src/` may use only those of earlier layers.
const LAYERS: [&[&str]; 6] = [
    &["files", "math", "random", "spreadsheet", "text"],
    &["language"],
    &["evaluate", "format", "gold", "learn", "query"],
    &["experiment"],
    &["report"],
    &["cli"],
];

fn layer(module: &str) -> usize {
    let found = LAYERS.iter().position(|layer| layer.contains(&module));
    found.unwrap_or_else(|| panic!("`{module}` belongs to no layer"))
}

/// The module at the head of each path that begins with `crate::`, groups in braces included.
fn modules_used(code: &str) -> Vec<&str> {
    let mut modules = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut depth = 0;
        let mut is_head = true;
        for piece in path.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let name = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            if is_head && !name.is_empty() {
                modules.push(name);
                is_head = false;
            }
            depth += piece.matches('{').count();
            depth = depth.saturating_sub(piece.matches('}').count());
            is_head |= depth == 1 && piece.ends_with(',');
            if depth == 0 {
                break;
            }
        }
    }
    modules
}

fn check(module: &str, path: &Path) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            check(module, &entry.unwrap().path());
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let text = fs::read_to_string(path).unwrap();
        // A comment may point the reader to any module.
        let code = text.lines().filter(|line| !line.trim().starts_with("//"));
        for used in modules_used(&code.collect::<String>()) {
            let is_allowed = used == module || layer(used) < layer(module);
            assert!(is_allowed, "{} uses `{used}`", path.display());
        }
    }
}

#[test]
fn each_module_uses_only_earlier_layers() {
    let sample = "use crate::{a::{x, y}, b,}; crate::c::f(x, y)";
    assert_eq!(modules_used(sample), ["a", "b", "c"]);

    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if !["lib", "main"].contains(&module) {
            check(module, &path);
        }
    }
}
