//! The learner: a mixture of hypotheses that predicts, learns and searches.

mod evidence;
mod inspect;
mod pool;
mod posterior;
mod saved;
mod searches;
mod seat;
mod truth;

use super::code::source_bits;
use super::given::Given;
use super::strain::LONG_SENTENCE;
use super::{
    HeardSentence, LearnError, LearnerKind, Noise, OnlineModel, Parts, Proposal, Settings,
};
use crate::language::{Language, Model, Predictor, Reader, Source};
use crate::math;
use crate::text::{Vocabulary, Word};
use pool::Pool;
use posterior::{Frozen, Posterior};
use searches::Searches;
use seat::{SEAT_BITS, Seat};
use truth::Truth;

/// In a long sentence, a structure that trails by this much gives the rest of it probability 0.
const HOPELESS_BITS: f64 = 200.0;
/// The online model that predicts the rest of a sentence for a structure that it has exhausted.
const UNDERSTUDY: usize = 0;

/// A learner of any [`LearnerKind`].
///
/// As a [`Predictor`] it learns from every word. As a [`Model`] it is frozen as it stood after
/// its last whole sentence.
pub struct Learner {
    vocabulary: Vocabulary,
    settings: Settings,
    online: Vec<Box<dyn OnlineModel>>,
    /// The sources behind `online`, for a `given` learner.
    given: Vec<Source>,
    pool: Pool,
    truth: Option<Truth>,
    searches: Searches,
    /// The pool before the closing search, to which hearing more returns.
    unconcluded: Option<Pool>,
    heard: Vec<Word>,
    sentence_start: usize,
    /// What each hypothesis paid for the last word, and for this sentence so far.
    word_paid: Vec<f64>,
    sentence_paid: Vec<f64>,
    /// The ways in which it can predict. The first is the plain mixture.
    views: Vec<View>,
    scratch: Vec<f64>,
}

/// One way of weighing the hypotheses.
struct View {
    kind: LearnerKind,
    posterior: Posterior,
    last_bits: f64,
    loss_bits: f64,
}

impl View {
    fn of(views: &[View], kind: LearnerKind) -> &View {
        let view = views.iter().find(|view| view.kind == kind);
        view.expect("a learner's kind is one of its views")
    }
}

impl Learner {
    /// A learner that is told nothing but the vocabulary.
    pub fn new(vocabulary: &Vocabulary, settings: &Settings) -> Result<Learner, LearnError> {
        Learner::from_parts(vocabulary, settings, Parts::new(vocabulary, settings)?)
    }

    /// The same with other hypotheses, such as a user's own beside [`Parts::new`].
    ///
    /// # Panics
    /// If `parts` has no online model.
    pub fn from_parts(
        vocabulary: &Vocabulary,
        settings: &Settings,
        parts: Parts,
    ) -> Result<Learner, LearnError> {
        if settings.kind == LearnerKind::Ideal {
            return Err(LearnError::NeedsSource);
        }
        Learner::searching(vocabulary, settings, parts, None)
    }

    /// The source's structure at weight 2^−L, and the whole of `mixture` with the rest.
    pub fn ideal(source: &Source, settings: &Settings) -> Result<Learner, LearnError> {
        let settings = Settings {
            kind: LearnerKind::Ideal,
            ..settings.clone()
        };
        let parts = Parts::new(source.vocabulary(), &settings)?;
        Learner::searching(
            source.vocabulary(),
            &settings,
            parts,
            Some(Truth::new(source)),
        )
    }

    /// A fixed mixture of these hypotheses, each with its weights as written and prior 2^−L.
    pub fn given(hypotheses: &[Source]) -> Result<Learner, LearnError> {
        let vocabulary = hypotheses
            .first()
            .ok_or(LearnError::NeedsHypotheses)?
            .vocabulary();
        if hypotheses
            .iter()
            .any(|source| source.vocabulary() != vocabulary)
        {
            return Err(LearnError::MixedVocabularies);
        }
        let online = hypotheses
            .iter()
            .map(|source| Box::new(Given::new(source)) as _)
            .collect();
        let lengths = hypotheses.iter().map(source_bits);
        // Hypotheses that differ only in weights share a code, and must share its prior.
        let excess = (-math::bits_of_sum(lengths.clone())).max(0.0);
        let pool = Pool::new(
            lengths
                .zip(1..)
                .map(|(bits, number)| (format!("given {number}"), bits + excess)),
        );
        let settings = Settings {
            kind: LearnerKind::Given,
            ..Settings::default()
        };
        let mut learner = Learner::assemble(
            vocabulary,
            &settings,
            Parts {
                online,
                families: Vec::new(),
            },
            pool,
            None,
        );
        learner.given = hypotheses.to_vec();
        Ok(learner)
    }

