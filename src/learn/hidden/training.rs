//! Fitting weights by expectation-maximization, with momentum.

use rayon::prelude::*;

use super::counts::{BEGIN, Counts, END, label_of};
use super::network::{Estimator, Network};
use super::trellis::Trellis;
use crate::learn::lanes::Aligned;
use crate::learn::{Occasion, Work};

/// The text is cut into up to this many parts of at least so many words, whatever the number of
/// threads, and their sums are added in order.
const MOST_PARTS: usize = 8;
const LEAST_PART_WORDS: usize = 30_000;
/// Each part has a sum for every weight. A large network gets fewer parts, to stay within this.
const MOST_SUMS: usize = 1 << 23;
/// Momentum changes no weight by more than about this factor in one step.
const MOST_MOMENTUM: f32 = 2.0;

/// The distinct sentences as labels, each with the number of times it was heard.
pub struct Text {
    pub sentences: Vec<(Box<[u32]>, f32)>,
    /// How often each label occurs in the distinct sentences.
    occurrences: Vec<f64>,
}

impl Text {
    pub fn new(occasion: &Occasion) -> Text {
        let mut text = Text {
            sentences: Vec::new(),
            occurrences: vec![0.0; occasion.vocabulary.size() + 1],
        };
        for sentence in occasion.sentences {
            let words = sentence.words.iter().map(|&word| label_of(word));
            let labels = [BEGIN].into_iter().chain(words).chain([END]);
            labels
                .clone()
                .for_each(|label| text.occurrences[label] += 1.0);
            text.sentences.push((
                labels.map(|label| label as u32).collect(),
                sentence.count as f32,
            ));
        }
        text
    }

    /// The number of labels that there could be.
    pub fn labels(&self) -> usize {
        self.occurrences.len()
    }

    /// The number of labels in the distinct sentences.
    pub fn length(&self) -> f64 {
        self.occurrences.iter().sum()
    }

    /// The work of one step of expectation-maximization.
    pub fn step_work(&self, network: &Network) -> f64 {
        let width = network.width as f64;
        let rows: f64 = network.rows.iter().map(|row| self.occurrences[row.0]).sum();
        rows * (2.0 + 0.06 * width)
            + self.length() * (25.0 + 0.25 * width)
            + 2.5 * network.weights.len() as f64
    }

    /// Runs `steps` steps from `counts`, and returns the last expected counts.
    pub fn train(
        &self,
        counts: &Counts,
        estimator: Estimator,
        steps: usize,
        work: &mut Work,
    ) -> Counts {
        let mut network = Network::new(counts, self.labels(), estimator);
        work.spend(steps as f64 * self.step_work(&network) + 100.0 * counts.arcs.len() as f64);
        let mut previous = Vec::new();
        for step in 1..steps {
            let estimate = network.estimate(self.expected_counts(&network), estimator);
            network.weights.copy_from_slice(&estimate);
            if step > 1 {
                extrapolate(&mut network, &previous, step);
            }
            previous = estimate;
        }
        let mut counts = network.list(&self.expected_counts(&network));
        counts.compact();
        // On a word or two, every state can fall below the count that keeps it.
        if counts.is_sound() {
            counts
        } else {
            Counts::default()
        }
    }

    /// The E step.
    fn expected_counts(&self, network: &Network) -> Vec<f32> {
        let gradient_of = |part: &[(Box<[u32]>, f32)]| {
            let mut gradient = Aligned::zeros(network.weights.len());
            let mut trellis = Trellis::default();
            for (labels, times) in part {
                trellis.fill(network, labels, *times, &mut gradient);
            }
            gradient
        };
        let parts = (self.length() as usize / LEAST_PART_WORDS)
            .min(MOST_SUMS / (network.weights.len() + 1))
            .clamp(1, MOST_PARTS);
        let parts = self
            .sentences
            .par_chunks(self.sentences.len().div_ceil(parts));
        let gradients: Vec<Aligned> = parts.map(gradient_of).collect();
        let mut counts = vec![0.0; network.weights.len()];
        for gradient in gradients {
            for ((count, slope), weight) in counts.iter_mut().zip(&*gradient).zip(&*network.weights)
            {
                *count += slope * weight;
            }
        }
        counts
    }
}

/// Nesterov's momentum on the logarithms of the weights. Its strength rises through 1/2, 3/4 and
/// 7/8, powers that square roots give exactly on every processor.
fn extrapolate(network: &mut Network, previous: &[f32], step: usize) {
    let mut weights = std::mem::take(&mut network.weights);
    let mut push = |remainder: fn(f32) -> f32| {
        for (weight, previous) in weights.iter_mut().zip(previous) {
            let ratio = (*weight / (previous + 1e-20)).clamp(1.0 / MOST_MOMENTUM, MOST_MOMENTUM);
            *weight *= ratio / remainder(ratio);
        }
    };
    match step {
        ..=3 => push(f32::sqrt),
        4..=7 => push(|ratio| ratio.sqrt().sqrt()),
        _ => push(|ratio| ratio.sqrt().sqrt().sqrt()),
    }
    network.normalize(&mut weights);
    network.weights = weights;
}
