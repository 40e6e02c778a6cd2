//! Languages beyond context-free: a grammar's derivations, spelled out in other ways.

mod bags;
mod continuations;
mod tuples;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Expectation, Grammar, LanguageError, Model, Reader, Structure};
use crate::random::Random;
use crate::text::{Vocabulary, Word};
pub(super) use bags::{BagSupport, Errand};
pub use bags::{MASS_LEFT_OUT, MAX_BAGS};
pub use tuples::{MAX_COMPONENTS, Piece};

/// How a derivation becomes a sentence. It has an entry for each rule of a program's skeleton.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// A parallel multiple context-free grammar. A nonterminal stands for a tuple of strings, and
    /// a rule builds each string of its own from pieces, which it may reorder, repeat or leave out.
    Tuples(Vec<Vec<Vec<Piece>>>),
    /// Finite control with counters. A rule gives the bag, from 1 up, that each of its symbols is
    /// put in. Those marked 0 act at once: words are said, and a last nonterminal takes control.
    /// When nothing has control, a symbol is drawn at random from the first bag that has any.
    Bags(Vec<Vec<usize>>),
}

/// A probabilistic tuple grammar or bag grammar. Clones share their storage.
///
/// Its choices are those of a context-free skeleton, so termination is decidable, and inference is
/// conditioned on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Definition", into = "Definition")]
pub struct Program {
    skeleton: Grammar,
    layout: Arc<Layout>,
    engine: Arc<OnceLock<Engine>>,
}

#[derive(Serialize, Deserialize)]
struct Definition {
    skeleton: Grammar,
    layout: Layout,
}

/// The rules with their weights, as inference needs them.
#[derive(Debug)]
enum Engine {
    Tuples(Arc<tuples::Tables>),
    Bags(Arc<bags::Machine>),
}

impl Program {
    /// The program whose rules are those of `skeleton`, in the order of [`Grammar::rules`].
    pub fn new(skeleton: Grammar, layout: Layout) -> Result<Program, LanguageError> {
        match &layout {
            Layout::Tuples(rules) => tuples::check(&skeleton, rules)?,
            Layout::Bags(rules) => bags::check(&skeleton, rules)?,
        }
        let program = Program {
            skeleton,
            layout: Arc::new(layout),
            engine: Arc::default(),
        };
        if let Engine::Bags(machine) = program.engine() {
            machine.check_silences(program.skeleton.names())?;
        }
        Ok(program)
    }

    /// The grammar of its derivations, whose right sides list each rule's words and children.
    pub fn skeleton(&self) -> &Grammar {
        &self.skeleton
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The name of its formalism, for people.
    pub fn formalism(&self) -> &'static str {
        match self.layout() {
            Layout::Tuples(_) => "tuple grammar",
            Layout::Bags(_) => "bag grammar",
        }
    }

    /// The name of each nonterminal.
    pub fn names(&self) -> &[String] {
        self.skeleton.names()
    }

    /// Whether rules with weight lead from the start to each nonterminal.
    pub fn reachable(&self) -> Vec<bool> {
        self.skeleton.reachable()
    }

    /// Whether a derivation from each nonterminal can end.
    pub fn productive(&self) -> Vec<bool> {
        self.skeleton.productive()
    }

    /// The probability that a derivation ends.
    pub fn termination(&self) -> f64 {
        self.skeleton.termination()
    }

    /// The distribution over the derivations that end.
    pub fn conditioned_on_termination(&self) -> Program {
        self.over(self.skeleton.conditioned_on_termination())
    }

    /// The mean number of words in a sentence, without its end. Copying can make it infinite.
    pub fn mean_length(&self) -> f64 {
        match self.engine() {
            Engine::Tuples(tables) => tables.mean_length(),
            Engine::Bags(_) => self.skeleton.mean_length(),
        }
    }

    /// The entropy of a derivation in bits. It is NaN for a bag grammar, since the entropy of
    /// drawing from its bags has no closed form.
    pub fn entropy(&self) -> f64 {
        match self.layout() {
            Layout::Tuples(_) => self.skeleton.entropy(),
            Layout::Bags(_) => f64::NAN,
        }
    }

