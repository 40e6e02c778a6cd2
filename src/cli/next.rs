use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::bail;
use serde_json::{Map, Value, json};

use super::input::ModelArgument;
use super::{Console, WrongCall, output};
use crate::files;
use crate::format::predictions::{Layout, columns_path, write_columns, write_predictions};
use crate::language::{Model, Predictor};
use crate::text::{Vocabulary, Word};

/// A message about an impossible word names this many that were possible.
const ALTERNATIVES_SHOWN: usize = 5;

/// Print the probability of each word that can come next; `</s>` is the end of the sentence
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  idealect next english --prefix \"the hungry foxes\"\n  idealect next english --corpus test.txt --out truth.npy"
)]
pub struct Args {
    /// The words so far; `</s>` among them begins a new sentence
    #[arg(
        long,
        value_name = "WORDS",
        default_value = "",
        hide_default_value = true,
        allow_hyphen_values = true
    )]
    prefix: String,
    /// Instead, write the distribution before each word of this corpus, as JSON lines
    #[arg(long, value_name = "FILE", conflicts_with = "prefix")]
    corpus: Option<PathBuf>,
    /// Write them to a .jsonl, .csv or .npy file; the last gets a .vocab file that names its columns
    #[arg(long, value_name = "FILE", requires = "corpus")]
    out: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgument,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let loaded = self.model.load(console)?;
        if let Some(corpus) = &self.corpus {
            return self.export(loaded.model(), corpus, console);
        }
        let vocabulary = loaded.model().vocabulary();
        let prefix = self.model.text.sentence(&self.prefix, vocabulary)?;
        let mut reader = loaded.model().reader();
        let mut prefix_bits = 0.0;
        for (position, &word) in prefix.iter().enumerate() {
            prefix_bits += reader.observe(word);
            if prefix_bits.is_infinite() {
                let mut reader = loaded.model().reader();
                prefix[..position]
                    .iter()
                    .for_each(|&word| _ = reader.observe(word));
                let possible = ranked(&mut *reader, vocabulary)
                    .into_iter()
                    .take(ALTERNATIVES_SHOWN);
                let possible: Vec<_> = possible.map(|(word, _)| format!("`{word}`")).collect();
                let (word, position) = (vocabulary.spelling(word), position + 1);
                bail!(
                    "the prefix is impossible at word {position}, `{word}`; the likeliest there are {}",
                    possible.join(", ")
                );
            }
        }
        let ranked = ranked(&mut *reader, vocabulary);
        let lines = ranked
            .iter()
            .map(|(word, probability)| format!("{}\t{word}\n", spell_probability(*probability)));
        let next: Map<String, Value> = ranked
            .iter()
            .map(|&(word, probability)| (word.to_owned(), probability.into()))
            .collect();
        console.print(
            &json!({ "prefix_bits": prefix_bits, "next": next }),
            &lines.collect::<String>(),
        )
    }

    fn export(&self, model: &dyn Model, corpus: &Path, console: &Console) -> anyhow::Result<()> {
        let corpus = self
            .model
            .text
            .corpus_over(corpus, model.vocabulary(), console)?;
        let words = corpus.words().len();
        let progress = console.progress(words as u64, "words");
        let write = |out: &mut dyn Write, layout| {
            write_predictions(out, layout, model, &corpus, || progress.inc(1))
        };
        let Some(path) = &self.out else {
            return output::print_with(|out| write(out, Layout::Jsonl));
        };
        let layout =
            Layout::of(path).ok_or(WrongCall("--out must end in .jsonl, .csv or .npy".into()))?;
        let columns = (layout == Layout::Npy).then(|| columns_path(path));
        for path in [path].into_iter().chain(&columns) {
            output::reserve(path)?;
        }
        files::write_with(path, |out| write(out, layout))?;
        if let Some(path) = &columns {
            files::write_with(path, |out| write_columns(out, model.vocabulary()))?;
        }
        console.print(&json!({ "words": words }), &"")
    }
}

/// The possible words, likeliest first.
fn ranked<'a>(reader: &mut dyn Predictor, vocabulary: &'a Vocabulary) -> Vec<(&'a str, f64)> {
    let mut distribution = vec![0.0; vocabulary.size()];
    reader.next(&mut distribution);
    let words = distribution
        .into_iter()
        .enumerate()
        .filter(|&(_, probability)| probability > 0.0);
    let mut ranked: Vec<_> = words
        .map(|(word, probability)| (vocabulary.spelling(Word::new(word)), probability))
        .collect();
    ranked.sort_by(|first, second| second.1.total_cmp(&first.1));
    ranked
}

/// A probability with at least three significant digits.
pub(super) fn spell_probability(probability: f64) -> String {
    if probability >= 1e-4 {
        format!("{probability:.6}")
    } else {
        format!("{probability:.3e}")
    }
}
