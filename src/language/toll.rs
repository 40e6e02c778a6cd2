//! What one sentence takes to read, and whether it will pass the limits before it ends.

use super::Predictor;

/// Five minutes' work, in the units of [`Predictor::effort`], and 4 GB.
const LIMITS: [f64; 2] = [3e11, 4e9];
/// Until this much is spent, growth is too irregular to go by.
const LEAST_TO_JUDGE: [f64; 2] = [3e9, 2e8];
/// No context-free grammar's costs grow faster, so a steeper rise is only a sudden start.
const HIGHEST_POWER: f64 = 3.0;

/// A sentence would take too much time or memory.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "sentence {sentence} has {words} words, and reading it would take about {times:.0} times the limit of {}; put each sentence on a line of its own, or raise --budget",
    if *is_memory { "memory" } else { "work" }
)]
pub struct TooCostly {
    /// Counted from 1.
    pub sentence: usize,
    pub words: usize,
    pub is_memory: bool,
    /// The estimate over the limit, rounded up.
    pub times: f64,
}

/// The work and the bytes of so many words.
#[derive(Clone, Copy, Default)]
struct Spent {
    words: usize,
    amounts: [f64; 2],
}

/// Follows the cost of one sentence.
pub(super) struct Toll {
    sentence: usize,
    words: usize,
    budget: f64,
    spent: Spent,
    /// What had been spent at the last two powers of two, the earlier first.
    milestones: [Spent; 2],
}

impl Toll {
    /// `budget` multiplies the limits.
    pub fn new(sentence: usize, words: usize, budget: f64) -> Toll {
        Toll {
            sentence,
            words,
            budget,
            spent: Spent::default(),
            milestones: Default::default(),
        }
    }

    /// Adds the word that `reader` has just read. It fails as soon as the growth so far, kept up
    /// to the end of the sentence, would pass a limit.
    pub fn charge(&mut self, reader: &dyn Predictor) -> Result<(), TooCostly> {
        self.spent.words += 1;
        self.spent.amounts[0] += reader.effort() as f64;
        self.spent.amounts[1] += reader.footprint() as f64;
        if self.spent.words.is_power_of_two() {
            self.milestones = [self.milestones[1], self.spent];
        }
        for (resource, is_memory) in [false, true].into_iter().enumerate() {
            if self.spent.amounts[resource] < LEAST_TO_JUDGE[resource] * self.budget.min(1.0) {
                continue;
            }
            let times = self.estimate(resource) / (LIMITS[resource] * self.budget);
            if times > 1.0 {
                return Err(TooCostly {
                    sentence: self.sentence,
                    words: self.words,
                    is_memory,
                    times: times.ceil(),
                });
            }
        }
        Ok(())
    }

    /// What the whole sentence will take, if its cost is a power of its length.
    fn estimate(&self, resource: usize) -> f64 {
        let (now, before) = (self.spent, self.milestones[0]);
        let growth = libm::log(now.amounts[resource] / before.amounts[resource]);
        let power = growth / libm::log(now.words as f64 / before.words as f64);
        let power = match power {
            1.0.. => power.min(HIGHEST_POWER),
            _ => 1.0,
        };
        now.amounts[resource] * libm::pow(self.words as f64 / now.words as f64, power)
    }
}
