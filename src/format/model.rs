//! Telling the formats of grammars and automata apart.

use super::automata::{is_dot, read_dot, read_jflap, read_openfst, read_pautomac, read_regex};
use super::native::token::ARROWS;
use super::problem::{Fault, Problem};
use super::text::{lines, tidy};
use super::{native, weight, weight_first};
use crate::language::{Language, Source};

/// Locating a warning reads the file up to it, and more than these would not be read by anyone.
const MOST_WARNINGS: usize = 10;

/// A format in which a grammar or an automaton can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ModelFormat {
    /// The native notation, which takes in NLTK's
    Native,
    /// A weight, a left side and a right side on each line
    WeightFirst,
    /// Graphviz, as AALpy and LearnLib write it
    Dot,
    /// A finite automaton saved by JFLAP
    Jflap,
    /// An acceptor as fstprint writes it
    Openfst,
    /// A model of the PAutomaC competition
    Pautomac,
    /// One regular expression, in which each character is a word
    Regex,
}

impl ModelFormat {
    /// The format that the first line of a file shows. A regular expression shows none.
    fn of(text: &str) -> ModelFormat {
        let first = lines(text)
            .find(|line| !line.starts_with('#'))
            .unwrap_or("");
        let fields: Vec<_> = first.split_whitespace().take(3).collect();
        let is_state = |field: &str| field.parse::<u64>().is_ok();
        match fields[..] {
            _ if is_dot(text) => ModelFormat::Dot,
            _ if first.starts_with("<?xml")
                || first.starts_with("<structure>") && text.contains("</structure>") =>
            {
                ModelFormat::Jflap
            }
            ["I:", "(state)"] => ModelFormat::Pautomac,
            [_, second, ..] if ARROWS.iter().any(|arrow| second.starts_with(arrow)) => {
                ModelFormat::Native
            }
            [_, _, third] if ARROWS.contains(&third) && weight::number(fields[0]).is_some() => {
                ModelFormat::WeightFirst
            }
            [state] if is_state(state) => ModelFormat::Openfst,
            [state, second, ..] if is_state(state) && second.parse::<f64>().is_ok() => {
                ModelFormat::Openfst
            }
            [number, _, ..] if weight::number(number).is_some() => ModelFormat::WeightFirst,
            _ => ModelFormat::Native,
        }
    }
}

/// How to read a grammar or an automaton.
#[derive(Clone, Copy, Debug, Default)]
pub struct ModelSettings<'a> {
    /// By default the text shows it.
    pub format: Option<ModelFormat>,
    /// The text of an OpenFst symbol table.
    pub symbols: Option<&'a str>,
}

/// What a file holds, with what its reader should be told.
#[derive(Clone, Debug)]
pub struct Reading<T> {
    pub value: T,
    pub warnings: Vec<Problem>,
}

impl<T> Reading<T> {
    /// Runs a reader on tidy text, and finds the places of its faults.
    pub(super) fn of(
        text: &str,
        read: impl for<'a> FnOnce(&'a str, &mut Vec<Fault<'a>>) -> Result<T, Fault<'a>>,
    ) -> Result<Reading<T>, Problem> {
        let text = tidy(text);
        let mut faults = Vec::new();
        let value = read(&text, &mut faults).map_err(|fault| fault.locate(&text))?;
        let untold = faults.len().saturating_sub(MOST_WARNINGS);
        let mut warnings: Vec<_> = faults
            .into_iter()
            .take(MOST_WARNINGS)
            .map(|fault| fault.locate(&text))
            .collect();
        if untold > 0 {
            warnings.push(Problem::new(
                format!("there are {untold} more warnings"),
                "mend these to see them",
            ));
        }
        Ok(Reading { value, warnings })
    }
}

/// Reads a source in any format, with its weights as written: they may not terminate.
pub fn read_model(text: &str, settings: ModelSettings) -> Result<Reading<Source>, Problem> {
    let symbols = settings.symbols.map(tidy);
    Reading::of(text, |text, warnings| {
        let language: Language = match settings.format.unwrap_or_else(|| ModelFormat::of(text)) {
            ModelFormat::Native => {
                return refuse_foreign(text).and_then(|()| native::read(text, warnings));
            }
            ModelFormat::WeightFirst => weight_first::read(text, warnings)?.into(),
            ModelFormat::Dot => read_dot(text)?.into(),
            ModelFormat::Jflap => read_jflap(text, warnings)?.into(),
            ModelFormat::Openfst => read_openfst(text, symbols.as_deref(), warnings)?.into(),
            ModelFormat::Pautomac => read_pautomac(text)?.into(),
            ModelFormat::Regex => read_regex(text, warnings)?.into(),
        };
        Ok(Source::from(language))
    })
}

/// As [`read_model`], with its default settings and without the warnings.
///
/// ```
/// let source = idealect::format::read_source("S -> 'a' S [1] | 'b' [3]")?;
/// assert!((source.mean_length() - 4.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), idealect::format::Problem>(())
/// ```
pub fn read_source(text: &str) -> Result<Source, Problem> {
    Ok(read_model(text, ModelSettings::default())?.value)
}

/// As [`read_source`], for a file that holds one plain language.
pub fn read_language(text: &str) -> Result<Language, Problem> {
    let not_plain = || {
        Problem::new(
            "one plain language is needed here",
            "remove any %chain, %noise and %max-length",
        )
    };
    read_source(text)?.language().cloned().ok_or_else(not_plain)
}

/// Whether a file is meant as a grammar or an automaton, rather than as a list of words.
pub fn looks_like_model(text: &str) -> bool {
    let mut rows = lines(text).filter(|line| !line.starts_with('#'));
    let has_several_fields = |line: &str| line.split_whitespace().nth(2).is_some();
    match ModelFormat::of(text) {
        ModelFormat::Native => rows.next().is_some_and(|first| {
            first.starts_with('%') && first.len() > 1
                || ARROWS
                    .iter()
                    .any(|arrow| first.find(arrow).is_some_and(|place| place > 0))
        }),
        ModelFormat::WeightFirst | ModelFormat::Openfst => {
            rows.next().is_some_and(has_several_fields)
        }
        _ => true,
    }
}

/// Names the files that people mistake for grammars.
fn refuse_foreign(text: &str) -> Result<(), Fault<'_>> {
    let start = text.trim_start();
    let (message, remedy) = if start.starts_with("HOA:") {
        (
            "this automaton reads infinite words, so it has no sentences",
            "only `query` takes one",
        )
    } else if start.starts_with("{\\rtf") {
        ("this is a rich-text document", "save it as plain text")
    } else if lines(text)
        .filter(|line| !line.starts_with('#'))
        .nth(2)
        .is_some()
        && !text.contains(['%', '=', ':'])
        && !ARROWS.iter().any(|arrow| text.contains(arrow))
    {
        (
            "no line has an arrow, so this is not a grammar",
            "write rules as in S -> 'a' S | 'b'; a corpus goes after the model, or to `learn`",
        )
    } else {
        return Ok(());
    };
    Err(Fault::whole(message, remedy))
}
