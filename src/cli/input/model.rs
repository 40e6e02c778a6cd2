//! Grammars, automata and saved learners.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::{TextOptions, bytes, is_standard_stream, label, name, warned};
use crate::cli::Console;
use crate::experiment::Changes;
use crate::format::{self, BUILTINS, Builtin, ModelFormat, ModelSettings};
use crate::language::{Model, Source};
use crate::learn::Learner;
use crate::text::Vocabulary;

/// An argument that begins so is a regular expression rather than a file.
const REGEX_PREFIX: &str = "regex:";

/// What a MODEL argument names.
pub enum Loaded {
    Source(Source),
    Learner(Box<Learner>),
}

impl Loaded {
    pub fn model(&self) -> &(dyn Model + Sync) {
        match self {
            Loaded::Source(source) => source,
            Loaded::Learner(learner) => &**learner,
        }
    }

    /// The source, or a learner's best grammar or automaton.
    pub fn into_source(self, console: &Console) -> anyhow::Result<Source> {
        match self {
            Loaded::Source(source) => Ok(source),
            Loaded::Learner(learner) => {
                let best = learner.best_language().context(
                    "this learner has found no grammar or automaton; `show` says what it holds",
                )?;
                console.note("this is a saved learner, so its best grammar or automaton is used");
                Ok(best.language.into())
            }
        }
    }
}

/// A MODEL with the options for reading it.
#[derive(clap::Args)]
pub struct ModelArgument {
    /// A grammar or automaton file, a built-in grammar, a saved learner, or regex:PATTERN
    model: PathBuf,
    #[command(flatten)]
    options: ModelOptions,
    #[command(flatten)]
    pub text: TextOptions,
}

impl ModelArgument {
    pub fn load(&self, console: &Console) -> anyhow::Result<Loaded> {
        self.options.load(&self.model, &self.text, console)
    }
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Reading and changing the grammar")]
pub struct ModelOptions {
    /// The notation of the grammar or automaton [default: as its first line shows]
    #[arg(long, value_name = "NOTATION")]
    format: Option<ModelFormat>,
    /// The symbol table of an OpenFst file
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// Condition on derivations that end, if the weights let some go on for ever
    #[arg(long)]
    condition_on_termination: bool,
    /// Condition on sentences of at most N words
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// Replace each word, with this probability, by a random one
    #[arg(long, value_name = "RATE", value_parser = probability)]
    noise: Option<f64>,
    /// Give the rules marked @LABEL this probability among their alternatives
    #[arg(long, value_name = "LABEL=P", value_parser = label_share)]
    weight: Vec<(String, f64)>,
    /// Never use the rules marked @LABEL
    #[arg(long, value_name = "LABEL")]
    withhold: Vec<String>,
}

pub fn probability(text: &str) -> Result<f64, &'static str> {
    let value = text
        .parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value));
    value.ok_or("use a probability from 0 to 1, such as 0.05")
}

fn label_share(text: &str) -> Result<(String, f64), &'static str> {
    let (label, share) = text.rsplit_once('=').ok_or("write it as in passive=0.1")?;
    Ok((label.to_owned(), probability(share)?))
}

impl ModelOptions {
    /// A source whose derivations end, with the changes asked for, or a saved learner.
    pub fn load(
        &self,
        path: &Path,
        text: &TextOptions,
        console: &Console,
    ) -> anyhow::Result<Loaded> {
        match self.load_as_written(path, text, console)? {
            Loaded::Source(source) => Ok(Loaded::Source(
                self.change(source).with_context(|| name(path))?,
            )),
            learner => {
                let Changes {
                    shares,
                    noise,
                    max_length,
                    ..
                } = self.changes();
                ensure!(
                    shares.is_empty() && noise.is_none() && max_length.is_none(),
                    "a saved learner cannot be changed by options; save its grammar with `show`, and change that"
                );
                Ok(learner)
            }
        }
    }

    /// As [`ModelOptions::load`], with a learner's best grammar or automaton standing for it.
    pub fn source(
        &self,
        path: &Path,
        text: &TextOptions,
        console: &Console,
    ) -> anyhow::Result<Source> {
        let source = self
            .load_as_written(path, text, console)?
            .into_source(console)?;
        self.change(source).with_context(|| name(path))
    }

    /// What the file holds, unchanged. It may not terminate, or even have a sentence.
    pub fn load_as_written(
        &self,
        path: &Path,
        text: &TextOptions,
        console: &Console,
    ) -> anyhow::Result<Loaded> {
        if let Some((written, format)) = named_model(path)? {
            return self.parse(written, Some(format), path, text, console);
        }
        self.load_contents(&bytes(path)?, path, text, console)
    }

