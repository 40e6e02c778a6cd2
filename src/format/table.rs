//! The cells of a line, as spreadsheets save them.

use std::borrow::Cow;

/// What may stand between cells, the least ambiguous first.
pub(super) const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// The cells of a line. Quotes are removed only where they enclose a whole cell, as a spreadsheet
/// writes them; a CSV reader would also take them from a sentence that opens with a quotation.
pub(super) fn cells(line: &str, separator: char) -> Vec<Cow<'_, str>> {
    let mut cells = Vec::new();
    let mut rest = Some(line);
    while let Some(text) = rest {
        let quoted = quoted_length(text)
            .filter(|&end| end == text.len() || text[end..].starts_with(separator));
        let end = quoted
            .or_else(|| text.find(separator))
            .unwrap_or(text.len());
        cells.push(match quoted {
            Some(_) => text[1..end - 1].trim().replace("\"\"", "\"").into(),
            None => text[..end].trim().into(),
        });
        rest = text[end..].strip_prefix(separator);
    }
    cells
}

/// The length of the quoted string that `text` begins with, in which a quote is written twice.
fn quoted_length(text: &str) -> Option<usize> {
    let mut rest = text;
    while let Some(inside) = rest.strip_prefix('"') {
        (_, rest) = inside.split_once('"')?;
    }
    Some(text.len() - rest.len()).filter(|&length| length > 0)
}

/// The number of cells up to the last that is not empty.
pub(super) fn filled(cells: &[Cow<str>]) -> usize {
    cells
        .iter()
        .rposition(|cell| !cell.is_empty())
        .map_or(0, |last| last + 1)
}

/// The column of the first of `names` that is among the headings, in any case and with any of
/// space, hyphen and point for an underscore.
pub(super) fn column(headings: &[Cow<str>], names: &[&str]) -> Option<usize> {
    let headings: Vec<_> = headings
        .iter()
        .map(|cell| cell.to_lowercase().replace([' ', '-', '.'], "_"))
        .collect();
    names
        .iter()
        .find_map(|name| headings.iter().position(|heading| heading == name))
}
