//! Reduplication: some sentences are said over again, perhaps with a word or two in between.
//!
//! Before the transformation such a sentence is said once, after a mark. So the grammar can tell
//! which sentences are copied, and how often.

use std::collections::BTreeMap;

use super::{Transformation, properties, root_name, start_recurs};
use crate::language::{Grammar, Nonterminal, Piece, Program, Symbol};
use crate::learn::HeardSentence;
use crate::learn::assembly::{Alternative, assemble};
use crate::text::{Vocabulary, Word};

const MOST_TIMES: usize = 3;
const LONGEST_LINK: usize = 2;
/// Shorter stretches recur by chance.
const SHORTEST_TELLING_BASE: usize = 3;
/// Of the longer half of the sentences, so many and this share must be telling copies.
const FEWEST_COPIES: usize = 2;
const LEAST_SHARE: f64 = 0.25;

pub struct Copying {
    /// How often the base is said, and what comes in between.
    pub times: usize,
    pub link: Vec<Word>,
    /// The word after the last of the vocabulary.
    pub mark: Word,
}

impl Copying {
    /// The commonest way in which the longer sentences are copies, if it is common.
    pub fn in_text(sentences: &[HeardSentence], vocabulary: &Vocabulary) -> Option<Copying> {
        let mut longer: Vec<&[Word]> = sentences.iter().map(|sentence| sentence.words).collect();
        longer.sort_by_key(|words| words.len());
        let longer = &longer[longer.len() / 2..];
        let mut counts = BTreeMap::<(usize, &[Word]), usize>::new();
        for words in longer {
            for (times, link) in
                (2..=MOST_TIMES).flat_map(|times| (0..=LONGEST_LINK).map(move |link| (times, link)))
            {
                if let Some((_, link)) =
                    parts(words, times, link).filter(|(base, _)| is_telling(base))
                {
                    *counts.entry((times, link)).or_default() += 1;
                }
            }
        }
        let ((times, link), count) = counts
            .into_iter()
            .max_by_key(|&((_, link), count)| (count, link.len()))?;
        let is_common = count >= FEWEST_COPIES && count as f64 >= LEAST_SHARE * longer.len() as f64;
        is_common.then(|| Copying {
            times,
            link: link.to_vec(),
            mark: Word::new(vocabulary.size()),
        })
    }

    /// A right side as it stands in sentences that are `marked` or not, if it can. The mark is
    /// dropped, and each nonterminal becomes one of its two [`variant`]s.
    fn specialized(
        &self,
        right: &[Symbol],
        marked: bool,
        possible: &[[bool; 2]],
    ) -> Option<Vec<Symbol>> {
        let (mut symbols, mut owed) = (Vec::new(), marked);
        for &symbol in right {
            let marked = std::mem::take(&mut owed);
            match symbol {
                Symbol::Word(word) if (word == self.mark) != marked => return None,
                Symbol::Word(_) => symbols.extend((!marked).then_some(symbol)),
                Symbol::Nonterminal(child) if possible[child.index()][usize::from(marked)] => {
                    symbols.push(Symbol::Nonterminal(variant(child, marked)));
                }
                Symbol::Nonterminal(_) => return None,
            }
        }
        (!owed).then_some(symbols)
    }

    /// The rule that says `right` once, or as a copy.
    fn saying(&self, mut right: Vec<Symbol>, is_copied: bool, weight: f64) -> Alternative {
        let pieces = |places: std::ops::Range<usize>| {
            places.map(|place| Piece {
                place,
                component: 0,
            })
        };
        let base = 0..right.len();
        let mut string = Vec::from_iter(pieces(base.clone()));
        for _ in (1..self.times).filter(|_| is_copied) {
            string.extend(
                pieces(right.len()..right.len() + self.link.len()).chain(pieces(base.clone())),
            );
            right.extend(self.link.iter().copied().map(Symbol::Word));
        }
        Alternative {
            right,
            strings: vec![string],
            weight,
        }
    }
}

impl Transformation for Copying {
    fn vocabulary(&self, heard: &Vocabulary) -> Vocabulary {
        // The mark must sort after every word.
        let mark = format!("{}\0", heard.spellings().last().unwrap_or_default());
        Vocabulary::new(heard.spellings().chain([mark.as_str()]))
    }

    fn undo(&self, sentence: &[Word]) -> Vec<Word> {
        match parts(sentence, self.times, self.link.len()) {
            Some((base, link)) if link == self.link => [&[self.mark], base].concat(),
            _ => sentence.to_vec(),
        }
    }

    fn apply(&self, grammar: &Grammar, heard: &Vocabulary) -> Option<Program> {
        let possible = properties(grammar, |right, possible| {
            [false, true].map(|marked| self.specialized(right, marked, possible).is_some())
        });
        let rights = |left: Nonterminal, marked: bool| -> Vec<(Vec<Symbol>, f64)> {
            let rules = grammar.rules_of(left).iter();
            let specialized = rules.filter_map(|rule| {
                Some((
                    self.specialized(&rule.right, marked, &possible)?,
                    rule.weight,
                ))
            });
            specialized.collect()
        };
        let sentences = |marked: bool| {
            let start = Symbol::Nonterminal(Nonterminal::START);
            let rights = match start_recurs(grammar) {
                true => Vec::from_iter(
                    self.specialized(&[start], marked, &possible)
                        .map(|right| (right, 1.0)),
                ),
                false => rights(Nonterminal::START, marked),
            };
            rights
                .into_iter()
                .map(move |(right, weight)| self.saying(right, marked, weight))
        };
        let root = variant(Nonterminal::new(grammar.names().len()), false);
        let alternatives = |left: Nonterminal| match original(left) {
            _ if left == root => sentences(false).chain(sentences(true)).collect(),
            (left, marked) => (rights(left, marked).into_iter())
                .map(|(right, weight)| self.saying(right, false, weight))
                .collect(),
        };
        let name = |old: Nonterminal, _| match original(old) {
            _ if old == root => root_name(grammar),
            (old, true) => format!("{}_copied", grammar.names()[old.index()]),
            (old, false) => grammar.names()[old.index()].clone(),
        };
        assemble(root, alternatives, name, heard)
    }
}

/// A nonterminal where it begins with the mark, or where it has none.
fn variant(nonterminal: Nonterminal, marked: bool) -> Nonterminal {
    Nonterminal::new(2 * nonterminal.index() + usize::from(marked))
}

fn original(variant: Nonterminal) -> (Nonterminal, bool) {
    (
        Nonterminal::new(variant.index() / 2),
        variant.index() % 2 == 1,
    )
}

/// The base and the link, if a sentence is one base so many `times` with a link of this length.
fn parts(sentence: &[Word], times: usize, link: usize) -> Option<(&[Word], &[Word])> {
    let period = (sentence.len() + link) / times;
    let fits =
        period > link && period * times == sentence.len() + link && has_period(sentence, period);
    fits.then(|| sentence[..period].split_at(period - link))
}

/// A base that repeats itself would be a copy in any language with a loop.
fn is_telling(base: &[Word]) -> bool {
    base.len() >= SHORTEST_TELLING_BASE
        && !(1..=base.len() / 2).any(|period| has_period(base, period))
}

fn has_period(words: &[Word], period: usize) -> bool {
    words.starts_with(&words[period..])
}
