//! One scale for sets of sentences and for distributions over them.

use serde::Serialize;

use super::Contrast;
use crate::evaluate::Audience;
use crate::language::sets::{Census, Overlap, SentenceSet};
use crate::language::{Model, Predictor, Source, Structure, TooLong};
use crate::math;
use crate::random;
use crate::text::{Corpus, Word};

const COVERED_SHARE: f64 = 0.95;
const USUAL_LENGTHS: (usize, usize) = (10, 16);
/// The mean nanoseconds that trying a sentence against a set may take, before fewer are tried.
const EFFORT_PER_SAMPLE: u64 = 3_000_000;

/// A learner's errors after some evidence. Each is a share, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    /// Sentences heard, labelled strings seen or queries asked.
    pub evidence: usize,
    /// The length up to which sets were counted: the contrast's, unless this guess is too intricate.
    pub length: usize,
    /// Of the strings that it allows, those that are ungrammatical.
    pub over_as_set: f64,
    /// Of the grammatical sentences, those that it rules out.
    pub under_as_set: f64,
    /// The probability that it says something ungrammatical.
    pub over_by_probability: f64,
    /// The source's probability on the sentences that it rules out or underrates by the factor.
    pub under_by_probability: f64,
    /// The sentences behind that share: the contrast's, unless this guess is too dear to parse.
    pub samples: usize,
}

/// The language, and sentences of it that are drawn apart from any learner's text.
pub(super) struct Gauge<'a> {
    audience: Audience<'a>,
    target: SentenceSet,
    /// The same up to the length, as an automaton if possible, so that it is worked out only once.
    short_target: SentenceSet,
    length: usize,
    counts_a_sentence: bool,
    speech_bits: Vec<f64>,
    tolerated_bits: f64,
    seed: u64,
}

