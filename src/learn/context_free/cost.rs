//! The length of a grammar's code plus the Dirichlet code of its rule counts, kept up to date.

use super::draft::{Draft, MOST_NONTERMINALS, Rule};
use crate::learn::code::grammar::Tally;
use crate::learn::sets::{Set, members, only};
use crate::math::quick_log2_gamma;

const LOG2_GAMMA_HALF: f64 = 0.825_748_064_736_159_4;

#[derive(Clone)]
pub struct Cost {
    pub tally: Tally,
    /// Each nonterminal's summed counts, and its share of `choice_bits` unless it is `stale`.
    totals: [f64; MOST_NONTERMINALS],
    normalizers: [f64; MOST_NONTERMINALS],
    stale: Set,
    choice_bits: f64,
}

impl Cost {
    pub fn new(vocabulary: usize) -> Cost {
        Cost {
            tally: Tally::new(vocabulary - 1, MOST_NONTERMINALS),
            totals: [0.0; MOST_NONTERMINALS],
            normalizers: [0.0; MOST_NONTERMINALS],
            stale: 0,
            choice_bits: 0.0,
        }
    }

    pub fn of(draft: &Draft, vocabulary: usize) -> Cost {
        let mut cost = Cost::new(vocabulary);
        draft.rules().iter().for_each(|rule| cost.count(rule, 1));
        cost
    }

    /// Counts a rule in, with a `change` of 1, or out again, with −1.
    pub fn count(&mut self, rule: &Rule, change: isize) {
        self.tally.count(rule.left, &rule.right, change);
        let sign = change as f64;
        self.totals[rule.left] += sign * rule.count;
        self.choice_bits += sign * (LOG2_GAMMA_HALF - quick_log2_gamma(rule.count + 0.5));
        self.stale |= only(rule.left);
    }

    /// Changes the count of one rule of `left`.
    pub fn recount(&mut self, left: usize, old: f64, new: f64) {
        self.totals[left] += new - old;
        self.choice_bits += quick_log2_gamma(old + 0.5) - quick_log2_gamma(new + 0.5);
        self.stale |= only(left);
    }

    pub fn total(&self, nonterminal: usize) -> f64 {
        self.totals[nonterminal].max(0.0)
    }

    pub fn bits(&mut self) -> f64 {
        for nonterminal in members(std::mem::take(&mut self.stale)) {
            let prior = self.tally.rules(nonterminal) as f64 / 2.0;
            let normalizer = if prior == 0.0 {
                0.0
            } else {
                quick_log2_gamma(self.total(nonterminal) + prior) - quick_log2_gamma(prior)
            };
            self.choice_bits +=
                normalizer - std::mem::replace(&mut self.normalizers[nonterminal], normalizer);
        }
        self.tally.bits() + self.choice_bits
    }
}
