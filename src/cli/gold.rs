use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::input::{self, ModelOptions, TextOptions};
use super::{Console, WrongCall, output};
use crate::experiment::gold::{
    GuesserKind, Identification, IdentificationError, Opening, Outcome, Presentation,
};
use crate::experiment::run::Hypothesis;
use crate::gold::{Example, Limits};
use crate::language::{Model, Source};
use crate::learn::Settings;
use crate::report::{GoldReport, count};
use crate::text::Vocabulary;
use crate::{files, format};

/// Let a learner guess the language after each sentence, as in Gold's identification in the limit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  idealect gold even-a --learner reversible --text ordered --trace 8
  idealect gold regex:a+ --learner memorizer --text rigged
  idealect gold reber --learner rpni --text informant
  idealect gold english --learner testable -k 3 --withhold complement --until 500
  idealect gold regex:a+ --learner enumeration --hypothesis 'regex:a|aa' --hypothesis regex:a+")]
pub struct Args {
    #[command(flatten)]
    setting: Setting,
    /// Who guesses
    #[arg(long, value_name = "NAME", default_value = "mdl")]
    learner: GuesserKind,
    /// The k of `testable` [default: 2] or `reversible` [default: 0]
    #[arg(short)]
    k: Option<usize>,
    /// random, ordered (by length), informant (with ungrammatical strings), rigged (against this
    /// learner), or a file with a sentence a line and * before ungrammatical ones
    #[arg(long, value_name = "TEXT", default_value = "random")]
    text: PathBuf,
    /// End the effect of --withhold and --weight after N sentences; they never change the target
    #[arg(long, value_name = "N")]
    until: Option<usize>,
    /// Print each step of the first N examples, or of the examples M-N
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "20", value_parser = input::count_range)]
    trace: Option<Range<usize>>,
    /// Write the final guess as a grammar or automaton file
    #[arg(long, value_name = "FILE")]
    guess: Option<PathBuf>,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    reading: TextOptions,
}

/// The arguments that `gold` and `contrast` share.
#[derive(clap::Args)]
pub struct Setting {
    /// The language: a grammar or automaton file, a built-in grammar, or regex:PATTERN
    grammar: PathBuf,
    /// Stop after N sentences [default: 2000 sentences or 20000 words, whichever comes first]
    #[arg(long, short = 'n', value_name = "N")]
    sentences: Option<NonZeroUsize>,
    /// Stop at the first end of a sentence after N words
    #[arg(long, value_name = "N")]
    words: Option<NonZeroUsize>,
    /// A language for `enumeration` to try; repeat it for each, in order
    #[arg(long, value_name = "FILE")]
    hypothesis: Vec<PathBuf>,
    /// The work that the searches of `mdl` may do, as a multiple of the default
    #[arg(
        long,
        value_name = "B",
        default_value_t = 1.0,
        allow_negative_numbers = true
    )]
    budget: f64,
    /// The families that `mdl` holds beside the context model [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    families: Option<Vec<String>>,
}

impl Setting {
    /// What the user calls the language.
    pub fn name(&self) -> String {
        input::short_name(&self.grammar, &[])
    }

    /// The limits that were asked for, if any.
    fn limits(&self) -> Option<Limits> {
        let limit = |given: Option<NonZeroUsize>| given.map_or(usize::MAX, NonZeroUsize::get);
        self.sentences.or(self.words).map(|_| Limits {
            sentences: limit(self.sentences),
            words: limit(self.words),
        })
    }

    /// `mdl` on a random text of the grammar as written, over its words and the hypotheses'.
    pub fn load(
        &self,
        model: &ModelOptions,
        reading: &TextOptions,
        console: &Console,
    ) -> anyhow::Result<Identification> {
        let written = model.load_as_written(&self.grammar, reading, console)?;
        let written = written.into_source(console)?;
        let load = |path: &PathBuf| model.for_rival().source(path, reading, console);
        let family: Vec<_> = self.hypothesis.iter().map(load).collect::<Result<_, _>>()?;
        let vocabulary = family.iter().fold(written.vocabulary().clone(), |all, it| {
            all.union(it.vocabulary())
        });
        let source = written.with_vocabulary(&vocabulary)?;
        let mut plan = Identification::new(source, GuesserKind::Mdl, Presentation::Random);
        for (path, language) in self.hypothesis.iter().zip(family) {
            plan.family.push(Hypothesis {
                name: input::short_name(path, &self.hypothesis),
                source: language.with_vocabulary(&vocabulary)?,
            });
        }
        plan.limits = self.limits().unwrap_or_default();
        plan.settings = Settings {
            seed: console.seed,
            budget: self.budget,
            families: self.families.clone(),
            ..Settings::default()
        };
        Ok(plan)
    }

    pub fn change(&self, model: &ModelOptions, written: &Source) -> anyhow::Result<Source> {
        model
            .change(written.clone())
            .with_context(|| input::name(&self.grammar))
    }
}

