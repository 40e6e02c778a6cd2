//! The family of context-free grammars, and the search that finds them.
//!
//! From the bottom up: a [`draft`] is measured on a [`sample`] by parsing ([`fit`]) and shortened
//! on its rule counts alone ([`descent`]). A [`walk`] kicks it out of one local optimum after
//! another, and an [`expedition`] does so on ever more of the text. The family keeps the best few
//! from one occasion to the next and decides how hard to look.

mod allowance;
mod climb;
mod cost;
mod descent;
mod draft;
mod expedition;
mod fit;
mod forest;
mod garble;
mod kick;
mod latent;
mod lexicon;
mod moves;
mod parser;
mod presentation;
mod repair;
mod rivals;
mod sample;
mod sprout;
mod suggest;
#[cfg(test)]
mod tests;
mod treebank;
mod walk;
mod workbench;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::code::FORMALISM_BITS;
use super::{Family, Noise, Occasion, Proposal, Work};
use crate::math;
use crate::random::Random;
use allowance::Allowance;
use draft::Draft;
use fit::Fit;
use lexicon::Lexicon;
use rivals::{COARSENESS, Rivals};
use sample::Sample;

/// With more word types than this, new grammars are first sought over word classes.
const LARGE_VOCABULARY: usize = 90;
/// The most words searched on, and the most while there seems to be no hope.
const MOST_WORDS: f64 = 400_000.0;
const MOST_WORDS_WHILE_HOPELESS: f64 = 6000.0;
/// Until this many words are heard it never gives up hope.
const HOPEFUL_WORDS: usize = 25_000;
/// Lesser rivals are updated with half the allowance, or with this much work if that is more.
const CHEAP_UPKEEP: f64 = 1e7;
/// The most that one exploration may cost, and what each word of the sample adds to that.
const EXPLORATION_WORK: [f64; 2] = [1e9, 2e4];
/// After this many explorations in vain it keeps its allowance for when there is more text.
const MOST_FRUITLESS: usize = 4;
/// Some changes leave a sentence grammatical, so there are more than show.
const CHANGES_PER_VISIBLE_CHANGE: f64 = 1.15;

/// Probabilistic context-free grammars.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ContextFree {
    /// The best first.
    rivals: Vec<Draft>,
    /// Once the vocabulary is large: its classes, and how many words had been heard when they
    /// were made.
    lexicon: Option<(Lexicon, usize)>,
    allowance: Allowance,
}

