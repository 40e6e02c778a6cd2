//! From scripts to a tuple grammar.
//!
//! Each draw becomes a nonterminal with a string for each of its registers, and a rule for each
//! option. A draw that is made from earlier ones starts from their nonterminal.

use super::registers::{Item, Registers};
use super::script::{Letter, Letters, Rounds, Script, Step};
use crate::language::{Nonterminal, Piece, Program, Symbol};
use crate::learn::assembly::{Alternative, assemble};
use crate::text::{Vocabulary, Word};

/// Among a rule's children, the nonterminal that the rule belongs to.
const ITSELF: usize = usize::MAX;

/// Ways to write the same scripts, which differ in their code and in their weights.
#[derive(Clone, Copy)]
pub struct Style {
    /// Whether a draw's options are the rules of a nonterminal of their own.
    factored: bool,
    /// Whether nonterminals with the same rules are one.
    shared: bool,
}

pub const STYLES: [Style; 4] = [
    Style {
        factored: true,
        shared: true,
    },
    Style {
        factored: false,
        shared: true,
    },
    Style {
        factored: true,
        shared: false,
    },
    Style {
        factored: false,
        shared: false,
    },
];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Letter(Letter),
    String { child: usize, component: usize },
}

#[derive(Clone, Default, PartialEq)]
struct Clause {
    children: Vec<usize>,
    strings: Vec<Vec<Part>>,
}

impl Clause {
    /// Adds a child, and gives a part for each of its strings.
    fn adopt(&mut self, nonterminal: usize) -> impl Fn(usize) -> Part + use<> {
        let child = self.children.len();
        self.children.push(nonterminal);
        move |component| Part::String { child, component }
    }

    /// The rule that just passes on the one string of a child.
    fn passing(nonterminal: usize) -> Clause {
        let mut clause = Clause::default();
        let string = clause.adopt(nonterminal)(0);
        clause.strings.push(vec![string]);
        clause
    }
}

/// A nonterminal, and the register that each of its strings is.
#[derive(Clone)]
struct Stage {
    nonterminal: usize,
    registers: Vec<usize>,
}

/// By register, what stands for it in a rule. There is nothing before its draw's first round.
struct Values(Vec<Option<Part>>);

impl Values {
    fn new(registers: &Registers, stages: &[Stage], clause: &mut Clause) -> Values {
        let mut values = vec![None; registers.all.len()];
        for stage in stages {
            let string = clause.adopt(stage.nonterminal);
            for (component, &register) in stage.registers.iter().enumerate() {
                values[register] = Some(string(component));
            }
        }
        Values(values)
    }
}

/// What one round of a draw does.
#[derive(Clone, Copy)]
enum Turn {
    Nothing,
    Option(usize),
    /// Whichever option this nonterminal chooses.
    Delegated(usize),
}

struct Compiler {
    style: Style,
    /// The rules of each, children before their parents.
    nonterminals: Vec<Vec<Clause>>,
}

/// The grammar that chooses one of `scripts`, in which letter i is `words[i]`. Its weights are equal.
pub fn compile(
    scripts: &[Script],
    style: Style,
    words: &[Word],
    vocabulary: &Vocabulary,
) -> Option<Program> {
    let mut compiler = Compiler {
        style,
        nonterminals: Vec::new(),
    };
    let start: Vec<_> = scripts
        .iter()
        .map(|script| compiler.script(script))
        .collect();
    let last = compiler.nonterminals.len().checked_sub(1)?;
    if start != [Clause::passing(last)] || compiler.nonterminals[last][0].strings.len() > 1 {
        compiler.nonterminals.push(start);
    }
    compiler.program(words, vocabulary)
}

impl Compiler {
    fn define(&mut self, rules: Vec<Clause>) -> usize {
        let twin = self
            .nonterminals
            .iter()
            .position(|other| self.style.shared && *other == rules);
        twin.unwrap_or_else(|| {
            self.nonterminals.push(rules);
            self.nonterminals.len() - 1
        })
    }

    fn script(&mut self, script: &Script) -> Clause {
        let registers = Registers::new(script);
        let mut tops = Vec::new();
        for chain in registers.chains() {
            let mut below = None;
            for end in 1..=chain.len() {
                below = Some(self.draw(
                    &script.steps[chain[end - 1]],
                    &chain[..end],
                    below,
                    &registers,
                ));
            }
            tops.extend(below);
        }
        let mut run = Clause::default();
        let values = Values::new(&registers, &tops, &mut run);
        let sentence = self.parts(&registers.sentence, &[], &values, &mut run);
        run.strings.push(sentence);
        if !script.repeats {
            return run;
        }
        let mut again = run.clone();
        let rest = again.adopt(ITSELF)(0);
        again.strings[0].push(rest);
        Clause::passing(self.define(vec![again, run]))
    }

