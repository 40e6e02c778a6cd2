//! A monotone machine with four counters and a supply of random bits.
//!
//! It runs its program over and over, and can only ever add to its output. Counters with loops
//! can compute anything, so it is universal but for the [`Limits`] on each run.

mod paths;
mod program;

pub use paths::{Limits, Paths};
pub use program::{Code, Instruction, enumerate, program_bits, simplified};

use super::sample::draw_index;
use super::{Model, Predictor, Reader};
use crate::math;
use crate::random::Random;
use crate::text::{Vocabulary, Word};

/// A source may lose this share of its probability to silence at one word.
const NEGLIGIBLE_SILENCE: f64 = 1e-9;

/// A program as the source of an endless text, which need not be stationary or have sentences.
#[derive(Clone, Debug)]
pub struct Process {
    pub vocabulary: Vocabulary,
    pub code: Code,
    /// The length of its program as written, which bounds its complexity K.
    pub bits: f64,
}

/// A source that stopped, or outgrew the limits.
#[derive(Debug, thiserror::Error)]
#[error(
    "after {words} words the program says nothing more within the machine's limits, with probability {probability:.3e}; make every path reach a word, or ask for fewer words"
)]
pub struct Silence {
    pub words: usize,
    pub probability: f64,
}

impl Process {
    /// `None` unless the instructions are one whole program.
    pub fn new(vocabulary: Vocabulary, program: &[Instruction]) -> Option<Process> {
        let code = Code::new(program).and_then(|_| Code::new(&simplified(program)))?;
        Some(Process {
            bits: program_bits(program, vocabulary.size()),
            vocabulary,
            code,
        })
    }

    /// The first `words` words of one run.
    pub fn sample(&self, words: usize, random: &mut Random) -> Result<Vec<Word>, Silence> {
        let mut reader = self.start();
        let mut next = vec![0.0; self.vocabulary.size()];
        let draw = |words| {
            let probability = 1.0 - reader.paths.speaking();
            if probability > NEGLIGIBLE_SILENCE {
                return Err(Silence { words, probability });
            }
            reader.next(&mut next);
            let word = Word::new(draw_index(&next, random));
            reader.observe(word);
            Ok(word)
        };
        (0..words).map(draw).collect()
    }

    fn start(&self) -> ProcessReader<'_> {
        ProcessReader {
            process: self,
            paths: Paths::start(&self.code, Limits::OF_SOURCES),
        }
    }
}

impl Model for Process {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn reader(&self) -> Box<dyn Reader<'_> + '_> {
        Box::new(self.start())
    }
}

/// Having no sentences to start afresh from, it never recovers from an impossible word.
#[derive(Clone)]
struct ProcessReader<'a> {
    process: &'a Process,
    paths: Paths,
}

impl Predictor for ProcessReader<'_> {
    fn observe(&mut self, word: Word) -> f64 {
        let speaking = self.paths.speaking().max(f64::MIN_POSITIVE);
        let Process {
            code, vocabulary, ..
        } = self.process;
        math::bits(
            self.paths
                .hear(code, word, vocabulary.size(), Limits::OF_SOURCES)
                / speaking,
        )
    }

    fn next(&mut self, distribution: &mut [f64]) {
        distribution.fill(0.0);
        self.paths.add_next(
            &self.process.code,
            1.0 / self.paths.speaking(),
            distribution,
        );
    }
}
