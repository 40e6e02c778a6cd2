//! Writing the native notation.

use rustc_hash::FxHashSet;

use super::token::{is_epsilon, label, token_among};
use super::{bags, tuples};
use crate::format::{tidy, weight};
use crate::language::{
    Automaton, Chain, Grammar, Language, Layout, Model, Piece, Program, Rule, Source, Symbol,
};
use crate::text::{EMPTY_SENTENCE, Word};

const LINE_WIDTH: usize = 100;
/// Arrows line up, but one long name does not push them all to the right.
const WIDEST_LEFT: usize = 12;
const WIDEST_TUPLE: usize = 50;

/// A language as a file that reads back as exactly the same language.
pub fn write_language(language: &Language) -> String {
    Writer::new(weight::spell).language(language).text
}

/// A language for people to read: its weights have three digits, and unused words are left out.
pub fn write_rounded(language: &Language) -> String {
    let rounded = |value: f64| weight::spell(format!("{value:.2e}").parse().unwrap_or(value));
    Writer::new(rounded).rules(language).text
}

/// A language for people to read as a set of sentences, without its weights.
pub fn write_unweighted(language: &Language) -> String {
    Writer::new(|_| String::new()).rules(language).text
}

/// A source as a file that reads back as exactly the same source.
pub fn write_source(source: &Source) -> String {
    let mut writer = Writer::new(weight::spell);
    if source.noise() > 0.0 {
        writer.text += &format!("%noise {}\n", weight::spell(source.noise()));
    }
    if let Some(length) = source.max_length() {
        writer.text += &format!("%max-length {length}\n");
    }
    let Some(chain) = source.chain() else {
        return writer.language(&source.languages()[0]).text;
    };
    for (name, language) in writer.chain(chain).iter().zip(source.languages()) {
        writer.text += &format!("\n%topic {name}\n");
        writer = writer.language(language);
    }
    writer.text
}

/// A right side without its weight and label, then those.
type Choice<'a> = (Vec<String>, f64, Option<&'a str>);

struct Writer {
    text: String,
    spell_weight: fn(f64) -> String,
}

impl Writer {
    fn new(spell_weight: fn(f64) -> String) -> Writer {
        Writer {
            text: String::new(),
            spell_weight,
        }
    }

    fn language(self, language: &Language) -> Writer {
        let mut writer = self.rules(language);
        let (used, vocabulary) = (language.words(), language.vocabulary());
        let unused = vocabulary
            .words()
            .filter(|word| used.binary_search(word).is_err());
        writer.wrap(
            "%words ",
            "%words ",
            " ",
            unused.map(|word| spell_word(vocabulary.spelling(word))),
        );
        writer
    }

    fn rules(mut self, language: &Language) -> Writer {
        match language {
            Language::Grammar(grammar) => self.grammar(grammar, None),
            Language::Automaton(automaton) => self.automaton(automaton),
            Language::Program(program) => match program.layout() {
                Layout::Tuples(layout) => self.tuples(program, layout),
                Layout::Bags(layout) => self.grammar(program.skeleton(), Some(layout)),
            },
        }
        self
    }

    /// Writes a context-free grammar, or a bag grammar with this skeleton.
    fn grammar(&mut self, grammar: &Grammar, bags: Option<&[Vec<usize>]>) {
        let names = spell_names_without(grammar.names(), bags.map_or("", |_| bags::MARKS));
        self.text.extend(bags.map(|_| "%bags\n"));
        let mut bags = bags.into_iter().flatten();
        let mut enclose = |symbols| match bags.next() {
            Some(bags) => bags::enclose(symbols, bags),
            None => symbols,
        };
        let spell = |symbol: &Symbol| match *symbol {
            Symbol::Word(word) => spell_word(grammar.vocabulary().spelling(word)),
            Symbol::Nonterminal(child) => names[child.index()].clone(),
        };
        let choices = grammar.nonterminals().map(|left| {
            let rules = grammar.rules_of(left).iter();
            rules
                .map(|rule| {
                    (
                        enclose(rule.right.iter().map(spell).collect()),
                        rule.weight,
                        rule.label.as_deref(),
                    )
                })
                .collect()
        });
        self.table(
            &names,
            choices.collect(),
            grammar.productive().contains(&false),
        );
    }

    fn tuples(&mut self, program: &Program, layout: &[Vec<Vec<Piece>>]) {
        let (lefts, rights): (Vec<_>, Vec<_>) = tuples::spell(program, layout).into_iter().unzip();
        let widths = lefts.iter().map(|left| left.chars().count());
        let width = widths
            .filter(|&width| width <= WIDEST_TUPLE)
            .max()
            .unwrap_or(0);
        let lefts: Vec<_> = lefts.iter().map(|left| format!("{left:width$}")).collect();
        let rules = program.skeleton().rules();
        let choices = (rights.into_iter().zip(rules))
            .map(|(right, rule)| vec![(right, rule.weight, rule.label.as_deref())]);
        self.text += "%tuples\n";
        // A weight of 1 that has rivals must be written, though it stands alone on its line.
        let has_rivals = |rule: &Rule| program.skeleton().rules_of(rule.left).len() > 1;
        let needs_every_weight = program.productive().contains(&false)
            || rules
                .iter()
                .any(|rule| rule.weight == 1.0 && has_rivals(rule));
        self.table(&lefts, choices.collect(), needs_every_weight);
    }

