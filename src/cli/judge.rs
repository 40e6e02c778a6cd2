use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::Console;
use super::input::{Loaded, ModelArgument};
use super::output::{self, Trace};
use crate::evaluate::{Judgment, Respelling, Unigram};
use crate::files;
use crate::report::judgment::{summary, write_verdicts};

/// Judge minimal pairs: is the grammatical sentence the more probable?
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  idealect judge english pairs.tsv\n  idealect judge learner.json blimp/ --trace verdicts.csv"
)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgument,
    /// Files, or folders of them: `good TAB bad` on each line, a table with headings, or BLiMP's JSON lines
    #[arg(required = true, help_heading = None)]
    pairs: Vec<PathBuf>,
    /// Write a CSV file with a row for each pair; `-` prints it instead of the result
    #[arg(long, visible_alias = "csv", value_name = "FILE.csv", help_heading = None)]
    trace: Option<PathBuf>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    judgment: &'a Judgment,
    respelling: &'a Respelling,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let loaded = self.model.load(console)?;
        let vocabulary = loaded.model().vocabulary();
        let stimuli = self.model.text.stimuli(&self.pairs, vocabulary, console)?;
        let trace = Trace::reserve(self.trace.as_deref(), console)?;
        let control = match &loaded {
            Loaded::Source(source) => Unigram::of_source(source, console.seed)?,
            Loaded::Learner(learner) => Unigram::of_text(vocabulary.size(), learner.heard()),
        };
        let progress = console.progress(2 * stimuli.pairs().len() as u64, "sentences");
        let judgment = Judgment::new(loaded.model(), &control, &stimuli, &|done| {
            progress.inc(done as u64)
        });
        drop(progress);
        let write = |out: &mut dyn Write| write_verdicts(out, &stimuli, &judgment);
        match trace {
            Some(Trace::InPlaceOfResult) => return output::print_with(write),
            Some(Trace::File(path)) => files::write_with(path, write)?,
            None => {}
        }
        let outcome = Outcome {
            judgment: &judgment,
            respelling: stimuli.respelling(),
        };
        console.print(&outcome, &summary(&judgment))
    }
}
