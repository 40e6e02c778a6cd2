//! Whether two sets are equal: undecidable in general, so the answer says how far it holds.

use serde::Serialize;

use super::SentenceSet;
use super::diagram::{Diagram, MOST_WORDS, OutOfWork};
use super::draw::{draw, longer_than};
use super::fingerprint::{self, Finding};
use super::slices::Slicer;
use crate::random;
use crate::text::Word;

/// The diagram's steps for a first look, and for a thorough one.
const QUICK_STEPS: usize = 300_000;
const THOROUGH_STEPS: usize = 8_000_000;
/// Parsing may take cubic time, so fewer sentences are drawn where they are long.
const MOST_DRAWS: usize = 500;
const LEAST_DRAWS: usize = 10;
const CUBED_WORDS_TO_PARSE: usize = 1_000_000_000;

/// In a large grammar a long sentence can cost far more, so the nanoseconds are counted too. They
/// grow fastest beyond context-free languages, where the last sentence overshoots the most.
const MOST_EFFORT_CONTEXT_FREE: u64 = 3_000_000_000;
const MOST_EFFORT_BEYOND: u64 = 200_000_000;

/// How a set differs from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// A sentence that only this set has.
    pub extra: Option<Vec<Word>>,
    /// A sentence that only the other has.
    pub missing: Option<Vec<Word>>,
    pub scope: Scope,
}

impl Comparison {
    /// Whether no difference was found.
    pub fn agrees(&self) -> bool {
        self.extra.is_none() && self.missing.is_none()
    }
}

/// Which sentences a comparison covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Scope {
    /// All.
    Exact,
    /// All of at most `length` words.
    UpTo { length: usize },
    /// All of at most `length` words, and some longer ones drawn at random.
    Sampled {
        length: usize,
        drawn: usize,
        longest_drawn: usize,
    },
}

impl SentenceSet {
    /// Compares two sets over one vocabulary: exactly if both are regular, and otherwise up to
    /// `length` words, with random sentences in place of all where those would take seconds.
    pub fn compare(&self, other: &SentenceSet, length: usize) -> Comparison {
        if let Some(exact) = self.compare_exactly(other) {
            return exact;
        }
        let mut search = Search::new([self, other], length);
        search.try_quickly();
        if search.is_open() {
            search.try_fingerprints();
        }
        if search.is_open() {
            search.diagram.allow(THOROUGH_STEPS);
            search.try_lengths(false);
        }
        if search.is_open() {
            return search.try_draws();
        }
        search.result()
    }

    /// The same in some hundredths of a second, with the length cut to fit.
    pub fn compare_quickly(&self, other: &SentenceSet, length: usize) -> Comparison {
        self.compare_exactly(other).unwrap_or_else(|| {
            let mut search = Search::new([self, other], length);
            search.try_quickly();
            search.result()
        })
    }

    fn compare_exactly(&self, other: &SentenceSet) -> Option<Comparison> {
        let (mut extra, mut missing) = (None, None);
        if !self.is_written_as(other) {
            let (own, others) = (self.acceptor()?, other.acceptor()?);
            (extra, missing) = (own.sentence_outside(others), others.sentence_outside(own));
        }
        Some(Comparison {
            extra,
            missing,
            scope: Scope::Exact,
        })
    }
}

/// A search for a sentence that only the first set has, and for one that only the second has.
struct Search<'a> {
    sets: [&'a SentenceSet; 2],
    slicers: [Slicer; 2],
    diagram: Diagram,
    witnesses: [Option<Vec<Word>>; 2],
    /// The longest length to try, and the first not yet covered.
    last_length: usize,
    next_length: usize,
    /// A length that no sentence of either set passes.
    length_bound: Option<usize>,
}

