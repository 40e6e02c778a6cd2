//! Giving programs their weights and their price.

use crate::language::{Language, Program, Structure};
use crate::learn::family::distinct_length;
use crate::learn::mixture::priced;
use crate::learn::strain::expectation;
use crate::learn::{HeardSentence, Noise, Occasion, Proposal, Work};

/// Weights are fitted in so many rounds, on about so many words.
const ROUNDS: usize = 3;
const PART_WORDS: usize = 2000;

/// Fits some programs that are much alike to a part of the text, and prices the best on all of it,
/// unless the context models have already done better on that part.
pub fn best_of(
    programs: &[Program],
    work_per_word: f64,
    occasion: &Occasion,
    work: &mut Work,
) -> Option<Proposal> {
    let (whole, part) = (occasion.sentences, first_part(occasion.sentences));
    let distinct =
        (0..programs.len()).filter(|&index| !programs[..index].contains(&programs[index]));
    let proposals = distinct.map(|index| {
        work.spend(work_per_word * ((ROUNDS + 1) * distinct_length(part)) as f64);
        priced(
            fitted(programs[index].clone().into(), part),
            Noise::Clean,
            part,
        )
    });
    let best =
        proposals.min_by(|first, second| first.estimated_bits.total_cmp(&second.estimated_bits))?;
    if part.len() == whole.len() {
        return Some(best);
    }
    let escape_bits: f64 = part.iter().map(|sentence| sentence.escape_bits).sum();
    (best.estimated_bits < escape_bits).then(|| {
        work.spend(work_per_word * distinct_length(whole) as f64);
        priced(best.language, Noise::Clean, whole)
    })
}

fn first_part<'s, 'a>(sentences: &'s [HeardSentence<'a>]) -> &'s [HeardSentence<'a>] {
    let mut taken = 0;
    let part = sentences.iter().take_while(|sentence| {
        let has_room = taken < PART_WORDS;
        taken += sentence.words.len() + 1;
        has_room
    });
    &sentences[..part.count()]
}

fn fitted(program: Language, sentences: &[HeardSentence]) -> Language {
    (0..ROUNDS).fold(program, |program, _| {
        let counts = expectation(&program, sentences).counts;
        program.reweighted(&counts.iter().map(|count| count + 0.5).collect::<Vec<_>>())
    })
}
