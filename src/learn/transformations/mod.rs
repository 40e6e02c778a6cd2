//! The family of context-free grammars whose sentences are transformed before they are heard.
//!
//! It looks for a transformation that the text shows signs of, undoes it, and gives the result to
//! the context-free search. The grammar found and the transformation are together a tuple grammar.

mod copying;
mod crossing;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::context_free::ContextFree;
use super::pacing::{Pacing, is_far_behind};
use super::{Family, HeardSentence, Noise, Occasion, Proposal, Work, description_bits};
use crate::language::{Grammar, Language, Nonterminal, Program, Structure, Symbol};
use crate::random::Random;
use crate::text::{Vocabulary, Word};
use copying::Copying;
use crossing::Crossing;

/// Signs of a transformation are sought in so many of the first distinct sentences.
const SURVEYED: usize = 500;
/// The share that it earns of what the context-free family does.
const EARNINGS: f64 = 0.5;
/// The least growth of the text between searches. Nested order shows the same signs as crossed
/// order, so the wait grows while its grammars have no shorter code than the context-free ones.
const SHORTEST_WAIT: f64 = 0.04;
/// On a longer text than this, it spends all that is left at the close only if it leads.
const SHORT_TEXT: usize = 1000;
/// An ambiguous grammar can be far dearer to parse once transformed. One is proposed only if it
/// takes at most this effort for each word of the first few sentences.
const MOST_EFFORT_PER_WORD: u64 = 100_000;
const TRIED_SENTENCES: usize = 20;

/// A way to turn the sentences of a grammar into those that are heard.
trait Transformation {
    /// The words of the sentences before it: those of `heard`, with the same numbers, and any marks.
    fn vocabulary(&self, heard: &Vocabulary) -> Vocabulary;

    /// A sentence as it was before.
    fn undo(&self, sentence: &[Word]) -> Vec<Word>;

    /// The tuple grammar that gives the transformed sentences of `grammar`.
    fn apply(&self, grammar: &Grammar, heard: &Vocabulary) -> Option<Program>;
}

/// Context-free grammars with cross-serial order, or with copies of whole sentences.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Transformations {
    grammars: ContextFree,
    pacing: Pacing,
}

impl Family for Transformations {
    fn name(&self) -> &'static str {
        "transformations"
    }

    fn earnings(&self, words: usize) -> f64 {
        EARNINGS * self.grammars.earnings(words)
    }

    fn closing_earnings(&self, words: usize) -> f64 {
        EARNINGS * self.grammars.closing_earnings(words)
    }

    fn search(
        &mut self,
        occasion: &Occasion,
        work: &mut Work,
        random: &mut Random,
    ) -> Vec<Proposal> {
        let surveyed = &occasion.sentences[..occasion.sentences.len().min(SURVEYED)];
        let proposal = if occasion.is_lost() || !self.pacing.is_due(occasion, SHORTEST_WAIT) {
            None
        } else if let Some(crossing) = Crossing::in_text(surveyed) {
            self.search_under(&crossing, occasion, work, random)
        } else {
            Copying::in_text(surveyed, occasion.vocabulary)
                .and_then(|copying| self.search_under(&copying, occasion, work, random))
        };
        Vec::from_iter(proposal)
    }

    fn save(&self) -> Value {
        serde_json::json!(self)
    }

    fn restore(&mut self, saved: Value) -> serde_json::Result<()> {
        *self = serde_json::from_value(saved)?;
        Ok(())
    }
}

impl Transformations {
    fn search_under(
        &mut self,
        transformation: &impl Transformation,
        occasion: &Occasion,
        work: &mut Work,
        random: &mut Random,
    ) -> Option<Proposal> {
        let heard = occasion.sentences;
        let undone: Vec<_> = heard
            .iter()
            .map(|sentence| transformation.undo(sentence.words))
            .collect();
        let sentences: Vec<_> = (undone.iter().zip(heard))
            .map(|(words, &heard)| HeardSentence { words, ..heard })
            .collect();
        let lengths = sentences
            .iter()
            .map(|sentence| sentence.count as usize * (sentence.words.len() + 1));
        let leads = occasion.own_bits <= occasion.leader_bits;
        let before = Occasion {
            vocabulary: &transformation.vocabulary(occasion.vocabulary),
            words: lengths.sum(),
            sentences: &sentences,
            closing: occasion.closing && (leads || occasion.words <= SHORT_TEXT),
            ..*occasion
        };
        let found = self.grammars.search(&before, work, random);
        let best = found
            .iter()
            .find_map(|found| transformed(found, transformation, occasion.vocabulary))?;
        let is_ahead = best.estimated_bits < occasion.leader_bits;
        self.pacing.note(
            occasion,
            best.estimated_bits,
            leads || is_ahead,
            SHORTEST_WAIT,
        );
        let is_usable = !is_far_behind(occasion, best.estimated_bits)
            && is_quick_to_parse(&best.language, heard);
        is_usable.then_some(best)
    }
}

/// `found` as a tuple grammar with the transformation built in. Tuple grammars have no noise, so a
/// noisy proposal gives none.
fn transformed(
    found: &Proposal,
    transformation: &impl Transformation,
    heard: &Vocabulary,
) -> Option<Proposal> {
    let (Language::Grammar(grammar), Noise::Clean) = (&found.language, found.noise) else {
        return None;
    };
    let program = Language::from(transformation.apply(grammar, heard)?);
    let further_bits = description_bits(&program) - description_bits(&found.language);
    Some(Proposal::new(program, found.estimated_bits + further_bits))
}

fn is_quick_to_parse(program: &Language, heard: &[HeardSentence]) -> bool {
    let tried = heard.iter().take(TRIED_SENTENCES);
    let words = tried.flat_map(|sentence| sentence.words.iter().chain([&Word::END]));
    let mut left = MOST_EFFORT_PER_WORD * words.clone().count() as u64;
    let mut reader = program.shared_reader();
    words.copied().all(|word| {
        reader.observe(word);
        left = left.saturating_sub(reader.effort());
        left > 0
    })
}

/// Whether the start stands on a right side, so that a transformed sentence needs another above it.
fn start_recurs(grammar: &Grammar) -> bool {
    let mut symbols = grammar.rules().iter().flat_map(|rule| &rule.right);
    symbols.any(|&symbol| symbol == Symbol::Nonterminal(Nonterminal::START))
}

/// The name of the transformed grammar's start. No learned name has an underscore.
fn root_name(grammar: &Grammar) -> String {
    let own = &grammar.names()[Nonterminal::START.index()];
    if start_recurs(grammar) {
        format!("{own}_heard")
    } else {
        own.clone()
    }
}

/// For each nonterminal, which of two properties it can have. `of_rule` says which a right side
/// has, given what is known so far.
fn properties(
    grammar: &Grammar,
    of_rule: impl Fn(&[Symbol], &[[bool; 2]]) -> [bool; 2],
) -> Vec<[bool; 2]> {
    let mut known = vec![[false; 2]; grammar.names().len()];
    loop {
        let before = known.clone();
        for rule in grammar.rules() {
            let (own, found) = (known[rule.left.index()], of_rule(&rule.right, &known));
            known[rule.left.index()] = [own[0] || found[0], own[1] || found[1]];
        }
        if known == before {
            return known;
        }
    }
}

#[cfg(test)]
mod tests;
