//! Grammars and automata with exact inference.

mod automaton;
mod chain;
pub mod closure;
mod components;
mod error;
mod formalism;
mod grammar;
mod linear;
mod list;
mod lists;
pub mod machine;
mod omega;
mod predictor;
mod program;
mod sample;
mod score;
pub mod sets;
mod source;
mod structure;
mod toll;
mod wide;

pub use automaton::{
    Automaton, AutomatonError, Dfa, MAX_ARCS, State, Step, TooManyStates, Transition,
};
pub use chain::{Chain, MAX_TOPICS};
pub use error::{LanguageError, MAX_SENTENCE_WORDS, TooLong};
pub use formalism::Language;
pub use grammar::{
    Forest, Grammar, MAX_LENGTH_BOUND, MAX_RULE_LENGTH, MAX_RULES, Nonterminal, Rule, Symbol,
};
pub use list::{Limit, ListLimits, Listing, list};
pub use omega::{Acceptance, Marks, OmegaAutomaton};
pub use predictor::{Model, Predictor, Reader};
pub use program::{Layout, MASS_LEFT_OUT, MAX_BAGS, MAX_COMPONENTS, Piece, Program};
pub use sample::sample;
pub use score::{score, score_within};
pub use source::Source;
pub use structure::{Expectation, Structure};
pub use toll::TooCostly;
