//! Files that are read as plain sentences, but may have been meant as something else.

use super::LINES_TO_JUDGE;
use crate::format::native::token::ARROWS;
use crate::format::problem::Fault;
use crate::format::text::lines;

const COUNTS: &str = "if they are counts, write a string, one tab and a whole number";

pub(super) fn doubt(text: &str) -> Option<Fault<'_>> {
    let rows = lines(text).filter(|row| !row.starts_with('#'));
    let rows: Vec<_> = rows.take(LINES_TO_JUDGE).collect();
    // The first line may be headings.
    let (first, others) = rows.split_first()?;
    let all = |least: usize, test: fn(&str) -> bool| {
        others.len() >= least && others.iter().all(|row| test(row))
    };
    let second_word = first.split_whitespace().nth(1);
    let (message, remedy) = if second_word.is_some_and(|word| ARROWS.contains(&word)) {
        (
            "this looks like a grammar, but is read as sentences",
            "`sample` makes a corpus from a grammar",
        )
    } else if all(1, ends_in_number) {
        (
            "the lines end in numbers, which are read as parts of words",
            COUNTS,
        )
    } else if all(1, has_column_of_numbers) || all(2, begins_with_number) {
        ("each line has a number, which is read as a word", COUNTS)
    } else {
        return None;
    };
    Some(Fault::new(first, message, remedy))
}

fn is_number(text: &str) -> bool {
    text.starts_with(char::is_numeric) && text.chars().all(|c| c.is_numeric() || c == '.')
}

fn ends_in_number(row: &str) -> bool {
    let separated = row.rsplit_once([',', ';', '\t']);
    separated.is_some_and(|(string, last)| !string.ends_with(' ') && is_number(last))
}

fn has_column_of_numbers(row: &str) -> bool {
    row.contains('\t') && row.split('\t').any(|cell| is_number(cell.trim()))
}

/// As `uniq -c` writes counts, and as examples are numbered.
fn begins_with_number(row: &str) -> bool {
    let parts = row.split_once(' ');
    parts.is_some_and(|(first, rest)| is_number(first) && rest.contains(char::is_alphabetic))
}
