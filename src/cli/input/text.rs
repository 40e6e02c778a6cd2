//! Text files and corpora.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{bail, ensure};
use encoding_rs::Encoding;

use super::speech::SpeechOptions;
use super::{bytes, is_spelled_out, name, warned};
use crate::cli::Console;
use crate::format::{self, CorpusFile, CorpusFormat, CorpusSettings, Split};
use crate::text::{Corpus, Vocabulary, Word};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Reading text")]
pub struct TextOptions {
    /// The encoding of files that have no byte order mark, such as latin1 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Take each character of a sentence as a word
    #[arg(long)]
    characters: bool,
    /// Split only at spaces, even in counted strings that have none
    #[arg(long, conflicts_with = "characters")]
    whole_words: bool,
    /// The layout of a corpus [default: as its first lines show]
    #[arg(long, value_name = "LAYOUT")]
    corpus_format: Option<CorpusFormat>,
    #[command(flatten)]
    pub(super) speech: SpeechOptions,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    let spellings = [label.to_owned(), label.replace(['-', '_'], "")];
    let known = spellings
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    known.ok_or("try utf-8, utf-16le, latin1, windows-1251, macintosh, shift_jis or gbk")
}

impl TextOptions {
    pub fn decode<'a>(&self, bytes: &'a [u8], path: &Path) -> anyhow::Result<Cow<'a, str>> {
        let text = format::decode(bytes, self.encoding.unwrap_or(encoding_rs::UTF_8));
        Ok(text.map_err(|problem| problem.in_file(name(path)))?)
    }

    /// The text of a file, with composed accents and plain ends of lines.
    pub fn text(&self, path: &Path) -> anyhow::Result<String> {
        Ok(format::tidy(&self.decode(&bytes(path)?, path)?).into_owned())
    }

    pub fn split(&self) -> Split {
        if self.characters {
            Split::Characters
        } else {
            Split::Words
        }
    }

    /// A corpus over just its own words. Counted strings are shuffled by the seed.
    pub fn corpus(&self, path: &Path, console: &Console) -> anyhow::Result<Corpus> {
        Ok(self.positive(path, Some(console.seed), console)?.corpus)
    }

    /// As [`TextOptions::corpus`], but counted strings stay in the order of their file.
    pub fn corpus_in_order(&self, path: &Path, console: &Console) -> anyhow::Result<Corpus> {
        Ok(self.positive(path, None, console)?.corpus)
    }

    /// A corpus over a given vocabulary, with `<unk>` for other words if it has that.
    pub fn corpus_over(
        &self,
        path: &Path,
        vocabulary: &Vocabulary,
        console: &Console,
    ) -> anyhow::Result<Corpus> {
        let corpus = format::corpus_over(&self.corpus(path, console)?, vocabulary);
        Ok(corpus.map_err(|problem| problem.in_file(name(path)))?)
    }

    fn positive(
        &self,
        path: &Path,
        shuffle: Option<u64>,
        console: &Console,
    ) -> anyhow::Result<CorpusFile> {
        let file = self.corpus_file(path, shuffle, console)?;
        let rejected = file.rejected.sentences().count();
        if rejected > 0 {
            console.warn(format_args!(
                "{}: the {rejected} strings labelled 0 are left out",
                name(path)
            ));
        }
        ensure!(
            !file.corpus.words().is_empty(),
            "{} has no sentences; write one on each line",
            name(path)
        );
        Ok(file)
    }

    /// A corpus with its negative examples, if it has any.
    pub fn corpus_file(
        &self,
        path: &Path,
        shuffle: Option<u64>,
        console: &Console,
    ) -> anyhow::Result<CorpusFile> {
        let split = (self.characters || self.whole_words).then(|| self.split());
        let bytes = (!path.is_dir()).then(|| bytes(path)).transpose()?;
        if bytes
            .as_deref()
            .is_some_and(crate::learn::Learner::is_saved)
        {
            bail!(
                "{} is a saved learner, not a corpus; check the order of the arguments",
                name(path)
            );
        }
        let encoding = self.encoding.unwrap_or(encoding_rs::UTF_8);
        let transcribed = match (self.corpus_format, &bytes) {
            (Some(_), Some(_)) => None,
            _ => self
                .speech
                .transcribed(path, bytes.as_deref(), encoding, console)?,
        };
        let (text, format) = match transcribed {
            Some(speech) => (speech.into(), Some(CorpusFormat::Plain)),
            None => (
                self.decode(bytes.as_deref().unwrap_or_default(), path)?,
                self.corpus_format,
            ),
        };
        let settings = CorpusSettings {
            format,
            split,
            shuffle,
        };
        let reading = format::read_corpus(&self.speech.cased(&text), settings);
        let reading = reading.map_err(|problem| problem.in_file(name(path)))?;
        let mut file = warned(reading, path, console);
        self.speech.replace_rare_words(&mut file, console)?;
        if split.is_none() && file.split == Split::Characters {
            console.note(format_args!("{}: no string has a space, so each character is a word; --whole-words keeps them whole", name(path)));
        }
        Ok(file)
    }

    /// The words of a sentence given as an argument, with `<unk>` for unknown ones if possible.
    pub fn sentence(&self, line: &str, vocabulary: &Vocabulary) -> anyhow::Result<Vec<Word>> {
        let word = |spelling: &str| {
            vocabulary.get_or_unknown(spelling).ok_or_else(|| {
                let remedy = match format::nearest(spelling, vocabulary.spellings()) {
                    _ if is_spelled_out(spelling, vocabulary) => {
                        "; put spaces between words, or use --characters".to_owned()
                    }
                    Some(near) => format!("; did you mean `{near}`?"),
                    None => String::new(),
                };
                anyhow::anyhow!("`{spelling}` is not in the vocabulary{remedy}")
            })
        };
        self.split()
            .words(&self.speech.cased(&format::tidy(line)))
            .map(word)
            .collect()
    }

    /// A sentence as a line of a corpus that these options read back.
    pub fn spell(&self, sentence: &[Word], vocabulary: &Vocabulary) -> String {
        let line = vocabulary.spell(sentence);
        if self.characters {
            line.replace(' ', "")
        } else {
            line
        }
    }
}
