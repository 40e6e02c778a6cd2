//! Strings with how often each occurs.

use std::borrow::Cow;

use rand::seq::SliceRandom;

use super::LINES_TO_JUDGE;
use super::collector::{Collector, check_size};
use crate::format::problem::Fault;
use crate::format::table::{SEPARATORS, cells, column, filled};
use crate::format::weight;
use crate::random;

/// The headings by which the columns are known.
const COUNT: [&str; 5] = ["count", "counts", "frequency", "freq", "n"];
const STRING: [&str; 6] = ["string", "sentence", "utterance", "text", "word", "form"];

/// The lines of a file, seen as strings and counts.
pub(super) struct Table<'a> {
    text: &'a str,
    /// Without headings, a line is a string, a tab and a count.
    columns: Option<Columns>,
}

#[derive(Clone, Copy)]
struct Columns {
    separator: char,
    string: usize,
    count: usize,
    width: usize,
}

impl Columns {
    /// Of two columns, the one beside the counts needs no known name.
    fn headed(line: &str, separator: char) -> Option<Columns> {
        let headings = cells(line, separator);
        let (count, width) = (column(&headings, &COUNT)?, filled(&headings));
        let string = match width {
            2 => 1 - count,
            _ => column(&headings, &STRING)?,
        };
        Some(Columns {
            separator,
            string,
            count,
            width,
        })
    }
}

impl<'a> Table<'a> {
    pub fn new(text: &'a str) -> Table<'a> {
        // Headings are short, and a first line that is a whole book is not worth cutting up.
        let first = filled_lines(text).next().filter(|line| line.len() < 10_000);
        let headed = |separator| Columns::headed(first?, separator);
        let columns = SEPARATORS.into_iter().find_map(headed);
        Table { text, columns }
    }

    /// Whether the first lines look like a table. A few without a count are more likely its
    /// faults than sentences.
    pub fn is_plausible(&self) -> bool {
        let judged = || self.rows().take(LINES_TO_JUDGE);
        let fits = |row: &&str| {
            (self.unusual_columns().is_some() || row.trim_end().matches('\t').count() == 1)
                && self.entry(row).is_some()
        };
        judged().filter(fits).count() >= judged().count().div_ceil(2).max(1)
    }

    pub fn has_spaces(&self) -> bool {
        let mut entries = self.rows().filter_map(|row| self.entry(row));
        entries.any(|(string, _)| string.split_whitespace().nth(1).is_some())
    }

    /// Adds each string as often as it occurs. Without a seed, its repeats stay together.
    pub fn write_out(&self, collector: &mut Collector, seed: Option<u64>) -> Result<(), Fault<'a>> {
        let (mut spans, mut words, mut strings) = (Vec::new(), 0usize, 0);
        for row in self.rows() {
            let (string, count) = self.entry(row).ok_or_else(|| self.uncounted(row))?;
            if string.trim().eq_ignore_ascii_case("total") && count == strings {
                let message = "this line is the total of the others, not a string";
                return Err(Fault::new(row, message, "remove it"));
            }
            let start = collector.accepted.len();
            collector.add(&string, row, true)?;
            let span = start..collector.accepted.len();
            words = words.saturating_add(count.saturating_mul(span.len()));
            check_size(words, row)?;
            strings += count;
            spans.push((span, count));
        }
        let repeats = (0u32..)
            .zip(&spans)
            .flat_map(|(index, (_, count))| std::iter::repeat_n(index, *count));
        let mut order: Vec<u32> = repeats.collect();
        if let Some(seed) = seed {
            order.shuffle(&mut random::stream(seed, "counted strings", 0));
        }
        let distinct = std::mem::replace(&mut collector.accepted, Vec::with_capacity(words));
        for index in order {
            let (span, _) = &spans[index as usize];
            collector
                .accepted
                .extend_from_slice(&distinct[span.clone()]);
        }
        Ok(())
    }

    fn rows(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let columns = self.columns;
        let is_empty = move |row: &str| {
            columns.is_some_and(|it| row.trim().chars().all(|c| c == it.separator))
        };
        let rows = filled_lines(self.text).skip(usize::from(columns.is_some()));
        rows.filter(move |row| !is_empty(row))
    }

    /// The columns, unless they are a string, a tab and a count.
    fn unusual_columns(&self) -> Option<Columns> {
        self.columns
            .filter(|it| (it.separator, it.count, it.width) != ('\t', 1, 2))
    }

    /// A row's string and its count.
    fn entry(&self, row: &'a str) -> Option<(Cow<'a, str>, usize)> {
        let (string, count) = match self.unusual_columns() {
            Some(columns) => {
                let mut cells = cells(row, columns.separator);
                let is_aligned = filled(&cells) <= columns.width;
                let mut take = |column: usize| cells.get_mut(column).map(std::mem::take);
                (
                    take(columns.string)?,
                    take(columns.count).filter(|_| is_aligned)?,
                )
            }
            None => {
                let (string, count) = row.trim_end().rsplit_once('\t')?;
                (unquoted(string), unquoted(count))
            }
        };
        Some((string, weight::count(&count)? as usize))
    }

    fn uncounted(&self, row: &'a str) -> Fault<'a> {
        let layout = match self.columns {
            Some(_) => "give it a cell for each heading, and as its count a whole number",
            None => "end each line with a tab and a whole number",
        };
        Fault::new(
            row,
            "this line has no count, unlike the others",
            format!("{layout} with nothing between its thousands, or use --corpus-format plain"),
        )
    }
}

/// They are not trimmed, since a line that begins with its tab counts the empty string.
fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

/// A cell without a spreadsheet's quotes. One that a space follows is a word instead.
fn unquoted(cell: &str) -> Cow<'_, str> {
    if cell.starts_with('"')
        && !cell.starts_with("\" ")
        && let [only] = &cells(cell, '\t')[..]
    {
        return only.clone();
    }
    cell.into()
}
