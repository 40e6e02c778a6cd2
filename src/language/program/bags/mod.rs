//! Finite control with counters: rules put symbols in bags, which are emptied in random order.

mod expectation;
mod frontier;
mod reader;
mod support;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use rand::RngExt;
use smallvec::{SmallVec, smallvec};

use super::{misfit, most_choices};
use crate::language::components::Components;
use crate::language::sample::draw_index;
use crate::language::wide::Wide;
use crate::language::{Grammar, LanguageError, Rule, Structure, Symbol};
use crate::random::Random;
use crate::text::Word;
pub(super) use expectation::count_uses;
use frontier::Frontier;
pub use frontier::MASS_LEFT_OUT;
pub(super) use reader::Follower;
pub(in crate::language) use support::{BagSupport, Errand};

/// The most bags that a program may have.
pub const MAX_BAGS: usize = 100;
/// The most steps that following the silent choices from the nonterminals may take.
const MOST_SILENT_STEPS: usize = 1_000_000;

pub(super) fn check(skeleton: &Grammar, layout: &[Vec<usize>]) -> Result<(), LanguageError> {
    let fits = |(rule, bags): (&Rule, &Vec<usize>)| {
        let prompt = &rule.right[..bags
            .iter()
            .take_while(|&&bag| bag == 0)
            .count()
            .min(rule.right.len())];
        let mut before_last = prompt.iter().rev().skip(1);
        bags.len() == rule.right.len()
            && bags.is_sorted()
            && before_last.all(|symbol| symbol.word().is_some())
    };
    let rules = skeleton.rules();
    if layout.len() != rules.len() || !rules.iter().zip(layout).all(fits) {
        return Err(misfit());
    }
    let last = layout.iter().flatten().max().copied().unwrap_or(0);
    LanguageError::check_limit("the number of bags", last, MAX_BAGS)
}

/// What the control does next.
#[derive(Clone, Debug)]
enum Action {
    /// Takes one of these rules.
    Choose(Range<usize>),
    Say {
        word: Word,
        then: u32,
    },
    /// Draws from the first bag that has anything in it, or else ends the sentence.
    Draw,
}

/// How many of one symbol are in one bag.
#[derive(Debug)]
struct Counter {
    bag: usize,
    symbol: Symbol,
}

#[derive(Debug)]
struct Effect {
    /// The counters that a rule raises by one, with repeats.
    deposits: Vec<usize>,
    then: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Configuration {
    action: u32,
    counts: SmallVec<[u32; 6]>,
}

/// The rules with their probabilities, given that the derivation ends.
#[derive(Debug)]
pub(super) struct Machine {
    /// One for each nonterminal, then the draw, then those that say words.
    actions: Vec<Action>,
    draw: u32,
    /// In the order of their bags.
    counters: Vec<Counter>,
    effects: Vec<Effect>,
    weights: Vec<f64>,
    /// Whether any number of rules can be taken between two words.
    can_stall: bool,
    opening: OnceLock<Frontier<Wide>>,
}

impl Machine {
    pub fn new(skeleton: &Grammar, layout: &[Vec<usize>]) -> Machine {
        let rules = || skeleton.rules().iter().zip(layout);
        let placed = |(rule, bags): (&Rule, &Vec<usize>)| -> Vec<(usize, Symbol)> {
            bags.iter().copied().zip(rule.right.clone()).collect()
        };
        let kinds: BTreeSet<_> = rules()
            .flat_map(placed)
            .filter(|&(bag, _)| bag > 0)
            .collect();
        let kinds = Vec::from_iter(kinds);
        let mut end = 0;
        let choose = |rules| {
            end += rules;
            Action::Choose(end - rules..end)
        };
        let mut actions: Vec<_> = skeleton.choices().into_iter().map(choose).collect();
        let draw = actions.len() as u32;
        actions.push(Action::Draw);
        let effect = |symbols: Vec<(usize, Symbol)>| {
            let (mut deposits, mut then) = (Vec::new(), draw);
            for kind in symbols.into_iter().rev() {
                match (kinds.binary_search(&kind), kind.1) {
                    (Ok(counter), _) => deposits.push(counter),
                    (_, Symbol::Nonterminal(next)) => then = next.index() as u32,
                    (_, Symbol::Word(word)) => {
                        actions.push(Action::Say { word, then });
                        then = actions.len() as u32 - 1;
                    }
                }
            }
            Effect { deposits, then }
        };
        let effects = rules().map(placed).map(effect).collect();
        let counter = |&(bag, symbol)| Counter { bag, symbol };
        Machine {
            actions,
            draw,
            counters: kinds.iter().map(counter).collect(),
            effects,
            weights: skeleton.weights(),
            can_stall: can_stall(skeleton, layout),
            opening: OnceLock::new(),
        }
    }

