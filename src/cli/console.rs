//! The options that every command takes, and the streams that they govern.

use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::output;

/// Idle threads spin, so a pool far larger than the machine would bring it to a halt.
const MOST_THREADS_PER_CORE: usize = 4;

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Console {
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// The seed of all random choices
    #[arg(long, global = true, default_value_t = 1)]
    pub seed: u64,
    /// The most threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true)]
    pub threads: Option<NonZeroUsize>,
    /// Print no progress and no notes
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

impl Console {
    pub fn start_threads(&self) -> anyhow::Result<()> {
        if let Some(threads) = self.threads {
            let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.get().min(MOST_THREADS_PER_CORE * cores))
                .build_global()?;
        }
        Ok(())
    }

    /// This many seeds, counting up from `--seed`.
    pub fn seeds(&self, count: usize) -> Vec<u64> {
        let seed = |index| self.seed.wrapping_add(index);
        (0..count as u64).map(seed).collect()
    }

    /// Prints a command's result: `data` under `--json`, and otherwise `text`.
    pub fn print(&self, data: &impl Serialize, text: &impl Display) -> anyhow::Result<()> {
        output::print_with(|out| {
            if self.json {
                serde_json::to_writer_pretty(&mut *out, data)?;
                writeln!(out)
            } else {
                write!(out, "{text}")
            }
        })
    }

    /// Tells the user something beside the result, unless `--quiet`.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            tell(format_args!("note: {message}"));
        }
    }

    /// Tells the user that the result is less than they asked for, even under `--quiet`.
    pub fn warn(&self, message: impl Display) {
        tell(format_args!("warning: {message}"));
    }

    /// A bar that counts up to `total` of `unit` on a terminal, and vanishes when dropped.
    pub fn progress(&self, total: u64, unit: &'static str) -> ProgressBar {
        if self.quiet {
            return ProgressBar::hidden();
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg} {elapsed}")
                .expect("the template is well formed");
        ProgressBar::new(total)
            .with_style(style)
            .with_message(unit)
            .with_finish(ProgressFinish::AndClear)
    }
}

/// Whether the reader of standard output stopped listening, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

pub fn print_error(error: &anyhow::Error) {
    tell(format_args!("error: {error:#}"));
}

fn tell(message: impl Display) {
    // If standard error is closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{message}");
}