    fn automaton(&mut self, automaton: &Automaton) {
        let names = spell_names(automaton.names());
        let choices = automaton.states().map(|state| {
            let arcs = automaton.transitions_from(state).iter().map(|arc| {
                let word = arc.step.word().filter(|&word| word != Word::END);
                let word = word.map(|word| spell_word(automaton.vocabulary().spelling(word)));
                let target = arc.step.target().map(|state| names[state.index()].clone());
                (word.into_iter().chain(target).collect(), arc.weight, None)
            });
            arcs.collect()
        });
        self.text += "%automaton\n";
        self.table(
            &names,
            choices.collect(),
            automaton.productive().contains(&false),
        );
    }

    /// Writes a chain, and returns the topics' names as it spelled them.
    fn chain(&mut self, chain: &Chain) -> Vec<String> {
        let mut names = spell_names(&[&chain.names[..], &["First".to_owned()]].concat());
        names.rotate_right(1);
        let choices = [&chain.first].into_iter().chain(&chain.moves).map(|row| {
            let possible = names[1..]
                .iter()
                .zip(row)
                .filter(|(_, weight)| **weight > 0.0);
            possible
                .map(|(name, &weight)| (vec![name.clone()], weight, None))
                .collect()
        });
        self.text += "%chain\n";
        self.table(&names, choices.collect(), false);
        names.split_off(1)
    }

    /// Writes a rule for each name. A lone alternative needs no weight, unless there are dead
    /// ends, which a reader would steer it away from.
    fn table(&mut self, names: &[String], choices: Vec<Vec<Choice>>, has_dead_ends: bool) {
        if choices.iter().any(Vec::is_empty) {
            self.wrap("%symbols ", "%symbols ", " ", names.iter().cloned());
        }
        let widths = names.iter().map(|name| name.chars().count());
        let width = widths
            .filter(|&width| width <= WIDEST_LEFT)
            .max()
            .unwrap_or(0);
        let spell_weight = self.spell_weight;
        for (name, choices) in names.iter().zip(choices) {
            let is_plain = matches!(choices[..], [(_, 1.0, _)]) && !has_dead_ends;
            let alternatives = choices.into_iter().map(|(mut parts, weight, label)| {
                if parts.is_empty() {
                    parts.push(EMPTY_SENTENCE.to_owned());
                }
                let weight = Some(spell_weight(weight)).filter(|it| !is_plain && !it.is_empty());
                parts.extend(weight.map(|weight| format!("[{weight}]")));
                parts.extend(label.map(spell_label));
                parts.join(" ")
            });
            self.wrap(
                &format!("{name:width$} -> "),
                &format!("{:width$}  | ", ""),
                " | ",
                alternatives,
            );
        }
    }

    /// Writes pieces on as few lines as fit: the first begins with `head`, the others with `indent`.
    fn wrap(
        &mut self,
        head: &str,
        indent: &str,
        separator: &str,
        pieces: impl Iterator<Item = String>,
    ) {
        let mut column = None;
        for piece in pieces {
            let width = piece.chars().count();
            let (before, start) = match column {
                None => (head, 0),
                Some(column) if column + separator.len() + width <= LINE_WIDTH => {
                    (separator, column)
                }
                Some(_) => {
                    self.text.push('\n');
                    (indent, 0)
                }
            };
            self.text.extend([before, &piece]);
            column = Some(start + before.chars().count() + width);
        }
        self.text.extend(column.map(|_| '\n'));
    }
}

/// Whether text survives being written as it is.
pub(in crate::format) fn is_stable(text: &str) -> bool {
    !text.contains(|c: char| c.is_whitespace() || c.is_control())
        && tidy(&format!(" {text}"))[1..] == *text
}

/// A JSON string in ASCII.
fn escape(text: &str) -> String {
    let units = text.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", units.collect::<String>())
}

/// A word in quotes that read back as that word.
pub(in crate::format) fn spell_word(word: &str) -> String {
    let quotes = [('\'', ['\'', '’']), ('"', ['"', '”'])];
    match quotes.iter().find(|(_, closings)| !word.contains(closings)) {
        Some((quote, _)) if is_stable(word) && word != EMPTY_SENTENCE => {
            format!("{quote}{word}{quote}")
        }
        _ => format!("${}", escape(word)),
    }
}

/// Names that read back as themselves. Repeated ones are numbered.
pub(in crate::format) fn spell_names(names: &[String]) -> Vec<String> {
    spell_names_without(names, "")
}

/// The same, where each of the `marks` is a token by itself.
pub(super) fn spell_names_without(names: &[String], marks: &'static str) -> Vec<String> {
    let spell = |name: &String| {
        let reads_back = matches!(token_among(marks)(name), Ok(("", token)) if !token.quoted && token.text == *name);
        // Anything else could pass for a directive, a label or the start of another format.
        let begins_well = name.starts_with(|c: char| c.is_alphabetic() || "_<".contains(c))
            && !["HOA:", "<?xml", "<structure>"]
                .iter()
                .any(|opening| name.starts_with(opening));
        match reads_back && begins_well && is_stable(name) && !is_epsilon(name) {
            true => name.clone(),
            false => format!("<{}>", escape(name)),
        }
    };
    distinct(names.iter().cloned()).iter().map(spell).collect()
}

/// The same names, with a number after each that has come before.
pub(in crate::format) fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let unique = |(index, mut name): (usize, String)| {
        while !taken.insert(name.clone()) {
            name = format!("{name}_{index}");
        }
        name
    };
    names.enumerate().map(unique).collect()
}

fn spell_label(name: &str) -> String {
    let plain = format!("@{name}");
    match label(&plain) {
        Ok(("", read)) if read == name && is_stable(name) => plain.clone(),
        _ => format!("@{}", escape(name)),
    }
}
