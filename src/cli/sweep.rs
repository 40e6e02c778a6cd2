use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde_json::json;

use super::Console;
use super::input::{self, ModelOptions, TextOptions};
use crate::experiment::sweep::{Cell, Design, Failure, Shard, Store, Sweep};
use crate::report::{Folder, SweepReport, failure_table};

/// Cross grammars, learners, budgets, sizes, noise, a rule's weight and seeds; resume where it stopped
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  idealect sweep noise.toml
  idealect sweep noise.toml --shard 3/8

The file; only `grammars` is required:
  grammars = ["english", "mine.pcfg"]
  learners = ["mixture", "ngram"]
  budgets = [0.1, 1]
  sizes = [1000, 10000]
  noise = [0, 0.01]
  label = "complement"
  weights = [0, 0.2]
  seeds = 8"#)]
pub struct Args {
    /// The design, in TOML; the grammar files that it names are found beside it
    experiment: PathBuf,
    /// The folder for the results [default: NAME-results beside NAME.toml]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Make only share I of N and do not merge, which the same command without --shard does
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Replace the merged results of another experiment in that folder
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    text: TextOptions,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let design = Design::from_toml(&self.text.text(&self.experiment)?);
        let design = Design {
            changes: self.model.changes(),
            ..design.with_context(|| input::name(&self.experiment))?
        };
        let name = self
            .experiment
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let out = self
            .out
            .clone()
            .unwrap_or_else(|| self.experiment.with_file_name(format!("{name}-results")));
        // A changed design is the same sweep: its earlier runs are all kept, and can be merged again.
        let open = || Folder::open(&out, &("sweep", &name, console.seed), self.overwrite);
        let folder = self.shard.is_none().then(open).transpose()?;
        let store = Store::open(&out.join("runs"))
            .with_context(|| format!("cannot write in {}", out.display()))?;
        let sweep = Sweep::new(design, console.seed, store, |name| {
            let loaded = self
                .model
                .load_as_written(&self.locate(name), &self.text, console);
            let source = loaded.and_then(|loaded| loaded.into_source(console));
            source.map_err(|error| format!("{error:#}"))
        });
        for name in sweep.unusable_grammars() {
            console.warn(format_args!(
                "{name} cannot be loaded; the other runs go on, and the cause comes last"
            ));
        }

        let share = sweep.share(self.shard.unwrap_or(Shard::WHOLE));
        let (made, failures) = make_pending(&sweep, &share, console)?;
        let skipped = share.len() - made - failures.len();
        let mut summary = json!({ "made": made, "skipped": skipped, "failures": failures });
        let counts = format!(
            "{made} runs made, {skipped} already there, {} failed.\n",
            failures.len()
        );
        let printed = if let Some(folder) = folder {
            let runs = sweep.results();
            let report = SweepReport {
                name: &name,
                base_seed: console.seed,
                design: sweep.design(),
                runs: &runs,
                failures: &failures,
            };
            if !runs.is_empty() {
                console.note(super::finish(Some(folder), |folder| report.write(folder))?);
            }
            summary["runs"] = json!(runs);
            console.print(&summary, &format_args!("{report}{counts}"))
        } else {
            console.print(&summary, &counts)
        };
        // A closed pipe is no error, and must not hide these.
        if !failures.is_empty() {
            bail!(
                "{} runs failed; the others are kept\n{}",
                failures.len(),
                failure_table(&failures)
            );
        }
        printed
    }

    /// A file beside the design, or else a name that is no file's.
    fn locate(&self, grammar: &str) -> PathBuf {
        let beside = self
            .experiment
            .parent()
            .unwrap_or(Path::new(""))
            .join(grammar);
        let is_file = beside.is_file() || (grammar.contains('.') && !grammar.starts_with("regex:"));
        if is_file { beside } else { grammar.into() }
    }
}

/// Makes the runs that have no result yet. Returns how many it made, and the failures.
fn make_pending(
    sweep: &Sweep,
    share: &[&Cell],
    console: &Console,
) -> anyhow::Result<(usize, Vec<Failure>)> {
    let pending: Vec<_> = share
        .iter()
        .copied()
        .filter(|cell| sweep.finished(cell).is_none())
        .collect();
    for grammar in sweep.changed_grammars(&pending) {
        console.note(format_args!(
            "{grammar} has changed, so its runs are made again"
        ));
    }
    let progress = console.progress(pending.len() as u64, "runs");
    let failures = sweep.run(&pending, || progress.inc(1))?;
    Ok((pending.len() - failures.len(), failures))
}
