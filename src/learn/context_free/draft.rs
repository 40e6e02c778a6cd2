//! Grammars as the search holds them: no empty rules, no unary cycles, and a count for each rule.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::language::{Nonterminal, Symbol};
use crate::learn::sets::{Set, close, members, only, set_of};
use crate::text::Word;

/// The most nonterminals a draft may have, so that a set of them is one machine integer.
pub const MOST_NONTERMINALS: usize = Set::BITS as usize;

/// A nonterminal or a word as one small number, nonterminals first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Token(u32);

impl Token {
    #[inline]
    pub fn nonterminal(index: usize) -> Token {
        Token(index as u32)
    }

    #[inline]
    pub fn word(word: Word) -> Token {
        Token((MOST_NONTERMINALS + word.index()) as u32)
    }

    /// Its place in a table of all tokens.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn as_nonterminal(self) -> Option<usize> {
        (self.index() < MOST_NONTERMINALS).then_some(self.index())
    }

    #[inline]
    pub fn as_word(self) -> Option<Word> {
        self.index().checked_sub(MOST_NONTERMINALS).map(Word::new)
    }
}

impl From<Token> for Symbol {
    #[inline]
    fn from(token: Token) -> Symbol {
        match token.as_word() {
            Some(word) => Symbol::Word(word),
            None => Symbol::Nonterminal(Nonterminal::new(token.index())),
        }
    }
}

/// A quick hash that is the same on every machine.
#[inline]
pub fn hash(numbers: impl Iterator<Item = u64>) -> u64 {
    numbers.fold(0x243f_6a88_85a3_08d3, |hash: u64, number| {
        let mixed = (hash ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 29)
    })
}

/// A right side, or a stretch of one.
pub type Phrase = SmallVec<[Token; 6]>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub left: usize,
    pub right: Phrase,
    /// How often the text is thought to use it.
    pub count: f64,
}

impl Rule {
    pub fn new(left: usize, right: &[Token], count: f64) -> Rule {
        Rule {
            left,
            right: Phrase::from_slice(right),
            count,
        }
    }

    /// The nonterminals on its right side, in order.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.right.iter().filter_map(|token| token.as_nonterminal())
    }

    /// Its right side, if that is one nonterminal.
    pub fn unary(&self) -> Option<usize> {
        match self.right[..] {
            [only] => only.as_nonterminal(),
            _ => None,
        }
    }

    /// The set of the nonterminals on its right side.
    pub fn needs(&self) -> Set {
        set_of(self.children())
    }
}

/// Distinct rules in sorted order, all useful, over nonterminals numbered from the start, 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Rule>", into = "Vec<Rule>")]
pub struct Draft {
    rules: Vec<Rule>,
}

impl Draft {
    /// Merges unary cycles and repeated rules, and drops what no sentence can use.
    pub fn new(mut rules: Vec<Rule>) -> Draft {
        rules.retain(|rule| rule.left < MOST_NONTERMINALS && !rule.right.is_empty());
        keep_useful(&mut rules);
        let names = names_without_cycles(&rules);
        for rule in &mut rules {
            rule.left = names[rule.left];
            for token in rule
                .right
                .iter_mut()
                .filter(|token| token.as_nonterminal().is_some())
            {
                *token = Token::nonterminal(names[token.index()]);
            }
        }
        rules.retain(|rule| rule.unary() != Some(rule.left));
        rules.sort_by(|a, b| (a.left, &a.right).cmp(&(b.left, &b.right)));
        rules.dedup_by(|later, kept| {
            let same = later.left == kept.left && later.right == kept.right;
            if same {
                kept.count += later.count;
            }
            same
        });
        Draft { rules }
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The rules of each nonterminal in turn.
    pub fn groups(&self) -> impl Iterator<Item = &[Rule]> {
        self.rules.chunk_by(|a, b| a.left == b.left)
    }

    pub fn nonterminals(&self) -> usize {
        self.rules.last().map_or(0, |rule| rule.left + 1)
    }

    /// Whether it has rules, and only words of a vocabulary of this size.
    pub fn fits(&self, vocabulary: usize) -> bool {
        let known = |word: Word| (1..vocabulary).contains(&word.index());
        !self.rules.is_empty() && self.words().all(known)
    }

    /// Each word on a right side, as often as it stands there.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        let tokens = self.rules.iter().flat_map(|rule| &rule.right);
        tokens.filter_map(|token| token.as_word())
    }

    /// How many different words it has.
    pub fn types(&self) -> usize {
        self.words().collect::<FxHashSet<_>>().len()
    }

    /// The number of symbols in its rules, left sides included.
    pub fn size(&self) -> usize {
        self.rules.iter().map(|rule| rule.right.len() + 1).sum()
    }

