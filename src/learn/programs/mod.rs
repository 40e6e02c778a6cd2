//! The family of programs beyond context-free grammars, and the searches that find them.
//!
//! Tuple grammars are sought as [`script`]s. A [`beam`] search grows those from steps that are
//! [`improvise`]d on the text, a [`union`] of them is chosen, and that is [`compile`]d. Bag grammars
//! come from the counts of words, in [`shuffle`]. Either kind is then fitted with its own parser.

mod beam;
mod compile;
mod fitting;
mod gathering;
mod improvise;
mod lessons;
mod matching;
mod pruning;
mod registers;
mod script;
mod shuffle;
mod union;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::pacing::{Pacing, is_far_behind};
use super::{Family, Occasion, Proposal, Work};
use crate::random::Random;
use compile::{STYLES, compile};
use fitting::best_of;
use lessons::Lessons;
use union::Union;

/// The least growth of the text between searches, ordinarily and after a surprise.
const SHORTEST_WAIT: f64 = 0.25;
const WAIT_AFTER_SURPRISE: f64 = 0.02;
/// Less work than this finds nothing, so it is saved up.
const LEAST_WORK: f64 = 1.5e7;
/// The share of the sentences that scripts must give, and how many times the bits of the context
/// models they may take under fixed weights.
const LEAST_COVERAGE: f64 = 0.7;
const MOST_RELATIVE_BITS: f64 = 1.1;
const LEAST_WORK_PER_WORD: f64 = 1500.0;
const CHEAP_WORK_PER_WORD: f64 = 5000.0;
const PARSING_OVER_MATCHING: f64 = 12.0;

/// Tuple grammars and bag grammars. Each search starts afresh, since the mixture keeps the finds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Programs {
    pacing: Pacing,
}

impl Family for Programs {
    fn name(&self) -> &'static str {
        "programs"
    }

    /// A few dozen sentences show all that these searches can see, so later ones earn little.
    fn earnings(&self, words: usize) -> f64 {
        let words = words as f64;
        5e8 * words / (words + 1000.0) + 1e4 * words.min(20_000.0) + 500.0 * words
    }

    /// A short text has earned little, and leaves the other families little to do.
    fn closing_earnings(&self, words: usize) -> f64 {
        1.5e8 + 4e9 / (1.0 + (words as f64 / 6000.0).powi(3))
    }

    fn search(
        &mut self,
        occasion: &Occasion,
        work: &mut Work,
        random: &mut Random,
    ) -> Vec<Proposal> {
        let is_affordable = occasion.closing || work.remaining() >= LEAST_WORK;
        if !is_affordable || !self.pacing.is_due(occasion, WAIT_AFTER_SURPRISE) {
            return Vec::new();
        }
        let proposals = Lessons::new(occasion.sentences)
            .map_or_else(Vec::new, |text| propose(&text, occasion, work, random));
        let bits = proposals
            .iter()
            .map(|proposal| proposal.estimated_bits)
            .fold(f64::INFINITY, f64::min);
        self.pacing.note(
            occasion,
            bits,
            bits < occasion.own_bits - 2.0,
            SHORTEST_WAIT,
        );
        proposals
    }

    fn save(&self) -> Value {
        serde_json::json!(self)
    }

    fn restore(&mut self, saved: Value) -> serde_json::Result<()> {
        *self = serde_json::from_value(saved)?;
        Ok(())
    }
}

fn propose(
    text: &Lessons,
    occasion: &Occasion,
    work: &mut Work,
    random: &mut Random,
) -> Vec<Proposal> {
    let shuffles = shuffle::grammars(text, occasion.vocabulary);
    let mut proposals = Vec::from_iter(best_of(&shuffles, LEAST_WORK_PER_WORD, occasion, work));
    let allowance = 0.8 * work.remaining();
    let unions = work.limited(allowance, |work| union::search(text, random, work));
    for union in unions.iter().filter(|union| is_worth_fitting(union)) {
        let compiled = |style| compile(&union.scripts, style, &text.words, occasion.vocabulary);
        let programs: Vec<_> = STYLES.into_iter().filter_map(compiled).collect();
        let Some(best) = best_of(&programs, work_per_word(union), occasion, work) else {
            break;
        };
        let is_hopeless = is_far_behind(occasion, best.estimated_bits);
        proposals.push(best);
        if is_hopeless || work.is_spent() {
            break;
        }
    }
    proposals
}

/// What parsing with its grammar is expected to take.
fn work_per_word(union: &Union) -> f64 {
    LEAST_WORK_PER_WORD.max(PARSING_OVER_MATCHING * union.work_per_letter)
}

/// Fixed weights can hide a good script, so one that is cheap to fit is not judged by them.
fn is_worth_fitting(union: &Union) -> bool {
    let is_cheap = work_per_word(union) <= CHEAP_WORK_PER_WORD;
    union.coverage >= LEAST_COVERAGE && (is_cheap || union.relative_bits < MOST_RELATIVE_BITS)
}
