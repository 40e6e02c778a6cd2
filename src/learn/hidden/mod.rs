//! The family of automata with hidden states: hidden Markov models, nondeterministic automata,
//! and automata that are part one and part the other.

mod absorbing;
mod counts;
mod growth;
mod halves;
mod merging;
mod network;
mod search;
mod training;
mod trellis;
mod vectors;

use serde::de::Error;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::noisy::with_noisy;
use super::pacing::{Pacing, is_far_behind};
use super::{Family, Occasion, Proposal, Work};
use crate::random::Random;
use counts::Counts;
use search::Search;

/// The least growth of the text between searches.
const SHORTEST_WAIT: f64 = 0.2;
/// A search ends after so many rounds in a row have failed.
const PATIENCE: usize = 2;
const CLOSING_PATIENCE: usize = 5;
/// A round that gains less than this many bits has failed.
const LEAST_GAIN: f64 = 10.0;
/// A search far behind the leader goes on only if so many more rounds like the last would catch up.
const ROUNDS_TO_CATCH_UP: f64 = 4.0;

/// Searches for automata with hidden states, growing one as the text grows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HiddenStates {
    counts: Counts,
    pacing: Pacing,
}

/// The work that the family may do on a text of this length. It rises steeply around 90,000
/// words, from where the text can pay for dozens of hidden states.
fn allowance(words: usize) -> f64 {
    let size = (words as f64 / 9e4).powi(3);
    3e7 + 1.5e4 * words as f64 + 2.6e10 * size / (1.0 + size)
}

impl Family for HiddenStates {
    fn name(&self) -> &'static str {
        "hidden-state"
    }

    fn earnings(&self, words: usize) -> f64 {
        0.55 * allowance(words)
    }

    fn closing_earnings(&self, words: usize) -> f64 {
        0.45 * allowance(words)
    }

    fn search(
        &mut self,
        occasion: &Occasion,
        work: &mut Work,
        random: &mut Random,
    ) -> Vec<Proposal> {
        if occasion.sentences.is_empty() || !self.pacing.is_due(occasion, SHORTEST_WAIT) {
            return Vec::new();
        }
        let mut search = Search::new(occasion, work, random);
        let mut best = search.price(self.counts.clone());
        let carried_bits = best.bits();
        let patience = if occasion.closing {
            CLOSING_PATIENCE
        } else {
            PATIENCE
        };
        let mut failures = 0;
        while failures < patience && !search.work.is_spent() && best.counts.can_grow() {
            let candidate = search.round(&best.counts, failures);
            let gain = best.bits() - candidate.bits();
            failures = if gain > LEAST_GAIN { 0 } else { failures + 1 };
            if gain > 0.0 {
                best = candidate;
            }
            if is_far_behind(occasion, best.bits() - ROUNDS_TO_CATCH_UP * gain.max(0.0)) {
                break;
            }
        }
        let improved = best.bits() < carried_bits.min(occasion.own_bits) - LEAST_GAIN;
        self.pacing
            .note(occasion, best.bits(), improved, SHORTEST_WAIT);
        self.counts = best.counts;
        let Some(clean) = best.proposal else {
            return Vec::new();
        };
        with_noisy(clean, occasion, work)
    }

    fn save(&self) -> Value {
        serde_json::json!(self)
    }

    fn restore(&mut self, saved: Value) -> serde_json::Result<()> {
        let restored: HiddenStates = serde_json::from_value(saved)?;
        if !restored.counts.is_sound() {
            return Err(Error::custom("its hidden states are inconsistent"));
        }
        *self = restored;
        Ok(())
    }
}