    /// The nonterminal of the last of `chain`.
    fn draw(
        &mut self,
        step: &Step,
        chain: &[usize],
        below: Option<Stage>,
        registers: &Registers,
    ) -> Stage {
        let Step::Draw { rounds, options } = step else {
            unreachable!("only draws have registers")
        };
        let draw = chain[chain.len() - 1];
        let itself = Stage {
            nonterminal: ITSELF,
            registers: registers.carried(chain),
        };
        let own = itself
            .registers
            .iter()
            .map(|&register| &registers.all[register]);
        let own: Vec<_> = own.filter(|register| register.draw == draw).collect();
        let mut turns: Vec<_> = (0..options.len()).map(Turn::Option).collect();
        if self.style.factored
            && *rounds != Rounds::One
            && options.len() > 1
            && own.iter().all(|register| register.is_plain())
        {
            let mut rules = vec![Clause::default(); options.len()];
            for (option, rule) in rules.iter_mut().enumerate() {
                for register in &own {
                    let string =
                        self.parts(&register.additions[option], &[], &Values(Vec::new()), rule);
                    rule.strings.push(string);
                }
            }
            turns = vec![Turn::Delegated(self.define(rules))];
        }
        let (later, first) = match rounds {
            Rounds::One => (&[][..], &turns[..]),
            Rounds::AtLeastOne => (&turns[..], &turns[..]),
            Rounds::Any => (&turns[..], &[Turn::Nothing][..]),
        };
        let later = later
            .iter()
            .map(|&turn| (turn, std::slice::from_ref(&itself)));
        let turns = later.chain(first.iter().map(|&turn| (turn, below.as_slice())));
        let rules = turns
            .map(|(turn, before)| self.round(draw, turn, before, &itself.registers, registers));
        let rules = rules.collect();
        Stage {
            nonterminal: self.define(rules),
            ..itself
        }
    }

    /// The rule that takes a turn after the stage `before`, if there is one.
    fn round(
        &mut self,
        draw: usize,
        turn: Turn,
        before: &[Stage],
        carried: &[usize],
        registers: &Registers,
    ) -> Clause {
        let mut clause = Clause::default();
        let values = Values::new(registers, before, &mut clause);
        let mut delegated = match turn {
            Turn::Delegated(chooser) => Some((0..).map(clause.adopt(chooser))),
            _ => None,
        };
        for &index in carried {
            let register = &registers.all[index];
            let old = match values.0[index] {
                Some(string) => vec![string],
                None => self.parts(&register.seed, &[], &values, &mut clause),
            };
            let mut string = match turn {
                _ if register.draw != draw => Vec::new(),
                Turn::Option(option) => {
                    self.parts(&register.additions[option], &old, &values, &mut clause)
                }
                _ => delegated.iter_mut().filter_map(Iterator::next).collect(),
            };
            let place = if register.backwards { string.len() } else { 0 };
            string.splice(place..place, old);
            clause.strings.push(string);
        }
        clause
    }

    fn parts(
        &mut self,
        items: &[Item],
        own: &[Part],
        values: &Values,
        clause: &mut Clause,
    ) -> Vec<Part> {
        let mut parts = Vec::new();
        for item in items {
            match item {
                Item::Letter(letters) if letters.count() > 1 => {
                    parts.push(clause.adopt(self.choice(letters))(0))
                }
                Item::Letter(letters) => parts.extend(letters.members().map(Part::Letter)),
                Item::Register(register) => parts.extend(values.0[*register]),
                Item::Own => parts.extend(own),
            }
        }
        parts
    }

    fn choice(&mut self, letters: &Letters) -> usize {
        let rule = |letter| Clause {
            children: Vec::new(),
            strings: vec![vec![Part::Letter(letter)]],
        };
        let rules: Vec<_> = letters.members().map(rule).collect();
        let twin = self.nonterminals.iter().position(|other| *other == rules);
        twin.unwrap_or_else(|| self.define(rules))
    }

    /// The grammar that starts with the last nonterminal.
    fn program(&self, words: &[Word], vocabulary: &Vocabulary) -> Option<Program> {
        let alternatives = |left: Nonterminal| {
            let clauses = self.nonterminals[left.index()].iter();
            clauses.map(|clause| lay_out(clause, left, words)).collect()
        };
        let start = Nonterminal::new(self.nonterminals.len() - 1);
        assemble(start, alternatives, |_, number| name(number), vocabulary)
    }
}

/// A rule of `left`, with its words and then its children on its right side.
fn lay_out(clause: &Clause, left: Nonterminal, words: &[Word]) -> Alternative {
    let parts = clause.strings.iter().flatten();
    let first_child = parts.filter(|part| matches!(part, Part::Letter(_))).count();
    let mut right = Vec::new();
    let mut piece = |part: &Part| match *part {
        Part::Letter(letter) => {
            right.push(Symbol::Word(words[usize::from(letter)]));
            Piece {
                place: right.len() - 1,
                component: 0,
            }
        }
        Part::String { child, component } => Piece {
            place: first_child + child,
            component,
        },
    };
    let strings = clause
        .strings
        .iter()
        .map(|parts| parts.iter().map(&mut piece).collect());
    let strings = strings.collect();
    right.extend(clause.children.iter().map(|&child| match child {
        ITSELF => Symbol::Nonterminal(left),
        _ => Symbol::Nonterminal(Nonterminal::new(child)),
    }));
    Alternative {
        right,
        strings,
        weight: 1.0,
    }
}

fn name(nonterminal: usize) -> String {
    match nonterminal {
        0 => "S".to_owned(),
        1..=18 => char::from(b'A' + nonterminal as u8 - 1).to_string(),
        _ => format!("N{nonterminal}"),
    }
}
