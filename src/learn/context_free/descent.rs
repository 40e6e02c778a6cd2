//! Greedy shortening of a draft on its rule counts, with a look past moves that cost a little.

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::moves::{Move, simplify};
use super::suggest::{Moves, suggest};
use super::workbench::Workbench;
use crate::learn::Work;
use crate::random::Random;

/// Gains below this are rounding.
const LEAST_GAIN: f64 = 0.01;
/// The work of one step of the workbench.
const STEP_WORK: f64 = 20.0;
/// A descent that has begun may spend this much more work than there is.
const MOST_OVERDRAFT: f64 = 2e7;
/// How many losing moves are tried out in a row, to see whether what follows repays them, and the
/// most that one may lose.
const GAMBLES: usize = 3;
const STAKE_BITS: f64 = 12.0;
/// The most that a deliberate stumble may lose.
const STUMBLE_BITS: f64 = 40.0;
/// Gains are ranked after a random change of up to this share, so that descents differ.
const JITTER: f64 = 0.3;

struct Ranked {
    edit: Move,
    gain: f64,
    rank: f64,
}

pub struct Descent<'a> {
    bench: Workbench,
    first_new: usize,
    random: &'a mut Random,
    work: &'a mut Work,
}

impl<'a> Descent<'a> {
    /// Rules whose color is `settled` are known to suggest nothing, and are not looked at again.
    pub fn new(
        draft: &Draft,
        settled: &FxHashSet<u64>,
        vocabulary: usize,
        random: &'a mut Random,
        work: &'a mut Work,
    ) -> Descent<'a> {
        let mut bench = Workbench::new(vocabulary);
        let (old, new): (Vec<_>, Vec<_>) = draft
            .rules()
            .iter()
            .zip(draft.colors())
            .partition(|(_, color)| settled.contains(color));
        old.iter()
            .chain(&new)
            .for_each(|&(rule, _)| bench.add(rule.clone()));
        (0..draft.nonterminals()).for_each(|nonterminal| simplify(&mut bench, nonterminal));
        Descent {
            bench,
            first_new: old.len(),
            random,
            work,
        }
    }

    /// Makes a move whatever it costs, and returns whether it applied.
    pub fn force(&mut self, edit: &Move) -> bool {
        edit.apply(&mut self.bench)
    }

    /// Makes a random move that does not lose too much, so that the descent sets
    /// out from somewhere new.
    pub fn stumble(&mut self) {
        let before = self.bench.bits();
        let rules: Vec<usize> = self.bench.since(0).collect();
        for _ in 0..8 {
            let mut moves = Moves::default();
            self.bench.steps += suggest(
                &self.bench,
                rules[self.random.random_range(0..rules.len())],
                &mut moves,
            );
            if moves.is_empty() {
                continue;
            }
            let edit = &moves[self.random.random_range(0..moves.len())];
            if self
                .gain(edit, before, before)
                .is_some_and(|gain| gain > -STUMBLE_BITS)
            {
                edit.apply(&mut self.bench);
                break;
            }
        }
    }

    /// Descends as far as it can without returning to `taboo` bits.
    pub fn run(mut self, taboo: f64) -> (Draft, f64) {
        let mut near_misses = Vec::new();
        self.improve(self.first_new, &mut near_misses, taboo);
        let mut gambles = GAMBLES;
        while gambles > 0
            && !self.is_overdrawn()
            && let Some(Ranked { edit, .. }) = near_misses.pop()
        {
            let (mark, first_new, before) =
                (self.bench.mark(), self.bench.end(), self.bench.bits());
            if !edit.apply(&mut self.bench) {
                continue;
            }
            let mut later_misses = Vec::new();
            self.improve(first_new, &mut later_misses, before);
            let after = self.bench.bits();
            if after < before - LEAST_GAIN && !same(after, taboo) {
                near_misses.append(&mut later_misses);
                self.improve(self.bench.end(), &mut near_misses, taboo);
                gambles = GAMBLES;
            } else {
                self.bench.undo(mark);
                gambles -= 1;
            }
        }
        self.work.spend(self.bench.steps as f64 * STEP_WORK);
        (self.bench.draft(), self.bench.bits())
    }

    fn is_overdrawn(&self) -> bool {
        self.bench.steps as f64 * STEP_WORK > self.work.remaining().max(0.0) + MOST_OVERDRAFT
    }

    /// Makes winning moves, from `known` and from the rules numbered `first_new` on, until there
    /// are none. Leaves in `known` those that lose little, best last.
    fn improve(&mut self, mut first_new: usize, known: &mut Vec<Ranked>, taboo: f64) {
        loop {
            let mut moves: Moves = known.drain(..).map(|ranked| ranked.edit).collect();
            let steps: usize = self
                .bench
                .since(first_new)
                .map(|rule| suggest(&self.bench, rule, &mut moves))
                .sum();
            self.bench.steps += steps;
            first_new = self.bench.end();
            let bits = self.bench.bits();
            for edit in moves {
                if let Some(gain) = self
                    .gain(&edit, bits, taboo)
                    .filter(|&gain| gain > -STAKE_BITS)
                {
                    let rank = gain * (1.0 + JITTER * self.random.random_range(-1.0..1.0));
                    known.push(Ranked { edit, gain, rank });
                }
            }
            known.sort_by(|a, b| a.rank.total_cmp(&b.rank));
            if !self.make_best(known, taboo) || self.is_overdrawn() {
                return;
            }
        }
    }

    /// Makes the best move, then any others that are still nearly as good. Returns whether any was.
    fn make_best(&mut self, known: &mut Vec<Ranked>, taboo: f64) -> bool {
        let Some(best) = known.pop_if(|best| best.gain > LEAST_GAIN) else {
            return false;
        };
        best.edit.apply(&mut self.bench);
        let bar = (best.gain / 2.0).max(LEAST_GAIN);
        let mut overtaken = Vec::new();
        while let Some(next) = known.pop_if(|next| next.gain > bar) {
            let bits = self.bench.bits();
            match self.gain(&next.edit, bits, taboo) {
                Some(gain) if gain > bar => drop(next.edit.apply(&mut self.bench)),
                Some(_) => overtaken.push(next),
                None => {}
            }
        }
        known.append(&mut overtaken);
        true
    }

    /// What a move would save from `bits`, unless it does not apply, changes nothing or is taboo.
    fn gain(&mut self, edit: &Move, bits: f64, taboo: f64) -> Option<f64> {
        let mark = self.bench.mark();
        let after = edit.apply(&mut self.bench).then(|| self.bench.bits());
        self.bench.undo(mark);
        after
            .filter(|&after| !same(after, taboo) && !same(after, bits))
            .map(|after| bits - after)
    }
}

/// Drafts are told apart by their bits, which do not depend on how nonterminals are numbered.
fn same(bits: f64, other_bits: f64) -> bool {
    (bits - other_bits).abs() < 1e-4
}
