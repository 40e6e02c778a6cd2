//! From bytes to tidy text.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Encoding;
use flate2::bufread::MultiGzDecoder;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::Problem;

/// The most bytes that a file may have, once unzipped.
pub const MAX_FILE_BYTES: usize = 1 << 30;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A stream, unzipped if it begins as a gzipped one does.
pub(super) fn unzipped<'a>(stream: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut stream = BufReader::with_capacity(1 << 16, stream);
    Ok(match stream.fill_buf()?.starts_with(&GZIP_MAGIC) {
        true => Box::new(BufReader::new(MultiGzDecoder::new(stream))),
        false => Box::new(stream),
    })
}

/// All of a stream, unzipped if it is gzipped, up to [`MAX_FILE_BYTES`].
pub fn read_bytes(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    unzipped(stream)?
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// As [`read_bytes`], but a file that is too large is refused unread.
pub fn read_file(path: &std::path::Path) -> io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    if file.metadata()?.len() > MAX_FILE_BYTES as u64 {
        return Err(too_large());
    }
    read_bytes(file)
}

fn too_large() -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        "it is above the limit of 1 GiB; use a part of it",
    )
}

/// The text of a file. A byte order mark overrides `encoding`.
pub fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>, Problem> {
    let (text, used, malformed) = encoding.decode(bytes);
    if text.contains('\0') {
        return Err(Problem::new(
            "this is not a text file, or is UTF-16 without a byte order mark",
            "save it as plain text, or use --encoding utf-16le",
        ));
    }
    if let Some(index) = text.find('\x1b') {
        let line = text[..index].matches('\n').count() + 1;
        return Err(Problem::new(
            format!("line {line} has a terminal's colour code"),
            "save the text without colours",
        ));
    }
    if malformed {
        let line = text
            .lines()
            .position(|line| line.contains(char::REPLACEMENT_CHARACTER));
        return Err(Problem::new(
            format!("line {} is not {}", line.unwrap_or(0) + 1, used.name()),
            "name the file's encoding, as in --encoding latin1, or save it as UTF-8",
        ));
    }
    Ok(text)
}

/// Text with composed accents, no stray byte order marks, and `\n` at the end of each line.
pub fn tidy(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if text.is_ascii() {
        return text;
    }
    if text.contains(['\u{feff}', '\u{200b}', '\u{2028}', '\u{2029}', '\u{85}']) {
        text = text
            .replace(['\u{feff}', '\u{200b}'], "")
            .replace(['\u{2028}', '\u{2029}', '\u{85}'], "\n")
            .into();
    }
    if is_nfc(&text) {
        text
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// Each line that is not blank, without the space around it.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}
