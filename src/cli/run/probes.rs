use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::cli::input::{self, TextOptions};
use crate::experiment::run::{Experiment, Probe, Thresholds};
use crate::format;
use crate::language::Model;

#[derive(clap::Args)]
#[command(next_help_heading = "Watching one construction")]
pub struct ProbeOptions {
    /// Follow this sentence's probability over time
    #[arg(long, value_name = "SENTENCE", allow_hyphen_values = true)]
    probe: Vec<String>,
    /// Follow the preference for the first sentence over the second
    #[arg(long, num_args = 2, value_names = ["GOOD", "BAD"])]
    pair: Vec<String>,
    /// Follow each sentence of this file, one a line
    #[arg(long, value_name = "FILE")]
    probes: Vec<PathBuf>,
    /// Follow each pair of this file, in any layout that `judge` reads
    #[arg(long, value_name = "FILE")]
    pairs: Vec<PathBuf>,
    /// The probability that a grammatical probe must rise above, and another fall below
    /// [default: its true probability over F, or 1e-6]
    #[arg(long, value_name = "P", value_parser = input::probability)]
    threshold: Option<f64>,
    /// The share of a pair's probability that its good sentence must reach
    #[arg(long, value_name = "P", value_parser = input::probability, default_value_t = Thresholds::default().preference)]
    preference: f64,
    /// Count the uses of the rules marked @LABEL in each text
    #[arg(long, value_name = "LABEL")]
    count: Vec<String>,
}

impl ProbeOptions {
    pub fn add_to(&self, experiment: &mut Experiment, text: &TextOptions) -> anyhow::Result<()> {
        let thresholds = Thresholds {
            probability: self.threshold,
            preference: self.preference,
        };
        let vocabulary = experiment.source.vocabulary().clone();
        let mut add = |sentence: &str, bad: Option<&str>| -> anyhow::Result<()> {
            let read = |line| {
                text.sentence(line, &vocabulary)
                    .with_context(|| format!("in the probe `{line}`"))
            };
            let probe = Probe::new(
                experiment,
                &read(sentence)?,
                bad.map(read).transpose()?.as_deref(),
                thresholds,
            );
            experiment.probes.push(probe);
            Ok(())
        };
        self.probe
            .iter()
            .try_for_each(|sentence| add(sentence, None))?;
        self.pair
            .chunks(2)
            .try_for_each(|pair| add(&pair[0], Some(&pair[1])))?;
        for path in &self.probes {
            let (name, lines) = (input::name(path), text.text(path)?);
            for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
                ensure!(
                    !line.contains('\t'),
                    "{name} has a tab inside a sentence; if it holds pairs, use --pairs"
                );
                add(line, None).with_context(|| name.clone())?;
            }
        }
        for path in &self.pairs {
            let name = input::name(path);
            for pair in format::read_pairs(&text.text(path)?, &name)
                .map_err(|problem| problem.in_file(&name))?
            {
                add(&pair.good, Some(&pair.bad)).with_context(|| name.clone())?;
            }
        }
        experiment.counted = self.count.iter().map(|it| input::label(it)).collect();
        Ok(())
    }
}
