//! Learners from text, from probabilities and from queries, on one language and one scale.

mod gauge;
mod trials;

use rayon::prelude::*;
use serde::Serialize;

use super::gold::{GuesserKind, Identification, IdentificationError};
use crate::gold::{GoldError, Verdict};
use crate::query::Counts;
use gauge::Gauge;
pub use gauge::Point;
use trials::Trial;

/// Every kind of learner, on typical evidence and on rigged evidence.
#[derive(Clone, Serialize)]
pub struct Contrast {
    /// The source, the limits of each text, the family for `enumeration` and the settings of `mdl`.
    pub base: Identification,
    /// Sets are counted up to this length. By default it covers 95% of the source's sentences,
    /// within 10 to 16 words.
    pub length: Option<usize>,
    /// How many sentences are drawn to weigh errors by their probability.
    pub samples: usize,
    /// A sentence counts as left out when its probability is underrated this many times or more.
    pub factor: f64,
}

/// What a learner is given and what it aims for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum School {
    /// It hears sentences and guesses a set.
    Gold,
    /// It hears sentences and gives probabilities.
    Probabilistic,
    /// It is also told what is ungrammatical.
    Informed,
}

/// Whether the evidence takes any notice of the learner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    Typical,
    Rigged,
}

/// One learner on one kind of evidence.
#[derive(Clone, Debug)]
pub struct Entry {
    pub learner: String,
    pub school: School,
    pub evidence: Evidence,
    /// Its errors as the evidence grew.
    pub curve: Vec<Point>,
    pub ending: Ending,
}

/// How an [`Entry`] ended.
#[derive(Clone, Debug)]
pub enum Ending {
    Guessed(Box<Verdict>),
    /// With probabilities under which no string is impossible.
    Predicted,
    /// With the teacher's assent, for the sentences up to a length if the language is not regular.
    Taught {
        counts: Counts,
        states: usize,
        max_length: Option<usize>,
    },
    /// It could not apply or could not finish, for this reason.
    Excused(String),
}

/// How a [`Contrast`] went.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The length up to which sets were counted.
    pub length: usize,
    /// Whether the language has any sentence that short. If not, the errors of sets say little.
    pub counts_a_sentence: bool,
    /// By school, and then learner by learner with typical evidence first.
    pub entries: Vec<Entry>,
}

impl Contrast {
    pub const DEFAULT_SAMPLES: usize = 300;
    /// Counts of longer strings could overflow.
    pub const MAX_LENGTH: u8 = 50;
    /// How many times [`Contrast::run`] calls `advance`.
    pub const TRIALS: usize = 2 * Trial::ALL.len();

    pub fn new(base: Identification) -> Contrast {
        Contrast {
            base,
            length: None,
            samples: Contrast::DEFAULT_SAMPLES,
            factor: super::run::Experiment::DEFAULT_FACTOR,
        }
    }

    /// Runs every trial, in parallel. The outcome does not depend on the threads.
    pub fn run(&self, advance: impl Fn() + Sync) -> Result<Outcome, IdentificationError> {
        if !(1.0 < self.factor && self.factor < f64::INFINITY) {
            return Err(IdentificationError::Settings(
                "the factor must be a number above 1",
            ));
        }
        self.plan(GuesserKind::Mdl, Evidence::Typical).guesser()?;
        let gauge = Gauge::new(self).map_err(GoldError::from)?;
        let kinds = [Evidence::Typical, Evidence::Rigged];
        let trials: Vec<_> = Trial::ALL
            .iter()
            .flat_map(|&it| kinds.map(|kind| (it, kind)))
            .collect();
        // A bridge hands the trials out in order, so the longest starts first.
        let mut finished: Vec<_> = (trials.into_iter().enumerate().par_bridge())
            .map(|(place, (trial, evidence))| {
                let entries = trial.run(self, evidence, &gauge);
                advance();
                (place, entries)
            })
            .collect();
        finished.sort_by_key(|trial| trial.0);
        let mut entries = Vec::new();
        for (_, of_trial) in finished {
            entries.extend(of_trial?);
        }
        let learners: indexmap::IndexSet<_> = entries.iter().map(|it| it.learner.clone()).collect();
        entries.sort_by_key(|it| (it.school, learners.get_index_of(&it.learner)));
        Ok(Outcome {
            length: gauge.length(),
            counts_a_sentence: gauge.counts_a_sentence(),
            entries,
        })
    }
}
