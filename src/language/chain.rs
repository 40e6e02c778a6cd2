//! A Markov chain that chooses the language of each sentence: topics, or speakers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::linear::normalize;
use super::{LanguageError, Predictor, Reader};
use crate::math;
use crate::text::Word;

/// The most languages that a chain may have.
pub const MAX_TOPICS: usize = 1_000;

/// Which language speaks first, and which follows which. Weights are relative within a row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    pub names: Vec<String>,
    pub first: Vec<f64>,
    /// A row for the language that has just spoken.
    pub moves: Vec<Vec<f64>>,
}

impl Chain {
    pub(super) fn normalized(mut self, languages: usize) -> Result<Chain, LanguageError> {
        LanguageError::check_limit("the number of topics", languages, MAX_TOPICS)?;
        let mut fits = self.names.len() == languages && self.moves.len() == languages;
        for row in self.moves.iter_mut().chain([&mut self.first]) {
            fits = fits
                && row.len() == languages
                && row
                    .iter()
                    .all(|weight| (0.0..f64::INFINITY).contains(weight))
                && row.iter().any(|&weight| weight > 0.0);
            if !fits {
                let problem = "each row of a chain needs a weight for each topic, and one above 0";
                return Err(LanguageError::Malformed(problem.into()));
            }
            normalize(row);
        }
        Ok(self)
    }

    /// The share of the sentences that each language has in the long run.
    pub fn shares(&self) -> Vec<f64> {
        // Averaging over a geometric horizon this long settles periodic and reducible chains too.
        const FORGETTING: f64 = 1e-18;
        let rows = self.moves.iter().enumerate();
        let edges = rows.flat_map(|(from, row)| {
            row.iter()
                .enumerate()
                .map(move |(to, &weight)| (from, to, weight))
        });
        let edges: Vec<_> = edges.filter(|edge| edge.2 > 0.0).collect();
        let mut shares = self.first.clone();
        if let Some(closure) =
            super::closure::Closure::of_chain(&edges, &vec![FORGETTING; shares.len()])
        {
            closure.push(&mut shares);
        }
        normalize(&mut shares);
        shares
    }
}

/// Predicts with the posterior over the hidden language.
#[derive(Clone)]
pub(super) struct ChainReader {
    chain: Arc<Chain>,
    readers: Vec<Box<dyn Reader<'static>>>,
    /// The surprisal of each language, given the words so far.
    belief: Vec<f64>,
    /// The same when this sentence began.
    prior: Vec<f64>,
}

impl ChainReader {
    pub fn new(chain: Arc<Chain>, readers: Vec<Box<dyn Reader<'static>>>) -> ChainReader {
        let prior: Vec<f64> = chain
            .first
            .iter()
            .map(|&weight| math::bits(weight))
            .collect();
        ChainReader {
            chain,
            readers,
            belief: prior.clone(),
            prior,
        }
    }

    /// The readers that the last word has not left behind.
    fn possible(&self) -> impl Iterator<Item = &dyn Reader<'static>> {
        let readers = self.readers.iter().zip(&self.belief);
        readers.filter_map(|(reader, belief)| belief.is_finite().then_some(&**reader))
    }

    fn move_on(&mut self) {
        for (to, prior) in self.prior.iter_mut().enumerate() {
            let routes = self.belief.iter().zip(&self.chain.moves);
            *prior = math::bits_of_sum(routes.map(|(bits, row)| bits + math::bits(row[to])));
        }
        self.belief.clone_from(&self.prior);
    }
}

impl Predictor for ChainReader {
    fn observe(&mut self, word: Word) -> f64 {
        for (reader, belief) in self.readers.iter_mut().zip(&mut self.belief) {
            if belief.is_finite() || word == Word::END {
                *belief += reader.observe(word);
            }
        }
        let bits = math::bits_of_sum(self.belief.iter().copied());
        if bits.is_finite() {
            self.belief.iter_mut().for_each(|belief| *belief -= bits);
        } else if word == Word::END {
            // An impossible sentence says nothing about who spoke it.
            self.belief.clone_from(&self.prior);
        }
        if word == Word::END {
            self.move_on();
        }
        bits.max(0.0)
    }

    fn next(&mut self, distribution: &mut [f64]) {
        distribution.fill(0.0);
        let mut own = distribution.to_vec();
        let possible = self
            .readers
            .iter_mut()
            .zip(&self.belief)
            .filter(|(_, belief)| belief.is_finite());
        for (reader, &belief) in possible {
            reader.next(&mut own);
            let share = math::probability(belief);
            for (total, probability) in distribution.iter_mut().zip(&own) {
                *total += share * probability;
            }
        }
    }

    fn effort(&self) -> u64 {
        self.possible().map(|reader| reader.effort()).sum()
    }

    fn footprint(&self) -> u64 {
        self.possible().map(|reader| reader.footprint()).sum()
    }
}
