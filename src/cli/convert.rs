use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;

use super::input::{self, ModelArgument};
use super::{Console, WrongCall, output};
use crate::language::{Automaton, Language, MAX_ARCS, Source};
use crate::{files, format};

/// The most states that a grammar is unfolded into.
const MOST_STATES: usize = 100_000;

/// Write a grammar or an automaton in another tool's notation
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  idealect convert english --to nltk > english.pcfg\n  idealect convert reber --to dot | dot -Tpdf > reber.pdf\n  idealect convert reber --to openfst --out reber.txt --out-symbols reber.syms"
)]
pub struct Args {
    /// The notation to write [default: dot or weight-first if FILE ends in .dot or .gr, else native]
    #[arg(long, value_name = "NOTATION")]
    to: Option<Target>,
    /// Where to write it [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Where to write the symbol table that OpenFst needs
    #[arg(long, value_name = "FILE")]
    out_symbols: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgument,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// The native notation, which keeps everything
    Native,
    /// For nltk.PCFG.fromstring
    Nltk,
    /// Eisner's: a weight, a left side and a right side on each line
    WeightFirst,
    /// For Graphviz, AALpy and LearnLib
    Dot,
    /// For fstcompile --acceptor --arc_type=log
    Openfst,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let out = self
            .out
            .as_deref()
            .filter(|path| !input::is_standard_stream(path));
        let target = self
            .to
            .unwrap_or(match out.and_then(|path| path.extension()?.to_str()) {
                Some("dot" | "gv") => Target::Dot,
                Some("gr") => Target::WeightFirst,
                _ => Target::Native,
            });
        if self.out_symbols.is_some() && target != Target::Openfst {
            return Err(WrongCall("--out-symbols goes with --to openfst".into()).into());
        }
        let source = self.model.load(console)?.into_source(console)?;
        let text = match target {
            Target::Native => format::write_source(&source),
            Target::Nltk => format::write_nltk(&plain(&source)?.to_grammar()?)?,
            Target::WeightFirst => format::write_weight_first(&plain(&source)?.to_grammar()?)?,
            Target::Dot => format::write_dot(&automaton(&source)?),
            Target::Openfst => format::write_openfst(&automaton(&source)?),
        };
        if let Some(path) = &self.out_symbols {
            out.into_iter().for_each(output::protect);
            output::reserve(path)?;
            files::write(path, format::write_openfst_symbols(&automaton(&source)?))?;
        }
        let Some(path) = out else {
            return console.print(&json!({ "text": text }), &text);
        };
        files::write(path, text)?;
        console.print(&json!({ "out": path.to_string_lossy() }), &"")
    }
}

fn plain(source: &Source) -> anyhow::Result<&Language> {
    source.language().context("only the native notation has chains, noise and a greatest length; remove them, or use --to native")
}

fn automaton(source: &Source) -> anyhow::Result<Automaton> {
    let language = plain(source)?;
    let unfolded = || language.to_grammar().ok()?.unfolded(MOST_STATES);
    language.as_automaton().or_else(unfolded).with_context(|| {
        format!("this grammar recurses before the end of a rule, or needs over {MOST_STATES} states or {MAX_ARCS} arcs, so it cannot be written as an automaton; use --to nltk or --to weight-first")
    })
}
