use std::collections::BTreeSet;
use std::io;
use std::num::{NonZeroU16, NonZeroUsize};
use std::ops::Range;
use std::path::PathBuf;

use anyhow::Context;
use indexmap::IndexSet;
use indicatif::ProgressBar;

use super::input::{self, ModelOptions, TextOptions};
use super::{Console, WrongCall};
use crate::evaluate::log_spaced;
use crate::experiment::run::{
    Entry, Experiment, Hypothesis, Outcome, RunError, Test, Text, Watcher,
};
use crate::language::{Model, Source};
use crate::learn::{Learner, LearnerKind};
use crate::report::{Folder, RunReport};
use crate::text::{Corpus, Vocabulary};
use outside::OutsideOptions;
use probes::ProbeOptions;

mod outside;
mod probes;

/// Let learners predict a grammar's text word by word, and report every error exactly
#[derive(clap::Args)]
#[command(after_help = "Examples:
  idealect run english --out results
  idealect run dyck --learner mixture --budget 0.01,0.1,1 --words 1000,10000 --out debt
  idealect run english --pair 'the foxes laugh' 'the foxes laughs' --out agreement
  idealect run english --corpus text.txt --predictions lstm.jsonl --learner ideal --out lstm
  idealect run even-a --learner mixture --words 300 --seeds 1 --trace 280-300")]
pub struct Args {
    /// The source: a grammar or automaton file, a built-in grammar, or regex:PATTERN
    grammar: PathBuf,
    /// The folder for the report, its plots and its data [default: print the summary only]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the results of another experiment in that folder
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Sample whole sentences up to N words, ends included; several give totals at each [default: 20000]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    words: Vec<NonZeroUsize>,
    /// Hear this text instead of sampling one
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    corpus: Option<PathBuf>,
    /// How many seeds, counting up from --seed [default: 4, or 1 with --corpus]
    #[arg(long, value_name = "K")]
    seeds: Option<NonZeroU16>,
    /// mixture, mdl, ideal, given, ngram, memorizer or universal [default: mixture,ideal,ngram]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    learner: Vec<LearnerKind>,
    /// The work that searches may do, as a multiple of the default; several are compared
    #[arg(
        long,
        value_name = "B",
        value_delimiter = ',',
        default_value = "1",
        allow_negative_numbers = true
    )]
    budget: Vec<f64>,
    /// The families that searching learners hold beside the context model [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    families: Option<Vec<String>>,
    /// A grammar for the learner `given` to hold; repeat it for each rival
    #[arg(long, value_name = "FILE")]
    hypothesis: Vec<PathBuf>,
    /// A word list or a grammar [default: the words of the source and the hypotheses]
    #[arg(long, value_name = "FILE")]
    vocabulary: Option<PathBuf>,
    /// A word counts as undergeneralized when the learner underrates it F times or more
    #[arg(long, value_name = "F", default_value_t = Experiment::DEFAULT_FACTOR)]
    factor: f64,
    /// Sentences drawn to judge production; 0 skips it [default: a tenth of the text, from 10 to 200]
    #[arg(long, value_name = "N")]
    samples: Option<u16>,
    /// Print each step of the first N words, or of the words M-N
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "30", value_parser = input::count_range)]
    trace: Option<Range<usize>>,
    /// Also freeze each learner at checkpoints, and measure it on this held-out text
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// The numbers of words after which to freeze [default: each power of ten, and the end]
    #[arg(long, value_name = "N", value_delimiter = ',', requires = "test")]
    checkpoints: Vec<NonZeroUsize>,
    #[command(flatten)]
    probes: ProbeOptions,
    #[command(flatten)]
    outside: OutsideOptions,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    text: TextOptions,
}

