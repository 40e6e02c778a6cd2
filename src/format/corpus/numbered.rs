//! The files of the Abbadingo and PAutomaC competitions, which give the length of each string.

use super::collector::Collector;
use super::{CorpusFormat, LINES_TO_JUDGE};
use crate::format::problem::Fault;
use crate::format::text::lines;

const REMEDY: &str = "check that the file is whole, or use --corpus-format plain";

/// The one of the two layouts that the first lines have, if any.
pub(super) fn format_of(text: &str) -> Option<CorpusFormat> {
    let (count, alphabet) = header(lines(text).next()?)?;
    let judged = lines(text).skip(1).take(LINES_TO_JUDGE);
    let seen = judged.clone().count();
    // Plain sentences of digits can fit by chance, so the header must be plausible too.
    let is_plausible =
        count > 1 && alphabet > 0 && (seen == count || seen >= LINES_TO_JUDGE / 2 && count >= seen);
    let fits = |&format: &_| is_plausible && judged.clone().all(|row| entry(row, format).is_some());
    [CorpusFormat::Pautomac, CorpusFormat::Abbadingo]
        .into_iter()
        .find(fits)
}

pub(super) fn read<'a>(
    text: &'a str,
    format: CorpusFormat,
    collector: &mut Collector,
) -> Result<(), Fault<'a>> {
    let mut rows = lines(text);
    let first = rows.next().unwrap_or(text);
    let (count, _) = header(first).ok_or_else(|| {
        let message = "expected the number of strings and the size of the alphabet";
        Fault::new(first, message, REMEDY)
    })?;
    let mut found = 0;
    for row in rows {
        let (label, symbols) = entry(row, format).ok_or_else(|| {
            Fault::new(row, "this line's length does not match its symbols", REMEDY)
        })?;
        if label < 0 {
            let message = "this string is labelled as unknown, so this is a test file";
            return Err(Fault::new(row, message, "use the training file"));
        }
        collector.add(symbols, row, label == 1)?;
        found += 1;
    }
    if found != count {
        let message = format!("the header promises {count} strings, but there are {found}");
        return Err(Fault::new(first, message, REMEDY));
    }
    Ok(())
}

/// The number of strings and the size of the alphabet.
fn header(row: &str) -> Option<(usize, usize)> {
    let (count, alphabet) = row.trim().split_once(char::is_whitespace)?;
    Some((count.parse().ok()?, alphabet.trim().parse().ok()?))
}

/// A string's label, which is 1 if the format has none, and its symbols.
fn entry(row: &str, format: CorpusFormat) -> Option<(i8, &str)> {
    fn field(text: &str) -> (&str, &str) {
        let text = text.trim_start();
        text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
    }
    let (label, rest) = if format == CorpusFormat::Abbadingo {
        field(row)
    } else {
        ("1", row)
    };
    let (length, symbols) = field(rest);
    let label = label
        .parse()
        .ok()
        .filter(|label| (-1..=1).contains(label))?;
    (length.parse() == Ok(symbols.split_whitespace().count())).then_some((label, symbols))
}
