//! Probabilistic automata, deterministic or not.

mod analysis;
mod dfa;
mod expectation;
mod forward;
mod partition;
mod reader;
mod sample;
mod tables;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Expectation, Model, Reader, Structure, linear};
use crate::text::{Vocabulary, Word};
pub use dfa::{Dfa, TooManyStates};
use reader::AutomatonReader;
use tables::Tables;

/// The most arcs that an automaton may have, in a file or unfolded from a grammar.
pub const MAX_ARCS: usize = 5_000_000;

/// A position in an automaton's list of states.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct State(u32);

impl State {
    /// Where every sentence begins.
    pub const START: State = State(0);

    #[inline]
    pub const fn new(index: usize) -> State {
        State(index as u32)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a transition does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Ends the sentence.
    Stop,
    /// Reads a word and moves to a state.
    Word(Word, State),
    /// Moves to a state without reading: an ε arc.
    Empty(State),
}

impl Step {
    /// The step that reads `word`: a stop if that is the end of the sentence.
    pub fn reading(word: Word, target: State) -> Step {
        if word == Word::END {
            Step::Stop
        } else {
            Step::Word(word, target)
        }
    }

    /// The word that it reads, which for a stop is the end of the sentence.
    pub fn word(self) -> Option<Word> {
        match self {
            Step::Stop => Some(Word::END),
            Step::Word(word, _) => Some(word),
            Step::Empty(_) => None,
        }
    }

    /// The state that it moves to, unless it stops.
    pub fn target(self) -> Option<State> {
        match self {
            Step::Stop => None,
            Step::Word(_, target) | Step::Empty(target) => Some(target),
        }
    }
}

/// One option of a state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transition {
    pub from: State,
    pub step: Step,
    pub weight: f64,
}

/// Why an automaton cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AutomatonError {
    #[error("the automaton has no states")]
    NoStates,
    #[error("an arc names state number {0}, which the automaton does not have")]
    UnknownState(usize),
    #[error("an arc of state `{0}` reads a word that is not in the vocabulary")]
    UnknownWord(String),
    #[error("an arc of state `{state}` has weight {weight}; use a finite weight of 0 or more")]
    BadWeight { state: String, weight: f64 },
    #[error("the automaton uses the word `{0}`, which the vocabulary lacks; add it there")]
    MissingWord(String),
    #[error("the automaton has no sentences: no path from its start reaches a stop")]
    NoSentences,
}

/// A probabilistic automaton: each state chooses among stopping, reading a word and moving silently.
///
/// Clones share their storage.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Definition", into = "Definition")]
pub struct Automaton(Arc<Parts>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Definition {
    vocabulary: Vocabulary,
    names: Arc<[String]>,
    transitions: Vec<Transition>,
}

#[derive(Debug)]
struct Parts {
    definition: Definition,
    /// Where each state's transitions begin, then where the last one's end.
    starts: Vec<usize>,
    tables: OnceLock<Arc<Tables>>,
}

impl Automaton {
    /// The automaton with a state for each name, of which the first starts.
    ///
    /// Weights are relative within a state, and transitions of weight 0 are left out.
    pub fn new(
        vocabulary: Vocabulary,
        names: Vec<String>,
        transitions: Vec<Transition>,
    ) -> Result<Automaton, AutomatonError> {
        Automaton::try_from(Definition {
            vocabulary,
            names: names.into(),
            transitions,
        })
    }

    /// As [`Automaton::new`], with `states` states named `Q0`, `Q1` and so on.
    pub fn numbered(
        vocabulary: Vocabulary,
        states: usize,
        transitions: Vec<Transition>,
    ) -> Result<Automaton, AutomatonError> {
        let names = (0..states).map(|state| format!("Q{state}")).collect();
        Automaton::new(vocabulary, names, transitions)
    }

    /// The name of each state.
    pub fn names(&self) -> &[String] {
        &self.0.definition.names
    }

    /// Every state, the start first.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + Clone + use<> {
        (0..self.names().len()).map(State::new)
    }

    /// Every transition with its probability, stably sorted by state: the order of [`Structure`].
    pub fn transitions(&self) -> &[Transition] {
        &self.0.definition.transitions
    }

    /// Where a state's transitions lie in [`Automaton::transitions`].
    pub fn options(&self, state: State) -> Range<usize> {
        self.0.starts[state.index()]..self.0.starts[state.index() + 1]
    }

    pub fn transitions_from(&self, state: State) -> &[Transition] {
        &self.transitions()[self.options(state)]
    }

    /// Whether the words determine the path: no ε arcs, and no state with two arcs for one word.
    pub fn is_deterministic(&self) -> bool {
        self.tables().deterministic
    }

    /// In a deterministic automaton, the index in [`Automaton::transitions`] of the option that
    /// reads `word`, and the next state. The end of a sentence leads back to the start.
    #[inline]
    pub fn step(&self, state: State, word: Word) -> Option<(usize, State)> {
        let tables = self.tables();
        let arc = tables.arcs(state.0, word).next()?;
        Some((tables.options[arc] as usize, State(tables.targets[arc])))
    }

    /// The same automaton over another vocabulary, which must hold every word that it reads.
    pub fn with_vocabulary(&self, vocabulary: &Vocabulary) -> Result<Automaton, AutomatonError> {
        let mut transitions = self.transitions().to_vec();
        for transition in &mut transitions {
            if let Step::Word(word, _) = &mut transition.step {
                let spelling = self.vocabulary().spelling(*word);
                *word = vocabulary
                    .get(spelling)
                    .ok_or_else(|| AutomatonError::MissingWord(spelling.to_owned()))?;
            }
        }
        Ok(Automaton::assemble(Definition {
            vocabulary: vocabulary.clone(),
            names: self.0.definition.names.clone(),
            transitions,
        }))
    }

    fn with_weights(&self, weights: impl Iterator<Item = f64>) -> Automaton {
        let mut definition = self.0.definition.clone();
        for (transition, weight) in definition.transitions.iter_mut().zip(weights) {
            transition.weight = weight;
        }
        Automaton::assemble(definition)
    }

    /// Indexes and normalizes transitions that are valid and sorted by state.
    fn assemble(mut definition: Definition) -> Automaton {
        let transitions = &mut definition.transitions;
        let starts = (0..=definition.names.len())
            .map(|state| transitions.partition_point(|arc| arc.from.index() < state))
            .collect();
        transitions
            .chunk_by_mut(|first, second| first.from == second.from)
            .for_each(normalize);
        Automaton(Arc::new(Parts {
            definition,
            starts,
            tables: OnceLock::new(),
        }))
    }

    #[inline]
    fn tables(&self) -> &Arc<Tables> {
        self.0.tables.get_or_init(|| Arc::new(Tables::new(self)))
    }
}

