//! The part of `learn` that judges minimal pairs as the learner hears more.

use std::io;
use std::path::PathBuf;

use super::Console;
use super::input::TextOptions;
use crate::evaluate::{JudgedAt, Judgment, Stimuli, Unigram};
use crate::files;
use crate::language::Model;
use crate::learn::Learner;
use crate::report::judgment::Acquisition;
use crate::report::{Folder, shell_command};
use crate::text::{Corpus, Word};

/// The first checkpoint comes after this share of the corpus.
const FIRST_SHARE: f64 = 1.0 / 256.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Acquisition curves")]
pub struct Options {
    /// Minimal pairs to judge at each checkpoint: files or folders, as `judge` reads them
    #[arg(long, visible_alias = "pairs", value_name = "PAIRS", num_args = 1..)]
    pub judge: Vec<PathBuf>,
    /// How many checkpoints, evenly spaced on a log scale; the last is the end of the corpus
    #[arg(long, value_name = "N", default_value_t = 9, requires = "judge", value_parser = clap::value_parser!(u16).range(1..=1000))]
    checkpoints: u16,
    /// The folder for a report with each paradigm's curve
    #[arg(long, value_name = "DIR", requires = "judge")]
    report: Option<PathBuf>,
    /// Replace the report of another run
    #[arg(long, requires = "report")]
    overwrite: bool,
}

/// Judges a learner at its checkpoints.
pub struct Examiner {
    stimuli: Stimuli,
    folder: Option<Folder>,
    /// The numbers of words after which a judgment is due, latest first, without the last.
    due: Vec<usize>,
    acquisition: Acquisition,
}

impl Options {
    /// An examiner for a learner that is about to hear `corpus`, if one was asked for.
    pub fn examiner(
        &self,
        learner: &Learner,
        corpus: &Corpus,
        text: &TextOptions,
        console: &Console,
    ) -> anyhow::Result<Option<Examiner>> {
        if self.judge.is_empty() {
            return Ok(None);
        }
        let stimuli = text.stimuli(&self.judge, learner.vocabulary(), console)?;
        let steps = f64::from(self.checkpoints - 1);
        let share = |step| libm::pow(FIRST_SHARE, f64::from(step) / steps);
        let (heard, words) = (learner.heard().len(), corpus.words().len() as f64);
        let due = (1..self.checkpoints).map(|step| heard + (share(step) * words) as usize);
        let open = |path: &PathBuf| {
            let identity = (checksum(learner, corpus, &stimuli)?, self.checkpoints);
            anyhow::Ok(Folder::open(path, &identity, self.overwrite)?)
        };
        Ok(Some(Examiner {
            folder: self.report.as_ref().map(open).transpose()?,
            stimuli,
            due: due.collect(),
            acquisition: Acquisition {
                version: env!("CARGO_PKG_VERSION"),
                command: shell_command(super::command_line()),
                checkpoints: Vec::new(),
            },
        }))
    }
}

/// All that the judgments depend on, so that a report is replaced only by a repeat of its run.
fn checksum(learner: &Learner, corpus: &Corpus, stimuli: &Stimuli) -> io::Result<u32> {
    let pairs = stimuli.pairs().iter();
    let pairs: Vec<_> = pairs
        .map(|pair| (&pair.written.paradigm, pair.sentences()))
        .collect();
    files::checksum(|out| {
        learner.save(out)?;
        Ok(serde_json::to_writer(out, &(corpus.words(), pairs))?)
    })
}

impl Examiner {
    /// Judges the learner if it has just finished a sentence at or past a checkpoint.
    pub fn watch(&mut self, learner: &Learner) {
        let heard = learner.heard();
        if heard.last() == Some(&Word::END)
            && self.due.last().is_some_and(|&due| due <= heard.len())
        {
            self.due.retain(|&due| due > heard.len());
            self.judge(learner);
        }
    }

    fn judge(&mut self, learner: &Learner) {
        let control = Unigram::of_text(learner.vocabulary().size(), learner.heard());
        let judgment = Judgment::new(learner, &control, &self.stimuli, &|_| ());
        let (checkpoints, words) = (&mut self.acquisition.checkpoints, learner.heard().len());
        checkpoints.retain(|earlier| earlier.words < words);
        checkpoints.push(JudgedAt { words, judgment });
    }

    /// Judges the learner once more, writes the report, and returns every judgment.
    pub fn finish(mut self, learner: &Learner, console: &Console) -> anyhow::Result<Vec<JudgedAt>> {
        self.judge(learner);
        if self.folder.is_some() {
            let write = |folder: &Folder| self.acquisition.write(folder);
            console.note(super::finish(self.folder, write)?);
        }
        Ok(self.acquisition.checkpoints)
    }
}
