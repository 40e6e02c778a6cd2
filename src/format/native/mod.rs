//! The native notation: NLTK's rules, with directives for all that is not one grammar.
//!
//! A file is cut into sections at its directives. To add a formalism, give it a directive in
//! [`Section::direct`] and a reader of the section's text in [`Section::language`].

mod bags;
mod rules;
pub(super) mod token;
mod tuples;
pub(super) mod write;

use nom::Parser;
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::automata::read_regex;
use super::draft::{Draft, Names, Token};
use super::problem::{Fault, expect, mention, nearest};
use super::weight;
use crate::language::{Chain, Language, LanguageError, MAX_TOPICS, Model, Source};
use rules::{add_token, read_rules};
use token::{line_end, space};

const DIRECTIVES: [&str; 12] = [
    "start",
    "symbols",
    "words",
    "grammar",
    "automaton",
    "regex",
    "tuples",
    "bags",
    "chain",
    "topic",
    "noise",
    "max-length",
];

/// A line that begins with `%`.
struct Directive<'a> {
    name: &'a str,
    arguments: &'a str,
}

impl<'a> Directive<'a> {
    fn of_line(line: &'a str) -> Option<Directive<'a>> {
        let rest = line.trim().strip_prefix('%')?.trim_start();
        let end = rest
            .find(|c: char| c.is_whitespace() || c == '#')
            .unwrap_or(rest.len());
        Some(Directive {
            name: &rest[..end],
            arguments: rest[end..].trim_start(),
        })
    }

    fn tokens(&self) -> Result<Vec<Token<'a>>, Fault<'a>> {
        let end = expect(
            line_end,
            "expected a word or a name",
            "quote it if it is a word",
        );
        Ok(terminated(many0(preceded(space, token::token)), end)
            .parse(self.arguments)?
            .1)
    }

    /// Its arguments, of which `example` shows the right number.
    fn exactly<const COUNT: usize>(&self, example: &str) -> Result<[Token<'a>; COUNT], Fault<'a>> {
        let remedy = format!(
            "write it on a line of its own, as in %{} {example}",
            self.name
        );
        let wrong = |_| {
            Fault::new(
                self.name,
                "this directive has the wrong number of values",
                remedy,
            )
        };
        self.tokens()?.try_into().map_err(wrong)
    }
}

#[derive(Clone, Copy, Default)]
enum Formalism<'a> {
    #[default]
    Grammar,
    Automaton,
    Regex(&'a str),
    Tuples,
    Bags,
}

/// The text of one language, or of the chain.
#[derive(Default)]
struct Section<'a> {
    formalism: Option<Formalism<'a>>,
    /// The stretches of text between its directives.
    bodies: Vec<&'a str>,
    draft: Draft<'a>,
}

impl<'a> Section<'a> {
    fn direct(
        &mut self,
        directive: &Directive<'a>,
        warnings: &mut Vec<Fault<'a>>,
    ) -> Result<(), Fault<'a>> {
        let formalism = match directive.name {
            "start" => {
                let [start] = directive.exactly("S")?;
                return set_once(&mut self.draft.start, start, directive);
            }
            "symbols" => {
                self.draft.declared.extend(directive.tokens()?);
                return Ok(());
            }
            "words" => {
                directive
                    .tokens()?
                    .into_iter()
                    .for_each(|word| add_token(word, &mut self.draft.words, warnings));
                return Ok(());
            }
            "grammar" => directive.exactly("").map(|[]| Formalism::Grammar)?,
            "automaton" => directive.exactly("").map(|[]| Formalism::Automaton)?,
            "tuples" => directive.exactly("").map(|[]| Formalism::Tuples)?,
            "bags" => directive.exactly("").map(|[]| Formalism::Bags)?,
            "regex" => Formalism::Regex(directive.arguments),
            other => {
                let remedy = match nearest(other, DIRECTIVES.into_iter()) {
                    Some(near) => format!("did you mean %{near}?"),
                    None => format!(
                        "a comment begins with #; the directives are %{}",
                        DIRECTIVES.join(", %")
                    ),
                };
                return Err(Fault::new(
                    other,
                    format!("there is no directive {}", mention(other)),
                    remedy,
                ));
            }
        };
        set_once(&mut self.formalism, formalism, directive)
    }

    fn rules(mut self, warnings: &mut Vec<Fault<'a>>) -> Result<Draft<'a>, Fault<'a>> {
        let marks = match self.formalism {
            Some(Formalism::Tuples) => tuples::MARKS,
            Some(Formalism::Bags) => bags::MARKS,
            _ => "",
        };
        for body in self.bodies {
            read_rules(body, marks, &mut self.draft.alternatives, warnings)?;
        }
        Ok(self.draft)
    }

    fn language(self, warnings: &mut Vec<Fault<'a>>) -> Result<Language, Fault<'a>> {
        let formalism = self.formalism.unwrap_or_default();
        if let Formalism::Regex(pattern) = formalism {
            let draft = self.rules(warnings)?;
            if let Some(rule) = draft.alternatives.first() {
                let message = "a regular expression takes no rules";
                return Err(Fault::new(rule.left.at, message, "remove either"));
            }
            let language = Language::from(read_regex(pattern, warnings)?);
            return Ok(language.with_vocabulary(&draft.widened(language.vocabulary()))?);
        }
        let draft = self.rules(warnings)?;
        match formalism {
            Formalism::Tuples => return Ok(tuples::read(draft, warnings)?.into()),
            Formalism::Bags => return Ok(bags::read(draft, warnings)?.into()),
            _ => draft.check_bare_words(warnings)?,
        }
        Ok(match formalism {
            Formalism::Automaton => draft.automaton()?.into(),
            _ => draft.grammar(warnings)?.into(),
        })
    }
}

fn set_once<'a, T>(
    slot: &mut Option<T>,
    value: T,
    directive: &Directive<'a>,
) -> Result<(), Fault<'a>> {
    match slot.replace(value) {
        None => Ok(()),
        Some(_) => Err(Fault::new(
            directive.name,
            "an earlier directive has already settled this",
            "keep only one",
        )),
    }
}

