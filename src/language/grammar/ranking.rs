//! A grammar's most probable sentences, found without trying its whole lexicon at each place.
//!
//! Words that the grammar treats alike, up to a factor, form a *paradigm*. The search sees only
//! the best word of each, and the others are substituted afterwards. It also counts each
//! nonterminal that is still to come for no more than its best string can be worth.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::reader::Parser;
use super::shape::Shape;
use super::tables::Tables;
use super::termination::finishing_probabilities;
use super::{Grammar, Nonterminal, Rule, Symbol};
use crate::language::wide::Weight;
use crate::language::{ListLimits, Listing, Model, list};
use crate::math;
use crate::text::{Vocabulary, Word};

/// Ratios of weights count as equal if they differ only in this many of their last bits.
const ROUNDING_BITS: u32 = 8;

/// Words that can replace each other, best first, each with the bits that it costs above the best.
type Paradigm = Vec<(Word, f64)>;

/// The `count` most probable sentences, or all if there are fewer.
pub(super) fn most_probable(grammar: &Grammar, count: usize, limits: ListLimits) -> Listing {
    let paradigms = grammar.paradigms();
    let bests = paradigms
        .iter()
        .map(|paradigm| grammar.vocabulary().spelling(paradigm[0].0));
    let vocabulary = Vocabulary::new(bests);
    let mut renamed = vec![None; grammar.vocabulary().size()];
    for (paradigm, word) in paradigms.iter().zip(vocabulary.words()) {
        renamed[paradigm[0].0.index()] = Some(word);
    }
    let rename = |(rule, &weight): (&Rule, &f64)| {
        let symbol = |&symbol: &Symbol| {
            symbol
                .word()
                .map_or(Some(symbol), |word| renamed[word.index()].map(Symbol::Word))
        };
        Some(Rule::new(
            rule.left,
            rule.right.iter().map(symbol).collect::<Option<_>>()?,
            weight,
        ))
    };
    let rules: Vec<_> = grammar
        .shape()
        .rules
        .iter()
        .zip(grammar.probabilities())
        .filter_map(rename)
        .collect();
    let weights: Vec<_> = rules.iter().map(|rule| rule.weight).collect();
    let shape = Shape::new(vocabulary, grammar.names().to_vec(), rules);
    // A bound that is too small for a float would pass for an impossible word.
    let bounds = grammar.bounds_on_one_string();
    let is_safe = |left: usize| bounds[left].is_safe() || !grammar.shape().is_productive(left);
    let outlook = (0..bounds.len()).all(is_safe).then_some(&bounds[..]);
    let tables = Tables::with_outlook(&shape, &weights, outlook);
    let frames = list(
        Box::new(Parser::new(Arc::new(tables))),
        &shape.vocabulary,
        count,
        limits,
    );
    substitute(&frames, &paradigms, count)
}

impl Grammar {
    /// The paradigms of the words in use, in the order of their best words. Two words share one
    /// if each is alone in its rules, and their rules are the same with weights in proportion.
    fn paradigms(&self) -> Vec<Paradigm> {
        let mut contexts = FxHashMap::default();
        let mut uses = vec![BTreeMap::new(); self.vocabulary().size()];
        let rules = self.shape().rules.iter().zip(self.probabilities());
        for (rule, weight) in rules.filter(|(_, weight)| **weight > 0.0) {
            let is_alone = rule.words().count() == 1;
            for word in rule.words() {
                let fresh = contexts.len();
                let context = *contexts
                    .entry((skeleton(rule), (!is_alone).then_some(word)))
                    .or_insert(fresh);
                *uses[word.index()].entry(context).or_insert(0.0) += weight;
            }
        }
        let mut groups = IndexMap::<_, Paradigm, _>::with_hasher(FxBuildHasher);
        for (word, uses) in uses.iter().enumerate() {
            let Some(scale) = uses.values().copied().reduce(f64::max) else {
                continue;
            };
            let ratio = |weight: f64| {
                ((weight / scale).to_bits() + (1 << (ROUNDING_BITS - 1))) >> ROUNDING_BITS
            };
            let profile: Vec<_> = uses
                .iter()
                .map(|(&context, &weight)| (context, ratio(weight)))
                .collect();
            groups
                .entry(profile)
                .or_default()
                .push((Word::new(word), math::bits(scale)));
        }
        let mut paradigms: Vec<_> = groups.into_values().collect();
        for paradigm in &mut paradigms {
            paradigm.sort_by(|first, second| first.1.total_cmp(&second.1));
            let least = paradigm[0].1;
            paradigm.iter_mut().for_each(|(_, bits)| *bits -= least);
        }
        paradigms.sort_by_key(|paradigm| paradigm[0].0);
        paradigms
    }

