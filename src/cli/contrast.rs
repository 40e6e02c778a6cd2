use std::num::NonZeroU16;
use std::path::PathBuf;

use super::Console;
use super::gold::{Setting, blame};
use super::input::{ModelOptions, TextOptions};
use crate::experiment::contrast::Contrast;
use crate::experiment::run::Experiment;
use crate::report::{ContrastReport, Folder};

/// Set Gold's learners, the probabilistic learners and the query learner on one language
#[derive(clap::Args)]
#[command(after_help = "Examples:
  idealect contrast even-a --out three-ways
  idealect contrast nested --sentences 300 --budget 0.1")]
pub struct Args {
    #[command(flatten)]
    setting: Setting,
    /// The folder for the page, its plots and its data [default: print the summary only]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the results of another experiment in that folder
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Count sets of sentences up to N words [default: enough for 95% of sentences, from 10 to 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(Contrast::MAX_LENGTH)))]
    length: Option<u8>,
    /// Sentences drawn to weigh errors by their probability
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SAMPLES)]
    samples: NonZeroU16,
    /// A sentence counts as undergeneralized when a learner underrates it F times or more
    #[arg(long, value_name = "F", default_value_t = Experiment::DEFAULT_FACTOR)]
    factor: f64,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    reading: TextOptions,
}

const DEFAULT_SAMPLES: NonZeroU16 = NonZeroU16::new(Contrast::DEFAULT_SAMPLES as u16).unwrap();

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let mut base = self.setting.load(&self.model, &self.reading, console)?;
        base.source = self.setting.change(&self.model, &base.source)?;
        let contrast = Contrast {
            length: self.length.map(usize::from),
            samples: self.samples.get().into(),
            factor: self.factor,
            base,
        };
        let open = |path: &PathBuf| Folder::open(path, &contrast, self.overwrite);
        let folder = self.out.as_ref().map(open).transpose()?;
        let outcome = {
            let progress = console.progress(Contrast::TRIALS as u64, "trials");
            contrast.run(|| progress.inc(1)).map_err(blame)?
        };
        if contrast
            .length
            .is_some_and(|wanted| outcome.length < wanted)
        {
            let length = outcome.length;
            console.warn(format_args!(
                "this language's sentences can be counted only up to {length} words"
            ));
        }
        let points = outcome.entries.iter().flat_map(|entry| &entry.curve);
        let fewest = points.map(|point| point.samples).min();
        if let Some(fewest) = fewest.filter(|&it| it < contrast.samples) {
            console.warn(format_args!(
                "some guesses were too dear to try on every sample, and one was tried on only {fewest}; each point of the curves has its own `samples`"
            ));
        }
        let report = ContrastReport {
            name: &self.setting.name(),
            command: &super::command_line(),
            contrast: &contrast,
            outcome: &outcome,
        };
        let note = super::finish(folder, |folder| report.write(folder))?;
        console.print(&report.summary(), &report)?;
        console.note(note);
        Ok(())
    }
}
