//! Minimal pairs, from a table or from BLiMP's JSON lines.

use std::borrow::Cow;

use serde::Deserialize;

use super::model::Reading;
use super::problem::{Fault, Problem};
use super::table::{SEPARATORS, cells, column, filled};
use crate::spreadsheet::unprotect;
use crate::text::MinimalPair;

/// The headings by which a table's columns are known, in lower case.
const GOOD: [&str; 6] = [
    "good",
    "sentence_good",
    "good_sentence",
    "grammatical",
    "acceptable",
    "correct",
];
const BAD: [&str; 6] = [
    "bad",
    "sentence_bad",
    "bad_sentence",
    "ungrammatical",
    "unacceptable",
    "incorrect",
];
const PARADIGM: [&str; 4] = ["paradigm", "uid", "phenomenon", "condition"];
const MOST_TITLE_LINES: usize = 10;
const LAYOUT: &str = "write the good sentence, a tab and the bad one, or head the columns `good`, `bad` and `paradigm`";

/// Reads pairs in any layout. Those that name no paradigm get `paradigm`.
pub fn read_pairs(text: &str, paradigm: &str) -> Result<Vec<MinimalPair>, Problem> {
    let reading = Reading::of(text, |text, _| {
        let is_comment = |line: &str| line.starts_with('#') && !line.contains('\t');
        let lines: Vec<_> = text
            .lines()
            .filter(|line| !line.trim().is_empty() && !is_comment(line))
            .collect();
        let pairs = if lines.iter().take(2).any(|line| opens_json(line)) {
            lines.iter().map(|line| json_pair(line, paradigm)).collect()
        } else {
            let (rows, separator) = table(&lines);
            table_pairs(rows, separator, paradigm)
        }?;
        if pairs.is_empty() {
            return Err(Fault::whole("there are no pairs", LAYOUT));
        }
        Ok(pairs)
    })?;
    Ok(reading.value)
}

/// Also true of an array or an indented object, so that the message can say what JSON is wanted.
fn opens_json(line: &str) -> bool {
    let object = line.trim_start_matches(['[', ' ']).strip_prefix('{');
    object.is_some_and(|rest| rest.trim().is_empty() || rest.trim_start().starts_with('"'))
}

fn json_pair<'a>(line: &'a str, paradigm: &str) -> Result<MinimalPair, Fault<'a>> {
    #[derive(Deserialize)]
    struct Record {
        #[serde(alias = "good")]
        sentence_good: String,
        #[serde(alias = "bad")]
        sentence_bad: String,
        #[serde(rename = "UID", alias = "paradigm")]
        paradigm: Option<String>,
    }
    let record: Record = serde_json::from_str(line).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let remedy = "put one JSON object on each line, with `sentence_good` and `sentence_bad`";
        Fault::new(line, format!("this is not a pair: {cause}"), remedy)
    })?;
    let tidy = |sentence: &str| super::text::tidy(sentence).into_owned();
    pair(
        line,
        &tidy(&record.sentence_good),
        &tidy(&record.sentence_bad),
        record.paradigm.as_deref().unwrap_or(paradigm),
    )
}

fn pair<'a>(
    line: &'a str,
    good: &str,
    bad: &str,
    paradigm: &str,
) -> Result<MinimalPair, Fault<'a>> {
    if good.trim().is_empty() || bad.trim().is_empty() {
        return Err(Fault::new(
            line,
            "this line does not have two sentences (the empty one is written ε)",
            LAYOUT,
        ));
    }
    Ok(MinimalPair {
        paradigm: paradigm.to_owned(),
        good: good.to_owned(),
        bad: bad.to_owned(),
    })
}

/// The rows of a table and what separates their cells. A title may stand above its headings.
fn table<'a, 'b>(lines: &'b [&'a str]) -> (&'b [&'a str], char) {
    for (index, line) in lines.iter().enumerate().take(MOST_TITLE_LINES + 1) {
        let is_headed = |&separator: &char| Columns::headed(&cells(line, separator)).is_some();
        if let Some(separator) = SEPARATORS.into_iter().find(is_headed) {
            let is_title =
                |line: &&str| filled(&cells(line, separator)) < 2 || line.starts_with("sep=");
            return (
                &lines[lines[..index]
                    .iter()
                    .take_while(|line| is_title(line))
                    .count()..],
                separator,
            );
        }
    }
    let is_tabbed = lines.iter().any(|line| line.contains('\t'));
    let divides = |&separator: &char| {
        !is_tabbed
            && lines
                .first()
                .is_some_and(|first| filled(&cells(first, separator)) == 2)
    };
    (lines, SEPARATORS.into_iter().find(divides).unwrap_or('\t'))
}

struct Columns {
    good: usize,
    bad: usize,
    paradigm: Option<usize>,
    width: usize,
}

impl Columns {
    const UNHEADED: Columns = Columns {
        good: 0,
        bad: 1,
        paradigm: None,
        width: 2,
    };

    fn headed(cells: &[Cow<str>]) -> Option<Columns> {
        Some(Columns {
            good: column(cells, &GOOD)?,
            bad: column(cells, &BAD)?,
            paradigm: column(cells, &PARADIGM),
            width: cells.len(),
        })
    }
}

fn table_pairs<'a>(
    lines: &[&'a str],
    separator: char,
    paradigm: &str,
) -> Result<Vec<MinimalPair>, Fault<'a>> {
    let mut columns = Columns::UNHEADED;
    let mut pairs = Vec::new();
    for (index, &line) in lines.iter().enumerate() {
        let cells = cells(line, separator);
        // Files that were joined end to end repeat their headings.
        if let Some(headed) = Columns::headed(&cells) {
            columns = headed;
        } else if index == 0 && column(&cells, &[GOOD, BAD].concat()).is_some() {
            return Err(Fault::new(
                line,
                "this line heads only one of the two columns of sentences",
                LAYOUT,
            ));
        } else if filled(&cells) > columns.width {
            let message = format!(
                "this line has {} cells where {} were expected",
                filled(&cells),
                columns.width
            );
            return Err(Fault::new(line, message, LAYOUT));
        } else if filled(&cells) > 0 {
            let cell = |column: usize| cells.get(column).map_or("", |cell| unprotect(cell));
            let named = columns.paradigm.map(cell).filter(|name| !name.is_empty());
            pairs.push(pair(
                line,
                cell(columns.good),
                cell(columns.bad),
                named.unwrap_or(paradigm),
            )?);
        }
    }
    Ok(pairs)
}
