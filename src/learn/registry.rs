//! The built-in hypotheses by name. A new family needs one line here.

use super::automata::DeterministicAutomata;
use super::baseline::{Memorizer, Ngram};
use super::blend::Blend;
use super::context::ContextModel;
use super::context_free::ContextFree;
use super::hidden::HiddenStates;
use super::programs::Programs;
use super::transformations::Transformations;
use super::{Family, LearnError, LearnerKind, OnlineModel, Settings, Universal};
use crate::text::Vocabulary;

/// What a learner is made of.
pub struct Parts {
    /// Hypotheses held from the start. Structured hypotheses escape to their mixture.
    pub online: Vec<Box<dyn OnlineModel>>,
    pub families: Vec<Box<dyn Family>>,
}

impl Parts {
    /// The built-in parts that `settings` ask for.
    pub fn new(vocabulary: &Vocabulary, settings: &Settings) -> Result<Parts, LearnError> {
        let alone = |model| {
            Ok(Parts {
                online: vec![model],
                families: Vec::new(),
            })
        };
        match settings.kind {
            LearnerKind::Ngram => alone(Box::new(Ngram::new(vocabulary))),
            LearnerKind::Memorizer => alone(Box::new(Memorizer::new(vocabulary))),
            LearnerKind::Universal => alone(Box::new(Universal::new(vocabulary, settings.budget)?)),
            LearnerKind::Given => Err(LearnError::NeedsHypotheses),
            LearnerKind::Mixture | LearnerKind::Mdl | LearnerKind::Ideal => {
                let all = Parts::of_mixture(vocabulary, settings);
                match &settings.families {
                    Some(names) => all.only(names),
                    None => Ok(all),
                }
            }
        }
    }

    fn of_mixture(vocabulary: &Vocabulary, settings: &Settings) -> Parts {
        Parts {
            online: vec![
                Box::new(ContextModel::new(vocabulary)),
                Box::new(Blend::new(vocabulary, settings.seed, settings.budget)),
            ],
            families: vec![
                Box::new(DeterministicAutomata::default()),
                Box::new(HiddenStates::default()),
                Box::new(ContextFree::default()),
                Box::new(Programs::default()),
                Box::new(Transformations::default()),
            ],
        }
    }

    pub fn names(&self) -> Vec<&'static str> {
        let online = self.online.iter().map(|model| model.name());
        online
            .chain(self.families.iter().map(|family| family.name()))
            .collect()
    }

    /// Keeps the named parts and the first online model, without which nothing could escape.
    fn only(mut self, names: &[String]) -> Result<Parts, LearnError> {
        let known = self.names();
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(LearnError::UnknownFamily {
                name: name.clone(),
                known: known.join(", "),
            });
        }
        let wanted = |name: &str| name == known[0] || names.iter().any(|wanted| wanted == name);
        self.online.retain(|model| wanted(model.name()));
        self.families.retain(|family| wanted(family.name()));
        Ok(self)
    }
}
