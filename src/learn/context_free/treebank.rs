//! The likeliest parse of each sentence, and the grammars that can be read off relabelled parses.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::draft::{Draft, MOST_NONTERMINALS, Phrase, Rule, Token};
use super::forest::Forest;
use crate::math;

/// A subtree. Equal subtrees are stored once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tree {
    pub rule: usize,
    pub children: SmallVec<[u32; 4]>,
}

pub struct Treebank {
    pub draft: Draft,
    /// Each subtree after its children, with how often it is a whole sentence.
    pub trees: Vec<(Tree, f64)>,
}

/// One of the nonterminals on the right side of a rule, counted from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub rule: usize,
    pub child: usize,
}

#[derive(Clone, Copy)]
pub struct Constituent {
    pub token: Token,
    pub start: usize,
    pub end: usize,
}

/// What becomes of a subtree.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Kept,
    /// It is labelled with a new nonterminal.
    Copied,
    /// Its children join its parent's.
    Spliced,
}

/// A subtree about to meet its [`Fate`].
#[derive(Clone, Copy)]
pub struct Branch {
    pub place: Place,
    pub nonterminal: usize,
    pub under_copy: bool,
}

impl Treebank {
    pub fn new(draft: &Draft, forest: &Forest) -> Treebank {
        let mut trees: IndexMap<Tree, f64, FxBuildHasher> = IndexMap::default();
        let arities: Vec<usize> = draft
            .rules()
            .iter()
            .map(|rule| rule.children().count())
            .collect();
        let mut stack: Vec<u32> = Vec::new();
        forest.best_derivations(&draft.mean_weights(), |count, derivation| {
            for &rule in derivation.iter().rev() {
                let children = stack
                    .drain(stack.len() - arities[rule as usize]..)
                    .rev()
                    .collect();
                let entry = trees.entry(Tree {
                    rule: rule as usize,
                    children,
                });
                stack.push(entry.index() as u32);
                entry.or_default();
            }
            stack
                .drain(..)
                .for_each(|root| trees[root as usize] += count);
        });
        Treebank {
            draft: draft.clone(),
            trees: trees.into_iter().collect(),
        }
    }

    /// How often each subtree occurs.
    pub fn counts(&self) -> Vec<f64> {
        let mut counts: Vec<f64> = self.trees.iter().map(|&(_, roots)| roots).collect();
        for (number, (tree, _)) in self.trees.iter().enumerate().rev() {
            tree.children
                .iter()
                .for_each(|&child| counts[child as usize] += counts[number]);
        }
        counts
    }

    /// The grammar of the parses after each subtree has met its fate.
    pub fn read_off(&self, fate: impl Fn(Branch) -> Fate) -> Draft {
        let copy = self.draft.nonterminals().min(MOST_NONTERMINALS - 1);
        let mut counts: Vec<[f64; 2]> = self.trees.iter().map(|&(_, roots)| [roots, 0.0]).collect();
        let mut rules: IndexMap<(usize, Phrase), f64, FxBuildHasher> = IndexMap::default();
        for (number, (tree, _)) in self.trees.iter().enumerate().rev() {
            for (copied, count) in [false, true]
                .into_iter()
                .zip(counts[number])
                .filter(|&(_, count)| count > 0.0)
            {
                let mut right = Phrase::new();
                self.spell(tree, copied, &fate, &mut |token, child| {
                    let Some((child, copied)) = child else {
                        return right.push(token);
                    };
                    counts[child][usize::from(copied)] += count;
                    right.push(if copied {
                        Token::nonterminal(copy)
                    } else {
                        token
                    });
                });
                *rules
                    .entry((
                        if copied {
                            copy
                        } else {
                            self.draft.rules()[tree.rule].left
                        },
                        right,
                    ))
                    .or_default() += count;
            }
        }
        Draft::new(
            rules
                .into_iter()
                .map(|((left, right), count)| Rule { left, right, count })
                .collect(),
        )
    }

    /// Emits each symbol that remains under `tree`, with its subtree and whether that is copied.
    fn spell(
        &self,
        tree: &Tree,
        under_copy: bool,
        fate: &impl Fn(Branch) -> Fate,
        emit: &mut impl FnMut(Token, Option<(usize, bool)>),
    ) {
        let mut children = tree.children.iter().enumerate();
        for &token in &self.draft.rules()[tree.rule].right {
            let Some((nonterminal, (child, &number))) = token
                .as_nonterminal()
                .and_then(|nonterminal| Some((nonterminal, children.next()?)))
            else {
                emit(token, None);
                continue;
            };
            let (subtree, _) = &self.trees[number as usize];
            match fate(Branch {
                place: Place {
                    rule: tree.rule,
                    child,
                },
                nonterminal,
                under_copy,
            }) {
                Fate::Spliced => self.spell(subtree, under_copy, fate, emit),
                fate => emit(token, Some((number as usize, fate == Fate::Copied))),
            }
        }
    }

    /// Every word and subtree of one parse, with the positions at which it starts and ends.
    pub fn constituents(&self, tree: usize) -> Vec<Constituent> {
        let mut found = Vec::new();
        self.collect(tree, 0, &mut found);
        found
    }

    fn collect(&self, tree: usize, start: usize, found: &mut Vec<Constituent>) -> usize {
        let Tree { rule, children } = &self.trees[tree].0;
        let (rule, mut children, mut end) = (&self.draft.rules()[*rule], children.iter(), start);
        for &token in &rule.right {
            end = match token.as_nonterminal().and_then(|_| children.next()) {
                Some(&child) => self.collect(child as usize, end, found),
                None => {
                    found.push(Constituent {
                        token,
                        start: end,
                        end: end + 1,
                    });
                    end + 1
                }
            };
        }
        found.push(Constituent {
            token: Token::nonterminal(rule.left),
            start,
            end,
        });
        end
    }

    /// Each place, with the bits that knowing it would save on the choice of the rule below it.
    pub fn telling_places(&self) -> Vec<(Place, f64)> {
        let mut joint: IndexMap<(Place, usize), f64, FxBuildHasher> = IndexMap::default();
        let mut totals = vec![0.0; self.draft.rules().len()];
        for ((tree, _), count) in self.trees.iter().zip(self.counts()) {
            totals[tree.rule] += count;
            for (child, &subtree) in tree.children.iter().enumerate() {
                *joint
                    .entry((
                        Place {
                            rule: tree.rule,
                            child,
                        },
                        self.trees[subtree as usize].0.rule,
                    ))
                    .or_default() += count;
            }
        }
        let weights = self.draft.mean_weights();
        let mut savings: IndexMap<Place, f64, FxBuildHasher> = IndexMap::default();
        for ((place, rule), count) in joint {
            *savings.entry(place).or_default() +=
                count * math::bits(weights[rule] * totals[place.rule] / count);
        }
        savings
            .into_iter()
            .map(|(place, bits)| (place, bits.max(0.0)))
            .collect()
    }
}