impl<'a> Gauge<'a> {
    pub fn new(contrast: &'a Contrast) -> Result<Gauge<'a>, TooLong> {
        let (heard, seed) = (&contrast.base.source, contrast.base.settings.seed);
        let source = heard.clean().unwrap_or_else(|| heard.clone());
        let mut speech = Corpus::new(source.vocabulary().clone());
        for sentence in source
            .sentences(random::stream(seed, "audience", 0))
            .take(contrast.samples.max(1))
        {
            speech.push(&sentence?);
        }
        let target = SentenceSet::from(&source);
        let wanted = contrast.length.unwrap_or_else(|| usual_length(&speech));
        let nothing = SentenceSet::nothing(source.vocabulary());
        let census = target.census(&nothing, wanted);
        let length = census.0.len().saturating_sub(1);
        let short = target.cut_off(length);
        let speech_bits = source_bits(&source, &target, &speech);
        Ok(Gauge {
            length,
            counts_a_sentence: census.total().extra > 0.0,
            short_target: short
                .as_ref()
                .map_or_else(|| target.clone(), SentenceSet::from),
            tolerated_bits: math::bits(1.0 / contrast.factor),
            audience: Audience::with_bits(heard.languages(), speech, speech_bits.iter().sum()),
            speech_bits,
            target,
            seed,
        })
    }

    pub fn target(&self) -> &SentenceSet {
        &self.target
    }

    pub fn short_target(&self) -> &SentenceSet {
        &self.short_target
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// Whether the language has any sentence within the length.
    pub fn counts_a_sentence(&self) -> bool {
        self.counts_a_sentence
    }

    /// The errors of a learner that has only a set.
    pub fn of_set(&self, evidence: usize, guess: &SentenceSet) -> Point {
        let census = self.census(guess);
        let most_effort = EFFORT_PER_SAMPLE * self.speech_bits.len() as u64;
        let (mut effort, mut samples, mut left_out) = (0, 0, 0);
        for sentence in self.audience.speech().sentences() {
            samples += 1;
            left_out += usize::from(!guess.contains_at_cost(sentence, &mut effort));
            if effort > most_effort {
                break;
            }
        }
        let over = self.ungrammatical_in_even_speech(&census);
        point(evidence, &census, over, left_out, samples)
    }

    /// How a set overlaps the language.
    pub fn census(&self, guess: &SentenceSet) -> Census {
        guess.census(&self.short_target, self.length)
    }

    /// The errors of a learner that has probabilities too, given the census of its set.
    pub fn of_model(&self, evidence: usize, census: &Census, model: &dyn Model) -> Point {
        let mut random = random::stream(self.seed, "production", evidence as u64);
        let mut reader = model.reader();
        let speech = self.audience.speech().sentences().zip(&self.speech_bits);
        let underrated = speech.filter(|&(sentence, truth)| {
            judged_bits(&mut *reader, sentence) - truth >= self.tolerated_bits
        });
        let over = 1.0 - self.audience.grammatical_share(model, &mut random);
        point(
            evidence,
            census,
            over,
            underrated.count(),
            self.speech_bits.len(),
        )
    }

    /// A set says nothing of frequency. So its speaker picks one of its lengths, by the geometric
    /// distribution with the source's mean, and then any of its sentences of that length.
    fn ungrammatical_in_even_speech(&self, census: &Census) -> f64 {
        let going_on =
            1.0 - self.speech_bits.len() as f64 / self.audience.speech().words().len() as f64;
        let (mut wrong, mut right, mut weight) = (0.0, 0.0, 1.0);
        for &Overlap { shared, extra, .. } in &census.0 {
            wrong += weight * share(extra, shared);
            right += weight * share(shared, extra);
            weight *= going_on;
        }
        share(wrong, right)
    }
}

/// The share of `part` in the whole that it makes with `rest`, and 0 of nothing.
fn share(part: f64, rest: f64) -> f64 {
    if part > 0.0 {
        1.0 / (1.0 + rest / part)
    } else {
        0.0
    }
}

fn point(
    evidence: usize,
    census: &Census,
    over_by_probability: f64,
    left_out: usize,
    samples: usize,
) -> Point {
    let total = census.total();
    Point {
        evidence,
        length: census.0.len().saturating_sub(1),
        over_as_set: share(total.extra, total.shared),
        under_as_set: share(total.missing, total.shared),
        over_by_probability,
        under_by_probability: left_out as f64 / samples as f64,
        samples,
    }
}

/// The bits of a sentence with its end, or of as many of its words as the audience would judge.
fn judged_bits(reader: &mut dyn Predictor, sentence: &[Word]) -> f64 {
    let Some(judged) = sentence.get(..Audience::JUDGED_WORDS) else {
        return reader.observe_sentence(sentence);
    };
    let bits = judged.iter().map(|&word| reader.observe(word)).sum();
    reader.observe(Word::END);
    bits
}

/// The judged bits of each sentence under the source, whose sentences are `set`.
fn source_bits(source: &Source, set: &SentenceSet, speech: &Corpus) -> Vec<f64> {
    let by_wholes = source.language().filter(|_| set.prefers_whole_sentences());
    let mut reader = source.reader();
    let bits = |sentence: &[Word]| match by_wholes {
        Some(language) if sentence.len() < Audience::JUDGED_WORDS => {
            language.expectation(&[(sentence, 1.0)]).bits[0]
        }
        _ => judged_bits(&mut *reader, sentence),
    };
    speech.sentences().map(bits).collect()
}

/// Where even the median sentence is long, the length is that.
fn usual_length(speech: &Corpus) -> usize {
    let mut lengths: Vec<_> = speech.sentences().map(<[_]>::len).collect();
    lengths.sort_unstable();
    let covering = |share: f64| lengths[(share * lengths.len() as f64) as usize];
    let usual = covering(COVERED_SHARE).clamp(USUAL_LENGTHS.0, USUAL_LENGTHS.1);
    usual.max(covering(0.5)).min(Contrast::MAX_LENGTH.into())
}
