//! Cross-serial order, which is nested order with the end of the sentence said backwards.
//!
//! The end is a run of words that no other kind ever follows, such as a cluster of verbs.

use std::collections::BTreeSet;

use super::{Transformation, properties, root_name, start_recurs};
use crate::language::{Grammar, Nonterminal, Piece, Program, Symbol};
use crate::learn::HeardSentence;
use crate::learn::assembly::{Alternative, assemble};
use crate::learn::sets::{Set, close, members, only, set_of};
use crate::text::{Vocabulary, Word};

/// The lengths of the end and of what comes before it must be correlated this much.
const LEAST_CORRELATION: f64 = 0.6;

pub struct Crossing {
    /// The words that make up the end.
    pub late: BTreeSet<Word>,
}

impl Crossing {
    /// The end whose length best follows that of the rest, among those whose order can vary.
    pub fn in_text(sentences: &[HeardSentence]) -> Option<Crossing> {
        let words = sentences
            .iter()
            .flat_map(|sentence| sentence.words.iter().copied());
        let types = Vec::from_iter(BTreeSet::from_iter(words));
        if types.len() > Set::BITS as usize {
            return None;
        }
        let number = |word: Word| types.partition_point(|&other| other < word);
        let mut after = vec![0; types.len()];
        for pair in sentences
            .iter()
            .flat_map(|sentence| sentence.words.windows(2))
        {
            after[number(pair[0])] |= only(number(pair[1]));
        }
        close(&mut after);
        // The words that follow one and never come before it.
        let beyond = |word: usize| {
            set_of(members(after[word]).filter(|&later| after[later] & only(word) == 0))
        };
        let alternates = |word: usize| (after[word] & !beyond(word)).count_ones() > 1;
        let ends = BTreeSet::from_iter((0..types.len()).map(beyond));
        let varied = ends.into_iter().filter(|&end| members(end).any(alternates));
        let crossings = varied.map(|end| Crossing {
            late: members(end).map(|word| types[word]).collect(),
        });
        let scored = crossings.map(|crossing| (crossing.correlation(sentences), crossing));
        let likely = scored.filter(|(correlation, _)| *correlation >= LEAST_CORRELATION);
        Some(likely.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }

    /// Where the end of a sentence begins.
    fn turn(&self, sentence: &[Word]) -> usize {
        sentence
            .iter()
            .take_while(|word| !self.late.contains(word))
            .count()
    }

    fn correlation(&self, sentences: &[HeardSentence]) -> f64 {
        let lengths = |sentence: &HeardSentence| {
            let turn = self.turn(sentence.words);
            [turn as f64, (sentence.words.len() - turn) as f64]
        };
        let lengths: Vec<[f64; 2]> = sentences.iter().map(lengths).collect();
        let sum = |term: &dyn Fn(&[f64; 2]) -> f64| lengths.iter().map(term).sum::<f64>();
        let covariance = |a: usize, b: usize| {
            sum(&|both| both[a] * both[b])
                - sum(&|both| both[a]) * sum(&|both| both[b]) / lengths.len() as f64
        };
        covariance(0, 1) / (covariance(0, 0) * covariance(1, 1)).sqrt()
    }

    /// Whether a symbol can say early words, and late ones.
    fn sides(&self, symbol: Symbol, known: &[[bool; 2]]) -> [bool; 2] {
        match symbol {
            Symbol::Word(word) => [!self.late.contains(&word), self.late.contains(&word)],
            Symbol::Nonterminal(nonterminal) => known[nonterminal.index()],
        }
    }

    /// The early words of a right side in their order, and its late ones in the other.
    fn strings(&self, right: &[Symbol], known: &[[bool; 2]]) -> [Vec<Piece>; 2] {
        let [mut early, mut late] = [Vec::new(), Vec::new()];
        for (place, &symbol) in right.iter().enumerate() {
            let [has_early, has_late] = self.sides(symbol, known);
            early.extend(has_early.then_some(Piece {
                place,
                component: 0,
            }));
            late.extend(has_late.then_some(Piece {
                place,
                component: usize::from(has_early),
            }));
        }
        late.reverse();
        [early, late]
    }
}

impl Transformation for Crossing {
    fn vocabulary(&self, heard: &Vocabulary) -> Vocabulary {
        heard.clone()
    }

    fn undo(&self, sentence: &[Word]) -> Vec<Word> {
        let mut nested = sentence.to_vec();
        nested[self.turn(sentence)..].reverse();
        nested
    }

    /// A nonterminal has a string for each kind of word that it can say.
    fn apply(&self, grammar: &Grammar, heard: &Vocabulary) -> Option<Program> {
        let known = properties(grammar, |right, known| {
            [0, 1].map(|side| right.iter().any(|&symbol| self.sides(symbol, known)[side]))
        });
        let root = Nonterminal::new(grammar.names().len());
        let start = if start_recurs(grammar) {
            root
        } else {
            Nonterminal::START
        };
        let alternative = |left: Nonterminal, right: Vec<Symbol>, weight| {
            let both = self.strings(&right, &known);
            let strings = match left == start {
                true => vec![both.concat()],
                false => (both.into_iter().zip(known[left.index()]))
                    .filter_map(|(string, is_said)| is_said.then_some(string))
                    .collect(),
            };
            Alternative {
                right,
                strings,
                weight,
            }
        };
        let alternatives = |left| match left == root {
            true => vec![alternative(
                root,
                vec![Symbol::Nonterminal(Nonterminal::START)],
                1.0,
            )],
            false => (grammar.rules_of(left).iter())
                .map(|rule| alternative(left, rule.right.clone(), rule.weight))
                .collect(),
        };
        let name = |old: Nonterminal, _| {
            grammar
                .names()
                .get(old.index())
                .cloned()
                .unwrap_or_else(|| root_name(grammar))
        };
        assemble(start, alternatives, name, heard)
    }
}