    /// For each nonterminal, a bound on the probability of any one of its strings. A string can
    /// match only one of the rules that differ in nothing but their words, so the best stands for all.
    fn bounds_on_one_string(&self) -> Vec<f64> {
        let shape = self.shape();
        let (mut totals, mut best) = (FxHashMap::default(), FxHashMap::default());
        for (index, (rule, weight)) in shape.rules.iter().zip(self.probabilities()).enumerate() {
            let total = totals.entry((rule.left, &rule.right)).or_insert(0.0);
            *total += weight;
            let (_, greatest) = best.entry(skeleton(rule)).or_insert((index, 0.0));
            *greatest = total.max(*greatest);
        }
        // The other rules keep their weights, which tells the solver that some weight is lost.
        let (mut weights, mut allowed) = (
            self.probabilities().to_vec(),
            vec![false; shape.rules.len()],
        );
        for &(index, weight) in best.values() {
            (weights[index], allowed[index]) = (weight, weight > 0.0);
        }
        finishing_probabilities(shape, &weights, &allowed)
    }
}

/// A rule with a gap for each word.
fn skeleton(rule: &Rule) -> (Nonterminal, Vec<Option<Nonterminal>>) {
    (
        rule.left,
        rule.right
            .iter()
            .map(|symbol| symbol.nonterminal())
            .collect(),
    )
}

/// A frame with some of its words replaced. They are ordered by their bits.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    /// The bit pattern of a float that is not negative, which sorts as the float does.
    bits: u64,
    frame: usize,
    /// Positions in rising order, each with its word's place in its paradigm.
    changes: Vec<(usize, usize)>,
}

/// The best sentences that substitution makes from the best frames, whose words are paradigms.
fn substitute(frames: &Listing, paradigms: &[Paradigm], count: usize) -> Listing {
    let originals = frames.sentences.iter().enumerate();
    let originals = originals.map(|(frame, (_, bits))| {
        Reverse(Variant {
            bits: bits.abs().to_bits(),
            frame,
            changes: Vec::new(),
        })
    });
    let mut queue: BinaryHeap<_> = originals.collect();
    // A frame that the search did not reach could beat anything worse than the last that it did.
    let worst = frames
        .stopped_by
        .and(frames.sentences.last())
        .map_or(f64::INFINITY, |last| last.1);
    let mut sentences = Vec::new();
    while sentences.len() < count
        && let Some(Reverse(Variant {
            bits,
            frame,
            changes,
        })) = queue.pop()
        && f64::from_bits(bits) <= worst
    {
        let slots = frames.sentences[frame]
            .0
            .iter()
            .map(|word| &paradigms[word.index() - 1]);
        let (mut words, bits): (Vec<_>, _) = (
            slots.clone().map(|paradigm| paradigm[0].0).collect(),
            f64::from_bits(bits),
        );
        let slots: Vec<_> = slots.collect();
        changes
            .iter()
            .for_each(|&(position, place)| words[position] = slots[position][place].0);
        sentences.push((words, bits));
        // Changing only the last changed position or a later one reaches each variant once.
        let (last, last_place) = changes.last().copied().unwrap_or((0, 0));
        for (position, paradigm) in slots.iter().enumerate().skip(last) {
            let place = if position == last { last_place } else { 0 };
            let Some((_, next_bits)) = paradigm.get(place + 1) else {
                continue;
            };
            let kept = changes.iter().copied().filter(|change| change.0 < position);
            let changes = kept.chain([(position, place + 1)]).collect();
            queue.push(Reverse(Variant {
                bits: (bits + (next_bits - paradigm[place].1)).to_bits(),
                frame,
                changes,
            }));
        }
    }
    let stopped_by = frames.stopped_by.filter(|_| sentences.len() < count);
    Listing {
        sentences,
        stopped_by,
    }
}
