use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::Console;
use super::input::TextOptions;
use crate::text::Corpus;

/// Print a corpus or CHAT transcripts as the learner would hear them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  idealect corpus eve.cha\n  idealect corpus transcripts/ --speakers MOT,FAT --lowercase --min-count 2 > parents.txt"
)]
pub struct Args {
    /// A corpus in any layout, a CHAT transcript, or a folder of transcripts
    corpus: PathBuf,
    #[command(flatten)]
    text: TextOptions,
}

#[derive(Serialize)]
struct Listing<'a> {
    /// The ends of sentences count.
    words: usize,
    #[serde(rename = "sentences", serialize_with = "serialize_lines")]
    corpus: &'a Corpus,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let corpus = self.text.corpus(&self.corpus, console)?;
        let listing = Listing {
            words: corpus.words().len(),
            corpus: &corpus,
        };
        console.print(&listing, &listing)
    }
}

fn lines(corpus: &Corpus) -> impl Iterator<Item = String> {
    corpus.sentences().map(|it| corpus.vocabulary().spell(it))
}

fn serialize_lines<S: Serializer>(corpus: &Corpus, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(lines(corpus))
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        lines(self.corpus).try_for_each(|line| writeln!(out, "{line}"))
    }
}
