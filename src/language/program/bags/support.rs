//! A bag grammar without its probabilities.
//!
//! A reader must follow every way to fill the bags, since it does not know how long the sentence
//! will be. Given the length, only the few configurations that can still end in time matter.
//!
//! A symbol that will say nothing may as well not be put in its bag. So each one that is put there
//! is held to say a word, and the length bounds the contents of the bags.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Action, Configuration, Machine};
use crate::language::Symbol;
use crate::text::Word;

/// The least number of words of what can never end.
const ENDLESS: usize = usize::MAX;
const NANOSECONDS_PER_MOVE: u64 = 100;

/// A nondeterministic automaton for the sentences of a bag grammar.
#[derive(Debug)]
pub struct BagSupport {
    machine: Arc<Machine>,
    /// The fewest words that each action leads to, beside those already in the bags.
    least_words: Vec<usize>,
}

/// A configuration, with the number of words that must still be said from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Errand {
    state: Configuration,
    words: usize,
}

impl Errand {
    pub fn words(&self) -> usize {
        self.words
    }
}

impl BagSupport {
    pub(in crate::language::program) fn new(machine: &Arc<Machine>) -> BagSupport {
        let mut support = BagSupport {
            machine: Arc::clone(machine),
            least_words: vec![ENDLESS; machine.actions.len()],
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for action in (0..machine.actions.len()).rev() {
                let least = support.least_after_one_step(action);
                changed |= std::mem::replace(&mut support.least_words[action], least) != least;
            }
        }
        support
    }

    /// The start of the sentences of this length.
    pub fn start(&self, words: usize) -> Errand {
        let state = self.machine.empty_handed(0);
        Errand { state, words }
    }

    /// Whether the sentence ends here.
    pub fn is_done(&self, errand: &Errand) -> bool {
        errand.words == 0 && self.least_of_state(&errand.state) == 0
    }

    /// Each word that can come next with where it leads, after any silent moves. `spend` is told
    /// of each move tried, and can stop the search.
    pub fn next_words<Stop>(
        &self,
        from: &Errand,
        mut spend: impl FnMut(usize) -> Result<(), Stop>,
    ) -> Result<Vec<(Word, Errand)>, Stop> {
        let mut seen = FxHashSet::from_iter([from.clone()]);
        let (mut waiting, mut spoken) = (vec![from.clone()], Vec::new());
        while let Some(errand) = waiting.pop() {
            let moves = self.moves(&errand);
            spend(1 + moves.len())?;
            for (word, next) in moves {
                match word {
                    Some(word) => spoken.push((word, next)),
                    None => waiting.extend(seen.insert(next.clone()).then_some(next)),
                }
            }
        }
        Ok(spoken)
    }

    /// Whether it has a sentence. Adds about the nanoseconds that this took to `effort`.
    pub fn accepts(&self, sentence: &[Word], effort: &mut u64) -> bool {
        let can_be_emptied = self.machine.emptying_test(sentence);
        let mut seen = FxHashSet::default();
        let mut waiting = vec![self.start(sentence.len())];
        while let Some(errand) = waiting.pop() {
            if self.is_done(&errand) {
                return true;
            }
            let expected = sentence.get(sentence.len() - errand.words).copied();
            for (word, next) in self.moves(&errand) {
                *effort += NANOSECONDS_PER_MOVE;
                if (word.is_none() || word == expected)
                    && can_be_emptied(&next.state, sentence.len() - next.words)
                    && seen.insert(next.clone())
                {
                    waiting.push(next);
                }
            }
        }
        false
    }

    /// The single moves after which it can still end in time, each with the word that it says.
    fn moves(&self, errand: &Errand) -> Vec<(Option<Word>, Errand)> {
        let (machine, state) = (&self.machine, &errand.state);
        let in_time = |(word, state): (Option<Word>, Configuration)| {
            let words = errand.words.checked_sub(word.iter().len())?;
            (self.least_of_state(&state) <= words).then_some((word, Errand { state, words }))
        };
        match &machine.actions[state.action as usize] {
            Action::Choose(rules) => (rules.clone())
                .filter(|&rule| machine.weights[rule] > 0.0)
                .flat_map(|rule| self.after_rule(state, rule))
                .filter_map(|state| in_time((None, state)))
                .collect(),
            &Action::Say { word, then } => {
                Vec::from_iter(in_time((Some(word), state.with_action(then))))
            }
            Action::Draw => (machine.draws(state))
                .filter_map(|(counter, _)| {
                    let word = machine.counters[counter].symbol.word();
                    in_time((word, machine.after_draw(state, counter)))
                })
                .collect(),
        }
    }

    /// Where a rule leads, with and without each of its deposits that may say nothing.
    fn after_rule(&self, state: &Configuration, rule: usize) -> SmallVec<[Configuration; 1]> {
        let mut states: SmallVec<[Configuration; 1]> =
            smallvec![self.machine.after_rule(state, rule)];
        let deposits = self.machine.effects[rule].deposits.iter();
        for &counter in deposits.filter(|&&it| self.least_of_counter(it) == 0) {
            for mut without in states.clone() {
                without.counts[counter] -= 1;
                states.push(without);
            }
        }
        states
    }

    fn least_after_one_step(&self, action: usize) -> usize {
        let machine = &self.machine;
        let of_rule = |rule: usize| {
            let effect = &machine.effects[rule];
            let deposits = effect.deposits.iter().map(|&it| self.least_of_counter(it));
            deposits.fold(
                self.least_words[effect.then as usize],
                usize::saturating_add,
            )
        };
        match &machine.actions[action] {
            Action::Choose(rules) => {
                let possible = rules.clone().filter(|&rule| machine.weights[rule] > 0.0);
                possible.map(of_rule).min().unwrap_or(ENDLESS)
            }
            &Action::Say { then, .. } => self.least_words[then as usize].saturating_add(1),
            Action::Draw => 0,
        }
    }

    fn least_of_counter(&self, counter: usize) -> usize {
        match self.machine.counters[counter].symbol {
            Symbol::Word(_) => 1,
            Symbol::Nonterminal(child) => self.least_words[child.index()],
        }
    }

    fn least_of_state(&self, state: &Configuration) -> usize {
        let counts = state.counts.iter().enumerate();
        let bagged = counts.map(|(it, &count)| {
            self.least_of_counter(it)
                .max(1)
                .saturating_mul(count as usize)
        });
        bagged.fold(
            self.least_words[state.action as usize],
            usize::saturating_add,
        )
    }
}
