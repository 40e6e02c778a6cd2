//! The interface between the mixture and the searches that feed it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Noise;
use crate::language::Language;
use crate::random::Random;
use crate::text::{Vocabulary, Word};

const LOST_BITS: f64 = 1000.0;

/// A search for hypotheses of one kind.
///
/// A family only proposes languages. The mixture works out what each really costs, so no family
/// can spoil the ledger.
pub trait Family: Send + Sync {
    /// Its name in reports, in `--families` and in saved learners.
    fn name(&self) -> &'static str;

    /// The most work it may have done, in all, by the time `words` are heard at a budget of 1.
    fn earnings(&self, words: usize) -> f64;

    /// The further work it may do in the closing search, at a budget of 1.
    fn closing_earnings(&self, _words: usize) -> f64 {
        0.0
    }

    /// Searches, or declines to. Work that it leaves unspent is offered again next time.
    fn search(
        &mut self,
        occasion: &Occasion,
        work: &mut Work,
        random: &mut Random,
    ) -> Vec<Proposal>;

    /// Everything that it carries from one search to the next.
    fn save(&self) -> Value;

    /// Returns to a saved state, whatever its present one.
    fn restore(&mut self, saved: Value) -> serde_json::Result<()>;
}

/// What a search is told: the text so far, and how the hypotheses stand.
///
/// Occasions come after each of the first sentences, then whenever the text has grown by 4%, and
/// sooner after a surprise.
#[derive(Clone, Copy)]
pub struct Occasion<'a> {
    pub vocabulary: &'a Vocabulary,
    /// The distinct sentences, in the order in which each was first heard.
    pub sentences: &'a [HeardSentence<'a>],
    /// The number of words heard, the ends of sentences included.
    pub words: usize,
    /// The shortest code of the text, hypothesis included, among all that are held.
    pub leader_bits: f64,
    /// The same among the context models and blends.
    pub online_bits: f64,
    /// The same among this family's hypotheses, or infinity if none is held.
    pub own_bits: f64,
    /// Whether the leader has needed its escape since the last occasion.
    pub surprised: bool,
    /// Whether this is the closing search, after the last sentence.
    pub closing: bool,
}

impl Occasion<'_> {
    /// Whether another family's structure is far ahead of this family and of the context models.
    pub(super) fn is_lost(&self) -> bool {
        self.leader_bits + LOST_BITS < self.online_bits.min(self.own_bits)
    }
}

/// A distinct sentence of the text.
#[derive(Clone, Copy, Debug)]
pub struct HeardSentence<'a> {
    /// Its words, without the end.
    pub words: &'a [Word],
    /// How often it was heard.
    pub count: f64,
    /// What all its occurrences cost a hypothesis that escapes on them, the escape itself aside.
    pub escape_bits: f64,
}

/// The words that one pass over these sentences reads, their ends included.
pub(super) fn distinct_length(sentences: &[HeardSentence]) -> usize {
    let lengths = sentences.iter().map(|sentence| sentence.words.len() + 1);
    lengths.sum()
}

/// A hypothesis offered to the mixture.
#[derive(Clone, Debug)]
pub struct Proposal {
    /// The structure, with weights fitted to the text.
    pub language: Language,
    /// The family's estimate of description plus text, in bits. The mixture reads the text with
    /// the proposal only if this would earn it a seat.
    pub estimated_bits: f64,
    /// How the text departs from the language; usually not at all.
    pub noise: Noise,
}

impl Proposal {
    /// A proposal without noise.
    pub fn new(language: Language, estimated_bits: f64) -> Proposal {
        Proposal {
            language,
            estimated_bits,
            noise: Noise::Clean,
        }
    }
}

/// An allowance of computation, in units of roughly a nanosecond. It may be overdrawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Work(f64);

impl Work {
    pub fn new(units: f64) -> Work {
        Work(units)
    }

    pub fn remaining(&self) -> f64 {
        self.0
    }

    pub fn is_spent(&self) -> bool {
        self.0 <= 0.0
    }

    #[inline]
    pub fn spend(&mut self, units: f64) {
        self.0 -= units;
    }

    pub fn earn(&mut self, units: f64) {
        self.0 += units;
    }

    /// Runs `task` on at most `units` of this allowance, and pays for what it spends.
    pub fn limited<T>(&mut self, units: f64, task: impl FnOnce(&mut Work) -> T) -> T {
        let granted = units.min(self.0);
        let mut part = Work(granted);
        let result = task(&mut part);
        self.spend(granted - part.0);
        result
    }
}
