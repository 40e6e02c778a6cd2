//! The surprisal of each word of a corpus.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::toll::{Toll, TooCostly};
use super::{Model, Predictor};
use crate::text::{Corpus, Word};

/// Sentences are scored this many at a time, which bounds the memory.
const BATCH_SENTENCES: usize = 4_096;
/// A thread's share of a batch is worth starting a reader for.
const SHARE_SENTENCES: usize = 32;
/// A sentence of fewer words is not worth the time that following its cost takes.
const LONG_SENTENCE: usize = 24;

/// Shows `visit` each sentence in order, with the bits of each word and then of the end.
///
/// The corpus has its own vocabulary. A word that the model lacks is `<unk>` if the model has
/// that, and is impossible otherwise.
pub fn score<E>(
    model: &(dyn Model + Sync),
    corpus: &Corpus,
    visit: impl FnMut(&[Word], &[f64]) -> Result<(), E>,
) -> Result<(), E> {
    score_within(model, corpus, f64::INFINITY, &|_| {}, visit).expect("there is no limit")
}

/// As [`score`], but it refuses the first sentence that would take over `budget` times the limits
/// of about five minutes and 4 GB. `progress` is given numbers of words as they are read.
pub fn score_within<E>(
    model: &(dyn Model + Sync),
    corpus: &Corpus,
    budget: f64,
    progress: &(dyn Fn(usize) + Sync),
    mut visit: impl FnMut(&[Word], &[f64]) -> Result<(), E>,
) -> Result<Result<(), E>, TooCostly> {
    let scorer = Scorer {
        words: corpus.vocabulary().lenient_translation(model.vocabulary()),
        budget,
        progress,
        first_refused: AtomicUsize::new(usize::MAX),
    };
    let mut reader = model.reader();
    let mut sentences = (1..).zip(corpus.sentences()).peekable();
    while sentences.peek().is_some() {
        let batch: Vec<_> = sentences.by_ref().take(BATCH_SENTENCES).collect();
        let bits: Vec<f64> = if model.sentences_are_independent() && batch.len() > SHARE_SENTENCES {
            let shares = batch.par_chunks(SHARE_SENTENCES);
            let shares = shares.map(|share| scorer.read(&mut *model.reader(), share));
            let in_order = shares.collect::<Vec<_>>().into_iter();
            in_order.collect::<Result<Vec<_>, _>>()?.concat()
        } else {
            scorer.read(&mut *reader, &batch)?
        };
        let mut rest = &bits[..];
        for (_, sentence) in batch {
            let own;
            (own, rest) = rest.split_at(sentence.len() + 1);
            if let Err(error) = visit(sentence, own) {
                return Ok(Err(error));
            }
        }
    }
    Ok(Ok(()))
}

struct Scorer<'a> {
    /// By word of the corpus, the model's.
    words: Vec<Option<Word>>,
    budget: f64,
    progress: &'a (dyn Fn(usize) + Sync),
    first_refused: AtomicUsize,
}

impl Scorer<'_> {
    /// The bits of the words and ends of some numbered sentences. It gives up on those after one
    /// that another thread has refused, since their bits will never be shown.
    fn read(
        &self,
        reader: &mut dyn Predictor,
        sentences: &[(usize, &[Word])],
    ) -> Result<Vec<f64>, TooCostly> {
        let (mut bits, mut reported) = (Vec::new(), 0);
        for &(number, sentence) in sentences {
            let is_long = sentence.len() >= LONG_SENTENCE;
            let mut toll = Toll::new(number, sentence.len(), self.budget);
            let start = bits.len();
            for word in sentence.iter().map_while(|word| self.words[word.index()]) {
                let own = reader.observe(word);
                bits.push(own);
                if is_long && own.is_finite() {
                    if self.first_refused.load(Ordering::Relaxed) < number {
                        return Ok(bits);
                    }
                    toll.charge(reader).inspect_err(|_| {
                        self.first_refused.fetch_min(number, Ordering::Relaxed);
                    })?;
                }
            }
            let end = reader.observe(Word::END);
            bits.extend((bits.len() - start == sentence.len()).then_some(end));
            bits.resize(start + sentence.len() + 1, f64::INFINITY);
            if is_long {
                (self.progress)(bits.len() - std::mem::replace(&mut reported, bits.len()));
            }
        }
        (self.progress)(bits.len() - reported);
        Ok(bits)
    }
}
