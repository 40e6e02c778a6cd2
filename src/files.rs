//! Writing files so that a failure leaves the earlier contents whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use flate2::CrcWriter;

/// Replaces `path` with what `fill` writes, or leaves it untouched. Errors name the path.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let attempt = || {
        if is_stream(path) {
            let mut stream = BufWriter::new(File::create(path)?);
            fill(&mut stream)?;
            return stream.flush();
        }
        let mut file = BufWriter::new(open(path)?);
        fill(&mut file)?;
        file.into_inner()?.commit()
    };
    attempt().map_err(|error| naming(path, &error))
}

/// Fails now, before long work, if `path` could not be written afterwards.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let attempt = || {
        if is_stream(path) {
            Ok(())
        } else {
            open(path)?.discard()
        }
    };
    attempt().map_err(|error| naming(path, &error))
}

/// Whether writing to one of these paths would replace the other's file.
pub fn are_same(first: &Path, second: &Path) -> bool {
    !is_stream(first) && resolved(first) == resolved(second)
}

/// The checksum of a file that holds what `fill` writes.
pub fn checksum(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<u32> {
    let mut out = BufWriter::new(CrcWriter::new(io::sink()));
    fill(&mut out)?;
    Ok(out.into_inner()?.crc().sum())
}

/// A device or a pipe, such as /dev/null, which must be written to and never replaced.
fn is_stream(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Links are followed, so that the file is replaced and not the link.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize()
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_else(|_| path.to_owned())
}

fn open(path: &Path) -> io::Result<AtomicWriteFile> {
    if path.is_dir() {
        Err(io::ErrorKind::IsADirectory.into())
    } else {
        AtomicWriteFile::open(resolved(path))
    }
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(
        error.kind(),
        format!("cannot write {}: {error}", path.display()),
    )
}

/// Replaces `path` with `contents`, or leaves it untouched.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    write_with(path, |file| file.write_all(contents.as_ref()))
}
