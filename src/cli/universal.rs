use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use super::input::{self, TextOptions};
use super::{Console, WrongCall};
use crate::experiment::run::Experiment;
use crate::experiment::theorem::{Demonstration, DemonstrationError};
use crate::format;
use crate::report::{Folder, TheoremReport};

/// Watch the Prediction Theorem: the universal mixture on the output of a program
#[derive(clap::Args)]
#[command(after_help = "Examples:
  idealect universal \"'1' '0'\" --out alternation
  idealect universal \"either { '0' } { '1' '1' }\" --seeds 20")]
pub struct Args {
    /// A program for the machine, or a file that holds one
    program: String,
    /// The length of each run
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    words: u32,
    /// How many runs to average
    #[arg(long, value_name = "K", default_value = "4")]
    seeds: NonZeroU16,
    /// Programs have up to 24 bits, and one more for each doubling of this
    #[arg(long, value_name = "B", default_value_t = 1.0, value_parser = input::positive)]
    budget: f64,
    /// A word counts as undergeneralized when the learner underrates it F times or more
    #[arg(long, value_name = "F", default_value_t = Experiment::DEFAULT_FACTOR, value_parser = input::positive)]
    factor: f64,
    /// The folder for the page, its plots and its data [default: print the summary only]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the results of another experiment in that folder
    #[arg(long, requires = "out")]
    overwrite: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.factor > 1.0 && self.factor.is_finite(),
            WrongCall("the factor must be a finite number above 1".into())
        );
        let path = Path::new(&self.program);
        let (program, name) = match path.is_file() || input::is_standard_stream(path) {
            true => (TextOptions::default().text(path)?, input::name(path)),
            false => (
                self.program.clone(),
                "the argument, which names no file".to_owned(),
            ),
        };
        let demonstration = Demonstration {
            source: format::read_process(&program).map_err(|problem| problem.in_file(name))?,
            words: self.words as usize,
            seeds: console.seeds(self.seeds.get().into()),
            budget: self.budget,
            factor: self.factor,
        };
        let identity = (
            &program,
            self.words,
            &demonstration.seeds,
            self.budget,
            self.factor,
        );
        let folder = self
            .out
            .as_ref()
            .map(|path| Folder::open(path, &identity, self.overwrite))
            .transpose()?;
        let progress =
            console.progress(u64::from(self.words) * u64::from(self.seeds.get()), "words");
        let outcome = demonstration
            .run(|| progress.inc(1))
            .map_err(|error| match error {
                DemonstrationError::Learn(error) => WrongCall(error.to_string()).into(),
                error => anyhow::Error::from(error),
            })?;
        drop(progress);
        let report = TheoremReport {
            program: &program,
            command: &super::command_line(),
            factor: self.factor,
            outcome: &outcome,
        };
        let note = super::finish(folder, |folder| report.write(folder))?;
        console.print(&outcome, &report)?;
        console.note(note);
        Ok(())
    }
}