#[derive(Default)]
struct Document<'a> {
    /// All that comes before the first topic.
    opening: Section<'a>,
    chain: Option<&'a str>,
    topics: Vec<(Token<'a>, Section<'a>)>,
    noise: Option<f64>,
    max_length: Option<usize>,
}

impl<'a> Document<'a> {
    fn section(&mut self) -> &mut Section<'a> {
        self.topics
            .last_mut()
            .map_or(&mut self.opening, |(_, section)| section)
    }

    fn direct(
        &mut self,
        directive: &Directive<'a>,
        warnings: &mut Vec<Fault<'a>>,
    ) -> Result<(), Fault<'a>> {
        if ["noise", "max-length"].contains(&directive.name) && !self.topics.is_empty() {
            warnings.push(Fault::new(
                directive.name,
                "this applies to every topic, not only to the one that it stands in",
                "put it before the first %topic",
            ));
        }
        match directive.name {
            "chain" if self.topics.is_empty() => {
                set_once(&mut self.chain, directive.name, directive)
            }
            "topic" if self.chain.is_some() => {
                let [name] = directive.exactly("Cooking")?;
                LanguageError::check_limit(
                    "the number of topics",
                    self.topics.len() + 1,
                    MAX_TOPICS,
                )?;
                self.topics.push((name, Section::default()));
                Ok(())
            }
            "chain" | "topic" => Err(Fault::new(
                directive.name,
                "topics need one chain before them",
                "begin the file with %chain and its rules",
            )),
            "noise" => {
                let [rate] = directive.exactly("0.05")?;
                set_once(&mut self.noise, weight::weight(rate.at)?, directive)
            }
            "max-length" => {
                let [length] = directive.exactly("20")?;
                let wrong = |_| {
                    Fault::new(
                        length.at,
                        "this is not a number of words",
                        "write a whole number",
                    )
                };
                set_once(
                    &mut self.max_length,
                    length.at.parse().map_err(wrong)?,
                    directive,
                )
            }
            _ => self.section().direct(directive, warnings),
        }
    }

    fn source(self, warnings: &mut Vec<Fault<'a>>) -> Result<Source, Fault<'a>> {
        let mut source = if self.chain.is_some() {
            let (names, sections): (Vec<_>, Vec<_>) = self.topics.into_iter().unzip();
            let opening = self.opening.rules(warnings)?;
            let chain = chain(&opening, &names)?;
            let languages = sections
                .into_iter()
                .map(|section| section.language(warnings));
            let source = Source::chained(&languages.collect::<Result<Vec<_>, _>>()?, chain)?;
            source.with_vocabulary(&opening.widened(source.vocabulary()))?
        } else {
            Source::from(self.opening.language(warnings)?)
        };
        if let Some(rate) = self.noise {
            source = source.with_noise(rate)?;
        }
        Ok(self
            .max_length
            .map_or(Ok(source.clone()), |length| source.with_max_length(length))?)
    }
}

/// The chain whose rules say which topics follow which. If the start is no topic itself, its
/// rules choose the first.
fn chain<'a>(draft: &Draft<'a>, topics: &[Token<'a>]) -> Result<Chain, Fault<'a>> {
    let lefts = draft.names()?;
    draft.weighted(&lefts)?;
    let mut names = Names::default();
    for topic in topics {
        if !names.insert(&topic.text) {
            return Err(Fault::new(
                topic.at,
                "two topics have this name",
                "rename one",
            ));
        }
        if !lefts.contains(&*topic.text) {
            return Err(Fault::new(
                topic.at,
                "the chain does not say what follows this topic",
                "give it a rule under %chain",
            ));
        }
    }
    let find = |token: &Token<'a>| {
        let missing = || {
            Fault::new(
                token.at,
                format!("there is no topic {}", mention(&token.text)),
                "begin its rules with %topic and this name",
            )
        };
        names.get_index_of(&*token.text).ok_or_else(missing)
    };
    let mut first: Vec<f64> = names
        .iter()
        .map(|&name| f64::from(name == lefts[0]))
        .collect();
    let mut moves = vec![vec![0.0; names.len()]; names.len()];
    for alternative in &draft.alternatives {
        let [next] = &alternative.right[..] else {
            return Err(Fault::new(
                alternative.at,
                "each alternative of a chain is one topic",
                "write as in Cooking -> Cooking [0.9] | Sport [0.1]",
            ));
        };
        let row = match find(&alternative.left) {
            Err(_) if alternative.left.text == lefts[0] => &mut first,
            found => &mut moves[found?],
        };
        row[find(next)?] += alternative.weight()?.unwrap_or(1.0);
    }
    Ok(Chain {
        names: names.iter().map(|&name| name.to_owned()).collect(),
        first,
        moves,
    })
}

pub(super) fn read<'a>(text: &'a str, warnings: &mut Vec<Fault<'a>>) -> Result<Source, Fault<'a>> {
    let mut document = Document::default();
    let (mut body_start, mut line_start) = (0, 0);
    for line in text.split_inclusive('\n') {
        if let Some(directive) = Directive::of_line(line) {
            document
                .section()
                .bodies
                .push(&text[body_start..line_start]);
            document.direct(&directive, warnings)?;
            body_start = line_start + line.len();
        }
        line_start += line.len();
    }
    document.section().bodies.push(&text[body_start..]);
    document.source(warnings)
}
