//! How large the network is and how much it rehearses, given only the size of the vocabulary.

use crate::learn::lanes::LANES;

/// From this vocabulary on, a text is taken to be like speech: a step costs more, and rare words
/// need weight decay more than dropout.
const LARGE_VOCABULARY: usize = 1_000;
/// How often a young text is rehearsed once more at its end.
pub const CLOSING_PASSES: f64 = 10.0;

/// The settings of a network.
#[derive(Clone, Copy)]
pub struct Plan {
    /// The lengths of the hidden state and of a word's vector.
    pub hidden: usize,
    pub vector: usize,
    /// The range of a new word's vector.
    pub word_spread: f32,
    /// The shares of word vectors and of hidden states that are dropped in training.
    pub input_dropout: f32,
    pub output_dropout: f32,
    pub learning_rate: f32,
    /// Whether rehearsal leans toward the end of the text.
    pub favors_late: bool,
    weight_decay: f32,
    /// How many words are rehearsed for each one heard, in a text that is still young.
    rehearsals: f64,
    /// The length of text after which rehearsal tapers off.
    youth: f64,
}

impl Plan {
    pub fn new(vocabulary_size: usize) -> Plan {
        let words = vocabulary_size as f64;
        let hidden = ((3.5 * words.sqrt()) as usize)
            .clamp(48, 256)
            .next_multiple_of(LANES);
        let vector = (hidden / 2).max(48).next_multiple_of(LANES);
        let choose = |small, large| {
            if vocabulary_size < LARGE_VOCABULARY {
                small
            } else {
                large
            }
        };
        Plan {
            hidden,
            vector,
            word_spread: 2.5 / (vector as f32).sqrt(),
            input_dropout: choose(0.35, 0.1),
            output_dropout: choose(0.5, 0.25),
            learning_rate: 0.005,
            weight_decay: choose(5.0, 55.0),
            favors_late: true,
            rehearsals: choose(16.0, 6.0).into(),
            youth: (80.0 * words).clamp(20_000.0, 400_000.0),
        }
    }

    /// The plan for the rehearsal at the end of a text.
    pub fn closing(self) -> Plan {
        Plan {
            favors_late: false,
            ..self
        }
    }

    /// How many words to rehearse for each new one, after `heard` words.
    pub fn rehearsals(&self, heard: usize) -> f64 {
        (self.rehearsals * self.youth / heard as f64).clamp(1.0, self.rehearsals)
    }

    /// How many words to rehearse when a text of `heard` words ends.
    pub fn closing_rehearsal(&self, heard: usize) -> f64 {
        CLOSING_PASSES * self.youth.min(heard as f64)
    }

    /// The share of each weight that a step keeps. Decay weakens as batches grow with the text,
    /// so that a weight fades over the same number of passes through it.
    pub fn retention(&self, heard: usize) -> f32 {
        let decay = self.weight_decay / self.batch_words(heard) as f32;
        1.0 - self.learning_rate * decay.min(0.6)
    }

    /// How many words make one step.
    pub fn batch_words(&self, heard: usize) -> usize {
        ((0.8 * (heard as f64).sqrt()) as usize).clamp(16, 1024)
    }
}
