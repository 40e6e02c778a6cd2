//! The bits of each word of a text, as CSV.

use std::io::{self, Write};

use serde::Serialize;

use crate::spreadsheet::{self, Text};
use crate::text::{Vocabulary, Word};

/// Writes a row for each word as it comes, so that memory does not grow with the text.
pub struct SurprisalRows<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
    vocabulary: &'a Vocabulary,
    /// The place of the next word, counting from 1.
    sentence: usize,
    position: usize,
}

#[derive(Serialize)]
struct Row<'a> {
    sentence: usize,
    position: usize,
    word: Text<'a>,
    bits: f64,
}

impl<'a> SurprisalRows<'a> {
    pub fn new(out: &'a mut dyn Write, vocabulary: &'a Vocabulary) -> SurprisalRows<'a> {
        SurprisalRows {
            writer: csv::WriterBuilder::new()
                .buffer_capacity(1 << 16)
                .from_writer(out),
            vocabulary,
            sentence: 1,
            position: 1,
        }
    }

    /// Adds the next word of the text, which may be the end of a sentence.
    pub fn add(&mut self, word: Word, bits: f64) -> io::Result<()> {
        let row = Row {
            sentence: self.sentence,
            position: self.position,
            word: Text(self.vocabulary.spelling(word)),
            bits,
        };
        (self.sentence, self.position) = match word {
            Word::END => (self.sentence + 1, 1),
            _ => (self.sentence, self.position + 1),
        };
        self.writer.serialize(row).map_err(spreadsheet::io_error)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
