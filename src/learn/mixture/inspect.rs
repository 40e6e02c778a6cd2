//! Looking into a learner.

use super::Learner;
use super::seat::SEAT_BITS;
use crate::language::Reader;
use crate::learn::{Learned, LearnerKind, Ledger, Milestone, Rival, Settings};
use crate::math;
use crate::text::Word;

impl Learner {
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Every word heard, the ends of sentences included.
    pub fn heard(&self) -> &[Word] {
        &self.heard
    }

    /// What it paid for the last word.
    pub fn last_bits(&self) -> f64 {
        self.view().last_bits
    }

    /// Its accounts after the last word. `mdl` has the mixture's code and debt beside its own
    /// loss. `ideal` has no debt, since no search touches its two weights.
    pub fn ledger(&self) -> Ledger {
        let view = self.view();
        let ideal = view.kind == LearnerKind::Ideal;
        let opening = self.opening(if ideal {
            view.kind
        } else {
            LearnerKind::Mixture
        });
        let parts = opening
            .iter()
            .zip(&self.sentence_paid)
            .map(|(bits, paid)| bits + paid);
        Ledger {
            loss_bits: view.loss_bits,
            code_bits: math::bits_of_sum(parts),
            search_debt_bits: if ideal {
                0.0
            } else {
                self.pool.search_debt_bits
            },
        }
    }

    /// The hypotheses not yet refuted, best first. For `given` their families are `given 1`,
    /// `given 2` and so on, and for `ideal` the source's is `source`.
    pub fn rivals(&self) -> Vec<Rival> {
        let mut rivals = self.pool.rivals();
        if let Some(truth) = self
            .truth
            .as_ref()
            .filter(|_| self.settings.kind == LearnerKind::Ideal)
        {
            for rival in &mut rivals {
                rival.total_bits += truth.rest_bits() + self.pool.search_debt_bits;
            }
            let (description_bits, total_bits) = (truth.description_bits, truth.total_bits);
            rivals.push(Rival {
                family: "source".into(),
                escape: false,
                description_bits,
                total_bits,
                posterior: 0.0,
            });
        }
        let code_bits = math::bits_of_sum(rivals.iter().map(|rival| rival.total_bits));
        for rival in &mut rivals {
            rival.posterior = math::probability(rival.total_bits - code_bits);
        }
        rivals.sort_by(|a, b| a.total_bits.total_cmp(&b.total_bits));
        rivals
    }

    /// The best grammar, automaton or program that it has found, or been given.
    pub fn best_language(&self) -> Option<Learned> {
        let (leader, leader_bits) = self.pool.leader();
        if let Some(source) = self.given.get(leader) {
            let account = &self.pool.online[leader];
            return Some(Learned {
                language: source.language()?.clone(),
                family: account.name.clone(),
                description_bits: account.description_bits,
                weight_bits: 0.0,
                data_bits: account.total_bits - account.description_bits,
                escaped_sentences: 0.0,
                noise: 0.0,
                leads: true,
            });
        }
        let seat = self.pool.best_seat()?;
        let description_bits = seat.signature.description_bits + SEAT_BITS;
        let weight_bits = seat.fitted.weight_bits();
        Some(Learned {
            language: seat.fitted.language(),
            family: seat.family.clone(),
            description_bits,
            weight_bits,
            data_bits: seat.total_bits() - description_bits - weight_bits,
            escaped_sentences: seat.escaped_sentences(),
            noise: seat.fitted.noise(),
            leads: seat.total_bits() <= leader_bits,
        })
    }

    /// A frozen reader of the leading hypothesis alone, without its escape.
    pub fn best_reader(&self) -> Box<dyn Reader<'_> + '_> {
        let (leader, _) = self.pool.leader();
        self.online.get(leader).map_or_else(
            || self.frozen_hypothesis(leader),
            |model| model.strict_reader(),
        )
    }

    /// Each change of leader, from the first word on.
    pub fn story(&self) -> &[Milestone] {
        &self.pool.story
    }

    /// What its online models have found, such as word classes, as lines of text.
    pub fn findings(&self) -> Vec<String> {
        self.online
            .iter()
            .flat_map(|model| model.findings())
            .collect()
    }

    /// For `universal`, the share of its mass lost to programs that fell silent.
    pub fn silent_mass(&self) -> Option<f64> {
        self.online.iter().find_map(|model| model.silent_mass())
    }

    /// L + Σ R(nₛ, mₛ) so far, where it is a theorem: for `ideal` on a deterministic automaton.
    pub fn bound_bits(&self) -> Option<f64> {
        let truth = self
            .truth
            .as_ref()
            .filter(|_| self.settings.kind == LearnerKind::Ideal)?;
        Some(truth.description_bits + truth.fitted()?.regret_bound()?)
    }

    /// K for a `given` learner's hypothesis: regret against it never passes this.
    pub fn prior_bits(&self, hypothesis: usize) -> Option<f64> {
        self.given
            .get(hypothesis)
            .map(|_| self.pool.online[hypothesis].description_bits)
    }

    pub(super) fn frozen_hypothesis(&self, index: usize) -> Box<dyn Reader<'_> + '_> {
        match (self.online.get(index), self.pool.seat(index), &self.truth) {
            (Some(model), ..) => model.reader(),
            (_, Some(seat), _) => Box::new(seat.fitted.frozen()),
            (.., Some(truth)) => truth.frozen(),
            _ => unreachable!("every weight belongs to a hypothesis"),
        }
    }
}
