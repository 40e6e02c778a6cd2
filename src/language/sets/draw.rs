//! Random sentences of chosen lengths, to try where there are too many to try them all.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashMap;

use super::{NormalForm, SentenceSet};
use crate::language::{MAX_SENTENCE_WORDS, Structure};
use crate::random::Random;
use crate::text::Word;

/// A language that is not context-free can only be sampled.
const WEIGHTINGS: usize = 100;
const SAMPLES_PER_WEIGHTING: usize = 30;
const SHAKE_BITS: f64 = 6.0;

/// At most `count` sentences of a set, spread over these lengths, shortest first.
pub fn draw(
    set: &SentenceSet,
    lengths: RangeInclusive<usize>,
    count: usize,
    random: &mut Random,
) -> Vec<Vec<Word>> {
    let mut sentences = match set.normal_form() {
        Some(grammar) => derived(grammar, lengths, count, random),
        None => {
            let mut all = samples(set, *lengths.end(), random);
            all.retain(|sentence| lengths.contains(&sentence.len()));
            let stride = all.len().div_ceil(count).max(1);
            all.into_iter().rev().step_by(stride).collect()
        }
    };
    sentences.retain(|sentence| set.allows_length(sentence.len()));
    sort(&mut sentences);
    sentences
}

fn derived(
    grammar: &NormalForm,
    lengths: RangeInclusive<usize>,
    count: usize,
    random: &mut Random,
) -> Vec<Vec<Word>> {
    let mut deriver = Deriver {
        grammar,
        periods: grammar.periods(),
        possible: FxHashMap::default(),
    };
    let lengths: Vec<_> = lengths
        .filter(|&length| deriver.can_derive(0, length))
        .collect();
    let sentence = |index: usize| {
        let &length = lengths.iter().nth_back(index * lengths.len() / count)?;
        let mut sentence = Vec::new();
        deriver.derive(0, length, &mut sentence, random);
        Some(sentence)
    };
    (0..count).filter_map(sentence).collect()
}

/// Samples under random weights, some of which favour recursion far more than the written ones.
fn samples(set: &SentenceSet, max_words: usize, random: &mut Random) -> Vec<Vec<Word>> {
    let mut sentences = Vec::new();
    for language in set.0.languages.iter().cycle().take(WEIGHTINGS) {
        let mut shaken = |old: &f64| old * libm::exp2(random.random_range(-SHAKE_BITS..SHAKE_BITS));
        let language =
            language.reweighted(&Vec::from_iter(language.weights().iter().map(&mut shaken)));
        sentences
            .extend((0..SAMPLES_PER_WEIGHTING).filter_map(|_| language.sample(random, max_words)));
    }
    sort(&mut sentences);
    sentences
}

fn sort(sentences: &mut Vec<Vec<Word>>) {
    sentences.sort_by(|first, second| (first.len(), first).cmp(&(second.len(), second)));
    sentences.dedup();
}

/// A sentence of more than `bound` words from a set that has no bound of its own.
pub fn longer_than(set: &SentenceSet, bound: usize, random: &mut Random) -> Option<Vec<Word>> {
    match set.normal_form() {
        _ if bound > MAX_SENTENCE_WORDS => None,
        Some(grammar) => grammar.sentence_longer_than(bound),
        None => samples(set, 4 * bound + 100, random)
            .into_iter()
            .find(|it| it.len() > bound),
    }
}

struct Deriver<'a> {
    grammar: &'a NormalForm,
    periods: Vec<usize>,
    possible: FxHashMap<(usize, usize), bool>,
}

impl Deriver<'_> {
    fn can_derive(&mut self, left: usize, length: usize) -> bool {
        let grammar = self.grammar;
        if length == 1 {
            return !grammar.rules[left].words.is_empty();
        }
        if !self.fits_period(left, length) {
            return false;
        }
        if let Some(&known) = self.possible.get(&(left, length)) {
            return known;
        }
        let possible = grammar.rules[left].pairs.iter().any(|&pair| {
            let mut splits = grammar.second_lengths(pair, length);
            splits.any(|second| self.can_split(pair, length, second))
        });
        self.possible.insert((left, length), possible);
        possible
    }

    /// Proving a length impossible otherwise takes every rule and every split.
    fn fits_period(&self, left: usize, length: usize) -> bool {
        let beyond = length.checked_sub(self.grammar.shortest(left));
        beyond.is_some_and(|beyond| beyond.is_multiple_of(self.periods[left]))
    }

    fn can_split(&mut self, pair: [usize; 2], length: usize, second: usize) -> bool {
        self.can_derive(pair[0], length - second) && self.can_derive(pair[1], second)
    }

    /// Appends a string of a length that the nonterminal can derive.
    fn derive(&mut self, left: usize, length: usize, words: &mut Vec<Word>, random: &mut Random) {
        let own = &self.grammar.rules[left];
        if length == 1 {
            return words.extend(own.words.choose(random));
        }
        let (before, after) = own.pairs.split_at(random.random_range(0..own.pairs.len()));
        for &pair in after.iter().chain(before) {
            let mut splits: Vec<_> = self.grammar.second_lengths(pair, length).collect();
            splits.shuffle(random);
            if let Some(&second) = splits.iter().find(|&&it| self.can_split(pair, length, it)) {
                self.derive(pair[0], length - second, words, random);
                return self.derive(pair[1], second, words, random);
            }
        }
    }
}