/// Tells a wrong call from a failure.
pub fn blame(error: IdentificationError) -> anyhow::Error {
    match error {
        IdentificationError::Gold(error) => error.into(),
        error => WrongCall(error.to_string()).into(),
    }
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let plan = self.plan(console)?;
        self.guess.as_deref().map(output::reserve).transpose()?;
        let outcome = {
            let Limits { sentences, words } = plan.limits;
            let progress = console.progress(sentences.min(words) as u64, "sentences");
            plan.run(|| progress.inc(1)).map_err(blame)?
        };
        warn(&plan, &outcome, console);
        let name = self.setting.name();
        let report = GoldReport::new(&name, &plan, &outcome);
        console.print(&report, &report)?;
        if let Some(path) = &self.guess {
            let guess = &outcome.verdict.guess;
            let language = guess.to_language().with_context(|| {
                format!("the guess is {guess}, which cannot be written as a file")
            })?;
            files::write(path, format::write_language(&language))?;
        }
        Ok(())
    }

    fn plan(&self, console: &Console) -> anyhow::Result<Identification> {
        let mut plan = self.setting.load(&self.model, &self.reading, console)?;
        let early = self.setting.change(&self.model, &plan.source)?;
        plan.source = self.setting.change(&self.model.for_rival(), &plan.source)?;
        if early != plan.source {
            plan.opening = Some(Opening {
                source: early,
                sentences: self.until,
            });
        } else if self.until.is_some() {
            let remedy = "--until needs a construction to hold back; name it with --withhold LABEL";
            return Err(WrongCall(remedy.into()).into());
        }
        plan.learner = self.learner;
        plan.k = self.k.or(self.learner.default_k());
        plan.traced = self.trace.clone().unwrap_or_default();
        plan.presentation = self.presentation(plan.source.vocabulary(), console)?;
        match (self.setting.limits(), &plan.presentation, self.until) {
            (None, Presentation::Given(examples), _) => {
                (plan.limits.sentences, plan.limits.words) = (examples.len(), usize::MAX);
            }
            // The usual text follows the delay, or the construction might never come.
            (None, _, Some(until)) => {
                plan.limits.sentences = plan.limits.sentences.saturating_add(until);
                let delayed_words = until as f64 * (plan.source.mean_length() + 1.0);
                plan.limits.words = plan.limits.words.saturating_add(delayed_words as usize);
            }
            _ => {}
        }
        Ok(plan)
    }

    fn presentation(
        &self,
        vocabulary: &Vocabulary,
        console: &Console,
    ) -> anyhow::Result<Presentation> {
        use Presentation::{Informant, Ordered, Random, Rigged};
        let mut named = [Random, Ordered, Informant, Rigged].into_iter();
        if let Some(found) = named.find(|it| self.text == Path::new(it.name())) {
            return Ok(found);
        }
        let is_file = self.text.exists() || input::is_standard_stream(&self.text);
        let wrong = WrongCall(format!(
            "there is no file {}; --text is random, ordered, informant, rigged or a file",
            self.text.display()
        ));
        ensure!(is_file, wrong);
        let examples = self.examples(vocabulary, console)?;
        let name = input::name(&self.text);
        ensure!(
            !examples.is_empty(),
            "{name} has no sentences; write one on each line"
        );
        Ok(Presentation::Given(examples))
    }

    fn examples(&self, vocabulary: &Vocabulary, console: &Console) -> anyhow::Result<Vec<Example>> {
        let file = self
            .reading
            .corpus_file(&self.text, Some(console.seed), console)?;
        let mut examples = Vec::new();
        for (corpus, is_accepted) in [(&file.corpus, true), (&file.rejected, false)] {
            for sentence in corpus.sentences() {
                let line = corpus.vocabulary().spell(sentence);
                let starred = starred(&line, vocabulary);
                let place = || format!("{}, in `{line}`", input::name(&self.text));
                let words = TextOptions::default().sentence(starred.unwrap_or(&line), vocabulary);
                examples.push(Example {
                    sentence: words.with_context(place)?,
                    grammatical: is_accepted && starred.is_none(),
                });
            }
        }
        if !file.rejected.words().is_empty() {
            console.note("strings labelled 0 and 1 are heard together, shortest first");
            examples.sort_by_key(|example| example.sentence.len());
        }
        Ok(examples)
    }
}

/// What follows the star of an ungrammatical example. A star that is part of a word is none.
fn starred<'a>(line: &'a str, vocabulary: &Vocabulary) -> Option<&'a str> {
    let first = vocabulary.get(line.split(' ').next()?);
    line.strip_prefix('*').filter(|_| first.is_none())
}

fn warn(plan: &Identification, Outcome { verdict, .. }: &Outcome, console: &Console) {
    if verdict.mislabelled > 0 {
        console.warn(format_args!(
            "the target disagrees with {} of the examples, so this is no text for it in Gold's sense",
            count(verdict.mislabelled)
        ));
    }
    if verdict.ended_early {
        let reason = match (&verdict.gave_up, &plan.presentation) {
            (Some(reason), _) => &format!("the learner gave up, since {reason}"),
            (_, Presentation::Given(_)) => "the file has no more",
            _ => "the next would take too long to find",
        };
        let sentences = count(verdict.sentences);
        console.warn(format_args!(
            "the text ended after {sentences} examples: {reason}"
        ));
    }
    let until = plan.opening.as_ref().and_then(|opening| opening.sentences);
    if until.is_some_and(|until| until >= verdict.sentences) {
        console.warn("the text ended before the construction was let in; raise --sentences");
    }
    let uses_them = matches!(plan.learner, GuesserKind::Rpni | GuesserKind::Enumeration);
    if plan.presentation.has_negative_evidence() && !uses_them {
        console.note(format_args!(
            "`{}` ignores the ungrammatical examples",
            plan.learner
        ));
    }
}
