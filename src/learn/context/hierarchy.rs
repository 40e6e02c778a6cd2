//! A hierarchy of Pitman-Yor processes (Teh 2006), with expected table counts in place of samples.

use super::interpolation::{Interpolation, Level};
use super::smoothing::{Parameters, Smoothing};
use super::trie::{Contexts, Trie};
use crate::text::Word;

/// The most words that a context holds.
const LONGEST_CONTEXT: usize = 20;

/// How many unheard contexts one word may open, until the trie has so many nodes. Past the last
/// size only counts change, which holds the model under 150 MB on a corpus of any length.
const GROWTH: [(usize, usize); 3] = [(1 << 16, 4), (1 << 19, 1), (1_750_000, 0)];

/// Expected counts in the Chinese restaurant of each context.
#[derive(Clone)]
pub struct Hierarchy {
    trie: Trie<Tally>,
    smoothing: Smoothing,
    vocabulary_size: usize,
    /// The parts of the last prediction, by the length of the context.
    levels: Vec<Level>,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// As a word after its context.
    own: Seating,
    /// As a context.
    followers: Seating,
    fanout: u32,
}

/// Packed, so that a node of the trie has no padding.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Seating {
    customers: f64,
    tables: f64,
}

/// What stands behind a prediction.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    /// The length of a context, how often it was heard, and how many different words followed.
    pub depth: usize,
    pub occurrences: f64,
    pub fanout: u32,
}

impl Interpolation for Hierarchy {
    type Tally = Tally;

    fn trie(&self) -> &Trie<Tally> {
        &self.trie
    }

    fn vocabulary_size(&self) -> usize {
        self.vocabulary_size
    }

    #[inline]
    fn masses(&self, depth: usize, context: &Tally) -> Option<(f64, f64)> {
        let parameters = self.parameters(depth, context);
        let Seating { customers, tables } = context.followers;
        let reserved = parameters.concentration + parameters.discount * tables;
        Some((reserved, parameters.concentration + customers))
    }

    #[inline]
    fn kept(&self, depth: usize, context: &Tally, follower: &Tally) -> f64 {
        follower.own.customers - self.parameters(depth, context).discount * follower.own.tables
    }
}

impl Hierarchy {
    pub fn new(vocabulary_size: usize) -> Hierarchy {
        Hierarchy {
            trie: Trie::new(),
            smoothing: Smoothing::new(vocabulary_size),
            vocabulary_size,
            levels: Vec::new(),
        }
    }

    /// The contexts at the start of a sentence.
    pub fn start() -> Contexts {
        Contexts::new(LONGEST_CONTEXT)
    }

    /// Learns from `word`, moves `contexts` past it, and returns the probability that it had.
    pub fn observe(&mut self, contexts: &mut Contexts, word: Word) -> f64 {
        contexts.look_up(&self.trie, word);
        let mut levels = std::mem::take(&mut self.levels);
        levels.clear();
        let probability = self.probability(contexts, |level| levels.push(level));
        self.levels = levels;
        self.learn(contexts, word, probability);
        contexts.advance(word);
        probability
    }

    /// The longest of `contexts` that some word has followed.
    pub fn evidence(&self, contexts: &Contexts) -> Evidence {
        let tallies = contexts.nodes().iter().map(|&node| &self.trie[node]);
        let longest = tallies.enumerate().rfind(|(_, tally)| tally.fanout > 0);
        longest.map_or_else(Evidence::default, |(depth, tally)| Evidence {
            depth,
            occurrences: tally.followers.customers,
            fanout: tally.fanout,
        })
    }

    #[inline]
    fn parameters(&self, depth: usize, context: &Tally) -> Parameters {
        self.smoothing
            .parameters(Smoothing::cell(depth, context.fanout))
    }

    /// How many contexts, shortest first, may take a new follower.
    fn growth_depth(&self, contexts: &Contexts) -> usize {
        let trie = &self.trie;
        let nodes = contexts.nodes().iter();
        let heard = nodes.take_while(|&&node| trie[node].fanout > 0).count();
        let stage = GROWTH.iter().find(|(size, _)| trie.size() < *size);
        stage.map_or(1, |(_, opened)| (heard + opened).max(2))
    }

    /// Seats the word in its longest context. Each shorter one gets the chance that the longer
    /// opened a new table for it.
    fn learn(&mut self, contexts: &mut Contexts, word: Word, probability: f64) {
        let known = contexts.extended().len();
        let depth = self.growth_depth(contexts);
        let Hierarchy {
            trie, smoothing, ..
        } = self;
        contexts.grow(trie, word, depth);
        let mut arriving = 1.0;
        let mut influence = 1.0 / probability;
        for (depth, level) in self.levels.iter().enumerate().rev() {
            let context = contexts.nodes()[depth];
            let follower = contexts.extended().get(depth).copied();
            let own_tables = follower.map_or(0.0, |node| trie[node].own.tables);
            let scale = influence / level.total;
            let slope = Parameters {
                discount: scale * (trie[context].followers.tables * level.shorter - own_tables),
                concentration: scale * (level.shorter - level.probability),
            };
            smoothing.note(Smoothing::cell(depth, trie[context].fanout), slope);
            influence *= level.passed_down;
            if let Some(follower) = follower {
                let new_table = (level.passed_down * level.shorter / level.probability).min(1.0);
                trie[follower].own.seat(arriving, new_table);
                trie[context].followers.seat(arriving, new_table);
                trie[context].fanout += u32::from(depth >= known);
                arriving *= new_table;
            }
        }
        smoothing.finish_word();
    }
}

impl Seating {
    fn seat(&mut self, arriving: f64, new_table: f64) {
        self.customers += arriving;
        self.tables += arriving * new_table;
    }
}