    fn searching(
        vocabulary: &Vocabulary,
        settings: &Settings,
        parts: Parts,
        truth: Option<Truth>,
    ) -> Result<Learner, LearnError> {
        check_budget(settings.budget)?;
        // The online models share a quarter of the prior, or all of it if there is nothing else.
        let shares = parts.online.len() * if parts.families.is_empty() { 1 } else { 4 };
        let pool = Pool::new(
            parts
                .online
                .iter()
                .map(|model| (model.name().to_owned(), math::bits(1.0 / shares as f64))),
        );
        Ok(Learner::assemble(vocabulary, settings, parts, pool, truth))
    }

    fn assemble(
        vocabulary: &Vocabulary,
        settings: &Settings,
        parts: Parts,
        pool: Pool,
        truth: Option<Truth>,
    ) -> Learner {
        let kinds = match (settings.kind.searches(), &truth) {
            (false, _) => vec![settings.kind],
            (true, None) => vec![LearnerKind::Mixture, LearnerKind::Mdl],
            (true, Some(_)) => vec![LearnerKind::Mixture, LearnerKind::Mdl, LearnerKind::Ideal],
        };
        let view = |kind| View {
            kind,
            posterior: Posterior::default(),
            last_bits: 0.0,
            loss_bits: 0.0,
        };
        let mut learner = Learner {
            vocabulary: vocabulary.clone(),
            settings: settings.clone(),
            online: parts.online,
            given: Vec::new(),
            pool,
            truth,
            searches: Searches::new(parts.families),
            unconcluded: None,
            heard: Vec::new(),
            sentence_start: 0,
            word_paid: Vec::new(),
            sentence_paid: Vec::new(),
            views: kinds.into_iter().map(view).collect(),
            scratch: Vec::new(),
        };
        learner.open_sentence();
        learner
    }

    /// Predicts and reports as `kind` from now on.
    ///
    /// `mixture`, `mdl` and `ideal` hold the same hypotheses and are all scored at every word, so
    /// one run serves for all three. Switching is free.
    pub fn set_kind(&mut self, kind: LearnerKind) -> Result<(), LearnError> {
        if self.views.iter().all(|view| view.kind != kind) {
            return Err(LearnError::NoSuchView(self.settings.kind, kind));
        }
        self.settings.kind = kind;
        Ok(())
    }

    /// Changes the budget for the work still to be earned.
    pub fn set_budget(&mut self, budget: f64) -> Result<(), LearnError> {
        check_budget(budget)?;
        self.settings.budget = budget;
        Ok(())
    }

    /// Searches once more, so that the hypotheses reflect the whole text.
    ///
    /// Hearing more takes this search back, so that stopping and resuming changes no prediction.
    pub fn conclude(&mut self) {
        if self.heard.is_empty() || self.is_mid_sentence() {
            return;
        }
        if self.unconcluded.is_none() && !self.searches.is_idle() {
            self.closing_search();
        }
        self.online.iter_mut().for_each(|model| model.conclude());
    }

    fn closing_search(&mut self) {
        let searches = self.searches.save();
        self.unconcluded = Some(self.pool.clone());
        self.search(true);
        self.searches
            .restore(searches, &self.heard)
            .expect("families restore what they have just saved");
        self.pool.note_leader(self.heard.len());
        self.open_sentence();
    }

    fn reopen(&mut self) {
        if let Some(pool) = self.unconcluded.take() {
            self.pool = pool;
            self.open_sentence();
        }
    }

    fn is_mid_sentence(&self) -> bool {
        self.sentence_start < self.heard.len()
    }

    fn view(&self) -> &View {
        View::of(&self.views, self.settings.kind)
    }

    fn search(&mut self, closing: bool) {
        self.searches.search(
            &mut self.pool,
            &self.vocabulary,
            &self.settings,
            self.heard.len(),
            closing,
        );
    }

    /// The bits of each hypothesis's weight as a sentence opens; the truth, if weighed, is last.
    fn opening(&self, kind: LearnerKind) -> Vec<f64> {
        match (kind, &self.truth) {
            (LearnerKind::Mdl, _) => self.pool.leader_opening(),
            (LearnerKind::Ideal, Some(truth)) => {
                let shift = truth.rest_bits() + self.pool.search_debt_bits;
                self.pool
                    .opening()
                    .into_iter()
                    .map(|bits| bits + shift)
                    .chain([truth.total_bits])
                    .collect()
            }
            _ => self.pool.opening(),
        }
    }

