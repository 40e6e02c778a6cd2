//! Learners that prefer short descriptions.
//!
//! A [`Learner`] is a Bayesian mixture. Its hypotheses are [`OnlineModel`]s, held from the first
//! word, and the grammars and automata that each [`Family`] finds as the text arrives.

mod assembly;
pub mod automata;
pub mod baseline;
pub mod blend;
pub mod clustering;
pub mod code;
pub mod context;
pub mod context_free;
mod contingency;
mod error;
mod family;
mod fitted;
mod given;
pub mod hidden;
mod lanes;
mod mixture;
mod noise;
mod noisy;
mod online;
mod pacing;
pub mod programs;
mod registry;
mod sets;
mod settings;
mod slips;
mod strain;
mod summary;
pub mod transformations;
mod universal;
mod walk;
mod yardstick;

pub use code::description_bits;
pub use error::LearnError;
pub use family::{Family, HeardSentence, Occasion, Proposal, Work};
pub use mixture::Learner;
pub use noise::Noise;
pub use online::OnlineModel;
pub use registry::Parts;
pub use settings::{LearnerKind, Settings};
pub use summary::{Learned, Ledger, Milestone, Rival};
pub use universal::Universal;
pub use yardstick::Yardstick;
