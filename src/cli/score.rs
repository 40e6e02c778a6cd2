use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use super::Console;
use super::input::{self, Loaded, ModelArgument};
use super::output::{self, Trace};
use crate::files;
use crate::language::{self, Model, TooCostly};
use crate::report::SurprisalRows;
use crate::text::{Corpus, UNKNOWN_WORD, Word};

/// Print the surprisal of each sentence in bits, with no learning
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  idealect score english corpora/english.txt\n  idealect score learner.json stimuli.txt --trace surprisal.csv"
)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgument,
    /// The sentences, one on each line
    #[arg(help_heading = None)]
    corpus: PathBuf,
    /// Write a CSV file with a row for each word; `-` prints it instead of the result
    #[arg(long, visible_alias = "csv", value_name = "FILE.csv", help_heading = None)]
    trace: Option<PathBuf>,
    /// Allow one sentence this many times the usual limits of about five minutes and 4 GB
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = input::positive, help_heading = None)]
    budget: f64,
}

/// JSON has no infinity, so the bits of what is impossible are null there.
#[derive(Default, Serialize)]
struct Scores {
    words: usize,
    bits: f64,
    impossible_sentences: usize,
    /// The totals over the other sentences.
    possible_words: usize,
    possible_bits: f64,
    sentences: Vec<Sentence>,
}

#[derive(Serialize)]
struct Sentence {
    bits: f64,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let mut loaded = self.model.load(console)?;
        let corpus = self.model.text.corpus_in_order(&self.corpus, console)?;
        let trace = Trace::reserve(self.trace.as_deref(), console)?;
        widen(&mut loaded, &corpus, console)?;
        let progress = console.progress(corpus.words().len() as u64, "words");
        let mut scores = Scores::default();
        let mut refusal = None;
        let mut score = |out: Option<&mut dyn Write>| {
            let added = scores.add(loaded.model(), &corpus, self.budget, out, &progress);
            added.unwrap_or_else(|costly| Err(io::Error::other(*refusal.insert(costly))))
        };
        let written = match trace {
            Some(Trace::InPlaceOfResult) => return output::print_with(|out| score(Some(out))),
            Some(Trace::File(path)) => files::write_with(path, |out| score(Some(out))),
            None => score(None),
        };
        // A refusal abandons the trace, but is no fault of writing it.
        refusal
            .map_or(Ok(()), Err)
            .with_context(|| input::name(&self.corpus))?;
        written?;
        drop(progress);
        console.print(
            &scores,
            &Report {
                scores: &scores,
                corpus: &corpus,
            },
        )
    }
}

/// Says what becomes of unknown words. A chain must hear them, to know that it learned nothing.
fn widen(loaded: &mut Loaded, corpus: &Corpus, console: &Console) -> anyhow::Result<()> {
    let vocabulary = loaded.model().vocabulary().clone();
    let unknown: Vec<_> = corpus
        .vocabulary()
        .spellings()
        .filter(|word| vocabulary.get(word).is_none())
        .collect();
    let Some(example) = unknown.first() else {
        return Ok(());
    };
    let has_unknown_word = vocabulary.get(UNKNOWN_WORD).is_some();
    let is_spelled_out = unknown
        .iter()
        .all(|word| input::is_spelled_out(word, &vocabulary));
    let fate = if has_unknown_word {
        "count as <unk>"
    } else {
        "are impossible"
    };
    let remedy = if is_spelled_out {
        "; --characters takes each character as a word"
    } else {
        ""
    };
    console.note(format_args!(
        "words outside the vocabulary {fate}: {} kinds, such as `{example}`{remedy}",
        unknown.len()
    ));
    if let Loaded::Source(source) = loaded
        && !has_unknown_word
        && !source.sentences_are_independent()
    {
        *source = source.with_vocabulary(&vocabulary.union(corpus.vocabulary()))?;
    }
    Ok(())
}

impl Scores {
    fn add(
        &mut self,
        model: &(dyn Model + Sync),
        corpus: &Corpus,
        budget: f64,
        trace: Option<&mut dyn Write>,
        progress: &indicatif::ProgressBar,
    ) -> Result<io::Result<()>, TooCostly> {
        let mut trace = trace.map(|out| SurprisalRows::new(out, corpus.vocabulary()));
        let advance = |words: usize| progress.inc(words as u64);
        let written = language::score_within(model, corpus, budget, &advance, |words, bits| {
            self.add_sentence(bits);
            let Some(trace) = &mut trace else {
                return Ok(());
            };
            let mut words = words.iter().chain([&Word::END]).zip(bits);
            words.try_for_each(|(&word, &bits)| trace.add(word, bits))
        })?;
        Ok(written.and_then(|()| trace.map_or(Ok(()), SurprisalRows::finish)))
    }

    fn add_sentence(&mut self, word_bits: &[f64]) {
        let bits: f64 = word_bits.iter().sum();
        self.sentences.push(Sentence { bits });
        self.words += word_bits.len();
        self.bits += bits;
        if bits.is_finite() {
            self.possible_words += word_bits.len();
            self.possible_bits += bits;
        } else {
            self.impossible_sentences += 1;
        }
    }
}

struct Report<'a> {
    scores: &'a Scores,
    corpus: &'a Corpus,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Scores {
            sentences,
            impossible_sentences,
            possible_words,
            possible_bits,
            ..
        } = self.scores;
        for (Sentence { bits }, words) in sentences.iter().zip(self.corpus.sentences()) {
            let text = self.corpus.vocabulary().spell(words);
            match bits.is_finite() {
                true => writeln!(out, "{bits:.3}\t{text}")?,
                false => writeln!(out, "impossible\t{text}")?,
            }
        }
        writeln!(out)?;
        if *impossible_sentences > 0 {
            writeln!(
                out,
                "Impossible: {impossible_sentences} of {} sentences, which the total leaves out.",
                sentences.len()
            )?;
        }
        if *possible_words > 0 {
            let rate = possible_bits / *possible_words as f64;
            writeln!(
                out,
                "Total: {possible_bits:.3} bits for {possible_words} words, ends included; {rate:.4} bits a word."
            )?;
        }
        Ok(())
    }
}
