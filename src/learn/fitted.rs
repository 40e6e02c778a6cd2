//! A structure that learns its weights as it predicts.

use serde::{Deserialize, Serialize};

use super::noise::Noise;
use super::slips::steady_bits;
use super::strain::Strain;
use super::walk::Walk;
use crate::language::{Automaton, Language, Predictor, Reader, Structure};
use crate::math;
use crate::text::Word;

/// Hidden choices are counted, and weights refreshed, once the text has grown by this share.
const REFRESH_GROWTH: f64 = 1.0 / 64.0;

/// A language with a Dirichlet(½) estimator at each choice point.
///
/// A deterministic automaton counts each word as it comes, which makes the estimators exact. Any
/// other structure predicts with their means, from the expected counts of earlier sentences.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fitted {
    language: Language,
    /// Only sentences that need no noise are counted.
    noise: Noise,
    counts: Vec<f64>,
    counted_words: usize,
    /// Sentences not yet in `counts`, each with the share of it that this structure explains.
    pending: Vec<(Vec<Word>, f64)>,
    pending_words: usize,
    #[serde(skip)]
    cursor: Option<Cursor>,
    #[serde(skip)]
    strain: Strain,
}

#[derive(Clone)]
enum Cursor {
    Visible(Walk),
    Hidden(Box<dyn Reader<'static>>),
}

impl Fitted {
    /// A structure that has heard nothing. It is told none of the language's weights.
    pub fn untrained(language: &Language) -> Fitted {
        Fitted::new(
            language,
            Noise::default(),
            vec![0.0; language.weights().len()],
            0,
        )
    }

    pub(super) fn new(
        language: &Language,
        noise: Noise,
        counts: Vec<f64>,
        counted_words: usize,
    ) -> Fitted {
        let language = with_mean_weights(language, &counts);
        Fitted {
            language,
            noise,
            counts,
            counted_words,
            pending: Vec::new(),
            pending_words: 0,
            cursor: None,
            strain: Strain::default(),
        }
    }

    /// A clean automaton's twin that may slip, and the further bits it pays for the text counted.
    pub(super) fn slipping(&self) -> Option<(Fitted, f64)> {
        let (Language::Automaton(automaton), Noise::Clean) = (&self.language, self.noise) else {
            return None;
        };
        let twin = Fitted {
            noise: Noise::Slips,
            cursor: None,
            ..self.clone()
        };
        Some((twin, steady_bits(automaton, &self.counts)))
    }

    /// Whether the counts fit the structure, as they may not in a damaged file.
    pub fn is_sound(&self, vocabulary_size: usize) -> bool {
        let mut pending = self.pending.iter().flat_map(|(sentence, _)| sentence);
        self.counts.len() == self.language.weights().len()
            && self.counts.iter().all(|&count| count >= 0.0)
            && pending.all(|word| word.index() < vocabulary_size)
    }

    pub fn structure(&self) -> &Language {
        &self.language
    }

    pub fn noise(&self) -> f64 {
        self.noise.rate()
    }

    /// The language with the weights learned so far.
    pub fn language(&self) -> Language {
        let mut counts = self.counts.clone();
        add_expected_counts(&self.language, &self.pending, &mut counts);
        with_mean_weights(&self.language, &counts)
    }

    /// A reader that predicts as this does at the start of a sentence, and learns nothing.
    pub fn frozen(&self) -> Box<dyn Reader<'static>> {
        match visible(&self.language, self.noise) {
            Some(_) => self.language().shared_reader(),
            None => self.noise.reader(&self.language, &self.counts),
        }
    }

    /// What the estimators have paid beyond the best fixed weights.
    pub fn weight_bits(&self) -> f64 {
        let overhead = |counts: &[f64]| {
            let total: f64 = counts.iter().sum();
            let used = counts.iter().filter(|&&count| count > 0.0);
            math::dirichlet_bits(counts)
                - used
                    .map(|count| count * math::bits(count / total))
                    .sum::<f64>()
        };
        by_choice(&self.language, &self.counts).map(overhead).sum()
    }

