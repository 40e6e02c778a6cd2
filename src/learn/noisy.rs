//! Noisy readings of an automaton, in which its rarest arcs are accidents.
//!
//! An arc taken once or twice costs more to describe than to explain as noise. Their share of the
//! text also tells how often to expect arcs that have not been seen at all.

use super::family::distinct_length;
use super::mixture::priced;
use super::pacing::is_far_behind;
use super::strain::expectation;
use super::{HeardSentence, Noise, Occasion, Proposal, Work};
use crate::language::{Automaton, Language, Model, Transition};

/// Arcs with fewer uses than the first number are dropped first. Then those that have less than
/// each further share of their state's uses go too, while the code gets shorter.
const FEWEST_USES: f64 = 1.5;
const LEAST_SHARES: [f64; 6] = [0.0, 0.001, 0.003, 0.01, 0.02, 0.05];
/// With less text than this, or a larger share of it unexplained, rare arcs are simply young.
const FEWEST_WORDS: usize = 1000;
const MOST_NOISE: f64 = 0.1;

/// A proposed automaton and, if it is in the running, its best noisy reading.
pub fn with_noisy(clean: Proposal, occasion: &Occasion, work: &mut Work) -> Vec<Proposal> {
    let noisy = match &clean.language {
        Language::Automaton(automaton)
            if occasion.words >= FEWEST_WORDS
                && !is_far_behind(occasion, clean.estimated_bits * (1.0 - MOST_NOISE)) =>
        {
            best_noisy(automaton, occasion.sentences, work)
        }
        _ => None,
    };
    [clean].into_iter().chain(noisy).collect()
}

/// The best proposal that drops rare arcs of `automaton` in favour of noise, if it has any.
fn best_noisy(automaton: &Automaton, heard: &[HeardSentence], work: &mut Work) -> Option<Proposal> {
    let counts = expectation(&Language::Automaton(automaton.clone()), heard).counts;
    let uses: f64 = counts.iter().sum();
    work.spend(reading_work(automaton, heard));
    let mut best: Option<Proposal> = None;
    let mut last_dropped = 0.0;
    for share in LEAST_SHARES {
        let (kept, dropped) = trim(automaton, &counts, share);
        if dropped > MOST_NOISE * uses {
            break;
        }
        if dropped < 1.5 * last_dropped + 2.0 {
            continue;
        }
        last_dropped = dropped;
        let Some(kept) = kept else { break };
        let types = Language::Automaton(kept.clone()).words().len();
        // One changed word usually leaves one rare arc, as does one lapse.
        let noises = [
            Noise::lapsing(dropped / uses),
            Noise::changing(dropped / uses, types),
        ];
        let proposals = noises
            .into_iter()
            .take(if share > 0.0 { 2 } else { 1 })
            .map(|noise| {
                work.spend(
                    reading_work(&kept, heard) + 200.0 * dropped * kept.transitions().len() as f64,
                );
                priced(Language::Automaton(kept.clone()), noise, heard)
            });
        let proposal =
            proposals.min_by(|left, right| left.estimated_bits.total_cmp(&right.estimated_bits))?;
        if best
            .as_ref()
            .is_some_and(|best| best.estimated_bits < proposal.estimated_bits)
        {
            break;
        }
        best = Some(proposal);
    }
    best
}

/// The work of finding what the mixture would charge for an automaton.
pub fn reading_work(automaton: &Automaton, heard: &[HeardSentence]) -> f64 {
    let length = distinct_length(heard);
    let per_word = if automaton.is_deterministic() {
        10
    } else {
        50 + automaton.states().len()
    };
    (20_000 + 1500 * automaton.transitions().len() + per_word * length) as f64
}

/// The automaton without its rare arcs, if it still has sentences, and the uses that they had.
fn trim(automaton: &Automaton, counts: &[f64], least_share: f64) -> (Option<Automaton>, f64) {
    let (mut transitions, mut dropped) = (Vec::new(), 0.0);
    for state in automaton.states() {
        let counts = &counts[automaton.options(state)];
        let least = FEWEST_USES.max(least_share * counts.iter().sum::<f64>());
        for (&arc, &weight) in automaton.transitions_from(state).iter().zip(counts) {
            if weight < least {
                dropped += weight;
            } else {
                transitions.push(Transition { weight, ..arc });
            }
        }
    }
    let kept = Automaton::new(
        automaton.vocabulary().clone(),
        automaton.names().to_vec(),
        transitions,
    );
    (kept.and_then(|kept| kept.trimmed()).ok(), dropped)
}
