//! The noise that a hypothesis may allow.

use serde::{Deserialize, Serialize};

use super::slips::{with_lapses, with_slips};
use crate::language::{Language, Reader, Source, Structure};
use crate::math;

const LEVELS: u8 = 32;

/// How a hypothesis departs from its language. A level from 1 to 32 stands for a rate of 2^−level/2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Noise {
    #[default]
    Clean,
    /// At this level, a word is replaced by any that the language knows.
    Replacement(u8),
    /// At this level, a state of an automaton reads any word and then goes to any state.
    Lapses(u8),
    /// Lapses that grow rarer in each state the more it is visited. The mixture itself offers
    /// these to every automaton.
    Slips,
}

impl Noise {
    /// Replacement at the nearest level, or no noise for a rate of 0.
    pub fn replacing(rate: f64) -> Noise {
        nearest_level(rate).map_or(Noise::Clean, Noise::Replacement)
    }

    /// The replacement that changes this share of the words, in a language of `types` words.
    pub(super) fn changing(share: f64, types: usize) -> Noise {
        Noise::replacing(share / changed_share(types.max(2)))
    }

    /// Lapses at the nearest level, or no noise for a rate of 0.
    pub fn lapsing(rate: f64) -> Noise {
        nearest_level(rate).map_or(Noise::Clean, Noise::Lapses)
    }

    /// The steady rate of the noise.
    pub fn rate(self) -> f64 {
        match self {
            Noise::Replacement(level) | Noise::Lapses(level) => {
                math::probability(f64::from(level.max(1)) / 2.0)
            }
            Noise::Clean | Noise::Slips => 0.0,
        }
    }

    /// Noisy hypotheses share half as much of the prior as clean ones have.
    pub(super) fn description_bits(self) -> f64 {
        match self {
            Noise::Clean => 0.0,
            Noise::Slips => 2.0,
            Noise::Replacement(_) | Noise::Lapses(_) => 3.0 + math::bits(1.0 / f64::from(LEVELS)),
        }
    }

    /// The bits that `language` pays because no steady noise shows in so many words and choices.
    pub(super) fn quiet_bits(self, language: &Language, words: f64, choices: f64) -> f64 {
        match self {
            Noise::Replacement(_) => {
                words * math::bits(1.0 - self.rate() * changed_share(language.words().len()))
            }
            Noise::Lapses(_) => choices * math::bits(1.0 - self.rate()),
            Noise::Clean | Noise::Slips => 0.0,
        }
    }

    /// A reader of `language` through this noise, after `counts` uses of its options. A formalism
    /// that has no such noisy form is read clean.
    pub(super) fn reader(self, language: &Language, counts: &[f64]) -> Box<dyn Reader<'static>> {
        match (self, language) {
            (Noise::Replacement(_), _) => Source::from(language.clone())
                .with_noise(self.rate())
                .map_or_else(|_| language.shared_reader(), |noisy| noisy.shared_reader()),
            (Noise::Lapses(_), Language::Automaton(automaton)) => {
                with_lapses(automaton, |_| self.rate()).shared_reader()
            }
            (Noise::Slips, Language::Automaton(automaton)) => {
                with_slips(automaton, counts).shared_reader()
            }
            _ => language.shared_reader(),
        }
    }
}

/// The share of replacements that don't bring the same word back.
fn changed_share(types: usize) -> f64 {
    1.0 - 1.0 / types.max(1) as f64
}

fn nearest_level(rate: f64) -> Option<u8> {
    (rate > 0.0).then(|| ((2.0 * math::bits(rate)).round() as u8).clamp(1, LEVELS))
}
