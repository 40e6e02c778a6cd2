use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::Serialize;

use super::input::{self, ModelOptions, TextOptions};
use super::{Console, WrongCall, acquisition, console, output};
use crate::evaluate::JudgedAt;
use crate::language::{Model, Predictor};
use crate::learn::{LearnError, Learner, LearnerKind, Ledger, Settings};
use crate::report::{SurprisalRows, count, number};
use crate::text::{Corpus, UNKNOWN_WORD, Vocabulary, Word};
use crate::{files, format};

/// Words are heard this many at a time: writing the trace between two words would keep the
/// processor from overlapping their look-ups.
const STRETCH: usize = 64;

/// Learn from a corpus word by word, and save the learner
#[derive(clap::Args)]
#[command(after_help = "Examples:
  idealect learn corpus.txt --out learner.json
  idealect learn more.txt --resume learner.json --out learner.json --trace more.csv
  idealect learn transcripts/ --lowercase --out learner.json --judge pairs/ --report curves")]
pub struct Args {
    /// A file with a sentence a line, a CHAT transcript, or a folder of transcripts
    corpus: PathBuf,
    /// Where to save the learner
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// mixture, mdl, given, ngram, memorizer or universal [default: mixture]
    #[arg(long, value_name = "LEARNER")]
    learner: Option<LearnerKind>,
    /// The work that searches may do, as a multiple of the default [default: 1]
    #[arg(long, value_name = "B", allow_negative_numbers = true)]
    budget: Option<f64>,
    /// The families to hold beside the context model [default: all]
    #[arg(
        long,
        value_name = "NAME",
        value_delimiter = ',',
        conflicts_with = "resume"
    )]
    families: Option<Vec<String>>,
    /// A grammar for the learner `given` to hold; repeat it for each rival
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    hypothesis: Vec<PathBuf>,
    /// A word list or a grammar [default: the words of the corpus, and <unk> for all others]
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    vocabulary: Option<PathBuf>,
    /// Continue from a saved learner [default: the one at --out]
    #[arg(long, value_name = "MODEL")]
    resume: Option<Option<PathBuf>>,
    /// When resuming, hear each new word as <unk>
    #[arg(long, requires = "resume")]
    new_words_as_unk: bool,
    /// Write the bits paid for each word
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    text: TextOptions,
    #[command(flatten)]
    acquisition: acquisition::Options,
}