impl<'a> Search<'a> {
    fn new(sets: [&'a SentenceSet; 2], length: usize) -> Search<'a> {
        let [first, second] = sets.map(SentenceSet::length_bound);
        let length_bound = first.zip(second).map(|(first, second)| first.max(second));
        // Where one set is finite, the other's first longer sentence is a witness.
        let past_the_finite = first
            .or(second)
            .map_or(0, |bound| 2 * bound.min(MOST_WORDS) + 2);
        Search {
            sets,
            slicers: sets.map(Slicer::new),
            diagram: Diagram::new(QUICK_STEPS),
            witnesses: [None, None],
            last_length: length_bound
                .unwrap_or(length.max(past_the_finite))
                .min(MOST_WORDS),
            next_length: 0,
            length_bound,
        }
    }

    fn found(&self) -> usize {
        self.witnesses.iter().flatten().count()
    }

    fn is_open(&self) -> bool {
        self.found() == 0 && self.next_length <= self.last_length
    }

    fn try_quickly(&mut self) {
        self.try_lengths(true);
        let bounds = self.sets.map(SentenceSet::length_bound);
        for side in [0, 1] {
            if let (None, Some(bound), None) =
                (bounds[side], bounds[1 - side], &self.witnesses[side])
            {
                let mut random = random::stream(0, "comparison", 1);
                self.witnesses[side] = longer_than(self.sets[side], bound, &mut random);
            }
        }
    }

    /// Goes on, a length at a time, until it has one witness or `both`, or is out of work.
    fn try_lengths(&mut self, both: bool) {
        while self.next_length <= self.last_length
            && self.found() <= usize::from(both)
            && self.try_length(self.next_length).is_ok()
        {
            self.next_length += 1;
        }
    }

    fn try_length(&mut self, length: usize) -> Result<(), OutOfWork> {
        let diagram = &mut self.diagram;
        let first = self.slicers[0].slice(diagram, length)?;
        let second = self.slicers[1].slice(diagram, length)?;
        let sides = [(first, second), (second, first)];
        for (witness, (own, others)) in self.witnesses.iter_mut().zip(sides) {
            if witness.is_none() {
                let only_own = diagram.difference(own, others)?;
                *witness = diagram.sentence(only_own, 0);
            }
        }
        Ok(())
    }

    fn try_fingerprints(&mut self) {
        match fingerprint::compare(self.sets, self.last_length) {
            // They do not cover the empty sentence.
            _ if self.next_length == 0 => {}
            Finding::Equal => self.next_length = self.last_length + 1,
            Finding::Suspect(sentence) => {
                self.next_length = self.next_length.max(sentence.len());
                self.try_sentence(sentence);
            }
            Finding::Unknown => {}
        }
    }

    fn try_sentence(&mut self, sentence: Vec<Word>) {
        let [first, second] = self.sets.map(|set| set.contains(&sentence));
        if first != second {
            self.witnesses[usize::from(second)].get_or_insert(sentence);
        }
    }

    fn try_draws(mut self) -> Comparison {
        let affordable = CUBED_WORDS_TO_PARSE / self.last_length.max(1).pow(3);
        let count = affordable.clamp(LEAST_DRAWS, MOST_DRAWS);
        let mut random = random::stream(0, "comparison", 0);
        let (mut drawn, mut longest_drawn) = (0, 0);
        for (side, set) in self.sets.into_iter().enumerate() {
            let (other, mut effort) = (self.sets[1 - side], 0);
            let most_effort = match other.normal_form() {
                Some(_) => MOST_EFFORT_CONTEXT_FREE,
                None => MOST_EFFORT_BEYOND,
            };
            for sentence in draw(set, self.next_length..=self.last_length, count, &mut random) {
                if effort > most_effort || self.witnesses[side].is_some() {
                    break;
                }
                (drawn, longest_drawn) = (drawn + 1, longest_drawn.max(sentence.len()));
                if !other.contains_at_cost(&sentence, &mut effort) {
                    self.witnesses[side] = Some(sentence);
                }
            }
        }
        let mut comparison = self.result();
        if let (Scope::UpTo { length }, 1..) = (comparison.scope, drawn) {
            comparison.scope = Scope::Sampled {
                length,
                drawn,
                longest_drawn,
            };
        }
        comparison
    }

    fn result(self) -> Comparison {
        let [extra, missing] = self.witnesses;
        let scope = match self.length_bound {
            Some(bound) if self.next_length > bound => Scope::Exact,
            _ => Scope::UpTo {
                length: self.next_length.saturating_sub(1),
            },
        };
        Comparison {
            extra,
            missing,
            scope,
        }
    }
}
