//! Regular expressions, in which each character is a word and spaces are ignored.

use regex_syntax::ast::parse::ParserBuilder;
use regex_syntax::hir::translate::Translator;
use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};

use super::Sketch;
use crate::format::problem::Fault;
use crate::language::Automaton;

/// The most states of the expression's automaton, before and after it is made deterministic.
const MAX_REGEX_STATES: usize = 100_000;
/// A long run of optional parts has few deterministic states, but each stands for most of the others.
const MAX_SUBSET_MEMBERS: usize = 100_000_000;
/// A larger class is almost surely `.`, `\w` or a negation, which take in much of Unicode.
const LARGEST_CLASS: usize = 500;

/// The minimal deterministic automaton, with equally likely choices.
pub(in crate::format) fn read<'a>(
    pattern: &'a str,
    warnings: &mut Vec<Fault<'a>>,
) -> Result<Automaton, Fault<'a>> {
    let expression = parse(pattern, warnings).map_err(|error| syntax_fault(pattern, &error))?;
    if has_inner_anchor(&expression) {
        return Err(Fault::new(
            pattern,
            "^ and $ can only mark the start and the end",
            "write a power as a{3}, and put a backslash before a character that is meant as a word",
        ));
    }
    let mut builder = Builder {
        sketch: Sketch::default(),
        pattern,
    };
    let start = builder.state()?;
    let end = builder.add(&expression, start)?;
    builder.sketch.start(start, None);
    builder.sketch.stop(end, None);
    let dfa = builder
        .sketch
        .finish()?
        .support_within(MAX_REGEX_STATES, MAX_SUBSET_MEMBERS)
        .map_err(|_| too_large(pattern))?;
    Ok(dfa.minimized().to_automaton()?)
}

fn parse<'a>(
    pattern: &'a str,
    warnings: &mut Vec<Fault<'a>>,
) -> Result<Hir, Box<regex_syntax::Error>> {
    let mut parser = ParserBuilder::new().ignore_whitespace(true).build();
    let parsed = parser.parse_with_comments(pattern);
    let parsed = parsed.map_err(|error| Box::new(error.into()))?;
    let starts = parsed.comments.iter().map(|it| it.span.start.offset);
    let abrupt = starts.filter(|&start| pattern[..start].ends_with(|c: char| !c.is_whitespace()));
    warnings.extend(abrupt.map(|start| {
        Fault::new(
            &pattern[start..=start],
            "# begins a comment, so the rest of this line is left out",
            "write \\# if it is a word",
        )
    }));
    let expression = Translator::new().translate(pattern, &parsed.ast);
    expression.map_err(|error| Box::new(error.into()))
}

/// Whether a character can come before a `^` or after a `$`, as when `a^n` is meant as a power.
fn has_inner_anchor(expression: &Hir) -> bool {
    fn follows_character<'h>(parts: impl Iterator<Item = &'h Hir>, anchor: Look) -> bool {
        let rest = parts.skip_while(|part| part.properties().maximum_len() == Some(0));
        let mut after = rest.skip(1);
        after.any(|part| part.properties().look_set().contains(anchor))
    }
    let parts = expression.kind().subs();
    parts.iter().any(has_inner_anchor)
        || matches!(expression.kind(), HirKind::Concat(_))
            && (follows_character(parts.iter(), Look::Start)
                || follows_character(parts.iter().rev(), Look::End))
}

fn syntax_fault<'a>(pattern: &'a str, error: &regex_syntax::Error) -> Fault<'a> {
    let (span, message) = match error {
        regex_syntax::Error::Parse(error) => (Some(error.span()), error.kind().to_string()),
        regex_syntax::Error::Translate(error) => (Some(error.span()), error.kind().to_string()),
        other => (None, other.to_string()),
    };
    let at = span.and_then(|span| pattern.get(span.start.offset..span.end.offset));
    Fault::new(
        at.unwrap_or(pattern),
        message,
        "put a backslash before a character that is meant as a word",
    )
}

fn too_large(pattern: &str) -> Fault<'_> {
    Fault::new(
        pattern,
        format!("this expression needs more than the limit of {MAX_REGEX_STATES} states"),
        "use smaller counts",
    )
}

/// Thompson's construction.
struct Builder<'a> {
    sketch: Sketch,
    pattern: &'a str,
}

impl<'a> Builder<'a> {
    fn state(&mut self) -> Result<usize, Fault<'a>> {
        if self.sketch.states.len() == MAX_REGEX_STATES || self.sketch.arcs.len() > super::MAX_ARCS
        {
            return Err(too_large(self.pattern));
        }
        Ok(self.sketch.state(&self.sketch.states.len().to_string()))
    }

    /// Adds the paths of an expression from a state, and returns the state where they end.
    /// No path leads back into `from`, so expressions can share it.
    fn add(&mut self, expression: &Hir, from: usize) -> Result<usize, Fault<'a>> {
        match expression.kind() {
            HirKind::Empty | HirKind::Look(Look::Start | Look::End) => Ok(from),
            HirKind::Literal(bytes) => String::from_utf8_lossy(&bytes.0)
                .chars()
                .try_fold(from, |from, c| self.read_any(&[c], from)),
            HirKind::Class(Class::Unicode(class)) => {
                let members = class.iter().flat_map(|range| range.start()..=range.end());
                self.read_any(&members.take(LARGEST_CLASS + 1).collect::<Vec<_>>(), from)
            }
            HirKind::Capture(group) => self.add(&group.sub, from),
            HirKind::Concat(parts) => parts
                .iter()
                .try_fold(from, |from, part| self.add(part, from)),
            HirKind::Alternation(parts) => {
                let end = self.state()?;
                for part in parts {
                    let last = self.add(part, from)?;
                    self.sketch.arc(last, None, end, None);
                }
                Ok(end)
            }
            HirKind::Repetition(repetition) => self.repeat(repetition, from),
            HirKind::Look(_) | HirKind::Class(_) => Err(Fault::new(
                self.pattern,
                "word boundaries and classes of bytes have no meaning here",
                "remove them",
            )),
        }
    }

    fn read_any(&mut self, characters: &[char], from: usize) -> Result<usize, Fault<'a>> {
        if characters.len() > LARGEST_CLASS {
            let remedy =
                "list the characters, as in [abc] or [0-9], instead of using ., \\w, \\d or [^…]";
            return Err(Fault::new(
                self.pattern,
                "a class here has too many characters to be a vocabulary",
                remedy,
            ));
        }
        let end = self.state()?;
        for c in characters {
            let spelling = c.to_string();
            let word = self.sketch.label(&spelling, self.pattern)?;
            self.sketch.arc(from, word, end, None);
        }
        Ok(end)
    }

    fn repeat(&mut self, repetition: &Repetition, mut from: usize) -> Result<usize, Fault<'a>> {
        let end = self.state()?;
        for done in 0..repetition.max.unwrap_or(repetition.min) {
            if done >= repetition.min {
                self.sketch.arc(from, None, end, None);
            }
            let fresh = self.state()?;
            self.sketch.arc(from, None, fresh, None);
            from = self.add(&repetition.sub, fresh)?;
        }
        self.sketch.arc(from, None, end, None);
        if repetition.max.is_none() {
            let last = self.add(&repetition.sub, end)?;
            self.sketch.arc(last, None, end, None);
        }
        Ok(end)
    }
}
