//! How much of the work on offer to spend: more after a surprise or a discovery, less in a lull.

use serde::{Deserialize, Serialize};

use super::MOST_WORDS;
use crate::learn::Occasion;

/// What each doubling of the text earns, from about `FIRST_WORDS` words on. Doublings earn alike
/// because early discoveries save the most bits.
const WORK_PER_DOUBLING: f64 = 1.3e9;
const FIRST_WORDS: f64 = 250.0;
const WORK_PER_WORD: f64 = 2e4;
/// What each word past `LONG_TEXT` earns besides, with a small vocabulary and with a large one.
const LATE_WORK_PER_WORD: [f64; 2] = [6e4, 5e5];
const LONG_TEXT: f64 = 20_000.0;
/// The share of its earnings that it spends at most, and while hopeless. The rest is saved, so that
/// an exploration which has begun can run to its end.
const MOST_EAGERNESS: f64 = 0.75;
const HOPELESS_EAGERNESS: f64 = 0.1;
/// Long after a discovery it still spends this much of that share.
const LEAST_PATIENCE: f64 = 0.4;
/// It may borrow this share of its savings to keep the rivals up to date.
const CREDIT: f64 = 0.2;
/// It waits until it can afford its upkeep this many times, so that work is left for exploring.
const UPKEEPS_IN_RESERVE: f64 = 3.0;

pub fn earnings(words: usize, large_vocabulary: bool) -> f64 {
    // More text than it can search at once brings only new samples, so each doubling earns alike.
    let samples = (words as f64 / MOST_WORDS).max(1.0);
    let words = MOST_WORDS.min(words as f64) * (1.0 + libm::log(samples));
    WORK_PER_DOUBLING * libm::log2(1.0 + words / FIRST_WORDS)
        + WORK_PER_WORD * words
        + LATE_WORK_PER_WORD[usize::from(large_vocabulary)] * (words - LONG_TEXT).max(0.0)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Allowance {
    /// The work that was left after the last occasion, and the part that it does not mean to spend.
    pub left: f64,
    pub savings: f64,
    /// What it last cost to bring the best rival up to date.
    pub upkeep: f64,
    /// How many words had been heard at the last discovery.
    pub discovery_words: usize,
    /// Whether grammars seem to be the wrong account of this text.
    pub hopeless: bool,
}

impl Allowance {
    /// Saves part of what is new in the work `offered`, and says whether the rest is worth a search.
    pub fn is_enough(&mut self, offered: f64, occasion: &Occasion) -> bool {
        self.savings += (offered - self.left) * (1.0 - self.eagerness(occasion));
        let urgent = occasion.closing || occasion.surprised;
        let reserve = if urgent {
            0.0
        } else {
            self.upkeep * UPKEEPS_IN_RESERVE
        };
        offered - self.savings + CREDIT * self.savings.min(WORK_PER_DOUBLING) > reserve
    }

    fn eagerness(&self, occasion: &Occasion) -> f64 {
        let freshness =
            (self.discovery_words as f64 + FIRST_WORDS) / (occasion.words as f64 + FIRST_WORDS);
        let patience = if occasion.surprised {
            1.0
        } else {
            freshness.max(LEAST_PATIENCE)
        };
        patience
            * if self.hopeless {
                HOPELESS_EAGERNESS
            } else {
                MOST_EAGERNESS
            }
    }
}
