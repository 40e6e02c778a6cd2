//! Searching a large vocabulary through its word classes.
//!
//! A small sample shows few of a thousand words, but it shows all of their classes.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::draft::{Draft, MOST_NONTERMINALS, Rule, Token};
use super::sample::Sample;
use crate::learn::clustering::cluster;
use crate::learn::{HeardSentence, Work};
use crate::math;
use crate::text::Word;

/// Only this many words are clustered, which is plenty for a few dozen classes.
const MOST_WORDS: f64 = 400_000.0;

/// A nonterminal with this share of a class is offered its new words.
const LEAST_SHARE: f64 = 0.05;

/// A class for each word. In a text over classes, class c is the word with index c.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lexicon {
    classes: Vec<u8>,
}

/// A sample with each word replaced by its class.
pub struct ClassText {
    /// Each distinct sentence's count and escape bits.
    sentences: IndexMap<Vec<Word>, (f64, f64), FxBuildHasher>,
    classes: usize,
}

impl Lexicon {
    pub fn new(sample: &Sample, work: &mut Work) -> Lexicon {
        let share = (MOST_WORDS / sample.heard_words()).min(1.0);
        let mut text = Vec::new();
        for sentence in &sample.sentences {
            for _ in 0..(sentence.count * share).ceil() as usize {
                text.extend(sentence.words.iter().chain([&Word::END]));
            }
        }
        work.spend(text.len() as f64 * 300.0 + sample.vocabulary as f64 * 100_000.0);
        Lexicon {
            classes: cluster(sample.vocabulary, &text),
        }
    }

    pub fn fits(&self, vocabulary: usize) -> bool {
        self.classes.len() == vocabulary
    }

    fn class(&self, word: Word) -> Word {
        Word::new(usize::from(self.classes[word.index()]).max(1))
    }

    pub fn translate(&self, sample: &Sample) -> ClassText {
        let mut sentences = IndexMap::<_, (f64, f64), _>::default();
        for sentence in &sample.sentences {
            let (count, escape_bits) = sentences
                .entry(
                    sentence
                        .words
                        .iter()
                        .map(|&word| self.class(word))
                        .collect(),
                )
                .or_default();
            *count += sentence.count;
            *escape_bits += sentence.escape_bits;
        }
        ClassText {
            sentences,
            classes: 1 + usize::from(self.classes.iter().copied().fold(1, u8::max)),
        }
    }

    /// What the words of `sample` cost once their classes are known, under the best weights.
    pub fn word_bits(&self, sample: &Sample) -> f64 {
        let counts = self.counts(sample);
        let mut totals = [0.0; 1 + u8::MAX as usize];
        let words = sample.word_types();
        words
            .iter()
            .for_each(|&word| totals[self.class(word).index()] += counts[word.index()]);
        words
            .iter()
            .map(|&word| {
                counts[word.index()]
                    * math::bits(counts[word.index()] / totals[self.class(word).index()])
            })
            .sum()
    }

    fn counts(&self, sample: &Sample) -> Vec<f64> {
        let mut counts = vec![0.0; self.classes.len()];
        for sentence in &sample.sentences {
            sentence
                .words
                .iter()
                .for_each(|word| counts[word.index()] += sentence.count);
        }
        counts
    }

    /// Gives each word that a draft lacks to the nonterminals that hold much of its class.
    pub fn extend(&self, draft: &Draft, sample: &Sample) -> Draft {
        let mut known = vec![false; self.classes.len()];
        let mut holders: IndexMap<Word, IndexMap<usize, f64>, FxBuildHasher> = IndexMap::default();
        draft.words().for_each(|word| known[word.index()] = true);
        for rule in draft.rules() {
            if let Some(word) = rule.right[0].as_word().filter(|_| rule.right.len() == 1) {
                *holders
                    .entry(self.class(word))
                    .or_default()
                    .entry(rule.left)
                    .or_default() += 1.0;
            }
        }
        let mut rules = draft.rules().to_vec();
        for word in sample
            .word_types()
            .into_iter()
            .filter(|word| !known[word.index()])
        {
            let Some(holders) = holders.get(&self.class(word)) else {
                continue;
            };
            let total: f64 = holders.values().sum();
            let likely = holders
                .iter()
                .filter(|&(_, &held)| held >= LEAST_SHARE * total);
            rules.extend(
                likely.map(|(&left, held)| Rule::new(left, &[Token::word(word)], held / total)),
            );
        }
        Draft::new(rules)
    }

    /// A draft over classes as one over the words of `sample`, if it has room for the classes.
    pub fn spell_out(&self, draft: &Draft, sample: &Sample) -> Option<Draft> {
        let counts = self.counts(sample);
        let mut named: IndexMap<Word, f64, FxBuildHasher> = IndexMap::default();
        let mut rules = draft.rules().to_vec();
        for Rule { right, count, .. } in &mut rules {
            for token in right.iter_mut() {
                let Some(class) = token.as_word() else {
                    continue;
                };
                let entry = named.entry(class);
                *token = Token::nonterminal(
                    Some(draft.nonterminals() + entry.index())
                        .filter(|&name| name < MOST_NONTERMINALS)?,
                );
                *entry.or_default() += *count;
            }
        }
        for word in sample.word_types() {
            let name = named
                .get_index_of(&self.class(word))
                .map(|index| draft.nonterminals() + index);
            rules.extend(
                name.map(|name| Rule::new(name, &[Token::word(word)], counts[word.index()])),
            );
        }
        Some(Draft::new(rules))
    }
}

impl ClassText {
    pub fn sample(&self) -> Sample<'_> {
        let heard = self
            .sentences
            .iter()
            .map(|(words, &(count, escape_bits))| HeardSentence {
                words,
                count,
                escape_bits,
            });
        Sample::new(heard, self.classes)
    }
}
