//! How often a sentence uses each rule.

use smallvec::{SmallVec, smallvec};

use super::Machine;
use super::frontier::{Frontier, Mass};
use crate::language::wide::{Weight, Wide};
use crate::text::Word;

/// The probability of some paths, and how often they use each rule on average.
#[derive(Clone)]
struct Tally {
    probability: Wide,
    uses: SmallVec<[f64; 6]>,
}

impl Mass for Tally {
    fn probability(&self) -> Wide {
        self.probability
    }

    fn extended(&self, probability: f64, rule: Option<usize>) -> Tally {
        let mut uses = SmallVec::from_slice(&self.uses);
        rule.into_iter().for_each(|rule| uses[rule] += 1.0);
        Tally {
            probability: self.probability * probability,
            uses,
        }
    }

    fn merge(&mut self, other: Tally) {
        self.probability += other.probability;
        let share = (other.probability * self.probability.reciprocal()).to_f64();
        for (uses, others) in self.uses.iter_mut().zip(other.uses) {
            *uses += share * (others - *uses);
        }
    }
}

/// Adds `times` the expected uses of each rule to `counts`, and returns the sentence's bits.
pub(in crate::language::program) fn count_uses(
    machine: &Machine,
    words: &[Word],
    times: f64,
    counts: &mut [f64],
) -> f64 {
    let can_be_emptied = machine.emptying_test(words);
    let unit = Tally {
        probability: Wide::ONE,
        uses: smallvec![0.0; counts.len()],
    };
    let mut frontier = Frontier::new(machine, unit, &can_be_emptied);
    for &word in words {
        if frontier.size() == 0 {
            break;
        }
        frontier.read(word, machine, &can_be_emptied);
    }
    let Some(Tally { probability, uses }) = frontier.ending(machine) else {
        return f64::INFINITY;
    };
    for (count, uses) in counts.iter_mut().zip(uses) {
        *count += times * uses;
    }
    probability.bits().max(0.0)
}
