//! How well a learner's own sentences blend in with the source's.

use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use serde::Serialize;

use crate::language::sets::SentenceSet;
use crate::language::{Language, Model, Reader};
use crate::math;
use crate::random::Random;
use crate::text::{Corpus, Word};

/// A learner's production at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Production {
    /// The share of its sentences that are grammatical.
    pub grammatical_share: f64,
    /// The geometric mean of its probability over the source's, on the source's own sentences.
    pub probability_ratio: f64,
}

/// The native speakers: what they accept, and sentences of theirs that no learner has heard.
pub struct Audience<'a> {
    languages: &'a [Language],
    /// The same as sets, if one of them judges a whole sentence far faster than it follows words.
    wholes: Option<Vec<SentenceSet>>,
    speech: Corpus,
    speech_bits: f64,
}

impl<'a> Audience<'a> {
    /// Parsing may take cubic time, so a longer sentence is judged by this many of its words.
    pub const JUDGED_WORDS: usize = 100;

    /// Speakers who accept any of `languages`, and said `speech`, a sample of `source`.
    pub fn new(languages: &'a [Language], source: &dyn Model, speech: Corpus) -> Audience<'a> {
        let speech_bits = bits_of(source, &speech);
        Audience::with_bits(languages, speech, speech_bits)
    }

    /// The same, given the source's bits for all of `speech`.
    pub(crate) fn with_bits(
        languages: &'a [Language],
        speech: Corpus,
        speech_bits: f64,
    ) -> Audience<'a> {
        let sets: Vec<_> = languages.iter().map(SentenceSet::from).collect();
        Audience {
            languages,
            wholes: (sets.iter().any(SentenceSet::prefers_whole_sentences)).then_some(sets),
            speech,
            speech_bits,
        }
    }

    /// Judges as many of the learner's sentences as the speakers said.
    pub fn judge(&self, learner: &dyn Model, random: &mut Random) -> Production {
        let samples = self.speech.sentences().count();
        let excess_bits = bits_of(learner, &self.speech) - self.speech_bits;
        Production {
            grammatical_share: self.grammatical_share(learner, random),
            probability_ratio: math::probability(excess_bits / samples as f64),
        }
    }

    /// The share that is grammatical among as many of the learner's sentences as the speakers said.
    pub fn grammatical_share(&self, learner: &dyn Model, random: &mut Random) -> f64 {
        let samples = self.speech.sentences().count();
        let speaker = learner.reader();
        let size = learner.vocabulary().size();
        let grammatical = (0..samples).filter(|_| {
            let words = spoken(speaker.fork(), size, random);
            match &self.wholes {
                None => self.follows(words),
                Some(sets) => match &Vec::from_iter(words)[..] {
                    [sentence @ .., Word::END] => sets.iter().any(|set| set.contains(sentence)),
                    unfinished => self.follows(unfinished.iter().copied()),
                },
            }
        });
        grammatical.count() as f64 / samples as f64
    }

    /// Whether a sentence, given without its end, is grammatical.
    pub fn accepts(&self, sentence: &[Word]) -> bool {
        self.languages
            .iter()
            .any(|language| language.reader().observe_sentence(sentence).is_finite())
    }

    pub fn speech(&self) -> &Corpus {
        &self.speech
    }

    /// Listens to one sentence, and stops at the first word that no language allows.
    fn follows(&self, words: impl Iterator<Item = Word>) -> bool {
        let mut listeners: Vec<_> = self.languages.iter().map(Model::reader).collect();
        for (heard, word) in (1..).zip(words) {
            listeners.retain_mut(|listener| listener.observe(word).is_finite());
            if listeners.is_empty() || word == Word::END || heard == Audience::JUDGED_WORDS {
                return !listeners.is_empty();
            }
        }
        // A learner whose every hypothesis is refuted has nothing to say.
        false
    }
}

/// The words of one sentence with its end, as far as they are judged.
fn spoken<'s>(
    mut speaker: Box<dyn Reader<'s> + 's>,
    size: usize,
    random: &mut Random,
) -> impl Iterator<Item = Word> {
    let (mut distribution, mut last) = (vec![0.0; size], None);
    let words = std::iter::from_fn(move || {
        match last {
            Some(Word::END) => return None,
            Some(word) => _ = speaker.observe(word),
            None => {}
        }
        speaker.next(&mut distribution);
        let choice = WeightedIndex::new(&distribution).ok()?;
        last = Some(Word::new(choice.sample(random)));
        last
    });
    words.take(Audience::JUDGED_WORDS)
}

fn bits_of(model: &dyn Model, text: &Corpus) -> f64 {
    let mut reader = model.reader();
    text.words().iter().map(|&word| reader.observe(word)).sum()
}