impl Family for ContextFree {
    fn name(&self) -> &'static str {
        "context-free"
    }

    fn earnings(&self, words: usize) -> f64 {
        allowance::earnings(words, self.lexicon.is_some())
    }

    fn closing_earnings(&self, words: usize) -> f64 {
        3e8 + 0.1 * self.earnings(words)
    }

    fn search(
        &mut self,
        occasion: &Occasion,
        work: &mut Work,
        random: &mut Random,
    ) -> Vec<Proposal> {
        let worthwhile = self.allowance.is_enough(work.remaining(), occasion);
        let proposals = if worthwhile {
            self.improve(occasion, work, random)
        } else {
            Vec::new()
        };
        self.allowance.left = work.remaining();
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

impl ContextFree {
    fn improve(
        &mut self,
        occasion: &Occasion,
        work: &mut Work,
        random: &mut Random,
    ) -> Vec<Proposal> {
        let granted = work.remaining();
        let whole = Sample::new(
            occasion.sentences.iter().copied(),
            occasion.vocabulary.size(),
        );
        work.spend(occasion.sentences.len() as f64 * 300.0);
        if whole.sentences.is_empty() {
            return Vec::new();
        }
        self.refresh_lexicon(&whole, occasion.words, work);
        let lexicon = self.lexicon.as_ref().map(|(lexicon, _)| lexicon);
        let allowance = &mut self.allowance;
        // A small sample shows too few of a large vocabulary's words to revive any hope.
        let dabbling = allowance.hopeless && lexicon.is_none();
        let sample = whole.thinned(
            if dabbling {
                MOST_WORDS_WHILE_HOPELESS
            } else {
                MOST_WORDS
            },
            random,
        );
        let mut rivals = Rivals {
            sample: &sample,
            lexicon,
            fits: Vec::new(),
        };
        let for_upkeep = ((granted - allowance.savings) / 2.0).max(CHEAP_UPKEEP);
        allowance.upkeep = granted - work.remaining();
        for (rank, draft) in self
            .rivals
            .iter()
            .filter(|draft| draft.fits(sample.vocabulary))
            .enumerate()
        {
            if rank == 0 {
                rivals.recall(draft, random, work);
                allowance.upkeep = granted - work.remaining();
            } else if granted - work.remaining() < for_upkeep {
                rivals.recall(draft, random, work);
            }
        }
        let known_bits = rivals.best_bits();
        explore(&mut rivals, occasion, allowance.savings, random, work);
        if rivals.best_bits() < known_bits - 2.0 {
            allowance.discovery_words = occasion.words;
        }
        allowance.hopeless = is_hopeless(&rivals, occasion);
        if allowance.hopeless && lexicon.is_some() {
            rivals.fits.clear();
        }
        self.rivals = rivals.fits.iter().map(|fit| fit.draft.clone()).collect();
        rivals
            .fits
            .iter()
            .filter_map(|fit| proposal(fit, &sample, occasion))
            .collect()
    }

    /// Clusters a large vocabulary again whenever the text has grown by half.
    fn refresh_lexicon(&mut self, sample: &Sample, words: usize, work: &mut Work) {
        let is_fresh = |(lexicon, made_at): &(Lexicon, usize)| {
            lexicon.fits(sample.vocabulary) && words as f64 <= 1.5 * *made_at as f64
        };
        if !self.lexicon.as_ref().is_some_and(is_fresh) {
            let large = sample.word_types().len() > LARGE_VOCABULARY;
            self.lexicon = large.then(|| (Lexicon::new(sample, work), words));
        }
    }
}

/// Explores until only `savings` is left of the work, or until that stops paying.
fn explore(
    rivals: &mut Rivals,
    occasion: &Occasion,
    savings: f64,
    random: &mut Random,
    work: &mut Work,
) {
    let most_work =
        EXPLORATION_WORK[0] + EXPLORATION_WORK[1] * rivals.sample.distinct_words() as f64;
    let mut fruitless = 0;
    while work.remaining() > savings.max(0.0) && (fruitless < MOST_FRUITLESS || occasion.closing) {
        let before = rivals.best_bits();
        work.spend(1e5 + 100.0 * rivals.sample.sentences.len() as f64);
        work.limited(most_work, |work| rivals.explore(random, work));
        fruitless = if rivals.best_bits() < before - 1.0 {
            0
        } else {
            fruitless + 1
        };
    }
}

/// Whether the best grammar predicts worse than the context models, or has lost to an automaton.
fn is_hopeless(rivals: &Rivals, occasion: &Occasion) -> bool {
    let large = rivals.lexicon.is_some();
    let bar = rivals.sample.escape_bits() * if large { COARSENESS } else { 1.0 };
    let outpredicted = rivals
        .fits
        .first()
        .is_none_or(|best| best.text_bits(rivals.sample) > bar);
    occasion.words > HOPEFUL_WORDS && (outpredicted || occasion.is_lost() && !large)
}

/// The text outside the sample is taken to cost as much a word as the sample does.
fn proposal(fit: &Fit, sample: &Sample, occasion: &Occasion) -> Option<Proposal> {
    let sentences: f64 = occasion
        .sentences
        .iter()
        .map(|sentence| sentence.count)
        .sum();
    let empty = occasion
        .sentences
        .iter()
        .find(|sentence| sentence.words.is_empty())
        .map_or(0.0, |sentence| sentence.count);
    let unsampled = (occasion.words as f64 - sentences) / sample.heard_words() - 1.0;
    let empty_bits = if empty > 0.0 {
        math::dirichlet_bits(&[empty, sentences - empty])
    } else {
        0.0
    };
    Some(Proposal {
        language: presentation::grammar(&fit.draft, occasion.vocabulary, empty / sentences)?.into(),
        estimated_bits: FORMALISM_BITS + fit.bits + unsampled * fit.text_bits(sample) + empty_bits,
        noise: Noise::changing(fit.noise * CHANGES_PER_VISIBLE_CHANGE, fit.draft.types()),
    })
}
