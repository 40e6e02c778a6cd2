mod automata;
mod class;

use std::path::PathBuf;

use anyhow::bail;
use clap::ValueEnum;

use super::input::{Subject, SubjectOptions};
use super::{Console, WrongCall, output};
use crate::query::{Manner, Record, Teaching};
use crate::report::exact::{Learned, LessonReport};

/// Learn a language or a concept exactly, from membership and equivalence queries
#[derive(clap::Args)]
#[command(after_help = "Examples:
  idealect query reber --out reber.dot --svg reber.svg
  idealect query dyck --max-length 12 --learner lstar --teacher long
  idealect query 'regex:(b*ab*ab*a)*b*' --learner certificate --dialogue --plot lengths.svg
  idealect query fairness.hoa --out fairness.dot
  idealect query tree:3,2 --learner covering --teacher adversarial")]
pub struct Args {
    /// A grammar, an automaton, an HOA file, or any class that `dims` takes
    #[arg(value_name = "TARGET", required = true)]
    target: Vec<PathBuf>,
    /// Write the learned automaton here, as DOT
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw the learned automaton in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// [default: guessing, or certificate for a finite class]
    #[arg(long)]
    learner: Option<Learner>,
    /// How the teacher chooses counterexamples
    #[arg(long, default_value = "shortest")]
    teacher: Manner,
    /// The length of long counterexamples, and the most for random ones
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    counterexample_length: u32,
    /// Print each query with its answer
    #[arg(long)]
    dialogue: bool,
    /// The class DFA(N) or FDFA(N, M) that Theorem 2.24 searches [default: the least with the target]
    #[arg(long, value_name = "N[,M]", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..))]
    states: Vec<u8>,
    /// Also plot queries against the length of counterexamples, for L* and Theorem 2.24
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Write and draw the FDFA translated from an HOA file, instead of the learned one
    #[arg(long)]
    translation: bool,
    /// The target in a finite class: a name, or points as in {a,b} [default: each, reporting the hardest]
    #[arg(long, value_name = "CONCEPT")]
    concept: Option<String>,
    #[command(flatten)]
    options: SubjectOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Learner {
    /// For automata: a discrimination tree that guesses arcs while simple guesses pay
    Guessing,
    /// For DFAs: the same tree with no guesses, and so with at most n equivalence queries
    Sifting,
    /// For DFAs: Angluin's L*
    #[value(aliases = ["l*", "L*", "l-star"])]
    Lstar,
    /// Proposition 2.2, for classes: the vote by Littlestone dimension, even if it is no hypothesis
    #[value(alias = "2.2")]
    Littlestone,
    /// Theorem 2.6, for classes: covers the class by parts of lower dimension
    #[value(alias = "2.6")]
    Covering,
    /// Theorem 2.22, for classes: keeps the labels that nearly all concepts share
    #[value(alias = "2.22")]
    Supermajority,
    /// Proposition 2.23, for classes of consistency dimension at most 2
    #[value(alias = "2.23")]
    Pairwise,
    /// Theorem 2.24, for classes and small automata: proposes the vote or queries a certificate
    #[value(alias = "2.24")]
    Certificate,
    /// Theorem 2.24 with a vote by head count, which reaches larger classes
    Halving,
}

impl Learner {
    fn name(self) -> String {
        self.to_possible_value()
            .expect("none is skipped")
            .get_name()
            .to_owned()
    }

    fn unfit(self, target: &str, fit: &str) -> anyhow::Error {
        WrongCall(format!(
            "--learner {} does not learn {target}; use {fit}",
            self.name()
        ))
        .into()
    }
}

/// Refuses the first of these options that was given.
fn refuse(options: &[(&str, bool)], target: &str) -> anyhow::Result<()> {
    match options.iter().find(|option| option.1) {
        Some((name, _)) => bail!(WrongCall(format!("{name} does not apply to {target}"))),
        None => Ok(()),
    }
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let teaching = Teaching {
            manner: self.teacher,
            length: self.counterexample_length as usize,
            seed: console.seed,
            keeps_dialogue: self.dialogue,
            budget: self.options.budget,
        };
        let subject = self.options.load(&self.target, console)?;
        for path in [&self.out, &self.svg, &self.plot].into_iter().flatten() {
            output::reserve(path)?;
        }
        let report = match subject {
            Subject::Language(language, max_length) => {
                self.learn_language(&language, max_length, teaching, console)?
            }
            Subject::Omega(automaton) => self.learn_omega(automaton, teaching, console)?,
            Subject::Class(class) => self.learn_class(&class, teaching, console)?,
            Subject::Unlisted(..) => bail!(
                "this class is too large to list; give one automaton as the target, with --learner halving and --states"
            ),
        };
        console.print(&report, &report)
    }

    /// A report with no bounds yet.
    fn report(&self, learner: Learner, learned: Learned, record: &Record) -> LessonReport {
        LessonReport {
            learner: learner.name(),
            teacher: self.teacher,
            learned,
            class: None,
            class_size: None,
            equivalence_bound: None,
            bound: None,
            record: record.clone(),
            study: None,
        }
    }
}
