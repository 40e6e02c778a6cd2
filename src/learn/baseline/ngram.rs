//! Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), kept up to date online.

use std::num::NonZeroU8;

use crate::language::{Model, Predictor, Reader};
use crate::learn::OnlineModel;
use crate::learn::context::interpolation::{Frozen, Interpolation};
use crate::learn::context::trie::{Contexts, Trie};
use crate::math;
use crate::text::{Vocabulary, Word};

/// The discounts of counts 1, 2 and 3 or more while the data are too few to estimate them.
const FALLBACK_DISCOUNTS: [f64; 3] = [0.5, 1.0, 1.5];

/// An n-gram model that after each word equals the one estimated from all the words so far.
#[derive(Clone)]
pub struct Ngram {
    vocabulary: Vocabulary,
    counts: Counts,
    contexts: Contexts,
}

#[derive(Clone)]
struct Counts {
    trie: Trie<Tally>,
    /// By the length of the context.
    orders: Vec<Order>,
    vocabulary_size: usize,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// Occurrences of a longest n-gram; for a shorter one, the different words seen before it.
    count: u32,
    follower_total: u32,
    /// How many followers have counts 1, 2 and 3 or more.
    followers: [u32; 3],
}

#[derive(Clone, Copy)]
struct Order {
    /// How many n-grams have counts 1 to 4.
    with_count: [u32; 4],
    discounts: [f64; 3],
}

impl Order {
    /// Notes that an n-gram's count has risen by one, to `count`.
    fn raise(&mut self, count: usize) {
        if count > self.with_count.len() + 1 {
            return;
        }
        if count > 1 {
            self.with_count[count - 2] -= 1;
        }
        if let Some(ngrams) = self.with_count.get_mut(count - 1) {
            *ngrams += 1;
        }
        let with_count = self.with_count.map(f64::from);
        let ratio = with_count[0] / (with_count[0] + 2.0 * with_count[1]);
        let estimates = [1, 2, 3].map(|count| {
            count as f64 - (count + 1) as f64 * ratio * with_count[count] / with_count[count - 1]
        });
        let usable = !self.with_count.contains(&0) && estimates.iter().all(|&value| value > 0.0);
        self.discounts = if usable {
            estimates
        } else {
            FALLBACK_DISCOUNTS
        };
    }
}

/// The place of a positive count among 1, 2 and 3 or more.
fn band(count: u32) -> usize {
    count.min(3) as usize - 1
}

impl Interpolation for Counts {
    type Tally = Tally;

    fn trie(&self) -> &Trie<Tally> {
        &self.trie
    }

    fn vocabulary_size(&self) -> usize {
        self.vocabulary_size
    }

    #[inline]
    fn masses(&self, depth: usize, context: &Tally) -> Option<(f64, f64)> {
        let bands = self.orders[depth].discounts.iter().zip(context.followers);
        let reserved = bands.map(|(discount, words)| discount * f64::from(words));
        (context.follower_total > 0).then(|| (reserved.sum(), f64::from(context.follower_total)))
    }

    #[inline]
    fn kept(&self, depth: usize, _context: &Tally, follower: &Tally) -> f64 {
        f64::from(follower.count) - self.orders[depth].discounts[band(follower.count)]
    }
}

impl Ngram {
    /// The order of [`Ngram::new`].
    pub const DEFAULT_ORDER: NonZeroU8 = NonZeroU8::new(5).unwrap();

    /// A 5-gram model that has heard nothing.
    pub fn new(vocabulary: &Vocabulary) -> Ngram {
        Ngram::with_order(vocabulary, Ngram::DEFAULT_ORDER)
    }

    /// A model that predicts from the last `order` − 1 words of the sentence.
    pub fn with_order(vocabulary: &Vocabulary, order: NonZeroU8) -> Ngram {
        let order = usize::from(order.get());
        let unheard = Order {
            with_count: [0; 4],
            discounts: FALLBACK_DISCOUNTS,
        };
        Ngram {
            vocabulary: vocabulary.clone(),
            counts: Counts {
                trie: Trie::new(),
                orders: vec![unheard; order],
                vocabulary_size: vocabulary.size(),
            },
            contexts: Contexts::new(order - 1),
        }
    }

    /// Counts the word last looked up in each context where it is new, and the longest other.
    fn count(&mut self, word: Word) {
        let Counts { trie, orders, .. } = &mut self.counts;
        let shortest = self.contexts.extended().len().saturating_sub(1);
        self.contexts.grow(trie, word, orders.len());
        let ngrams = self.contexts.nodes().iter().zip(self.contexts.extended());
        for ((&context, &ngram), order) in ngrams.zip(orders).skip(shortest) {
            trie[ngram].count += 1;
            let count = trie[ngram].count;
            let context = &mut trie[context];
            context.follower_total += 1;
            context.followers[band(count)] += 1;
            if count > 1 {
                context.followers[band(count - 1)] -= 1;
            }
            order.raise(count as usize);
        }
    }
}

impl Predictor for Ngram {
    fn observe(&mut self, word: Word) -> f64 {
        self.contexts.look_up(&self.counts.trie, word);
        let probability = self.counts.probability(&self.contexts, |_| {});
        self.count(word);
        self.contexts.advance(word);
        math::bits(probability)
    }

    fn next(&mut self, distribution: &mut [f64]) {
        self.counts
            .distribution(self.contexts.nodes(), distribution);
    }
}

impl Model for Ngram {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn reader(&self) -> Box<dyn Reader<'_> + '_> {
        Box::new(Frozen {
            counts: &self.counts,
            contexts: Contexts::new(self.counts.orders.len() - 1),
        })
    }
}

impl OnlineModel for Ngram {
    fn name(&self) -> &'static str {
        "ngram"
    }
}
