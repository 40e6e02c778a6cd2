use std::io::{self, Write};
use std::path::PathBuf;

use super::input::{Loaded, ModelArgument};
use super::{Console, output};
use crate::experiment::novelty::Novelty;
use crate::language::{self, TooLong};
use crate::random;
use crate::text::Word;

/// Write random sentences, one on each line
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  idealect sample english -n 5\n  idealect sample english --words 20000 --seed 7 > corpus.txt\n  idealect sample english -n 500 --exclude corpus.txt > test.txt"
)]
pub struct Args {
    /// How many sentences
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    sentences: u64,
    /// Instead, stop at the sentence that brings the words to N, counting each end
    #[arg(long, value_name = "N", conflicts_with = "sentences")]
    words: Option<u64>,
    /// Leave out the sentences of this corpus, to make a test text
    #[arg(long, value_name = "CORPUS")]
    exclude: Option<PathBuf>,
    /// Write only sentences that are longer than any in this corpus
    #[arg(long, value_name = "CORPUS")]
    longer_than: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgument,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let loaded = self.model.load(console)?;
        let random = random::stream(console.seed, "sample", 0);
        let mut sentences: Box<dyn Iterator<Item = Result<Vec<Word>, TooLong>>> = match &loaded {
            Loaded::Source(source) => Box::new(source.sentences(random)),
            Loaded::Learner(learner) => Box::new(language::sample(&**learner, random)),
        };
        let read = |path: &PathBuf| {
            self.model
                .text
                .corpus_over(path, loaded.model().vocabulary(), console)
        };
        let excluded = self.exclude.as_ref().map(read).transpose()?;
        let mut novelty = Novelty::default();
        if let Some(corpus) = &excluded {
            novelty.exclude(corpus);
        }
        if let Some(path) = &self.longer_than {
            novelty.exceed(&read(path)?);
        }
        let (mut done, wanted) = (0, self.words.unwrap_or(self.sentences));
        let mut fault = None;
        let lines = std::iter::from_fn(|| {
            let drawn = (done < wanted).then(|| novelty.draw(&mut sentences))?;
            let sentence = drawn.map_err(|error| fault = Some(error)).ok()?;
            done += self.words.map_or(1, |_| sentence.len() as u64 + 1);
            let vocabulary = loaded.model().vocabulary();
            Some(self.model.text.spell(&sentence, vocabulary))
        });
        output::print_with(|out| write_lines(out, lines, console.json))?;
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }
}

/// Writes each line as it comes, since a text may be larger than memory.
fn write_lines(
    out: &mut dyn Write,
    mut lines: impl Iterator<Item = String>,
    as_json: bool,
) -> io::Result<()> {
    if !as_json {
        return lines.try_for_each(|line| {
            out.write_all(line.as_bytes())?;
            out.write_all(b"\n")
        });
    }
    write!(out, "{{\n  \"sentences\": [")?;
    for (index, line) in lines.enumerate() {
        let comma = if index == 0 { "" } else { "," };
        write!(out, "{comma}\n    {}", serde_json::Value::from(line))?;
    }
    writeln!(out, "\n  ]\n}}")
}