    /// As [`ModelOptions::load_as_written`], for a file that has been read.
    pub(super) fn load_contents(
        &self,
        bytes: &[u8],
        path: &Path,
        text: &TextOptions,
        console: &Console,
    ) -> anyhow::Result<Loaded> {
        if Learner::is_saved(bytes) {
            return Ok(Loaded::Learner(Box::new(
                Learner::load(bytes).with_context(|| name(path))?,
            )));
        }
        let is_regex = path
            .extension()
            .is_some_and(|extension| extension == "regex");
        let format = self.format.or(is_regex.then_some(ModelFormat::Regex));
        self.parse(&text.decode(bytes, path)?, format, path, text, console)
    }

    fn parse(
        &self,
        written: &str,
        format: Option<ModelFormat>,
        path: &Path,
        text: &TextOptions,
        console: &Console,
    ) -> anyhow::Result<Loaded> {
        let symbols = self
            .symbols
            .as_deref()
            .map(|path| text.text(path))
            .transpose()?;
        let settings = ModelSettings {
            format,
            symbols: symbols.as_deref(),
        };
        let reading =
            format::read_model(written, settings).map_err(|problem| problem.in_file(name(path)))?;
        Ok(Loaded::Source(warned(reading, path, console)))
    }

    /// The options for a rival of the source: the same noise and bound, but its own weights.
    pub fn for_rival(&self) -> ModelOptions {
        ModelOptions {
            weight: Vec::new(),
            withhold: Vec::new(),
            ..self.clone()
        }
    }

    /// The same options, with derivations that may not end conditioned on ending.
    pub fn conditioning(self) -> ModelOptions {
        ModelOptions {
            condition_on_termination: true,
            ..self
        }
    }

    pub(super) fn max_length(&self) -> Option<usize> {
        self.max_length
    }

    /// A source as a set of sentences, for which its weights need not terminate, with any greatest
    /// length.
    pub(super) fn sentences_of(&self, source: Source) -> anyhow::Result<(Source, Option<usize>)> {
        let is_clean = self.noise.unwrap_or(source.noise()) == 0.0;
        ensure!(is_clean, "noise makes any sentence possible; remove it");
        let max_length = self.max_length.into_iter().chain(source.max_length()).min();
        Ok((self.changes().reweighted(source)?, max_length))
    }

    pub fn changes(&self) -> Changes {
        let weighted = self
            .weight
            .iter()
            .map(|(name, share)| (label(name), *share));
        let withheld = self.withhold.iter().map(|name| (label(name), 0.0));
        Changes {
            shares: weighted.chain(withheld).collect(),
            condition_on_termination: self.condition_on_termination,
            noise: self.noise,
            max_length: self.max_length,
        }
    }

    /// Makes the changes asked for, and refuses a source whose derivations may not end.
    pub fn change(&self, source: Source) -> anyhow::Result<Source> {
        Ok(self.changes().apply(source)?)
    }
}

impl TextOptions {
    /// The vocabulary of a model, or the words in any other file.
    pub fn vocabulary(&self, path: &Path) -> anyhow::Result<Vocabulary> {
        let of_model = |text: &str, format| {
            let reading = format::read_model(
                text,
                ModelSettings {
                    format,
                    symbols: None,
                },
            );
            reading
                .map(|reading| reading.value.vocabulary().clone())
                .map_err(|problem| problem.in_file(name(path)))
        };
        if let Some((text, format)) = named_model(path)? {
            return Ok(of_model(text, Some(format))?);
        }
        let bytes = bytes(path)?;
        if Learner::is_saved(&bytes) {
            return Ok(Learner::load(&bytes)
                .with_context(|| name(path))?
                .vocabulary()
                .clone());
        }
        let text = self.decode(&bytes, path)?;
        if format::looks_like_model(&text) {
            return Ok(of_model(&text, None)?);
        }
        Ok(Vocabulary::new(format::tidy(&text).split_whitespace()))
    }
}

/// The text of a model that an argument names without a file. A file of that name comes first.
fn named_model(path: &Path) -> anyhow::Result<Option<(&str, ModelFormat)>> {
    let Some(argument) = path
        .to_str()
        .filter(|_| !is_standard_stream(path) && (path.is_dir() || !path.exists()))
    else {
        return Ok(None);
    };
    if let Some(pattern) = argument.strip_prefix(REGEX_PREFIX) {
        return Ok(Some((pattern, ModelFormat::Regex)));
    }
    match Builtin::named(argument) {
        Some(builtin) => Ok(Some((builtin.text, ModelFormat::Native))),
        None if argument.contains(['/', '\\', '.']) || path.is_dir() => Ok(None),
        None => Err(
            match format::nearest(argument, BUILTINS.iter().map(|builtin| builtin.name)) {
                Some(near) => anyhow!(
                    "there is no file or built-in grammar `{argument}`; did you mean `{near}`?"
                ),
                None => anyhow!(
                    "there is no file or built-in grammar `{argument}`; `idealect grammars` lists them"
                ),
            },
        ),
    }
}
