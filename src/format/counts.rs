//! A table of how often each form of a construction occurs in each context.

use super::model::Reading;
use super::problem::{Fault, Problem, mention};
use super::weight;

/// The most cells that a table may have.
const MAX_CELLS: usize = 200_000;

/// Counts from a corpus, with the combinations that a restriction forbids.
#[derive(Clone, Debug, PartialEq)]
pub struct ConstructionCounts {
    pub contexts: Vec<String>,
    pub forms: Vec<String>,
    /// A row for each context, such as a verb, with a cell for each form: `None` if forbidden.
    pub rows: Vec<Vec<Option<f64>>>,
}

impl ConstructionCounts {
    /// How many occurrences were counted.
    pub fn total(&self) -> f64 {
        self.rows.iter().flatten().flatten().sum()
    }
}

/// Reads a header that names the forms, then on each line a context and its counts, with `*` for
/// a forbidden form. Cells are separated by tabs, semicolons or commas, as the header's are.
pub fn read_counts(text: &str) -> Result<ConstructionCounts, Problem> {
    let is_filled = |line: &&str| {
        line.contains(|c: char| !(c.is_whitespace() || ",;\"".contains(c)))
            && !line.starts_with('#')
    };
    let reading = Reading::of(text, |text, _| {
        table(text.lines().filter(is_filled).collect())
    });
    Ok(reading?.value)
}

const EXAMPLE: &str =
    "write a header such as `verb,to,double`, then rows such as `give,120,380` and `donate,15,*`";

fn table(lines: Vec<&str>) -> Result<ConstructionCounts, Fault<'_>> {
    let [header, ref body @ ..] = lines[..] else {
        return Err(Fault::whole("the table is empty", EXAMPLE));
    };
    let delimiter = [b'\t', b';']
        .into_iter()
        .find(|it| header.as_bytes().contains(it));
    let delimiter = delimiter.unwrap_or(b',');
    let names = cells(header, delimiter);
    if names.len() < 3 || names[1..].iter().all(|name| cell(name, header).is_ok()) {
        let message = "the first line does not name a context and at least two forms";
        return Err(Fault::new(header, message, EXAMPLE));
    }
    if body.len() * names.len() > MAX_CELLS {
        let message = format!("the table has more than {MAX_CELLS} cells");
        return Err(Fault::whole(
            message,
            "add up the contexts that allow the same forms",
        ));
    }
    let rows = body.iter().map(|line| row(line, delimiter, names.len()));
    let (contexts, rows) = rows.collect::<Result<_, _>>()?;
    let counts = ConstructionCounts {
        contexts,
        forms: names[1..].to_vec(),
        rows,
    };
    if !counts.rows.iter().flatten().any(Option::is_none) {
        return Err(Fault::whole(
            "no form is forbidden",
            "put * in each cell that the restriction rules out",
        ));
    }
    if !(counts.total() > 0.0 && counts.total().is_finite()) {
        return Err(Fault::whole(
            "the counts do not add up to a positive number",
            EXAMPLE,
        ));
    }
    Ok(counts)
}

/// A line's cells, without the empty ones that a spreadsheet leaves at its end.
fn cells(line: &str, delimiter: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .delimiter(delimiter)
        .trim(csv::Trim::All);
    let record = reader
        .from_reader(line.as_bytes())
        .into_records()
        .flatten()
        .next();
    let mut cells: Vec<_> = record.iter().flatten().map(str::to_owned).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

fn row(line: &str, delimiter: u8, width: usize) -> Result<(String, Vec<Option<f64>>), Fault<'_>> {
    let cells = cells(line, delimiter);
    if cells.len() != width {
        let message = format!(
            "this row has {} cells, and the header has {width}",
            cells.len()
        );
        return Err(Fault::new(
            line,
            message,
            "give each form a count, 0 included, or a *",
        ));
    }
    if ["total", "sum"].contains(&cells[0].to_lowercase().as_str()) && !cells.contains(&"*".into())
    {
        let remedy = "remove it, or if this is a context, add a word to its name";
        return Err(Fault::new(
            line,
            "this row looks like the sum of the others",
            remedy,
        ));
    }
    let counts: Vec<_> = cells[1..]
        .iter()
        .map(|it| cell(it, line))
        .collect::<Result<_, _>>()?;
    if counts.iter().all(Option::is_none) {
        return Err(Fault::new(
            line,
            "this context allows no form",
            "remove its row",
        ));
    }
    Ok((cells[0].clone(), counts))
}

fn cell<'a>(text: &str, line: &'a str) -> Result<Option<f64>, Fault<'a>> {
    match weight::count(text) {
        None if text != "*" => Err(Fault::new(
            line,
            format!("{} is not a count", mention(text)),
            "write a whole number with nothing between its thousands, or * for a forbidden form",
        )),
        count => Ok(count),
    }
}
