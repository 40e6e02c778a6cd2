//! Finding the words of a sentence that noise has replaced.

use super::parser::{Failure, Parser};
use crate::math;
use crate::text::Word;

/// The most noise words in one sentence.
const MOST_GARBLED: usize = 4;
/// A noise word is looked for this far back from where the parse failed, and further only if that
/// does not mend the sentence.
const NEAR: usize = 5;
const FAR: usize = 40;
/// With so few words to choose from, changes far apart often mend the same sentence.
const FEW_TYPES: usize = 4;

/// Where noise has replaced the words of a sentence.
pub struct Garbling {
    pub positions: Vec<usize>,
    /// What it saves that the last of them might have been another position.
    pub saved_bits: f64,
}

/// The positions at which others of a draft's `types` words would make a sentence parse, if a few
/// will do.
///
/// It takes the likeliest single change that mends the sentence, or else the one that gets the
/// parser furthest, and goes on from there.
pub fn garbling(
    parser: &mut Parser,
    weights: &[f64],
    types: usize,
    words: &[Word],
    mut failed_at: usize,
) -> Option<Garbling> {
    let near = if types <= FEW_TYPES { FAR } else { NEAR };
    let mut garbled = Vec::new();
    for _ in 0..MOST_GARBLED.min(1 + words.len() / 5) {
        let mut mended: Option<(f64, usize)> = None;
        let mut total = 0.0;
        let mut furthest = (failed_at + 1, None);
        for (distance, suspect) in (0..words.len().min(failed_at + 1))
            .rev()
            .take(FAR)
            .enumerate()
        {
            if distance >= near && (mended.is_some() || furthest.0 > failed_at + NEAR) {
                break;
            }
            garbled.push(suspect);
            match parser.parse(words, &garbled) {
                Ok(root) => {
                    let probability = parser.probability(root, weights);
                    total += probability;
                    mended = mended
                        .filter(|&(best, _)| best >= probability)
                        .or(Some((probability, suspect)));
                }
                Err(Failure::At(position)) if position > furthest.0 => {
                    furthest = (position, Some(suspect))
                }
                Err(_) => {}
            }
            garbled.pop();
        }
        if let Some((best, suspect)) = mended {
            garbled.push(suspect);
            return Some(Garbling {
                positions: garbled,
                saved_bits: if best > 0.0 {
                    math::bits(best / total)
                } else {
                    0.0
                },
            });
        }
        garbled.push(furthest.1?);
        failed_at = furthest.0;
    }
    None
}