    /// Refuses rules whose silent choices are too many to follow.
    pub fn check_silences(&self, names: &[String]) -> Result<(), LanguageError> {
        let mut steps_left = MOST_SILENT_STEPS + 2 * self.effects.len();
        let mut actions = 0..names.len();
        match actions.find(|&action| !frontier::falls_quiet(self, action as u32, &mut steps_left)) {
            None => Ok(()),
            Some(action) => Err(LanguageError::Unsupported(format!(
                "`{}` can fill the bags in too many ways before a word is said; make its recursive rules say a word before their braces, or lower their weights",
                names[action]
            ))),
        }
    }

    pub fn sample(&self, random: &mut Random, max_words: usize) -> Option<Vec<Word>> {
        let mut sentence = Vec::new();
        let mut state = self.empty_handed(0);
        for _ in 0..most_choices(max_words) {
            match self.actions[state.action as usize] {
                Action::Choose(ref rules) => {
                    let rule = rules.start + draw_index(&self.weights[rules.clone()], random);
                    state = self.after_rule(&state, rule);
                }
                Action::Say { word, then } => {
                    sentence.push(word);
                    state.action = then;
                }
                Action::Draw => {
                    let mut rest: f64 = random.random();
                    let draws = self.draws(&state).take_while(|&(_, share)| {
                        rest -= share;
                        rest + share >= 0.0
                    });
                    let Some((counter, _)) = draws.last() else {
                        return Some(sentence);
                    };
                    sentence.extend(self.counters[counter].symbol.word());
                    state = self.after_draw(&state, counter);
                }
            }
            if sentence.len() > max_words {
                break;
            }
        }
        None
    }

    /// A test of whether the words in the bags all occur in a sentence after so many of its words.
    fn emptying_test(&self, words: &[Word]) -> impl Fn(&Configuration, usize) -> bool + use<> {
        // By counter of a word, the positions of that word.
        let positions = |counter: &Counter| {
            let word = counter.symbol.word()?;
            Some((0..words.len()).filter(|&at| words[at] == word).collect())
        };
        let positions: Vec<Option<Vec<usize>>> = self.counters.iter().map(positions).collect();
        move |state, read| {
            let mut counters = state.counts.iter().zip(&positions);
            counters.all(|(&count, positions)| match positions {
                Some(positions) if count > 0 => {
                    let first = positions.len().checked_sub(count as usize);
                    first.is_some_and(|first| positions[first] >= read)
                }
                _ => true,
            })
        }
    }

    fn empty_handed(&self, action: u32) -> Configuration {
        Configuration {
            action,
            counts: smallvec![0; self.counters.len()],
        }
    }

    /// The counters of the first bag that is not empty, each with its share of that bag.
    fn draws(&self, state: &Configuration) -> impl Iterator<Item = (usize, f64)> + Clone {
        let filled = state
            .counts
            .iter()
            .enumerate()
            .filter(|&(_, &count)| count > 0);
        let bag = filled
            .clone()
            .next()
            .map(|(counter, _)| self.counters[counter].bag);
        let drawn = filled.take_while(move |&(counter, _)| Some(self.counters[counter].bag) == bag);
        let size: u32 = drawn.clone().map(|(_, count)| count).sum();
        drawn.map(move |(counter, &count)| (counter, f64::from(count) / f64::from(size)))
    }

    fn after_rule(&self, state: &Configuration, rule: usize) -> Configuration {
        let Effect { deposits, then } = &self.effects[rule];
        let mut next = state.with_action(*then);
        deposits
            .iter()
            .for_each(|&counter| next.counts[counter] += 1);
        next
    }

    fn after_draw(&self, state: &Configuration, counter: usize) -> Configuration {
        let mut next = state.with_action(match self.counters[counter].symbol {
            Symbol::Word(_) => self.draw,
            Symbol::Nonterminal(drawn) => drawn.index() as u32,
        });
        next.counts[counter] -= 1;
        next
    }
}

impl Configuration {
    fn with_action(&self, action: u32) -> Configuration {
        Configuration {
            action,
            counts: SmallVec::from_slice(&self.counts),
        }
    }
}

/// Whether a nonterminal can come back through rules that say nothing at once.
fn can_stall(skeleton: &Grammar, layout: &[Vec<usize>]) -> bool {
    let speaks =
        |rule: &Rule, bags: &[usize]| bags.first() == Some(&0) && rule.right[0].word().is_some();
    let rules = skeleton.rules().iter().zip(layout);
    let silent = rules.filter(|(rule, bags)| !speaks(rule, bags));
    let mut edges = silent.flat_map(|(rule, _)| {
        let children = rule.right.iter().filter_map(|symbol| symbol.nonterminal());
        children.map(|child| (rule.left.index(), child.index()))
    });
    let components = Components::new(skeleton.names().len(), edges.clone());
    edges.any(|(left, child)| components.of(left) == components.of(child))
}
