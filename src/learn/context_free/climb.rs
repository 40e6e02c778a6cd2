//! Taking a draft to the nearest short one: repair, fit and descend until nothing changes.

use rustc_hash::FxHashSet;

use super::descent::Descent;
use super::draft::Draft;
use super::fit::{Excused, Fit, Reading};
use super::parser::Parser;
use super::repair::repair;
use super::sample::Sample;
use super::treebank::Treebank;
use crate::learn::Work;
use crate::random::Random;

/// A draft so ambiguous that its forests pass this many edges a word, or in all, is abandoned.
const MOST_EDGES_PER_WORD: usize = 120;
const MOST_EDGES: usize = 4_000_000;
/// After this many repairs the rules are tidied before the next.
const REPAIRS_AT_ONCE: usize = 12;
/// Repairs are given up once the work is overdrawn by this much.
const MOST_OVERDRAFT: f64 = 3e8;
const MOST_ROUNDS: usize = 8;

/// A sample, and what it takes to measure and shorten drafts on it.
pub struct Climber<'a> {
    pub sample: &'a Sample<'a>,
    pub random: &'a mut Random,
    pub work: &'a mut Work,
    /// The colors of the rules of a local optimum.
    pub settled: FxHashSet<u64>,
    /// The signatures of the drafts already measured.
    seen: FxHashSet<u64>,
}

impl<'a> Climber<'a> {
    pub fn new(sample: &'a Sample<'a>, random: &'a mut Random, work: &'a mut Work) -> Climber<'a> {
        Climber {
            sample,
            random,
            work,
            settled: FxHashSet::default(),
            seen: FxHashSet::default(),
        }
    }

    fn read(&mut self, draft: &Draft, excused: Excused) -> Option<Reading> {
        let words = self.sample.distinct_words();
        let most_edges = (MOST_EDGES_PER_WORD * words + 2000).min(MOST_EDGES);
        Reading::new(draft, self.sample, excused, most_edges, self.work)
    }

    pub fn treebank(&mut self, fit: &Fit) -> Option<Treebank> {
        let reading = self.read(&fit.draft, Excused::These(&fit.misfits))?;
        self.work.spend(reading.forest.size() as f64 * 40.0);
        Some(Treebank::new(&fit.draft, &reading.forest))
    }

    pub fn descent(&mut self, draft: &Draft) -> Descent<'_> {
        Descent::new(
            draft,
            &self.settled,
            self.sample.vocabulary,
            self.random,
            self.work,
        )
    }

    /// Whether this is the first time that it has met a draft.
    pub fn is_new(&mut self, draft: &Draft) -> bool {
        self.seen.insert(draft.signature())
    }

    /// Measures a draft, first adding rules for the sentences that it fails and must not.
    /// Gives up if that takes more than `most_batches` of repairs.
    pub fn fit(&mut self, draft: &Draft, excused: Excused, most_batches: usize) -> Option<Fit> {
        let mut draft = draft.clone();
        for batch in 0..=most_batches {
            let reading = self.read(&draft, excused)?;
            if reading.failures.is_empty() {
                return reading.fit(&draft, self.sample, self.work);
            }
            if batch == most_batches || self.work.remaining() < -MOST_OVERDRAFT {
                break;
            }
            let finished;
            (draft, finished) = self.repair(draft, &reading.failures);
            if !finished {
                draft = self.descent(&draft).run(f64::NAN).0;
            }
        }
        None
    }

    /// Brings a draft from another sample to this one. The sentences that it fails get new rules,
    /// or are put down to noise, whichever ends up shorter.
    pub fn adapt(&mut self, draft: &Draft) -> Option<Fit> {
        let forgiving = self
            .fit(draft, Excused::All, 0)
            .map(|fit| self.climb(fit, f64::INFINITY));
        let most_batches = match &forgiving {
            Some(fit)
                if fit.misfits.is_empty()
                    || fit.misfits.len() > 3 * REPAIRS_AT_ONCE && fit.noise > 0.0 =>
            {
                return forgiving;
            }
            Some(_) => 3,
            None => 12,
        };
        let exacting = self
            .fit(draft, Excused::NONE, most_batches)
            .map(|fit| self.climb(fit, f64::INFINITY));
        forgiving
            .into_iter()
            .chain(exacting)
            .min_by(|a, b| a.bits.total_cmp(&b.bits))
    }

    /// Repairs a batch of `failures`, shortest first, and says whether that was all of them.
    fn repair(&mut self, mut draft: Draft, failures: &[usize]) -> (Draft, bool) {
        let mut parser = Parser::new(&draft, self.sample.vocabulary);
        let mut repairs = 0;
        for sentence in failures.iter().map(|&index| &self.sample.sentences[index]) {
            self.work.spend(sentence.words.len() as f64 * 100.0);
            if repairs > 0 && parser.parse(sentence.words, &[]).is_ok() {
                continue;
            }
            if repairs == REPAIRS_AT_ONCE {
                return (draft, false);
            }
            repairs += 1;
            let novel = repair(
                &draft,
                sentence.words,
                sentence.count,
                self.random,
                self.work,
            );
            self.work.spend(draft.size() as f64 * 100.0);
            draft = Draft::new(Vec::from(draft).into_iter().chain(novel).collect());
            parser = Parser::new(&draft, self.sample.vocabulary);
        }
        (draft, true)
    }

    /// Alternates descents and fits while they gain, and while `hope_bits` seems within reach.
    pub fn climb(&mut self, mut fit: Fit, hope_bits: f64) -> Fit {
        for _ in 0..MOST_ROUNDS {
            let (draft, count_bits) = self.descent(&fit.draft).run(f64::NAN);
            let expected_bits = count_bits + fit.extra_bits;
            if expected_bits > fit.bits - 0.05
                || expected_bits > hope_bits
                || (hope_bits.is_finite() && !self.is_new(&draft))
            {
                break;
            }
            match self.fit(&draft, Excused::These(&fit.misfits), 1) {
                Some(better) if better.bits < fit.bits => fit = better,
                _ => break,
            }
        }
        fit
    }
}