    fn open_sentence(&mut self) {
        for index in 0..self.views.len() {
            self.views[index].posterior = Posterior::new(self.opening(self.views[index].kind));
        }
        let (_, leader_bits) = self.pool.leader();
        for (model, account) in self.online.iter_mut().zip(&self.pool.online) {
            model.pace(self.settings.budget, account.total_bits - leader_bits);
        }
        let hypotheses =
            self.online.len() + self.pool.seats.len() + usize::from(self.truth.is_some());
        self.sentence_paid.clear();
        self.sentence_paid.resize(hypotheses, 0.0);
        self.sentence_start = self.heard.len();
    }

    fn close_sentence(&mut self) {
        let words = self.heard.len();
        let sentence = &self.heard[self.sentence_start..words - 1];
        let (escape_bits, surprised) = self.pool.settle(sentence, &self.sentence_paid);
        if let (Some(truth), Some(&paid)) = (&mut self.truth, self.sentence_paid.last()) {
            truth.settle(sentence, paid);
        }
        if self.searches.hear(sentence, escape_bits, surprised, words) {
            self.search(false);
        }
        self.pool.note_leader(words);
        self.open_sentence();
    }

    /// Fills `word_paid`.
    fn show_to_hypotheses(&mut self, word: Word) {
        self.word_paid.clear();
        self.word_paid
            .extend(self.online.iter_mut().map(|model| model.observe(word)));
        let long = self.heard.len() - self.sentence_start > LONG_SENTENCE;
        let behind = &self.views[0].posterior.bits()[self.online.len()..];
        for (seat, &behind) in self.pool.seats.iter_mut().zip(behind) {
            let hopeless = behind.is_infinite() || (long && behind > HOPELESS_BITS);
            self.word_paid.push(if hopeless {
                f64::INFINITY
            } else if seat.fitted.is_exhausted() {
                self.word_paid[UNDERSTUDY]
            } else {
                seat.fitted.observe(word)
            });
        }
        self.word_paid.extend(
            self.truth
                .as_mut()
                .map(|truth| truth.predictor().observe(word)),
        );
    }
}

impl Predictor for Learner {
    fn observe(&mut self, word: Word) -> f64 {
        self.reopen();
        self.show_to_hypotheses(word);
        for (total, paid) in self.sentence_paid.iter_mut().zip(&self.word_paid) {
            *total += paid;
        }
        for view in &mut self.views {
            view.last_bits = view.posterior.update(&self.word_paid);
            view.loss_bits += view.last_bits;
        }
        self.heard.push(word);
        if word == Word::END {
            self.close_sentence();
        }
        self.last_bits()
    }

    fn next(&mut self, distribution: &mut [f64]) {
        self.reopen();
        let Learner {
            online,
            pool,
            truth,
            views,
            settings,
            scratch,
            ..
        } = self;
        let view = View::of(views, settings.kind);
        view.posterior.mix(distribution, scratch, |index, next| {
            let Some(index) = index.checked_sub(online.len()) else {
                return online[index].next(next);
            };
            match (pool.seats.get_mut(index), truth.as_mut()) {
                (Some(seat), _) if seat.fitted.is_exhausted() => online[UNDERSTUDY].next(next),
                (Some(seat), _) => seat.fitted.next(next),
                (None, Some(truth)) => truth.predictor().next(next),
                (None, None) => unreachable!("every weight belongs to a hypothesis"),
            }
        });
    }
}

impl Model for Learner {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn reader(&self) -> Box<dyn Reader<'_> + '_> {
        let opening = Posterior::new(self.opening(self.settings.kind));
        // A weight that rounds to 0 would cost a parse and change nothing.
        let weighed = opening
            .bits()
            .iter()
            .enumerate()
            .filter(|&(_, &bits)| !self.given.is_empty() || math::probability(bits) > 0.0);
        Box::new(Frozen::new(
            weighed.map(|(index, &bits)| (bits, self.frozen_hypothesis(index))),
        ))
    }
}

fn check_budget(budget: f64) -> Result<(), LearnError> {
    if budget.is_finite() && budget >= 0.0 {
        Ok(())
    } else {
        Err(LearnError::Budget(budget))
    }
}

/// The proposal of a language, with just what the mixture would charge as its estimate.
pub(super) fn priced(language: Language, noise: Noise, heard: &[HeardSentence]) -> Proposal {
    let mut proposal = Proposal {
        language,
        noise,
        estimated_bits: 0.0,
    };
    proposal.estimated_bits = Seat::charge("", &proposal, heard).total_bits() - SEAT_BITS;
    proposal
}
