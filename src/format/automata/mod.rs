//! Automata as other tools write them.

mod dot;
mod dot_syntax;
mod jflap;
mod openfst;
mod pautomac;
mod regex;

use super::draft::reserved_end;
use super::native::token::is_epsilon;
use super::problem::{Fault, mention};
use super::spellings::{Spellings, intern, sorted};
pub use crate::language::MAX_ARCS;
use crate::language::{Automaton, LanguageError, Model, State, Step, Transition};
use crate::text::END_OF_SENTENCE;
pub(super) use dot::read as read_dot;
pub use dot::{write_dfa_dot, write_dot};
pub(super) use dot_syntax::is_dot;
pub(super) use jflap::read as read_jflap;
pub(super) use openfst::read as read_openfst;
pub use openfst::{write_openfst, write_openfst_symbols};
pub(super) use pautomac::read as read_pautomac;
pub(super) use regex::read as read_regex;

/// The most states that an automaton in a file may have.
pub const MAX_STATES: usize = 1_000_000;

/// How other tools spell the label of an arc that reads nothing.
fn is_silent(label: &str) -> bool {
    let others = [
        "",
        "λ",
        "<eps>",
        "<epsilon>",
        "epsilon",
        "&epsilon;",
        "&#949;",
    ];
    is_epsilon(label) || others.contains(&label)
}

/// One option of a state: a stop if it has no target.
struct Arc {
    from: usize,
    word: Option<usize>,
    to: Option<usize>,
    weight: Option<f64>,
}

/// An automaton being read, with states and words numbered as they come.
#[derive(Default)]
pub(super) struct Sketch {
    states: Spellings,
    words: Spellings,
    starts: Vec<(usize, Option<f64>)>,
    arcs: Vec<Arc>,
}

impl Sketch {
    pub fn state(&mut self, name: &str) -> usize {
        intern(&mut self.states, name)
    }

    pub fn word<'a>(&mut self, spelling: &str, at: &'a str) -> Result<usize, Fault<'a>> {
        if spelling == END_OF_SENTENCE {
            return Err(reserved_end(at));
        }
        Ok(intern(&mut self.words, spelling))
    }

    /// The word on an arc in another tool's file, if it is not silent.
    fn label<'a>(&mut self, label: &str, at: &'a str) -> Result<Option<usize>, Fault<'a>> {
        if label.contains(char::is_whitespace) {
            let remedy = "an arc reads one word: join its parts with _, or use an arc for each";
            return Err(Fault::new(
                at,
                format!("the label {} has a space", mention(label)),
                remedy,
            ));
        }
        (!is_silent(label))
            .then(|| self.word(label, at))
            .transpose()
    }

    pub fn start(&mut self, state: usize, weight: Option<f64>) {
        self.starts.push((state, weight));
    }

    pub fn stop(&mut self, from: usize, weight: Option<f64>) {
        self.arcs.push(Arc {
            from,
            word: None,
            to: None,
            weight,
        });
    }

    pub fn arc(&mut self, from: usize, word: Option<usize>, to: usize, weight: Option<f64>) {
        self.arcs.push(Arc {
            from,
            word,
            to: Some(to),
            weight,
        });
    }

    fn check_size(&self) -> Result<(), LanguageError> {
        LanguageError::check_limit("the number of states", self.states.len(), MAX_STATES)?;
        LanguageError::check_limit("the number of arcs", self.arcs.len(), MAX_ARCS)
    }

    /// The automaton. Options without weights are equally likely, but for those that lead to no stop.
    pub fn finish<'a>(mut self) -> Result<Automaton, Fault<'a>> {
        self.check_size()?;
        let start = self.only_start();
        self.states.move_index(start, 0);
        let state = |index: usize| {
            State::new(if index == start {
                0
            } else {
                index + usize::from(index < start)
            })
        };
        let (vocabulary, words) = sorted(&self.words);
        let transition = |arc: &Arc| Transition {
            from: state(arc.from),
            step: match (arc.word, arc.to.map(state)) {
                (_, None) => Step::Stop,
                (None, Some(to)) => Step::Empty(to),
                (Some(word), Some(to)) => Step::Word(words[word], to),
            },
            weight: arc.weight.unwrap_or(1.0),
        };
        let names = self.states.iter().cloned().collect();
        let automaton = Automaton::new(
            vocabulary,
            names,
            self.arcs.iter().map(transition).collect(),
        )?;
        let productive = automaton.productive();
        let is_kept = |arc: &&Arc| {
            arc.weight.is_some() || arc.to.is_none_or(|to| productive[state(to).index()])
        };
        if self.arcs.iter().all(|arc| is_kept(&arc)) {
            return Ok(automaton);
        }
        let kept = self.arcs.iter().filter(is_kept).map(transition).collect();
        Ok(Automaton::new(
            automaton.vocabulary().clone(),
            automaton.names().to_vec(),
            kept,
        )?)
    }

    /// The start, which is a new state if the file has several.
    fn only_start(&mut self) -> usize {
        if let [(only, _)] = self.starts[..] {
            return only;
        }
        let mut name = "Start".to_owned();
        while self.states.contains(&name) {
            name.push('_');
        }
        let start = self.state(&name);
        for (state, weight) in std::mem::take(&mut self.starts) {
            self.arc(start, None, state, weight);
        }
        start
    }
}
