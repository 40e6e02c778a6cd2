//! When the families search, with how much work, and which of their finds are admitted.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::evidence::Evidence;
use super::pool::Pool;
use super::seat::{Seat, Signature};
use crate::learn::family::distinct_length;
use crate::learn::{Family, LearnError, Occasion, Proposal, Settings, Work};
use crate::random;
use crate::text::{Vocabulary, Word};

/// The growth of the text that brings on the next occasion, ordinarily and after a surprise.
const ROUTINE_GROWTH: f64 = 1.04;
const SURPRISE_GROWTH: f64 = 1.002;
/// Admissions may reread this many words for each family, plus so many for each word heard, which
/// keeps a run linear.
const REREAD_WORDS: usize = 400_000;
const REREADS_PER_WORD: usize = 12;

/// The families, with the text and the schedule that they work from.
pub struct Searches {
    searchers: Vec<Searcher>,
    evidence: Evidence,
    schedule: Schedule,
}

struct Searcher {
    family: Box<dyn Family>,
    purse: Purse,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Purse {
    work: Work,
    earned: f64,
    reread_words: usize,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Schedule {
    last_occasion: usize,
    surprised: bool,
}

#[derive(Serialize, Deserialize)]
pub struct SavedSearches {
    families: Vec<SavedFamily>,
    escape_bits: Vec<f64>,
    schedule: Schedule,
}

#[derive(Serialize, Deserialize)]
struct SavedFamily {
    name: String,
    purse: Purse,
    state: Value,
}

impl Searches {
    pub fn new(families: Vec<Box<dyn Family>>) -> Searches {
        let searchers = families
            .into_iter()
            .map(|family| Searcher {
                family,
                purse: Purse::default(),
            })
            .collect();
        Searches {
            searchers,
            evidence: Evidence::default(),
            schedule: Schedule::default(),
        }
    }

    /// Whether there is no family, and so never a search.
    pub fn is_idle(&self) -> bool {
        self.searchers.is_empty()
    }

    /// Records a sentence, after which `words` have been heard. Returns whether to search now.
    pub fn hear(
        &mut self,
        sentence: &[Word],
        escape_bits: f64,
        surprised: bool,
        words: usize,
    ) -> bool {
        if self.is_idle() {
            return false;
        }
        self.evidence.add(sentence, escape_bits);
        self.schedule.surprised |= surprised;
        let growth = if self.schedule.surprised {
            SURPRISE_GROWTH
        } else {
            ROUTINE_GROWTH
        };
        words as f64 >= self.schedule.last_occasion as f64 * growth
    }

    /// Lets every family search, and admits what they find.
    pub fn search(
        &mut self,
        pool: &mut Pool,
        vocabulary: &Vocabulary,
        settings: &Settings,
        words: usize,
        closing: bool,
    ) {
        let sentences = self.evidence.sentences();
        let shared = Occasion {
            vocabulary,
            sentences: &sentences,
            words,
            leader_bits: pool.leader().1,
            online_bits: pool.online_bits(),
            own_bits: f64::INFINITY,
            surprised: self.schedule.surprised,
            closing,
        };
        let standings: Vec<_> = self
            .searchers
            .iter()
            .map(|searcher| pool.family_bits(searcher.family.name()))
            .collect();
        let finds: Vec<Vec<Proposal>> = (self.searchers.par_iter_mut().zip(standings))
            .map(|(searcher, own_bits)| searcher.search(&Occasion { own_bits, ..shared }, settings))
            .collect();
        for (searcher, proposals) in self.searchers.iter_mut().zip(finds) {
            searcher.offer(proposals, pool, &shared);
        }
        pool.admit(Vec::new());
        self.schedule = Schedule {
            last_occasion: words,
            surprised: false,
        };
    }

    pub fn save(&self) -> SavedSearches {
        let save = |Searcher { family, purse }: &Searcher| SavedFamily {
            name: family.name().to_owned(),
            purse: *purse,
            state: family.save(),
        };
        SavedSearches {
            families: self.searchers.iter().map(save).collect(),
            escape_bits: self.evidence.escape_bits(),
            schedule: self.schedule,
        }
    }

    /// Returns to a saved state. A family that it does not mention starts afresh.
    pub fn restore(&mut self, saved: SavedSearches, heard: &[Word]) -> Result<(), LearnError> {
        if self.is_idle() {
            return Ok(());
        }
        self.evidence = Evidence::restore(crate::text::sentences(heard), &saved.escape_bits)
            .ok_or_else(|| {
                LearnError::Damaged("its text and its record of sentences disagree".into())
            })?;
        self.schedule = saved.schedule;
        for SavedFamily { name, purse, state } in saved.families {
            let searcher = self
                .searchers
                .iter_mut()
                .find(|searcher| searcher.family.name() == name);
            let searcher = searcher
                .ok_or_else(|| LearnError::Damaged(format!("it has an unknown family `{name}`")))?;
            searcher.purse = purse;
            searcher.family.restore(state)?;
        }
        Ok(())
    }
}

impl Searcher {
    fn search(&mut self, occasion: &Occasion, settings: &Settings) -> Vec<Proposal> {
        let closing = if occasion.closing {
            self.family.closing_earnings(occasion.words)
        } else {
            0.0
        };
        let earned = self.family.earnings(occasion.words) + closing;
        self.purse
            .work
            .earn(settings.budget * (earned - self.purse.earned).max(0.0));
        self.purse.earned = earned;
        if self.purse.work.is_spent() {
            return Vec::new();
        }
        let index = 2 * occasion.words as u64 + u64::from(occasion.closing);
        let mut random = random::stream(settings.seed, self.family.name(), index);
        self.family
            .search(occasion, &mut self.purse.work, &mut random)
    }

    /// Charges and admits the promising proposals, best first, while rereading is affordable.
    fn offer(&mut self, mut proposals: Vec<Proposal>, pool: &mut Pool, occasion: &Occasion) {
        let name = self.family.name();
        let distinct_words = distinct_length(occasion.sentences);
        let allowance = REREAD_WORDS + REREADS_PER_WORD * occasion.words;
        proposals.sort_by(|a, b| a.estimated_bits.total_cmp(&b.estimated_bits));
        for (rank, proposal) in proposals.into_iter().enumerate() {
            // Lesser proposals leave half of the allowance for later best ones.
            let limit = if rank == 0 { allowance } else { allowance / 2 };
            let affordable = self.purse.reread_words < limit || (occasion.closing && rank < 2);
            if affordable
                && pool.would_seat(name, &Signature::of(&proposal), proposal.estimated_bits)
            {
                self.purse.reread_words += distinct_words;
                let seat = Seat::charge(name, &proposal, occasion.sentences);
                let twin = (rank == 0).then(|| seat.slipping()).flatten();
                pool.admit([seat].into_iter().chain(twin).collect());
            }
        }
    }
}
