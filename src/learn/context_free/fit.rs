//! Measuring a draft on a sample: parse, fit the weights, and drop the rules that don't pay.

use super::cost::Cost;
use super::draft::Draft;
use super::forest::{Counts, Forest};
use super::garble::garbling;
use super::parser::{Failure, Parser};
use super::sample::Sample;
use crate::learn::{HeardSentence, Work};
use crate::math;

const PARSE_STEP_WORK: f64 = 9.0;
const EDGE_WORK: f64 = 7.0;
const RULE_WORK: f64 = 120.0;

/// The most words that may be put down to noise, and sentences left to the escape.
const MOST_NOISE: f64 = 0.06;
const MOST_ESCAPES: f64 = 0.12;
const PRESUMED_NOISE: f64 = 0.015;
/// Surcharges that keep a search from giving up on sentences that it could explain.
const NOISE_SURCHARGE_BITS: f64 = 12.0;
const ESCAPE_SURCHARGE_BITS: f64 = 6.0;

/// A draft with the counts and code length that it has on some sample.
#[derive(Clone)]
pub struct Fit {
    pub draft: Draft,
    /// Grammar plus text.
    pub bits: f64,
    /// The part of `bits` that rule counts don't show: misfits, less the entropy of the parses.
    pub extra_bits: f64,
    /// The sentences that it cannot derive, in increasing order.
    pub misfits: Vec<usize>,
    /// The share of the words that it puts down to noise.
    pub noise: f64,
}

impl Fit {
    /// Its bits for the text alone.
    pub fn text_bits(&self, sample: &Sample) -> f64 {
        self.bits - Cost::of(&self.draft, sample.vocabulary).tally.bits()
    }
}

/// Which sentences may go without a derivation.
#[derive(Clone, Copy)]
pub enum Excused<'a> {
    These(&'a [usize]),
    All,
}

impl Excused<'_> {
    pub const NONE: Excused<'static> = Excused::These(&[]);

    fn covers(self, sentence: usize) -> bool {
        match self {
            Excused::These(sentences) => sentences.binary_search(&sentence).is_ok(),
            Excused::All => true,
        }
    }
}

/// A sample as a draft reads it.
pub struct Reading {
    pub forest: Forest,
    /// The sentences with neither a derivation nor an excuse.
    pub failures: Vec<usize>,
    misfits: Vec<usize>,
    /// How many different words the draft has, which are those that noise may bring.
    types: usize,
    noisy_words: f64,
    /// What it costs to say which word each of those became, less the choice of places.
    garble_bits: f64,
    escapes: f64,
    escape_bits: f64,
}

impl Reading {
    /// Gives up, with `None`, once its forests outgrow `most_edges` or there are too many misfits.
    pub fn new(
        draft: &Draft,
        sample: &Sample,
        excused: Excused,
        most_edges: usize,
        work: &mut Work,
    ) -> Option<Reading> {
        let mut parser = Parser::new(draft, sample.vocabulary);
        let forest = Forest::new(draft.rules().len());
        let mut reading = Reading {
            forest,
            failures: Vec::new(),
            misfits: Vec::new(),
            types: draft.types(),
            noisy_words: 0.0,
            garble_bits: 0.0,
            escapes: 0.0,
            escape_bits: 0.0,
        };
        let weights = draft.mean_weights();
        let most_noise = MOST_NOISE * sample.heard_words();
        let most_escapes = MOST_ESCAPES * sample.heard_sentences();
        let within_limit = sample
            .sentences
            .iter()
            .enumerate()
            .all(|(index, sentence)| {
                match parser.parse(sentence.words, &[]) {
                    Ok(root) => reading.forest.add(parser.edges(), root, sentence.count),
                    Err(Failure::At(position)) if excused.covers(index) => {
                        reading.misfits.push(index);
                        reading.excuse(&mut parser, &weights, sentence, position);
                    }
                    Err(Failure::At(_)) => reading.failures.push(index),
                    Err(Failure::TooAmbiguous) => return false,
                }
                reading.forest.size() <= most_edges
                    && reading.escapes <= most_escapes
                    && reading.noisy_words <= most_noise
            });
        work.spend(
            parser.steps as f64 * PARSE_STEP_WORK + reading.forest.size() as f64 * EDGE_WORK,
        );
        within_limit.then_some(reading)
    }

    /// Reads a sentence with a few words as noise if it can, and otherwise leaves it to the escape.
    fn excuse(
        &mut self,
        parser: &mut Parser,
        weights: &[f64],
        sentence: &HeardSentence,
        failed_at: usize,
    ) {
        if let Some(garbled) = garbling(parser, weights, self.types, sentence.words, failed_at)
            && let Ok(root) = parser.parse(sentence.words, &garbled.positions)
        {
            let (words, others) = (garbled.positions.len() as f64, self.types.max(2) - 1);
            self.noisy_words += sentence.count * words;
            self.garble_bits +=
                sentence.count * (words * math::bits(1.0 / others as f64) - garbled.saved_bits);
            return self.forest.add(parser.edges(), root, sentence.count);
        }
        self.escapes += sentence.count;
        self.escape_bits += sentence.escape_bits + sentence.count * ESCAPE_SURCHARGE_BITS;
    }

