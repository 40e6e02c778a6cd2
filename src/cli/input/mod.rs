//! Loading the models and corpora that arguments name.

mod folder;
mod model;
mod pairs;
mod speech;
mod subject;
mod text;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;

use super::{Console, WrongCall, output};
use crate::format::{self, Reading};
use crate::text::Vocabulary;
pub use model::{Loaded, ModelArgument, ModelOptions, probability};
pub use subject::{DEFAULT_MAX_LENGTH, Subject, SubjectOptions};
pub use text::TextOptions;

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&value| value > 0.0)
        .ok_or("use a number above 0")
}

/// A rule's label, as an option gives it with or without its `@`.
pub fn label(text: &str) -> String {
    format::tidy(text.trim_start_matches('@')).into_owned()
}

/// Whether each character of a word is itself a word, as under `--characters`.
pub fn is_spelled_out(word: &str, vocabulary: &Vocabulary) -> bool {
    let mut characters = word.matches(|_| true);
    characters.all(|character| vocabulary.get(character).is_some())
}

/// How messages name a file.
pub fn name(path: &Path) -> String {
    if is_standard_stream(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The contents of a file or of standard input, unzipped.
pub fn bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    static INPUT_IS_READ: AtomicBool = AtomicBool::new(false);
    let bytes = if !is_standard_stream(path) {
        output::protect(path);
        format::read_file(path)
    } else if INPUT_IS_READ.swap(true, Ordering::Relaxed) {
        return Err(WrongCall(
            "standard input can be read only once; name a file for the other `-`".into(),
        )
        .into());
    } else {
        format::read_bytes(io::stdin().lock())
    };
    bytes.with_context(|| format!("cannot read {}", name(path)))
}

/// What a file holds, once the user has been told of its warnings.
fn warned<T>(reading: Reading<T>, path: &Path, console: &Console) -> T {
    for warning in reading.warnings {
        console.warn(warning.in_file(name(path)).summary());
    }
    reading.value
}

/// A short name for a file: the stem, unless that would not tell it from another of `all`.
pub fn short_name(path: &Path, all: &[PathBuf]) -> String {
    let alike = all
        .iter()
        .filter(|other| other.file_stem() == path.file_stem())
        .count();
    match path.file_stem().filter(|_| alike <= 1 && path.is_file()) {
        Some(stem) => stem.to_string_lossy().into_owned(),
        None => name(path),
    }
}

/// The first N, or M-N counted from 1, as a range from 0.
pub fn count_range(text: &str) -> Result<Range<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or(("1", text));
    match (first.parse::<usize>(), last.parse()) {
        (Ok(first), Ok(last)) if (1..=last).contains(&first) => Ok(first - 1..last),
        _ => Err("write a number, or a range such as 500-530"),
    }
}
