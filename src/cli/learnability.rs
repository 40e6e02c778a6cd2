use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::input::{self, ModelOptions, TextOptions};
use super::{Console, WrongCall};
use crate::experiment::learnability::{Exposure, Learnability, grammars_of_counts};
use crate::format;
use crate::language::Language;
use crate::report::{Folder, LearnabilityReport};

/// Estimate how much evidence it takes to prefer a restricted grammar to a general one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  idealect learnability general.pcfg restricted.pcfg --out evidence
  idealect learnability general.pcfg restricted.pcfg --construction dative --rate 600
  idealect learnability --counts verbs.csv --corpus-words 2000000 --cost 45")]
pub struct Args {
    /// The grammar that allows too much; its weights are refitted
    #[arg(required_unless_present = "counts", requires = "restricted")]
    general: Option<PathBuf>,
    /// The grammar that produces the text
    restricted: Option<PathBuf>,
    /// Take the saving from a table of contexts by forms, with * in the forbidden cells
    #[arg(long, value_name = "FILE.csv")]
    counts: Option<PathBuf>,
    /// The extra bits of the restriction [default: from the grammars' prefix code]
    #[arg(long, value_name = "BITS", value_parser = finite, allow_negative_numbers = true)]
    cost: Option<f64>,
    /// The posterior at which the restriction counts as learned
    #[arg(long, value_name = "P", value_parser = confidence, default_value_t = Learnability::DEFAULT_CONFIDENCE)]
    confidence: f64,
    /// Count the uses of the rules marked @LABEL as occurrences [default: the restricted grammar's
    /// only label, or else each sentence]
    #[arg(long, value_name = "LABEL", conflicts_with = "counts")]
    construction: Option<String>,
    /// Occurrences per million words of real speech [default: as if the grammar were all speech]
    #[arg(long, value_name = "R", value_parser = positive)]
    rate: Option<f64>,
    /// The size of the corpus behind --counts, from which the rate follows
    #[arg(long, value_name = "N", value_parser = positive, requires = "counts", conflicts_with = "rate")]
    corpus_words: Option<f64>,
    /// The words that a child hears in a year
    #[arg(long, value_name = "N", value_parser = positive, default_value_t = Exposure::DEFAULT_WORDS_PER_YEAR)]
    words_per_year: f64,
    /// How many learners to simulate; 0 skips the simulation
    #[arg(long, value_name = "K", default_value_t = Learnability::DEFAULT_RUNS)]
    runs: usize,
    /// The folder for the page, its plots and its data [default: print the summary only]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the results of another experiment in that folder
    #[arg(long, requires = "out")]
    overwrite: bool,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    reading: TextOptions,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    let value = text.parse().ok().filter(|value: &f64| value.is_finite());
    value.ok_or("use a plain number, such as 45 or 2.5e6")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).and(input::positive(text))
}

fn confidence(text: &str) -> Result<f64, &'static str> {
    let value = finite(text).ok().filter(|value| (0.5..1.0).contains(value));
    value.ok_or("use a probability from 0.5 to below 1, such as 0.99")
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let study = self.study(console)?;
        let open = |path: &PathBuf| Folder::open(path, &study, self.overwrite);
        let folder = self.out.as_ref().map(open).transpose()?;
        let outcome = study.run()?;
        let named = self.counts.as_ref().or(self.restricted.as_ref());
        let report = LearnabilityReport {
            name: &named
                .map(|path| input::short_name(path, &[]))
                .unwrap_or_default(),
            command: &super::command_line(),
            study: &study,
            outcome: &outcome,
        };
        let note = super::finish(folder, |folder| report.write(folder))?;
        console.print(&report.summary(), &report)?;
        if !outcome.is_subset() {
            console.warn("the restricted language is no subset of the general one");
        }
        console.note(note);
        Ok(())
    }

    fn study(&self, console: &Console) -> anyhow::Result<Learnability> {
        let written = self.general.as_ref().zip(self.restricted.as_ref());
        let written = written.map(|(general, restricted)| -> anyhow::Result<_> {
            // Its weights are about to be refitted, so they need not make derivations end.
            let general =
                self.language(&self.model.for_rival().conditioning(), general, console)?;
            Ok(Learnability::new(
                &general,
                &self.language(&self.model, restricted, console)?,
            )?)
        });
        let (mut study, rate) = match (written.transpose()?, &self.counts) {
            (written, Some(path)) => self.of_counts(path, written)?,
            (written, None) => {
                let mut study = written.context("name two grammars, or --counts")?;
                study.exposure.occurrences_per_sentence =
                    self.occurrences(&study.rivals[1], console)?;
                (study, self.rate)
            }
        };
        if let Some(rate) = rate {
            study.exposure.words_per_sentence =
                Some(1e6 * study.exposure.occurrences_per_sentence / rate);
        }
        study.exposure.words_per_year = self.words_per_year;
        Ok(Learnability {
            cost: self.cost,
            confidence: self.confidence,
            runs: self.runs,
            seed: console.seed,
            ..study
        })
    }

    /// The study of a table, at the cost of the `written` grammars if there are any, and its rate.
    fn of_counts(
        &self,
        path: &Path,
        written: Option<Learnability>,
    ) -> anyhow::Result<(Learnability, Option<f64>)> {
        let counts = format::read_counts(&self.reading.text(path)?);
        let counts = counts.map_err(|problem| problem.in_file(input::name(path)))?;
        let [general, restricted] = grammars_of_counts(&counts)?;
        let mut study = Learnability::new(&general, &restricted)?;
        study.exposure.words_per_sentence = None;
        if let Some(written) = written {
            study.coded = written.coded;
        }
        let rate = self.corpus_words.map(|words| 1e6 * counts.total() / words);
        Ok((study, self.rate.or(rate)))
    }

    fn language(
        &self,
        options: &ModelOptions,
        path: &Path,
        console: &Console,
    ) -> anyhow::Result<Language> {
        let source = options.source(path, &self.reading, console)?;
        source.language().cloned().with_context(|| {
            format!(
                "{}: this needs one grammar or automaton, with no noise, chain or bound on length",
                input::name(path)
            )
        })
    }

    /// How often the construction occurs in a sentence.
    fn occurrences(&self, restricted: &Language, console: &Console) -> anyhow::Result<f64> {
        let uses = restricted.label_uses();
        let label = match (&self.construction, &Vec::from_iter(uses.keys())[..]) {
            (Some(label), _) => input::label(label),
            (None, [only]) if uses[**only] > 0.0 => {
                console.note(format_args!(
                    "an occurrence is a use of a rule marked @{only}"
                ));
                only.to_string()
            }
            (None, _) => return Ok(1.0),
        };
        let mean = uses.get(label.as_str()).copied().unwrap_or(0.0);
        let wrong = WrongCall(format!(
            "the restricted grammar uses no rule marked @{label}; choose another --construction"
        ));
        ensure!(mean > 0.0, wrong);
        Ok(mean)
    }
}