    /// The same program over another vocabulary, which must hold every word in its rules.
    pub fn with_vocabulary(&self, vocabulary: &Vocabulary) -> Result<Program, LanguageError> {
        Ok(self.over(self.skeleton.with_vocabulary(vocabulary)?))
    }

    /// The same program with the weights of [`Grammar::with_label_share`].
    pub fn with_label_share(&self, label: &str, share: f64) -> Result<Program, LanguageError> {
        Program::new(
            self.skeleton.with_label_share(label, share)?,
            self.layout().clone(),
        )
    }

    /// Draws a sentence, without its end. Gives `None` if it passes `max_words` words.
    pub fn sample(&self, random: &mut Random, max_words: usize) -> Option<Vec<Word>> {
        match self.engine() {
            Engine::Tuples(tables) => tables.sample(random, max_words),
            Engine::Bags(machine) => machine.sample(random, max_words),
        }
    }

    /// Its sentences without their probabilities, if it is a bag grammar.
    pub(super) fn bag_support(&self) -> Option<BagSupport> {
        match self.engine() {
            Engine::Tuples(_) => None,
            Engine::Bags(machine) => Some(BagSupport::new(machine)),
        }
    }

    /// The same layout over a skeleton of the same shape.
    fn over(&self, skeleton: Grammar) -> Program {
        Program {
            skeleton,
            layout: Arc::clone(&self.layout),
            engine: Arc::default(),
        }
    }

    fn engine(&self) -> &Engine {
        self.engine.get_or_init(|| match self.layout() {
            Layout::Tuples(rules) => {
                Engine::Tuples(tuples::Tables::new(&self.skeleton, rules).into())
            }
            Layout::Bags(rules) => Engine::Bags(bags::Machine::new(&self.skeleton, rules).into()),
        })
    }
}

/// A sentence of at most `max_words` words is given up as too long after this many choices.
fn most_choices(max_words: usize) -> usize {
    max_words.saturating_mul(8).saturating_add(1_000_000)
}

fn misfit() -> LanguageError {
    LanguageError::Malformed("the layout of a program does not fit its rules".into())
}

impl TryFrom<Definition> for Program {
    type Error = LanguageError;

    fn try_from(definition: Definition) -> Result<Program, LanguageError> {
        Program::new(definition.skeleton, definition.layout)
    }
}

impl From<Program> for Definition {
    fn from(program: Program) -> Definition {
        Definition {
            layout: program.layout().clone(),
            skeleton: program.skeleton,
        }
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Program) -> bool {
        self.skeleton == other.skeleton && self.layout == other.layout
    }
}

impl Model for Program {
    fn vocabulary(&self) -> &Vocabulary {
        self.skeleton.vocabulary()
    }

    fn reader(&self) -> Box<dyn Reader<'_> + '_> {
        match self.engine() {
            Engine::Tuples(tables) => Box::new(tuples::Parser::new(tables)),
            Engine::Bags(machine) => Box::new(bags::Follower::new(machine)),
        }
    }

    fn sentences_are_independent(&self) -> bool {
        true
    }
}

impl Structure for Program {
    fn choices(&self) -> Vec<usize> {
        self.skeleton.choices()
    }

    fn weights(&self) -> Vec<f64> {
        self.skeleton.weights()
    }

    fn reweighted(&self, weights: &[f64]) -> Program {
        self.over(self.skeleton.reweighted(weights))
    }

    /// A part of a derivation that a tuple grammar leaves out entirely is not counted.
    fn expectation(&self, sentences: &[(&[Word], f64)]) -> Expectation {
        let mut counts = vec![0.0; self.skeleton.rules().len()];
        let count = |&(words, times): &(&[Word], f64)| match self.engine() {
            Engine::Tuples(tables) => tuples::count_uses(tables, words, times, &mut counts),
            Engine::Bags(machine) => bags::count_uses(machine, words, times, &mut counts),
        };
        let bits = sentences.iter().map(count).collect();
        Expectation { counts, bits }
    }

    fn shared_reader(&self) -> Box<dyn Reader<'static>> {
        match self.engine() {
            Engine::Tuples(tables) => Box::new(tuples::Parser::new(tables)),
            Engine::Bags(machine) => Box::new(bags::Follower::new(machine)),
        }
    }
}
