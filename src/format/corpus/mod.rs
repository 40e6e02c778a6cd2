//! Corpora: plain sentences, counted strings, and the files of Abbadingo and PAutomaC.

mod collector;
mod counted;
mod doubt;
mod numbered;

use unicode_normalization::char::is_combining_mark;

use super::model::Reading;
use super::problem::{Problem, mention};
use super::text::lines;
use crate::text::{Corpus, EMPTY_SENTENCE, Vocabulary};
use collector::Collector;
use counted::Table;

/// The most words that a corpus may have, ends included, once its counts are written out.
pub const MAX_CORPUS_WORDS: usize = 250_000_000;
/// A file's layout is judged from this many lines.
const LINES_TO_JUDGE: usize = 20;

/// A layout in which a corpus can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CorpusFormat {
    /// A sentence on each line
    Plain,
    /// A sentence, a tab and how often it occurs
    Counted,
    /// A header, then a label, a length and the symbols on each line
    Abbadingo,
    /// A header, then a length and the symbols on each line
    Pautomac,
}

/// What counts as a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// Whatever stands between spaces.
    Words,
    /// Each character but a space, with its accents.
    Characters,
}

impl Split {
    /// The words of a line of tidy text. `ε` alone has none.
    pub fn words(self, line: &str) -> impl Iterator<Item = &str> {
        let mut rest = if line.trim() == EMPTY_SENTENCE {
            ""
        } else {
            line
        };
        std::iter::from_fn(move || {
            rest = rest.trim_start();
            let first = rest.chars().next()?.len_utf8();
            let length = match self {
                Split::Words => rest[first..].find(char::is_whitespace),
                Split::Characters => rest[first..].find(|c| !is_combining_mark(c)),
            };
            let word;
            (word, rest) = rest.split_at(length.map_or(rest.len(), |length| first + length));
            Some(word)
        })
    }
}

/// How to read a corpus.
#[derive(Clone, Copy, Debug, Default)]
pub struct CorpusSettings {
    /// By default the text shows it.
    pub format: Option<CorpusFormat>,
    /// By default words, but characters for counted strings of which none has a space.
    pub split: Option<Split>,
    /// The seed by which counted strings are shuffled. Without one, repeats stay together.
    pub shuffle: Option<u64>,
}

/// A corpus over just the words of its file.
#[derive(Clone, Debug)]
pub struct CorpusFile {
    pub corpus: Corpus,
    /// The strings that an Abbadingo file labels as outside the language.
    pub rejected: Corpus,
    pub format: CorpusFormat,
    pub split: Split,
}

/// Reads a corpus in any layout.
pub fn read_corpus(text: &str, settings: CorpusSettings) -> Result<Reading<CorpusFile>, Problem> {
    Reading::of(text, |text, warnings| {
        let table = Table::new(text);
        let format = settings.format.or_else(|| numbered::format_of(text));
        let format = format.unwrap_or_else(|| match table.is_plausible() {
            true => CorpusFormat::Counted,
            false => CorpusFormat::Plain,
        });
        let is_unspaced = format == CorpusFormat::Counted && !table.has_spaces();
        let split = match format {
            CorpusFormat::Abbadingo | CorpusFormat::Pautomac => Split::Words,
            _ => settings.split.unwrap_or(if is_unspaced {
                Split::Characters
            } else {
                Split::Words
            }),
        };
        if settings.format.is_none() && format == CorpusFormat::Plain {
            warnings.extend(doubt::doubt(text));
        }
        let mut collector = Collector::new(split);
        match format {
            CorpusFormat::Plain => {
                lines(text).try_for_each(|line| collector.add(line, line, true))?
            }
            CorpusFormat::Counted => table.write_out(&mut collector, settings.shuffle)?,
            CorpusFormat::Abbadingo | CorpusFormat::Pautomac => {
                numbered::read(text, format, &mut collector)?
            }
        }
        let [corpus, rejected] = collector.finish();
        Ok(CorpusFile {
            corpus,
            rejected,
            format,
            split,
        })
    })
}

/// The same sentences over another vocabulary, with `<unk>` for the words that it lacks.
pub fn corpus_over(corpus: &Corpus, vocabulary: &Vocabulary) -> Result<Corpus, Problem> {
    let own = corpus.vocabulary();
    let words = own.lenient_translation(vocabulary);
    let mut translated = Corpus::new(vocabulary.clone());
    let mut buffer = Vec::new();
    for (index, sentence) in corpus.sentences().enumerate() {
        buffer.clear();
        for &word in sentence {
            buffer.push(words[word.index()].ok_or_else(|| {
                let lacking = words.iter().filter(|word| word.is_none()).count();
                Problem::new(
                    format!(
                        "the vocabulary lacks {lacking} of its words, first {} in sentence {}",
                        mention(own.spelling(word)),
                        index + 1
                    ),
                    "use a --vocabulary that has them or has <unk>, or leave those sentences out",
                )
            })?);
        }
        translated.push(&buffer);
    }
    Ok(translated)
}