    /// Σ R(nₛ, mₛ) where the estimators are exact, so that it bounds their regret.
    pub fn regret_bound(&self) -> Option<f64> {
        visible(&self.language, self.noise).map(|_| regret_bound(&self.language, &self.counts))
    }

    /// Whether parsing this sentence has taken too much to go on, or to learn from it.
    pub fn is_exhausted(&self) -> bool {
        self.strain.exhausts(&self.language)
    }

    /// Learns from the sentence just read, of which `share` is this structure's to explain.
    pub fn finish_sentence(&mut self, sentence: &[Word], share: f64) {
        if let Some(Cursor::Visible(walk)) = &mut self.cursor {
            return walk.finish(&mut self.counts, share > 0.0);
        }
        if std::mem::take(&mut self.strain).exhausts(&self.language) || share == 0.0 {
            // It may have been stopped part way.
            self.cursor = None;
            return;
        }
        self.pending.push((sentence.to_vec(), share));
        self.pending_words += sentence.len() + 1;
        if self.pending_words as f64 > self.counted_words as f64 * REFRESH_GROWTH {
            add_expected_counts(&self.language, &self.pending, &mut self.counts);
            self.pending.clear();
            self.counted_words += std::mem::take(&mut self.pending_words);
            self.cursor = None;
            self.language = with_mean_weights(&self.language, &self.counts);
        }
    }

    fn cursor(&mut self) -> (&mut Cursor, &mut [f64]) {
        let cursor = self
            .cursor
            .get_or_insert_with(|| match visible(&self.language, self.noise) {
                Some(automaton) => Cursor::Visible(Walk::new(automaton, &self.counts)),
                None => Cursor::Hidden(self.noise.reader(&self.language, &self.counts)),
            });
        (cursor, &mut self.counts)
    }
}

impl Predictor for Fitted {
    fn observe(&mut self, word: Word) -> f64 {
        let (bits, effort) = match self.cursor() {
            (Cursor::Visible(walk), counts) => return walk.observe(word, counts),
            (Cursor::Hidden(reader), _) => (reader.observe(word), reader.effort()),
        };
        self.strain.add(effort);
        bits
    }

    fn next(&mut self, distribution: &mut [f64]) {
        match self.cursor() {
            (Cursor::Visible(walk), counts) => walk.next(counts, distribution),
            (Cursor::Hidden(reader), _) => reader.next(distribution),
        }
    }
}

/// The automaton, if the words tell each of its choices.
fn visible(language: &Language, noise: Noise) -> Option<&Automaton> {
    match language {
        Language::Automaton(automaton) if automaton.is_deterministic() && noise == Noise::Clean => {
            Some(automaton)
        }
        _ => None,
    }
}

fn with_mean_weights(language: &Language, counts: &[f64]) -> Language {
    language.reweighted(&counts.iter().map(|count| count + 0.5).collect::<Vec<_>>())
}

pub(super) fn add_expected_counts(
    language: &Language,
    sentences: &[(Vec<Word>, f64)],
    counts: &mut [f64],
) {
    if sentences.is_empty() {
        return;
    }
    let borrowed: Vec<_> = sentences
        .iter()
        .map(|(words, times)| (words.as_slice(), *times))
        .collect();
    for (count, more) in counts
        .iter_mut()
        .zip(language.expectation(&borrowed).counts)
    {
        *count += more;
    }
}

/// Splits a vector with an entry for each option into one slice for each choice point.
pub(super) fn by_choice<'a>(
    language: &Language,
    mut values: &'a [f64],
) -> impl Iterator<Item = &'a [f64]> + use<'a> {
    language.choices().into_iter().map(move |options| {
        let (first, rest) = values.split_at(options);
        values = rest;
        first
    })
}

pub(super) fn regret_bound(language: &Language, counts: &[f64]) -> f64 {
    let choices = by_choice(language, counts).filter(|counts| counts.len() > 1);
    choices
        .map(|counts| math::dirichlet_regret(counts.iter().sum(), counts.len()))
        .sum()
}
