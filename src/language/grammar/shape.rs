//! All that a grammar shares with its reweighted copies.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::network::Network;
use super::{Rule, Symbol};
use crate::language::components::Components;
use crate::language::lists::Lists;
use crate::text::Vocabulary;

#[derive(Debug)]
pub(super) struct Shape {
    pub vocabulary: Vocabulary,
    pub names: Vec<String>,
    /// Sorted by left side. Of their weights, only which are zero matters here.
    pub rules: Vec<Rule>,
    starts: Vec<usize>,
    /// By rule: whether it has weight and derives some string.
    pub usable: Vec<bool>,
    /// By rule: whether it has weight and derives the empty string.
    pub erasable: Vec<bool>,
    /// By nonterminal: whether it derives the empty string.
    pub nullable: Vec<bool>,
    /// By nonterminal: whether it derives a string that is not empty.
    pub audible: Vec<bool>,
    /// The groups of nonterminals that derive each other, with those they need coming first.
    pub recursion: Components,
    network: OnceLock<Arc<Network>>,
}

impl Shape {
    pub fn new(vocabulary: Vocabulary, names: Vec<String>, rules: Vec<Rule>) -> Shape {
        let count = names.len();
        let starts = (0..=count).map(|left| rules.partition_point(|rule| rule.left.index() < left));
        let mentions = rules.iter().enumerate();
        let mentions =
            mentions.flat_map(|(index, rule)| rule.children().map(move |child| (child, index)));
        let spread = Spread {
            rules: &rules,
            mentions: Lists::new(count, mentions),
            count,
        };

        let (usable, _) =
            spread.run(|_, rule| (rule.weight > 0.0).then(|| rule.children().count()));
        let (erasable, nullable) =
            spread.run(|index, rule| usable[index].then_some(rule.right.len()));
        let (_, audible) = spread
            .run(|index, rule| usable[index].then(|| usize::from(rule.words().next().is_none())));
        let needs = rules.iter().zip(&usable).filter(|(_, usable)| **usable);
        let needs =
            needs.flat_map(|(rule, _)| rule.children().map(|child| (rule.left.index(), child)));
        Shape {
            recursion: Components::new(count, needs),
            starts: starts.collect(),
            network: OnceLock::new(),
            vocabulary,
            names,
            rules,
            usable,
            erasable,
            nullable,
            audible,
        }
    }

    /// The indices of the rules with this left side.
    pub fn rules_of(&self, left: usize) -> Range<usize> {
        self.starts[left]..self.starts[left + 1]
    }

    pub fn is_productive(&self, nonterminal: usize) -> bool {
        self.nullable[nonterminal] || self.audible[nonterminal]
    }

    pub fn is_nullable(&self, symbol: Symbol) -> bool {
        symbol
            .nonterminal()
            .is_some_and(|symbol| self.nullable[symbol.index()])
    }

    pub fn is_audible(&self, symbol: Symbol) -> bool {
        symbol
            .nonterminal()
            .is_none_or(|symbol| self.audible[symbol.index()])
    }

    pub fn network(&self) -> &Arc<Network> {
        self.network.get_or_init(|| Arc::new(Network::new(self)))
    }
}

/// Spreads a property from right sides to left sides, in linear time.
struct Spread<'a> {
    rules: &'a [Rule],
    mentions: Lists<usize>,
    count: usize,
}

impl Spread<'_> {
    /// Which rules and which nonterminals get the property. `needed` says how many of a rule's
    /// symbols must be nonterminals that have it, if the rule can get it at all.
    fn run(&self, needed: impl Fn(usize, &Rule) -> Option<usize>) -> (Vec<bool>, Vec<bool>) {
        let rules = self.rules.iter().enumerate();
        let mut missing: Vec<_> = rules
            .map(|(index, rule)| needed(index, rule).unwrap_or(usize::MAX))
            .collect();
        let mut ready: Vec<_> = (0..missing.len())
            .filter(|&rule| missing[rule] == 0)
            .collect();
        let mut holds = vec![false; self.count];
        while let Some(rule) = ready.pop() {
            let left = self.rules[rule].left.index();
            if std::mem::replace(&mut holds[left], true) {
                continue;
            }
            for &parent in &self.mentions[left] {
                if missing[parent] == 1 {
                    ready.push(parent);
                }
                missing[parent] = missing[parent].saturating_sub(1);
            }
        }
        (missing.iter().map(|&missing| missing == 0).collect(), holds)
    }
}