fn increasing(counts: &[NonZeroUsize]) -> Vec<usize> {
    let counts: BTreeSet<_> = counts.iter().map(|count| count.get()).collect();
    counts.into_iter().collect()
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let experiment = self.experiment(console)?;
        experiment.check().map_err(blame)?;
        let open = |path: &PathBuf| Folder::open(path, &experiment, self.overwrite);
        let folder = self.out.as_ref().map(open).transpose()?;
        let outcome = {
            let progress = console.progress(experiment.total_words() as u64, "words");
            experiment
                .run(&Keeper {
                    progress,
                    folder: folder.as_ref(),
                    experiment: &experiment,
                })
                .map_err(blame)?
        };
        warn_of_infinities(&outcome, console);

        let name = input::short_name(&self.grammar, &[]);
        let report = RunReport {
            name: &name,
            command: &super::command_line(),
            experiment: &experiment,
            outcome: &outcome,
        };
        let note = super::finish(folder, |folder| report.write(folder))?;
        console.print(&report.summary(), &report)?;
        console.note(note);
        Ok(())
    }

    fn experiment(&self, console: &Console) -> anyhow::Result<Experiment> {
        let mut experiment = self.sources(console)?;
        let vocabulary = experiment.source.vocabulary().clone();
        experiment.text = self.heard_text(&vocabulary, console)?;
        let words = experiment.text.words();
        let usual_seeds = if self.corpus.is_some() {
            1
        } else {
            Experiment::DEFAULT_SEEDS
        };
        let seeds = self.seeds.map_or(usual_seeds, |seeds| seeds.get().into());
        experiment.seeds = console.seeds(seeds);
        experiment.learners = self.learners()?;
        experiment.budgets = self.budget.clone();
        experiment.families = self.families.clone();
        experiment.factor = self.factor;
        experiment.samples = self.samples.map_or(experiment.usual_samples(), usize::from);
        experiment.closing_search = true;
        experiment.traced = self.trace.clone().unwrap_or_default();
        if let Some(path) = &self.test {
            let corpus = self.text.corpus_over(path, &vocabulary, console)?;
            let checkpoints = match increasing(&self.checkpoints) {
                none if none.is_empty() => log_spaced(words, 1)
                    .into_iter()
                    .filter(|&it| it >= words.min(100))
                    .collect(),
                given => given,
            };
            experiment.test = Some(Test {
                corpus,
                checkpoints,
                outside: Vec::new(),
            });
        }
        self.outside.add_to(&mut experiment)?;
        self.probes.add_to(&mut experiment, &self.text)?;
        Ok(experiment)
    }

    /// An experiment with the source, its grammar and the hypotheses, all over one vocabulary.
    fn sources(&self, console: &Console) -> anyhow::Result<Experiment> {
        let written = self
            .model
            .load_as_written(&self.grammar, &self.text, console)?
            .into_source(console)?;
        let load_rival = |path: &PathBuf| self.model.for_rival().source(path, &self.text, console);
        let rivals: Vec<_> = self
            .hypothesis
            .iter()
            .map(load_rival)
            .collect::<Result<_, _>>()?;
        let vocabulary = match &self.vocabulary {
            Some(path) => self.text.vocabulary(path)?,
            None => rivals.iter().fold(written.vocabulary().clone(), |all, it| {
                all.union(it.vocabulary())
            }),
        };
        let widen = |source: &Source, path| {
            source
                .with_vocabulary(&vocabulary)
                .with_context(|| input::name(path))
        };
        let written = widen(&written, &self.grammar)?;
        let mut experiment = Experiment::changed(&written, &self.model.changes())
            .with_context(|| input::name(&self.grammar))?;
        for (path, rival) in self.hypothesis.iter().zip(&rivals) {
            let name = input::short_name(path, &self.hypothesis);
            experiment.hypotheses.push(Hypothesis {
                name,
                source: widen(rival, path)?,
            });
        }
        Ok(experiment)
    }

    fn heard_text(&self, vocabulary: &Vocabulary, console: &Console) -> anyhow::Result<Text> {
        if let Some(path) = &self.corpus {
            return Ok(Text::Fixed(
                self.text.corpus_over(path, vocabulary, console)?,
            ));
        }
        let enough = self
            .checkpoints
            .iter()
            .max()
            .map_or(Experiment::DEFAULT_WORDS, |last| last.get());
        Ok(Text::Sampled(if self.words.is_empty() {
            vec![enough]
        } else {
            increasing(&self.words)
        }))
    }

    /// Hypotheses and outside predictions say what to run, so they turn the default learners off.
    fn learners(&self) -> Result<Vec<LearnerKind>, WrongCall> {
        let has_hypotheses = !self.hypothesis.is_empty();
        if self.learner.is_empty() {
            return Ok(match has_hypotheses {
                true => vec![LearnerKind::Given],
                false if self.outside.is_empty() => Experiment::DEFAULT_LEARNERS.to_vec(),
                false => Vec::new(),
            });
        }
        if has_hypotheses && !self.learner.contains(&LearnerKind::Given) {
            return Err(WrongCall(
                "only the learner `given` holds a --hypothesis; add --learner given".into(),
            ));
        }
        Ok(IndexSet::<_>::from_iter(self.learner.iter().copied())
            .into_iter()
            .collect())
    }
}

/// Tells a wrong call from a failure.
fn blame(error: RunError) -> anyhow::Error {
    match error {
        RunError::Settings(_) | RunError::Learn(_) => WrongCall(error.to_string()).into(),
        error => error.into(),
    }
}

fn warn_of_infinities(outcome: &Outcome, console: &Console) {
    let refuted = outcome
        .totals()
        .filter(|total| total.errors.loss_bits.is_infinite());
    for learner in refuted
        .map(|total| &total.entry.learner)
        .collect::<IndexSet<_>>()
    {
        console.warn(format_args!(
            "{learner} gave probability 0 to a word of the text, so its loss is infinite"
        ));
    }
}

/// Shows progress, and saves each text and learner as soon as it is there.
struct Keeper<'a> {
    progress: ProgressBar,
    folder: Option<&'a Folder>,
    experiment: &'a Experiment,
}

impl Watcher for Keeper<'_> {
    fn advance(&self, words: usize) {
        self.progress.inc(words as u64);
    }

    fn corpus(&self, seed: u64, corpus: &Corpus) -> io::Result<()> {
        let Some(folder) = self.folder else {
            return Ok(());
        };
        folder.write_with(&format!("corpora/seed-{seed}.txt"), |file| {
            corpus
                .sentences()
                .try_for_each(|it| writeln!(file, "{}", corpus.vocabulary().spell(it)))
        })
    }

    fn learner(
        &self,
        Entry {
            learner: kind,
            budget,
            seed,
        }: &Entry,
        learner: &Learner,
    ) -> io::Result<()> {
        let Some(folder) = self.folder else {
            return Ok(());
        };
        let budget = budget.filter(|_| self.experiment.budgets.len() > 1);
        let budget = budget.map_or(String::new(), |budget| format!("-budget-{budget}"));
        folder.write_with(
            &format!("learners/{kind}{budget}-seed-{seed}.json"),
            |file| learner.save(file),
        )
    }
}
