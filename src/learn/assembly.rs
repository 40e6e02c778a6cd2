//! Making a tuple grammar of the rules that its start can reach.

use indexmap::IndexSet;

use crate::language::{Grammar, Layout, Nonterminal, Piece, Program, Rule, Symbol};
use crate::text::Vocabulary;

/// A rule of a tuple grammar, without its left side.
pub struct Alternative {
    pub right: Vec<Symbol>,
    pub strings: Vec<Vec<Piece>>,
    pub weight: f64,
}

/// Numbers the nonterminals in the order in which `start` leads to them. `name` is given each
/// one's old number and its new one.
pub fn assemble(
    start: Nonterminal,
    alternatives: impl Fn(Nonterminal) -> Vec<Alternative>,
    name: impl Fn(Nonterminal, usize) -> String,
    vocabulary: &Vocabulary,
) -> Option<Program> {
    let mut order = IndexSet::from([start]);
    let (mut rules, mut layout, mut names) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(&old) = order.get_index(names.len()) {
        for mut alternative in alternatives(old) {
            for symbol in &mut alternative.right {
                if let Symbol::Nonterminal(child) = symbol {
                    *child = Nonterminal::new(order.insert_full(*child).0);
                }
            }
            let left = Nonterminal::new(names.len());
            rules.push(Rule::new(left, alternative.right, alternative.weight));
            layout.push(alternative.strings);
        }
        names.push(name(old, names.len()));
    }
    let skeleton = Grammar::new(vocabulary.clone(), names, rules).ok()?;
    Program::new(skeleton, Layout::Tuples(layout)).ok()
}