    /// The same rules with other counts, less those whose count is 0.
    pub fn recounted(&self, counts: &[f64]) -> Draft {
        let counted = self
            .rules
            .iter()
            .zip(counts)
            .filter(|&(_, &count)| count > 0.0);
        Draft::new(
            counted
                .map(|(rule, &count)| Rule {
                    count,
                    ..rule.clone()
                })
                .collect(),
        )
    }

    /// Each rule's probability, in proportion to `weigh(its count)` among its alternatives.
    pub fn weights(&self, counts: &[f64], weigh: impl Fn(f64) -> f64) -> Vec<f64> {
        let mut weights: Vec<f64> = counts.iter().map(|&count| weigh(count)).collect();
        let mut rest = weights.as_mut_slice();
        for group in self.groups() {
            let alternatives;
            (alternatives, rest) = rest.split_at_mut(group.len());
            let total: f64 = alternatives.iter().sum();
            alternatives
                .iter_mut()
                .filter(|_| total > 0.0)
                .for_each(|weight| *weight /= total);
        }
        weights
    }

    /// Each rule's probability by its own count, smoothed so that none is 0.
    pub fn mean_weights(&self) -> Vec<f64> {
        self.weights(&self.counts(), |count| count + 0.1)
    }

    pub fn counts(&self) -> Vec<f64> {
        self.rules.iter().map(|rule| rule.count).collect()
    }

    /// A hash of each rule that knows a nonterminal only by its numbers of rules and uses, and so
    /// survives renumbering.
    pub fn colors(&self) -> Vec<u64> {
        let mut traits = [0_u64; MOST_NONTERMINALS];
        traits[0] = 1 << 60;
        for rule in &self.rules {
            traits[rule.left] += 1 << 40;
            rule.children().for_each(|child| traits[child] += 1 << 24);
        }
        let color = |token: &Token| {
            traits
                .get(token.index())
                .copied()
                .unwrap_or(token.index() as u64)
        };
        self.rules
            .iter()
            .map(|rule| {
                hash(
                    [traits[rule.left]]
                        .into_iter()
                        .chain(rule.right.iter().map(color)),
                )
            })
            .collect()
    }

    /// A hash of its structure that survives renumbering.
    pub fn signature(&self) -> u64 {
        self.colors().into_iter().fold(0, u64::wrapping_add)
    }

    /// The nonterminals, each after all that it rewrites to by unary rules.
    pub fn unary_order(&self) -> Vec<usize> {
        let below = unary_closure(&self.rules, self.nonterminals());
        let mut order: Vec<usize> = (0..below.len()).collect();
        order.sort_by_key(|&nonterminal| below[nonterminal].count_ones());
        order
    }
}

impl From<Vec<Rule>> for Draft {
    fn from(rules: Vec<Rule>) -> Draft {
        Draft::new(rules)
    }
}

impl From<Draft> for Vec<Rule> {
    fn from(draft: Draft) -> Vec<Rule> {
        draft.rules
    }
}

/// Keeps the rules that can finish and that the start can reach.
fn keep_useful(rules: &mut Vec<Rule>) {
    let needs: Vec<(Set, Set)> = rules
        .iter()
        .map(|rule| (only(rule.left), rule.needs()))
        .collect();
    let productive = least_fixed_point(0, |set| {
        needs.iter().rev().fold(
            set,
            |set, &(left, right)| if right & !set == 0 { set | left } else { set },
        )
    });
    let usable = |set: Set, (left, right): (Set, Set)| left & set != 0 && right & !productive == 0;
    let reachable = least_fixed_point(only(0), |set| {
        needs.iter().fold(
            set,
            |set, &rule| if usable(set, rule) { set | rule.1 } else { set },
        )
    });
    rules.retain(|rule| usable(reachable, (only(rule.left), rule.needs())));
}

fn least_fixed_point(mut set: Set, grow: impl Fn(Set) -> Set) -> Set {
    loop {
        let grown = grow(set);
        if grown == set {
            return set;
        }
        set = grown;
    }
}

fn unary_closure(rules: &[Rule], nonterminals: usize) -> Vec<Set> {
    let mut below = vec![0; nonterminals];
    for rule in rules {
        below[rule.left] |= rule.unary().map_or(0, only);
    }
    close(&mut below);
    below
}

/// Consecutive numbers for the nonterminals that have rules, one for all on a unary cycle.
fn names_without_cycles(rules: &[Rule]) -> [usize; MOST_NONTERMINALS] {
    let present = set_of(rules.iter().map(|rule| rule.left));
    let below = unary_closure(rules, members(present).last().map_or(0, |last| last + 1));
    let (mut names, mut used) = ([0; MOST_NONTERMINALS], 0);
    for nonterminal in members(present) {
        let earliest =
            members(below[nonterminal]).find(|&other| below[other] & only(nonterminal) != 0);
        names[nonterminal] = match earliest {
            Some(earlier) if earlier < nonterminal => names[earlier],
            _ => {
                used += 1;
                used - 1
            }
        };
    }
    names
}
