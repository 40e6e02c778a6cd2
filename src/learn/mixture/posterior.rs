//! Bayes' rule within one sentence.

use crate::language::{Predictor, Reader};
use crate::math;
use crate::text::Word;

/// Normalized weights over a list of predictors, in bits so that none underflows.
#[derive(Clone, Debug, Default)]
pub struct Posterior(Vec<f64>);

impl Posterior {
    /// The posterior in which predictor i has weight proportional to 2^−bits[i].
    pub fn new(bits: Vec<f64>) -> Posterior {
        let mut posterior = Posterior(bits);
        posterior.normalize();
        posterior
    }

    /// Updates on a word for which each predictor paid `paid`, and returns the mixture's bits.
    pub fn update(&mut self, paid: &[f64]) -> f64 {
        for (bits, paid) in self.0.iter_mut().zip(paid) {
            *bits += paid;
        }
        self.normalize()
    }

    pub fn bits(&self) -> &[f64] {
        &self.0
    }

    /// Writes the mixture's distribution; `next_of` writes that of the predictor with some index.
    pub fn mix(
        &self,
        distribution: &mut [f64],
        scratch: &mut Vec<f64>,
        mut next_of: impl FnMut(usize, &mut [f64]),
    ) {
        if self.0 == [0.0] {
            return next_of(0, distribution);
        }
        distribution.fill(0.0);
        scratch.resize(distribution.len(), 0.0);
        for (index, &bits) in self.0.iter().enumerate() {
            let weight = math::probability(bits);
            if weight > 0.0 {
                next_of(index, scratch);
                for (sum, probability) in distribution.iter_mut().zip(&*scratch) {
                    *sum += weight * probability;
                }
            }
        }
    }

    fn normalize(&mut self) -> f64 {
        let total = match self.0[..] {
            [only] => only,
            _ => math::bits_of_sum(self.0.iter().copied()),
        };
        if total.is_finite() {
            self.0.iter_mut().for_each(|bits| *bits -= total);
        }
        total
    }
}

/// A learner that has stopped learning: each sentence starts from the same posterior.
#[derive(Clone)]
pub struct Frozen<'a> {
    readers: Vec<Box<dyn Reader<'a> + 'a>>,
    opening: Posterior,
    posterior: Posterior,
    scratch: Vec<f64>,
}

impl<'a> Frozen<'a> {
    /// A mixture of readers, each with the bits of its weight.
    pub fn new(parts: impl Iterator<Item = (f64, Box<dyn Reader<'a> + 'a>)>) -> Frozen<'a> {
        let (bits, readers) = parts.unzip();
        let opening = Posterior::new(bits);
        Frozen {
            readers,
            posterior: opening.clone(),
            opening,
            scratch: Vec::new(),
        }
    }

    /// The readers that are still parsing the sentence.
    fn possible(&self) -> impl Iterator<Item = &dyn Reader<'a>> {
        let readers = self.readers.iter().zip(self.posterior.bits());
        readers.filter_map(|(reader, bits)| bits.is_finite().then_some(&**reader))
    }
}

impl Predictor for Frozen<'_> {
    fn observe(&mut self, word: Word) -> f64 {
        self.scratch.clear();
        self.scratch
            .extend(self.readers.iter_mut().map(|reader| reader.observe(word)));
        let bits = self.posterior.update(&self.scratch);
        if word == Word::END {
            self.posterior.0.clone_from(&self.opening.0);
        }
        bits
    }

    fn next(&mut self, distribution: &mut [f64]) {
        self.posterior
            .mix(distribution, &mut self.scratch, |index, next| {
                self.readers[index].next(next)
            });
    }

    fn effort(&self) -> u64 {
        self.possible().map(|reader| reader.effort()).sum()
    }

    fn footprint(&self) -> u64 {
        self.possible().map(|reader| reader.footprint()).sum()
    }
}
