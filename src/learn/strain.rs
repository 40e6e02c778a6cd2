//! The limit on what a learned structure may spend on parsing one sentence.
//!
//! An ambiguous grammar takes cubic time and quadratic memory, so one paragraph could otherwise
//! take more than the rest of a corpus.

use super::HeardSentence;
use crate::language::{Expectation, Language, Predictor, Structure};
use crate::text::Word;

/// No sentence of up to this many words is given up.
pub const LONG_SENTENCE: usize = 200;
/// The effort allowed on a longer one. Programs get more, since those that count or copy have
/// very long sentences and their search rejects the ambiguous ones.
const MOST_EFFORT: u64 = 30_000_000;
const MOST_EFFORT_OF_A_PROGRAM: u64 = 300_000_000;
/// What each word adds to that.
const EFFORT_PER_WORD: u64 = 5_000;

/// What a sentence has taken so far.
#[derive(Clone, Copy, Default)]
pub struct Strain {
    words: usize,
    effort: u64,
}

impl Strain {
    /// Notes a word that took this effort.
    pub fn add(&mut self, effort: u64) {
        self.words += 1;
        self.effort += effort;
    }

    pub fn exhausts(&self, language: &Language) -> bool {
        let most = match language {
            Language::Program(_) => MOST_EFFORT_OF_A_PROGRAM,
            _ => MOST_EFFORT,
        };
        self.words > LONG_SENTENCE && self.effort > most + EFFORT_PER_WORD * self.words as u64
    }
}

/// Reads the sentences of a text within the limit. Once one has exhausted the language, no other
/// that runs past the same place is tried.
pub struct Endurance<'a> {
    language: &'a Language,
    longest: usize,
}

impl<'a> Endurance<'a> {
    pub fn new(language: &'a Language) -> Endurance<'a> {
        Endurance {
            language,
            longest: usize::MAX,
        }
    }

    /// The bits of a sentence, or infinity if it is given up.
    pub fn bits(&mut self, mut reader: impl Predictor, sentence: &[Word]) -> f64 {
        if sentence.len() > self.longest {
            return f64::INFINITY;
        }
        let (mut strain, mut bits) = (Strain::default(), 0.0);
        for &word in sentence {
            if strain.exhausts(self.language) {
                self.longest = strain.words;
                return f64::INFINITY;
            }
            bits += reader.observe(word);
            strain.add(reader.effort());
        }
        bits + reader.observe(Word::END)
    }
}

/// What `language` pays for each of these sentences, and how often they use each of its options.
/// A sentence that is given up counts as impossible.
pub fn expectation(language: &Language, sentences: &[HeardSentence]) -> Expectation {
    let mut endurance = Endurance::new(language);
    let mut is_readable = |words: &[Word]| {
        words.len() <= LONG_SENTENCE || endurance.bits(language.shared_reader(), words).is_finite()
    };
    let readable = sentences
        .iter()
        .enumerate()
        .filter(|(_, sentence)| is_readable(sentence.words));
    let (places, counted): (Vec<_>, Vec<_>) = readable
        .map(|(place, sentence)| (place, (sentence.words, sentence.count)))
        .unzip();
    let read = language.expectation(&counted);
    let mut bits = vec![f64::INFINITY; sentences.len()];
    for (place, own) in places.into_iter().zip(read.bits) {
        bits[place] = own;
    }
    Expectation { bits, ..read }
}
