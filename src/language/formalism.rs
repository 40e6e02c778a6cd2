//! One type for a language in any formalism.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::list::{ListLimits, Listing};
use super::{Automaton, Expectation, Grammar, LanguageError, Model, Program, Reader, Structure};
use crate::random::Random;
use crate::text::{Vocabulary, Word};

/// Below this, the shares of the ways to end could underflow.
const LEAST_TERMINATION: f64 = 1e-250;

/// A distribution over sentences. Clones share their storage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Grammar(Grammar),
    Automaton(Automaton),
    Program(Program),
}

/// Evaluates one expression on whichever formalism a language has.
macro_rules! each {
    ($language:expr, $inner:ident => $body:expr) => {
        match $language {
            Language::Grammar($inner) => $body,
            Language::Automaton($inner) => $body,
            Language::Program($inner) => $body,
        }
    };
}

impl Language {
    /// The name of its formalism, for people.
    pub fn formalism(&self) -> &'static str {
        match self {
            Language::Grammar(_) => "context-free grammar",
            Language::Automaton(automaton) if automaton.is_deterministic() => {
                "deterministic automaton"
            }
            Language::Automaton(_) => "nondeterministic automaton",
            Language::Program(program) => program.formalism(),
        }
    }

    /// The name of each choice point.
    pub fn names(&self) -> &[String] {
        each!(self, inner => inner.names())
    }

    /// Whether a derivation from the start can reach each choice point.
    pub fn reachable(&self) -> Vec<bool> {
        each!(self, inner => inner.reachable())
    }

    /// Whether a derivation from each choice point can end.
    pub fn productive(&self) -> Vec<bool> {
        each!(self, inner => inner.productive())
    }

    /// The probability that a derivation ends.
    pub fn termination(&self) -> f64 {
        each!(self, inner => inner.termination())
    }

    /// The distribution over the derivations that end.
    pub fn conditioned_on_termination(&self) -> Result<Language, LanguageError> {
        if self.termination() < LEAST_TERMINATION && self.productive()[0] {
            return Err(LanguageError::Unsupported(format!(
                "a derivation ends with probability below {LEAST_TERMINATION:e}, too little to condition on exactly; give less weight to the choices that never end"
            )));
        }
        Ok(match self {
            Language::Grammar(grammar) => grammar.conditioned_on_termination().into(),
            Language::Automaton(automaton) => automaton.conditioned_on_termination()?.into(),
            Language::Program(program) => program.conditioned_on_termination().into(),
        })
    }

    /// The mean number of words, without the end, in the sentences that end. It can be infinite.
    pub fn mean_length(&self) -> f64 {
        each!(self, inner => inner.mean_length())
    }

    /// The entropy of a derivation in bits, which is a sentence's unless the language is ambiguous.
    /// It is NaN where it is not known.
    pub fn entropy(&self) -> f64 {
        each!(self, inner => inner.entropy())
    }

    /// Whether the words so far determine every choice, as in a deterministic automaton.
    pub fn is_deterministic(&self) -> bool {
        self.as_automaton()
            .is_some_and(|automaton| automaton.is_deterministic())
    }

    /// The same language over another vocabulary, which must hold every word that it uses.
    pub fn with_vocabulary(&self, vocabulary: &Vocabulary) -> Result<Language, LanguageError> {
        if self.vocabulary() == vocabulary {
            return Ok(self.clone());
        }
        Ok(each!(self, inner => inner.with_vocabulary(vocabulary)?.into()))
    }

    /// The words that it mentions, in order, which may be fewer than its vocabulary has.
    pub fn words(&self) -> Vec<Word> {
        let of_rules = |grammar: &Grammar| {
            grammar
                .rules()
                .iter()
                .flat_map(|rule| rule.words())
                .collect()
        };
        let mut words: Vec<Word> = match self {
            Language::Grammar(grammar) => of_rules(grammar),
            Language::Program(program) => of_rules(program.skeleton()),
            Language::Automaton(automaton) => automaton
                .transitions()
                .iter()
                .filter_map(|arc| arc.step.word())
                .collect(),
        };
        words.retain(|&word| word != Word::END);
        words.sort_unstable();
        words.dedup();
        words
    }

    /// For each label of a rule, how often it is used in a sentence, on average.
    pub fn label_uses(&self) -> BTreeMap<&str, f64> {
        self.skeleton()
            .map_or_else(BTreeMap::new, Grammar::label_uses)
    }

    /// The grammar whose rules are its choices: a grammar itself, or a program's skeleton.
    pub fn skeleton(&self) -> Option<&Grammar> {
        match self {
            Language::Grammar(grammar) => Some(grammar),
            Language::Automaton(_) => None,
            Language::Program(program) => Some(program.skeleton()),
        }
    }

    /// Draws a sentence, without its end. Gives `None` if it passes `max_words` words.
    pub fn sample(&self, random: &mut Random, max_words: usize) -> Option<Vec<Word>> {
        each!(self, inner => inner.sample(random, max_words))
    }

    /// The language as an automaton, if it is one or is a right-linear grammar.
    pub fn as_automaton(&self) -> Option<Automaton> {
        match self {
            Language::Grammar(grammar) => grammar.as_automaton(),
            Language::Automaton(automaton) => Some(automaton.clone()),
            Language::Program(_) => None,
        }
    }

    /// The language as a context-free grammar.
    pub fn to_grammar(&self) -> Result<Grammar, LanguageError> {
        match self {
            Language::Grammar(grammar) => Ok(grammar.clone()),
            Language::Automaton(automaton) => Grammar::from_automaton(automaton),
            Language::Program(program) => Err(LanguageError::Unsupported(format!(
                "this is a {}; noise, a greatest length and other tools' notations need a context-free grammar or an automaton (to shorten its sentences, lower the weights of its recursive rules)",
                program.formalism()
            ))),
        }
    }
}

impl From<Grammar> for Language {
    fn from(grammar: Grammar) -> Language {
        Language::Grammar(grammar)
    }
}

impl From<Automaton> for Language {
    fn from(automaton: Automaton) -> Language {
        Language::Automaton(automaton)
    }
}

impl From<Program> for Language {
    fn from(program: Program) -> Language {
        Language::Program(program)
    }
}

impl Model for Language {
    fn vocabulary(&self) -> &Vocabulary {
        each!(self, inner => inner.vocabulary())
    }

    fn reader(&self) -> Box<dyn Reader<'_> + '_> {
        each!(self, inner => inner.reader())
    }

    fn most_probable(&self, count: usize, limits: ListLimits) -> Listing {
        // A grammar's search passes over a big lexicon, but pays for every state at every word.
        if let Language::Automaton(automaton) = self
            && automaton.is_deterministic()
            && automaton.names().len() < automaton.vocabulary().size()
            && let Ok(grammar) = Grammar::from_automaton(automaton)
        {
            return grammar.most_probable(count, limits);
        }
        each!(self, inner => inner.most_probable(count, limits))
    }

    fn sentences_are_independent(&self) -> bool {
        true
    }
}

impl Structure for Language {
    fn choices(&self) -> Vec<usize> {
        each!(self, inner => inner.choices())
    }

    fn weights(&self) -> Vec<f64> {
        each!(self, inner => inner.weights())
    }

    fn reweighted(&self, weights: &[f64]) -> Language {
        each!(self, inner => inner.reweighted(weights).into())
    }

    fn expectation(&self, sentences: &[(&[Word], f64)]) -> Expectation {
        each!(self, inner => inner.expectation(sentences))
    }

    fn shared_reader(&self) -> Box<dyn Reader<'static>> {
        each!(self, inner => inner.shared_reader())
    }
}
