//! The limit on what a learned structure may spend on parsing one sentence.
//!
//! An ambiguous grammar takes cubic time and memory, so one paragraph could otherwise take more
//! than the rest of a corpus.

use crate::language::Predictor;
use crate::text::Word;

/// No sentence of up to this many words is given up.
pub const LONG_SENTENCE: usize = 200;
/// The effort allowed on a longer one, and what each of its words adds.
const MOST_EFFORT: u64 = 300_000_000;
const EFFORT_PER_WORD: u64 = 5_000;

/// What a sentence has taken so far.
#[derive(Clone, Copy, Default)]
pub struct Strain {
    words: usize,
    effort: u64,
}

impl Strain {
    /// Lets `reader` observe a word, and notes what that took.
    pub fn observe(&mut self, reader: &mut dyn Predictor, word: Word) -> f64 {
        let bits = reader.observe(word);
        self.words += 1;
        self.effort += reader.effort();
        bits
    }

    pub fn is_too_great(&self) -> bool {
        self.words > LONG_SENTENCE
            && self.effort > MOST_EFFORT + EFFORT_PER_WORD * self.words as u64
    }
}

/// The bits of a sentence, or infinity if it is too great a strain.
pub fn sentence_bits(mut reader: impl Predictor, sentence: &[Word]) -> f64 {
    let (mut strain, mut bits) = (Strain::default(), 0.0);
    for &word in sentence.iter().chain([&Word::END]) {
        if strain.is_too_great() {
            return f64::INFINITY;
        }
        bits += strain.observe(&mut reader, word);
    }
    bits
}
