//! The command line: arguments, progress and exit codes.

mod acquisition;
mod check;
mod completions;
mod console;
mod contrast;
mod convert;
mod corpus;
mod dims;
mod gold;
mod grammars;
mod input;
mod judge;
mod learn;
mod learnability;
mod list;
mod next;
mod output;
mod query;
mod run;
mod sample;
mod score;
mod show;
mod sweep;
mod universal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::report::Folder;
use console::Console;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    console: Console,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Check(check::Args),
    Sample(sample::Args),
    Next(next::Args),
    Score(score::Args),
    List(list::Args),
    Learn(learn::Args),
    Show(show::Args),
    Gold(Box<gold::Args>),
    Contrast(Box<contrast::Args>),
    Learnability(Box<learnability::Args>),
    Dims(dims::Args),
    Query(query::Args),
    Sweep(sweep::Args),
    Universal(universal::Args),
    Judge(judge::Args),
    Corpus(corpus::Args),
    Grammars(grammars::Args),
    Convert(convert::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, console: &Console) -> anyhow::Result<()> {
        match self {
            Command::Run(args) => args.run(console),
            Command::Check(args) => args.run(console),
            Command::Sample(args) => args.run(console),
            Command::Next(args) => args.run(console),
            Command::Score(args) => args.run(console),
            Command::List(args) => args.run(console),
            Command::Learn(args) => args.run(console),
            Command::Show(args) => args.run(console),
            Command::Gold(args) => args.run(console),
            Command::Contrast(args) => args.run(console),
            Command::Learnability(args) => args.run(console),
            Command::Dims(args) => args.run(console),
            Command::Query(args) => args.run(console),
            Command::Sweep(args) => args.run(console),
            Command::Universal(args) => args.run(console),
            Command::Judge(args) => args.run(console),
            Command::Corpus(args) => args.run(console),
            Command::Grammars(args) => args.run(console),
            Command::Convert(args) => args.run(console),
            Command::Completions(args) => args.run(console),
        }
    }
}

/// A call that is wrong in a way that the argument parser cannot see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

/// The program and its arguments, for a report to repeat.
fn command_line() -> Vec<String> {
    let arguments = std::env::args_os().skip(1);
    let arguments = arguments.map(|argument| argument.to_string_lossy().into_owned());
    ["idealect".to_owned()]
        .into_iter()
        .chain(arguments)
        .collect()
}

/// Fills the folder, if one was asked for, and returns a note that says where its page is.
fn finish(
    folder: Option<Folder>,
    write: impl FnOnce(&Folder) -> std::io::Result<()>,
) -> anyhow::Result<String> {
    let Some(folder) = folder else {
        return Ok("--out DIR also writes a report with curves".to_owned());
    };
    let note = format!("the report is {}", folder.page_path().display());
    write(&folder)?;
    folder.finish()?;
    Ok(note)
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    let Cli { command, console } = Cli::parse();
    match console.start_threads().and_then(|()| command.run(&console)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if console::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            console::print_error(&error);
            ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
        }
    }
}