    /// What the misfits add to the code.
    fn misfit_bits(&self, sample: &Sample) -> f64 {
        if self.misfits.is_empty() {
            return 0.0;
        }
        let (words, sentences) = (sample.heard_words(), sample.heard_sentences());
        let mut bits = 0.0;
        if self.noisy_words > 0.0 {
            bits += match sample.presumed_noisy {
                true => self.noisy_words * math::bits(PRESUMED_NOISE),
                false => {
                    NOISE_SURCHARGE_BITS
                        + math::dirichlet_bits(&[words - self.noisy_words, self.noisy_words])
                }
            };
            bits += self.garble_bits;
        }
        if self.escapes > 0.0 {
            bits +=
                math::dirichlet_bits(&[sentences - self.escapes, self.escapes]) + self.escape_bits;
        }
        bits
    }

    /// Fits the draft that made this reading.
    pub fn fit(self, draft: &Draft, sample: &Sample, work: &mut Work) -> Option<Fit> {
        let misfit_bits = self.misfit_bits(sample);
        let mut fitter = Fitter {
            draft,
            forest: &self.forest,
            cost: Cost::of(draft, sample.vocabulary),
            counts: draft.counts(),
            work,
        };
        let mut counts = fitter.first_counts()?;
        let mut bits = fitter.bits(&counts);
        if self.forest.ambiguous_size() > 0 {
            fitter.converge(&mut counts, &mut bits);
            fitter.prune(&mut counts, &mut bits);
        }
        let draft = draft.recounted(&counts.rules);
        let extra_bits = misfit_bits - counts.entropy;
        let bits = (!draft.rules().is_empty())
            .then(|| Cost::of(&draft, sample.vocabulary).bits() + extra_bits)?;
        Some(Fit {
            draft,
            bits,
            extra_bits,
            misfits: self.misfits,
            noise: self.noisy_words / sample.heard_words(),
        })
    }
}

/// Expectation maximization over one forest.
struct Fitter<'a> {
    draft: &'a Draft,
    forest: &'a Forest,
    /// The cost of the draft with `counts`, in which a rule that counts 0 is absent.
    cost: Cost,
    counts: Vec<f64>,
    work: &'a mut Work,
}

impl Fitter<'_> {
    fn first_counts(&mut self) -> Option<Counts> {
        // A rule that comes with no count is still in `cost`, and must still get its chance.
        self.counts
            .iter_mut()
            .for_each(|count| *count = count.max(f64::MIN_POSITIVE));
        self.expect(&self.draft.mean_weights())
    }

    fn expect(&mut self, weights: &[f64]) -> Option<Counts> {
        self.work.spend(
            self.forest.ambiguous_size() as f64 * EDGE_WORK + weights.len() as f64 * RULE_WORK,
        );
        self.forest.expect(weights)
    }

    /// One step, with the variational discount that starves rules of little use.
    fn step(&mut self, counts: &[f64]) -> Option<Counts> {
        self.expect(
            &self
                .draft
                .weights(counts, |count| count * count / (count + 0.5)),
        )
    }

    fn bits(&mut self, counts: &Counts) -> f64 {
        for ((rule, old), &new) in self
            .draft
            .rules()
            .iter()
            .zip(&mut self.counts)
            .zip(&counts.rules)
        {
            if (*old > 0.0) != (new > 0.0) {
                self.cost
                    .tally
                    .count(rule.left, &rule.right, if new > 0.0 { 1 } else { -1 });
            }
            self.cost
                .recount(rule.left, std::mem::replace(old, new), new);
        }
        if counts.rules.iter().all(|&count| count == 0.0) {
            f64::INFINITY
        } else {
            self.cost.bits() - counts.entropy
        }
    }

    fn converge(&mut self, counts: &mut Counts, bits: &mut f64) {
        for _ in 0..12 {
            let starved: Vec<f64> = counts
                .rules
                .iter()
                .map(|&count| if count < 0.03 { 0.0 } else { count })
                .collect();
            let Some(next) = self.step(&starved).or_else(|| self.step(&counts.rules)) else {
                return;
            };
            let next_bits = self.bits(&next);
            let gain = *bits - next_bits;
            if gain > 0.0 {
                (*counts, *bits) = (next, next_bits);
            }
            if gain < 0.3 {
                return;
            }
        }
    }

    /// Tries to do without each rule that no sentence needs, the rarest first.
    fn prune(&mut self, counts: &mut Counts, bits: &mut f64) {
        let mut suspects: Vec<usize> = (0..counts.rules.len())
            .filter(|&rule| counts.rules[rule] > 0.0)
            .collect();
        suspects.sort_by(|&a, &b| counts.rules[a].total_cmp(&counts.rules[b]));
        self.work
            .spend(self.forest.ambiguous_size() as f64 * EDGE_WORK);
        for rule in self.forest.dispensable(suspects.into_iter(), &counts.rules) {
            let mut without = counts.rules.clone();
            if std::mem::take(&mut without[rule]) == 0.0 {
                continue;
            }
            let Some(mut trial) = self.step(&without) else {
                continue;
            };
            let mut trial_bits = self.bits(&trial);
            if (*bits..*bits + 15.0).contains(&trial_bits) {
                self.converge(&mut trial, &mut trial_bits);
            }
            if trial_bits < *bits {
                (*counts, *bits) = (trial, trial_bits);
            }
        }
    }
}
