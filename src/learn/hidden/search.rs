//! One search: rounds of splitting, fitting, pruning and merging, judged by code length.

use rand::RngExt;

use super::counts::Counts;
use super::growth::{Survey, untangle};
use super::merging::{Merging, merge_states};
use super::network::{Estimator, Network};
use super::training::Text;
use crate::language::Language;
use crate::learn::mixture::priced;
use crate::learn::noisy::reading_work;
use crate::learn::{HeardSentence, Noise, Occasion, Proposal, Work};
use crate::random::Random;

/// Lets absent arcs grow.
const EXPLORING: Estimator = Estimator {
    smoothing: 0.02,
    shrinkage: 0.0,
};
/// Drops the arcs that gain less than about 6 bits.
const PRUNING: Estimator = Estimator {
    smoothing: 1e-4,
    shrinkage: 2.0,
};
/// Keeps to the arcs that there are.
const POLISHING: Estimator = Estimator {
    smoothing: 1e-6,
    shrinkage: 0.0,
};

/// Steps of exploring: ordinarily, after a round has failed, and after a merger.
const EXPLORING_STEPS: usize = 14;
const PATIENT_STEPS: usize = 24;
const MENDING_STEPS: usize = 6;
const PRUNING_STEPS: usize = 7;
const POLISHING_STEPS: usize = 3;
/// The least and the greatest chance that a round explores with every state tied.
const UNTANGLING: std::ops::Range<f64> = 0.1..0.6;
/// What an arc and its weight cost, roughly.
const ARC_BITS: f32 = 12.0;

/// Counts with their automaton and the length of its code.
pub struct Candidate {
    pub counts: Counts,
    pub proposal: Option<Proposal>,
}

impl Candidate {
    pub fn bits(&self) -> f64 {
        self.proposal
            .as_ref()
            .map_or(f64::INFINITY, |proposal| proposal.estimated_bits)
    }
}

pub struct Search<'a> {
    occasion: &'a Occasion<'a>,
    text: Text,
    /// The sentences, each costing more than guessing to escape. At their real price a young
    /// automaton would do best to leave everything to the context model, and never grow.
    strict: Vec<HeardSentence<'a>>,
    pub work: &'a mut Work,
    random: &'a mut Random,
}

impl<'a> Search<'a> {
    pub fn new(occasion: &'a Occasion, work: &'a mut Work, random: &'a mut Random) -> Search<'a> {
        let word_bits = 1.0 + libm::log2(occasion.vocabulary.size() as f64);
        let strict = occasion.sentences.iter().map(|sentence| HeardSentence {
            escape_bits: sentence.count * word_bits * (sentence.words.len() + 1) as f64,
            ..*sentence
        });
        Search {
            occasion,
            text: Text::new(occasion),
            strict: strict.collect(),
            work,
            random,
        }
    }

    /// Tries to improve on `start`: by growing it where the text asks for that and, after some
    /// `failures`, by turns with a merger or with splits that it does not ask for.
    pub fn round(&mut self, start: &Counts, failures: usize) -> Candidate {
        let mut counts = start.clone();
        let merged = failures % 2 == 1 && self.merge(&mut counts, Merging::Forced);
        let network = Network::new(&counts, self.text.labels(), POLISHING);
        let survey = Survey::new(&network, &counts, &self.text, self.work, self.random);
        survey.add_rows(&mut counts);
        if !merged {
            let fewest = failures.div_ceil(2) * (1 + counts.states() / 12);
            survey.split_states(&mut counts, fewest, self.work, self.random);
        }
        // The more states are tied, the likelier it is that all of them should be.
        let tied = start.tied.iter().filter(|&&tied| tied).count() as f64 / start.states() as f64;
        let chance = (UNTANGLING.start + 1.5 * tied).min(UNTANGLING.end);
        if self.random.random_bool(chance) {
            untangle(&mut counts, self.work, self.random);
        } else {
            counts.tied.fill(false);
        }
        let steps = if failures == 0 {
            EXPLORING_STEPS
        } else {
            PATIENT_STEPS
        };
        let mut best = self.fit(&counts, steps);
        while !self.work.is_spent() {
            let mut counts = best.counts.clone();
            if !self.merge(&mut counts, Merging::Cheap) {
                break;
            }
            let merged = self.fit(&counts, MENDING_STEPS);
            if merged.bits() >= best.bits() {
                break;
            }
            best = merged;
        }
        best
    }

    /// Returns whether any state was merged.
    fn merge(&mut self, counts: &mut Counts, merging: Merging) -> bool {
        let network = Network::new(counts, self.text.labels(), POLISHING);
        merge_states(
            &network,
            counts,
            &self.text,
            merging,
            self.work,
            self.random,
        );
        counts.states() < network.states
    }

    /// Explores for some steps, then drops the arcs that don't pay and ties what can be tied.
    fn fit(&mut self, counts: &Counts, steps: usize) -> Candidate {
        let mut counts = self.text.train(counts, EXPLORING, steps, self.work);
        for _ in 0..2 {
            counts.choose_ties(ARC_BITS);
            counts = self.text.train(&counts, PRUNING, PRUNING_STEPS, self.work);
        }
        let counts = self
            .text
            .train(&counts, POLISHING, POLISHING_STEPS, self.work);
        self.price(counts)
    }

    pub fn price(&mut self, counts: Counts) -> Candidate {
        let proposal = counts.automaton(self.occasion.vocabulary).map(|automaton| {
            self.work.spend(reading_work(&automaton, &self.strict));
            priced(Language::Automaton(automaton), Noise::Clean, &self.strict)
        });
        Candidate { counts, proposal }
    }
}
