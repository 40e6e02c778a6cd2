//! What a user chooses about a learner.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::LearnError;

/// The learners that can be named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LearnerKind {
    /// The posterior over whatever its searches have found.
    #[default]
    Mixture,
    /// The single best of those hypotheses, with its escape.
    Mdl,
    /// The source's structure and the whole mixture, at fixed prior weights.
    Ideal,
    /// Only the hypotheses given, with their weights as written.
    Given,
    /// An interpolated Kneser-Ney model.
    Ngram,
    /// The sentences heard, and a learned chance of a new one.
    Memorizer,
    /// Every short program of a monotone machine.
    Universal,
}

impl LearnerKind {
    pub const ALL: &[LearnerKind] = &[
        Self::Mixture,
        Self::Mdl,
        Self::Ideal,
        Self::Given,
        Self::Ngram,
        Self::Memorizer,
        Self::Universal,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mixture => "mixture",
            Self::Mdl => "mdl",
            Self::Ideal => "ideal",
            Self::Given => "given",
            Self::Ngram => "ngram",
            Self::Memorizer => "memorizer",
            Self::Universal => "universal",
        }
    }

    /// Whether `--budget` matters to it.
    pub fn has_budget(self) -> bool {
        self.searches() || self == Self::Universal
    }

    /// Whether it is a way of predicting from the searching mixture's hypotheses.
    pub fn searches(self) -> bool {
        matches!(self, Self::Mixture | Self::Mdl | Self::Ideal)
    }
}

impl fmt::Display for LearnerKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for LearnerKind {
    type Err = LearnError;

    fn from_str(name: &str) -> Result<LearnerKind, LearnError> {
        let kinds = || Self::ALL.iter().copied();
        let found = kinds().find(|kind| kind.name() == name);
        found.ok_or_else(|| LearnError::UnknownLearner {
            name: name.to_owned(),
            known: kinds().map(Self::name).collect::<Vec<_>>().join(", "),
        })
    }
}

/// The settings of a learner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub kind: LearnerKind,
    pub seed: u64,
    /// The work that searches may do, as a multiple of the default.
    pub budget: f64,
    /// The families to hold beside the context model, or `None` for all.
    pub families: Option<Vec<String>>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            kind: LearnerKind::Mixture,
            seed: 1,
            budget: 1.0,
            families: None,
        }
    }
}
