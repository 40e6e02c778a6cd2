//! Where results go: standard output, or files that are checked before the work starts.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, bail};

use super::input::is_standard_stream;
use super::{Console, WrongCall};
use crate::files;

/// The files that this command has read or is going to write.
static IN_USE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps any output from replacing this file.
pub fn protect(path: &Path) {
    let mut in_use = IN_USE.lock().expect("no holder panics");
    in_use.push(path.to_owned());
}

/// Refuses now a file that could not be written after the work, or that would replace an input or
/// another output. Call it once the inputs have been read.
pub fn reserve(path: &Path) -> anyhow::Result<()> {
    if is_standard_stream(path) {
        bail!(WrongCall(
            "standard output holds the result, so name a file in place of `-`".into()
        ));
    }
    let in_use = IN_USE.lock().expect("no holder panics").clone();
    if let Some(other) = in_use.iter().find(|other| files::are_same(other, path)) {
        bail!(WrongCall(format!(
            "writing {} would overwrite {}; choose another name",
            path.display(),
            other.display()
        )));
    }
    protect(path);
    Ok(files::check_writable(path)?)
}

/// Streams what `fill` writes to standard output.
pub fn print_with(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let printed = fill(&mut out).and_then(|()| out.flush());
    printed.context("cannot write to standard output")
}

/// The destination of a `--trace` that may be `-`.
#[derive(Clone, Copy)]
pub enum Trace<'a> {
    File(&'a Path),
    InPlaceOfResult,
}

impl<'a> Trace<'a> {
    /// As [`reserve`], for the option's value if it was given.
    pub fn reserve(path: Option<&'a Path>, console: &Console) -> anyhow::Result<Option<Self>> {
        match path {
            None => Ok(None),
            Some(path) if !is_standard_stream(path) => {
                reserve(path).map(|()| Some(Trace::File(path)))
            }
            Some(_) if console.json => bail!(WrongCall(
                "--json and `--trace -` both need standard output; name a file for the trace"
                    .into()
            )),
            Some(_) => Ok(Some(Trace::InPlaceOfResult)),
        }
    }
}
