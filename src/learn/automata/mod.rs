//! The family of deterministic automata, found by merging and splitting states.

mod classes;
mod descent;
mod folding;
mod prices;
mod search;
mod tree;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::family::distinct_length;
use super::noisy::with_noisy;
use super::pacing::Pacing;
use super::{Family, Occasion, Proposal, Work};
use crate::language::{Automaton, Language};
use crate::random::Random;

/// The least growth of the text between searches that no surprise has called for.
const SHORTEST_WAIT: f64 = 0.03;
/// A search waits until it can afford this much for each word of the distinct sentences. With
/// less it would spend everything on bringing its rivals up to date.
const LEAST_WORK_PER_WORD: f64 = 1500.0;
/// In a longer text only the best rival is proposed, since each costs the mixture a rereading.
const MOST_WORDS_FOR_RIVALS: usize = 10_000;

/// Searches for deterministic automata, carrying a few rivals from one search to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DeterministicAutomata {
    rivals: Vec<Automaton>,
    pacing: Pacing,
}

impl Family for DeterministicAutomata {
    fn name(&self) -> &'static str {
        "automata"
    }

    /// Small languages are settled in the first few thousand words, so those earn the most.
    fn earnings(&self, words: usize) -> f64 {
        let words = words as f64;
        3e8 * words / (words + 2000.0) + 1.2e4 * words
    }

    fn closing_earnings(&self, words: usize) -> f64 {
        1e8 + 5e3 * words as f64
    }

    fn search(
        &mut self,
        occasion: &Occasion,
        work: &mut Work,
        random: &mut Random,
    ) -> Vec<Proposal> {
        let length = distinct_length(occasion.sentences);
        let affordable = work.remaining() >= LEAST_WORK_PER_WORD * length as f64;
        // The mixture's rereadings, too, must add up to a multiple of the text.
        let least_wait = (length as f64 / 3e5).min(0.12);
        if length == 0
            || !(affordable || occasion.closing)
            || !self.pacing.is_due(occasion, least_wait)
        {
            return Vec::new();
        }
        let (rivals, improved) = search::search(occasion, &self.rivals, work, random);
        self.pacing.note(
            occasion,
            rivals[0].bits,
            improved,
            SHORTEST_WAIT.max(least_wait),
        );
        self.rivals = rivals.iter().map(|rival| rival.automaton.clone()).collect();
        let propose =
            |rival: search::Rival| Proposal::new(Language::Automaton(rival.automaton), rival.bits);
        let proposed = if length > MOST_WORDS_FOR_RIVALS {
            1
        } else {
            rivals.len()
        };
        let mut proposals: Vec<Proposal> = rivals.into_iter().take(proposed).map(propose).collect();
        let best = proposals.remove(0);
        proposals.extend(with_noisy(best, occasion, work));
        proposals
    }

    fn save(&self) -> Value {
        serde_json::json!(self)
    }

    fn restore(&mut self, saved: Value) -> serde_json::Result<()> {
        *self = serde_json::from_value(saved)?;
        Ok(())
    }
}