fn normalize(options: &mut [Transition]) {
    let mut weights: Vec<f64> = options.iter().map(|option| option.weight).collect();
    linear::normalize(&mut weights);
    for (option, weight) in options.iter_mut().zip(weights) {
        option.weight = weight;
    }
}

impl Definition {
    fn check(&self, transition: &Transition) -> Result<(), AutomatonError> {
        let name = |state: State| {
            let name = self.names.get(state.index());
            name.ok_or(AutomatonError::UnknownState(state.index()))
        };
        let state = name(transition.from)?;
        transition.step.target().map(name).transpose()?;
        if let Step::Word(word, _) = transition.step
            && !(1..self.vocabulary.size()).contains(&word.index())
        {
            return Err(AutomatonError::UnknownWord(state.clone()));
        }
        if !(0.0..f64::INFINITY).contains(&transition.weight) {
            return Err(AutomatonError::BadWeight {
                state: state.clone(),
                weight: transition.weight,
            });
        }
        Ok(())
    }
}

impl TryFrom<Definition> for Automaton {
    type Error = AutomatonError;

    fn try_from(mut definition: Definition) -> Result<Automaton, AutomatonError> {
        if definition.names.is_empty() {
            return Err(AutomatonError::NoStates);
        }
        for transition in &definition.transitions {
            definition.check(transition)?;
        }
        definition.transitions.retain(|arc| arc.weight > 0.0);
        definition.transitions.sort_by_key(|arc| arc.from);
        Ok(Automaton::assemble(definition))
    }
}

impl From<Automaton> for Definition {
    fn from(automaton: Automaton) -> Definition {
        automaton.0.definition.clone()
    }
}

impl PartialEq for Automaton {
    fn eq(&self, other: &Automaton) -> bool {
        self.0.definition == other.0.definition
    }
}

impl Model for Automaton {
    fn vocabulary(&self) -> &Vocabulary {
        &self.0.definition.vocabulary
    }

    fn reader(&self) -> Box<dyn Reader<'_>> {
        Box::new(AutomatonReader::new(self.tables().clone()))
    }
}

impl Structure for Automaton {
    fn choices(&self) -> Vec<usize> {
        let options = self.states().map(|state| self.options(state).len());
        options.collect()
    }

    fn weights(&self) -> Vec<f64> {
        self.transitions().iter().map(|arc| arc.weight).collect()
    }

    fn reweighted(&self, weights: &[f64]) -> Automaton {
        self.with_weights(weights.iter().copied()).terminating()
    }

    fn expectation(&self, sentences: &[(&[Word], f64)]) -> Expectation {
        expectation::expectation(self.tables(), self.transitions().len(), sentences)
    }

    fn shared_reader(&self) -> Box<dyn Reader<'static>> {
        Box::new(AutomatonReader::new(self.tables().clone()))
    }
}