#[derive(Serialize)]
struct Outcome {
    learner: LearnerKind,
    /// The words of this corpus, and what they cost.
    words: usize,
    loss_bits: f64,
    /// All the words that it has heard, and the ledger over them.
    total_words: usize,
    ledger: Ledger,
    leader: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    judgments: Vec<JudgedAt>,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let (mut learner, corpus) = self.learner_and_corpus(console)?;
        let mut examiner = self
            .acquisition
            .examiner(&learner, &corpus, &self.text, console)?;
        self.reserve_outputs()?;
        let progress = console.progress(corpus.words().len() as u64, "words");
        let mut loss_bits = 0.0;
        let mut hear = |&word: &Word| {
            let bits = learner.observe(word);
            loss_bits += bits;
            if let Some(examiner) = &mut examiner {
                examiner.watch(&learner);
            }
            (word, bits)
        };
        let mut hearing = corpus.words().chunks(STRETCH).flat_map(|words| {
            let paid: Vec<_> = words.iter().map(&mut hear).collect();
            progress.inc(words.len() as u64);
            paid
        });
        if let Some(path) = &self.trace {
            write_trace(path, corpus.vocabulary(), &mut hearing)?;
        }
        hearing.for_each(drop);
        learner.conclude();
        drop(progress);
        files::write_with(&self.out, |file| learner.save(file))?;
        let judgments = examiner.map(|examiner| examiner.finish(&learner, console));
        let outcome = Outcome {
            judgments: judgments.transpose()?.unwrap_or_default(),
            learner: learner.settings().kind,
            words: corpus.words().len(),
            loss_bits,
            total_words: learner.heard().len(),
            ledger: learner.ledger(),
            leader: learner
                .rivals()
                .into_iter()
                .next()
                .map(|rival| rival.family),
        };
        console.print(&outcome, &outcome)
    }

    /// The learner before it hears the corpus, and the corpus in its words.
    fn learner_and_corpus(&self, console: &Console) -> anyhow::Result<(Learner, Corpus)> {
        let corpus = self.text.corpus(&self.corpus, console)?;
        let learner = match self.resumed_path() {
            Some(saved) => self.resumed(saved, &corpus)?,
            None => self.fresh(&corpus, console)?,
        };
        let corpus = format::corpus_over(&corpus, learner.vocabulary())
            .map_err(|problem| problem.in_file(input::name(&self.corpus)))?;
        Ok((learner, corpus))
    }

    fn resumed_path(&self) -> Option<&Path> {
        Some(self.resume.as_ref()?.as_deref().unwrap_or(&self.out))
    }

    /// The one input that may be replaced is the learner that is resumed, by its later self.
    fn reserve_outputs(&self) -> anyhow::Result<()> {
        match self.resumed_path() {
            Some(saved) if saved.is_file() && files::are_same(saved, &self.out) => {
                files::check_writable(&self.out)?
            }
            _ => output::reserve(&self.out)?,
        }
        self.trace.as_deref().map_or(Ok(()), output::reserve)
    }

    fn fresh(&self, corpus: &Corpus, console: &Console) -> anyhow::Result<Learner> {
        let hypotheses = self
            .hypothesis
            .iter()
            .map(|path| ModelOptions::default().source(path, &self.text, console));
        let hypotheses = hypotheses.collect::<anyhow::Result<Vec<_>>>()?;
        let vocabulary = match &self.vocabulary {
            Some(path) => self.text.vocabulary(path)?,
            None => corpus.vocabulary().union(&Vocabulary::new([UNKNOWN_WORD])),
        };
        let vocabulary = hypotheses
            .iter()
            .fold(vocabulary, |words, source| words.union(source.vocabulary()));
        let kind = self.learner.unwrap_or(if hypotheses.is_empty() {
            LearnerKind::Mixture
        } else {
            LearnerKind::Given
        });
        if kind == LearnerKind::Given {
            let widened = hypotheses
                .iter()
                .map(|source| source.with_vocabulary(&vocabulary));
            return Ok(
                Learner::given(&widened.collect::<Result<Vec<_>, _>>()?).map_err(wrong_call)?
            );
        }
        if !hypotheses.is_empty() {
            bail!(WrongCall("--hypothesis is for --learner given".into()));
        }
        let settings = Settings {
            kind,
            seed: console.seed,
            budget: self.budget.unwrap_or(1.0),
            families: self.families.clone(),
        };
        Ok(Learner::new(&vocabulary, &settings).map_err(wrong_call)?)
    }

    fn resumed(&self, saved: &Path, corpus: &Corpus) -> anyhow::Result<Learner> {
        let bytes = input::bytes(saved)?;
        if !Learner::is_saved(&bytes) {
            bail!(
                "{} is not a saved learner; --resume needs a file that `learn` wrote",
                input::name(saved)
            );
        }
        let mut learner = Learner::load(&bytes).with_context(|| input::name(saved))?;
        if let Some(kind) = self.learner {
            learner.set_kind(kind).map_err(wrong_call)?;
        }
        if let Some(budget) = self.budget {
            learner.set_budget(budget).map_err(wrong_call)?;
        }
        let known = learner.vocabulary();
        let new: Vec<&str> = corpus
            .vocabulary()
            .spellings()
            .filter(|word| known.get(word).is_none())
            .collect();
        if !new.is_empty() && !self.new_words_as_unk {
            bail!(
                "{} has {} that the saved learner's vocabulary lacks, such as `{}`; learn again from the start with a --vocabulary that lists every word, or add --new-words-as-unk",
                input::name(&self.corpus),
                if new.len() == 1 {
                    "a word".to_owned()
                } else {
                    format!("{} words", count(new.len()))
                },
                new[..new.len().min(3)].join("`, `"),
            );
        }
        Ok(learner)
    }
}

fn wrong_call(error: LearnError) -> WrongCall {
    WrongCall(error.to_string())
}

/// A full disk stops the learning with nothing replaced. A reader that has seen enough, as `head`
/// has, ends only the trace.
fn write_trace(
    path: &Path,
    vocabulary: &Vocabulary,
    mut paid: impl Iterator<Item = (Word, f64)>,
) -> anyhow::Result<()> {
    let written = files::write_with(path, |out| {
        let mut rows = SurprisalRows::new(out, vocabulary);
        paid.try_for_each(|(word, bits)| rows.add(word, bits))?;
        rows.finish()
    });
    match written.map_err(anyhow::Error::from) {
        Err(error) if console::is_closed_pipe(&error) => Ok(()),
        written => written,
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let per_word = self.loss_bits / self.words as f64;
        writeln!(
            out,
            "{} paid {} bits for {} words, {per_word:.3} a word.",
            self.learner,
            number(self.loss_bits),
            count(self.words)
        )?;
        if let Some(leader) = self.leader.as_ref().filter(|_| self.learner.searches()) {
            let Ledger {
                code_bits,
                search_debt_bits,
                ..
            } = self.ledger;
            writeln!(
                out,
                "The leading family is {leader}. Code length {} bits, search debt {}.",
                number(code_bits),
                number(search_debt_bits)
            )?;
        }
        if !self.judgments.is_empty() {
            write!(
                out,
                "\n{}",
                crate::report::judgment::course(&self.judgments)
            )?;
        }
        Ok(())
    }
}
