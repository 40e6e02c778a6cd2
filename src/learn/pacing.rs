//! When a family searches again: soon while it is useful, and seldom once it is not.

use serde::{Deserialize, Serialize};

use super::Occasion;

/// A family this many bits behind the leader, and this share of the leader's length, is far behind.
const FAR_BITS: f64 = 150.0;
const FAR_SHARE: f64 = 0.03;
/// The growth of the text between two searches, at most.
const LONGEST_WAIT: f64 = 1.0;
/// A family that has lost by now rests until the leader is surprised. Its searches read the whole
/// text, and would take longer than all the rest of learning.
const DECISIVE_WORDS: usize = 500_000;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pacing {
    searched_at: usize,
    /// The share by which the text must grow before the next search.
    wait: f64,
}

impl Pacing {
    /// Whether to search. A leader that has had to escape does not wait.
    pub fn is_due(&self, occasion: &Occasion, wait_after_surprise: f64) -> bool {
        if occasion.words > DECISIVE_WORDS && occasion.is_lost() && !occasion.surprised {
            return false;
        }
        let stung = occasion.surprised && occasion.own_bits <= occasion.leader_bits;
        let wait = if stung {
            self.wait.min(wait_after_surprise)
        } else {
            self.wait
        };
        occasion.closing || occasion.words as f64 >= self.searched_at as f64 * (1.0 + wait)
    }

    /// Notes a search whose best code has length `bits`, and whether it improved on the last.
    pub fn note(&mut self, occasion: &Occasion, bits: f64, improved: bool, shortest_wait: f64) {
        self.searched_at = occasion.words;
        self.wait = if improved && !is_far_behind(occasion, bits) {
            shortest_wait
        } else {
            (1.3 * self.wait).clamp(shortest_wait, LONGEST_WAIT)
        };
    }
}

pub fn is_far_behind(occasion: &Occasion, bits: f64) -> bool {
    bits > occasion.leader_bits * (1.0 + FAR_SHARE) + FAR_BITS
}
