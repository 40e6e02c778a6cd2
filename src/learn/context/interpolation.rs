//! Prediction by blending each context's counts with the prediction of the next shorter one.

use super::trie::{Contexts, Node, Trie};
use crate::language::Predictor;
use crate::math;
use crate::text::Word;

/// One context's part in a prediction.
#[derive(Clone, Copy)]
pub struct Level {
    /// The word's probability without and with this context.
    pub shorter: f64,
    pub probability: f64,
    /// The weight of the shorter context.
    pub passed_down: f64,
    pub total: f64,
}

/// Counts with a rule for discounting them. A word's probability in a context is
/// `(kept + reserved × its probability in the shorter context) / total`.
pub trait Interpolation: Sync {
    type Tally: Default;

    fn trie(&self) -> &Trie<Self::Tally>;

    fn vocabulary_size(&self) -> usize;

    /// The `reserved` and `total` mass of a context, or nothing if no word has followed it.
    fn masses(&self, depth: usize, context: &Self::Tally) -> Option<(f64, f64)>;

    /// What remains of a follower's count after the discount.
    fn kept(&self, depth: usize, context: &Self::Tally, follower: &Self::Tally) -> f64;

    /// The probability of the word that `contexts` last looked up. Each context that has masses
    /// shows its part to `visit`, the shortest first.
    #[inline]
    fn probability(&self, contexts: &Contexts, mut visit: impl FnMut(Level)) -> f64 {
        let trie = self.trie();
        let mut probability = 1.0 / self.vocabulary_size() as f64;
        for (depth, &node) in contexts.nodes().iter().enumerate() {
            let context = &trie[node];
            if let Some((reserved, total)) = self.masses(depth, context) {
                let follower = contexts.extended().get(depth);
                let kept = follower.map_or(0.0, |&node| self.kept(depth, context, &trie[node]));
                let shorter = probability;
                probability = (kept + reserved * shorter) / total;
                visit(Level {
                    shorter,
                    probability,
                    passed_down: reserved / total,
                    total,
                });
            }
        }
        probability
    }

    /// Moves `contexts` past `word` without learning, and returns its probability.
    #[inline]
    fn read(&self, contexts: &mut Contexts, word: Word) -> f64 {
        contexts.look_up(self.trie(), word);
        let probability = self.probability(contexts, |_| {});
        contexts.advance(word);
        probability
    }

    /// Overwrites `distribution` with the probability of every word after `contexts`.
    fn distribution(&self, contexts: &[Node], distribution: &mut [f64]) {
        let trie = self.trie();
        distribution.fill(0.0);
        let mut passed_down = 1.0;
        for (depth, &node) in contexts.iter().enumerate().rev() {
            let context = &trie[node];
            if let Some((reserved, total)) = self.masses(depth, context) {
                let scale = passed_down / total;
                for (word, follower) in trie.followers(node) {
                    distribution[word.index()] += scale * self.kept(depth, context, follower);
                }
                passed_down = scale * reserved;
            }
        }
        let uniform = passed_down / self.vocabulary_size() as f64;
        for probability in distribution {
            *probability += uniform;
        }
    }
}

/// Reads a text with counts that no longer change.
pub struct Frozen<'a, I> {
    pub counts: &'a I,
    pub contexts: Contexts,
}

impl<I> Clone for Frozen<'_, I> {
    fn clone(&self) -> Self {
        Frozen {
            counts: self.counts,
            contexts: self.contexts.clone(),
        }
    }
}

impl<I: Interpolation> Predictor for Frozen<'_, I> {
    fn observe(&mut self, word: Word) -> f64 {
        math::bits(self.counts.read(&mut self.contexts, word))
    }

    fn next(&mut self, distribution: &mut [f64]) {
        self.counts
            .distribution(self.contexts.nodes(), distribution);
    }
}
