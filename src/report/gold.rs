//! The outcome of `gold`, in words and as data.

use std::fmt;

use serde::Serialize;

use super::numbers::counted;
use super::{Table, count, percent};
use crate::experiment::gold::{GuesserKind, Identification, Outcome, Presentation, Step};
use crate::format;
use crate::gold::{self, Rigging, Verdict};
use crate::language::Model;
use crate::language::sets::Scope;
use crate::text::Word;

/// A longer guess is only described.
const MOST_LINES_SHOWN: usize = 25;
const MOST_CHANGES_LISTED: usize = 12;
/// A trace names the rivals that have at least this posterior.
const LEAST_POSTERIOR: f64 = 0.001;

/// A [`Verdict`] with its sentences spelled out.
#[derive(Clone, Debug, Serialize)]
pub struct VerdictReport {
    /// Whether no difference from the target was found, within `checked`.
    pub identified: bool,
    pub checked: Scope,
    /// A sentence of the guess that the target lacks.
    pub overgenerated: Option<String>,
    /// A sentence of the target that the guess lacks.
    pub undergenerated: Option<String>,
    pub mind_changes: usize,
    pub last_mind_change: Option<usize>,
    pub mind_changes_at: Vec<usize>,
    pub sentences: usize,
    pub words: usize,
    pub longest_sentence: usize,
    pub ended_early: bool,
    pub gave_up: Option<String>,
    pub mislabelled: usize,
    pub guess: String,
    pub rigged: Option<Rigging>,
}

impl From<&Verdict> for VerdictReport {
    fn from(verdict: &Verdict) -> VerdictReport {
        let spell = |sentence: &Option<Vec<Word>>| {
            Some(verdict.guess.vocabulary().spell(sentence.as_ref()?))
        };
        VerdictReport {
            identified: verdict.comparison.agrees(),
            checked: verdict.comparison.scope,
            overgenerated: spell(&verdict.comparison.extra),
            undergenerated: spell(&verdict.comparison.missing),
            mind_changes: verdict.mind_changes.len(),
            last_mind_change: verdict.mind_changes.last().copied(),
            mind_changes_at: verdict.mind_changes.clone(),
            sentences: verdict.sentences,
            words: verdict.words,
            longest_sentence: verdict.longest_sentence,
            ended_early: verdict.ended_early,
            gave_up: verdict.gave_up.clone(),
            mislabelled: verdict.mislabelled,
            guess: verdict.guess.to_string(),
            rigged: verdict.rigging,
        }
    }
}

impl VerdictReport {
    /// What the guess gets wrong, as the predicate of a sentence, or nothing.
    pub(super) fn faults(&self) -> String {
        let allows = self.overgenerated.iter().map(|it| format!("allows “{it}”"));
        let lacks = self.undergenerated.iter().map(|it| format!("lacks “{it}”"));
        allows.chain(lacks).collect::<Vec<_>>().join(" and ")
    }

    /// The sentences on which the guess was checked, to follow "on".
    pub(super) fn coverage(&self) -> String {
        match self.checked {
            Scope::Exact => "every string".to_owned(),
            Scope::UpTo { length } => format!("every string of up to {length} words"),
            Scope::Sampled {
                length,
                drawn,
                longest_drawn,
            } => format!(
                "every string of up to {length} words, and on {} random sentences of up to {longest_drawn}",
                count(drawn)
            ),
        }
    }
}

#[derive(Serialize)]
struct TellTale {
    hypothesis: String,
    sentences: Vec<String>,
    /// The listed languages that are proper subsets of this one.
    subsets: Vec<String>,
    /// An earlier one that holds all of this one, so that text never refutes it.
    hidden_by: Option<String>,
}

/// Everything that `gold` tells. It displays as the summary for a terminal.
#[derive(Serialize)]
pub struct GoldReport<'a> {
    grammar: &'a str,
    learner: GuesserKind,
    k: Option<usize>,
    text: &'static str,
    seed: u64,
    #[serde(flatten)]
    verdict: VerdictReport,
    guess_name: Option<&'a str>,
    /// Absent unless a family was listed and all of it is regular.
    tell_tales: Option<Vec<TellTale>>,
    trace: &'a [Step],
    #[serde(skip)]
    plan: &'a Identification,
    #[serde(skip)]
    outcome: &'a Outcome,
}

impl<'a> GoldReport<'a> {
    pub fn new(grammar: &'a str, plan: &'a Identification, outcome: &'a Outcome) -> GoldReport<'a> {
        GoldReport {
            grammar,
            learner: plan.learner,
            k: plan.k,
            text: plan.presentation.name(),
            seed: plan.settings.seed,
            verdict: (&outcome.verdict).into(),
            guess_name: outcome.guess_name.as_deref(),
            tell_tales: tell_tales(plan),
            trace: &outcome.steps,
            plan,
            outcome,
        }
    }

    fn setting(&self) -> String {
        let k = self.k.map_or(String::new(), |k| format!(" (k = {k})"));
        let (noun, origin) = match self.plan.presentation {
            Presentation::Random => ("sentence", "a random text for"),
            Presentation::Ordered => ("sentence", "an ordered text for"),
            Presentation::Informant => ("labelled string", "an informant for"),
            Presentation::Rigged => ("sentence", "a text rigged from"),
            Presentation::Given(_) => ("example", "a file, to be judged against"),
        };
        let opening = match self.plan.opening.as_ref().map(|it| it.sentences) {
            None => String::new(),
            Some(None) => " The construction was held back throughout.".to_owned(),
            Some(Some(until)) => format!(
                " The construction was held back for {}.",
                counted(until, "sentence")
            ),
        };
        format!(
            "{}{k} heard {} ({}) from {origin} {}.{opening}",
            self.learner,
            counted(self.verdict.sentences, noun),
            counted(self.verdict.words, "word"),
            self.grammar
        )
    }

    fn mind_changes(&self) -> String {
        let changes = &self.verdict.mind_changes_at;
        let Some(&last) = changes.last() else {
            return "none".to_owned();
        };
        let shown = changes
            .iter()
            .take(MOST_CHANGES_LISTED.min(changes.len() - 1));
        let mut places: Vec<_> = shown.map(usize::to_string).collect();
        places.extend((changes.len() > places.len() + 1).then(|| "…".to_owned()));
        let earlier = match places.is_empty() {
            true => String::new(),
            false => format!(" (before it: {})", places.join(", ")),
        };
        format!(
            "{}, the last at example {}{earlier}",
            count(changes.len()),
            count(last)
        )
    }

    fn judgment(&self) -> String {
        let verdict = &self.verdict;
        let target = match verdict.rigged {
            Some(Rigging { trapped: true, .. }) => "the finite language that the text is for",
            _ => "the target",
        };
        if !verdict.identified {
            return format!("The final guess is not {target}: it {}.", verdict.faults());
        }
        let stood = verdict.sentences - verdict.last_mind_change.unwrap_or(1);
        format!(
            "The final guess agrees with {target} on {}.\nIt stood through the last {}. A finite run cannot prove convergence in the limit.",
            verdict.coverage(),
            counted(stood, "example")
        )
    }

    fn rigging(&self, rigging: Rigging) -> String {
        let led = format!(
            "The text repeated itself until the learner guessed just what it had heard, and only then went on.\nThe learner was led to guess {}.",
            counted(rigging.finite_guesses, "finite language")
        );
        let (told, repeats) = (
            counted(rigging.sentences_told, "sentence"),
            counted(rigging.repeats, "repeat"),
        );
        let end = match (rigging.trapped, self.outcome.is_conservative) {
            (true, true) => format!(
                "After {told} it guessed more than it had heard, and no repeat can change its mind.\nSo this is a text for a finite language that it gets wrong for ever."
            ),
            (true, false) => format!(
                "After {told} and {repeats} it still guessed more than it had heard.\nIf it never gives in, it gets that finite language wrong; if it does, the next sentence refutes it."
            ),
            _ if self.verdict.identified => {
                "The language is finite, so the text ran out of new sentences.".to_owned()
            }
            _ => "It never settled on the whole language, which is what this text is then for."
                .to_owned(),
        };
        format!("{led}\n{end}")
    }

    /// The guess's rules, if they are few and it is more than a list.
    fn listing(&self) -> Option<String> {
        let guess = &self.outcome.verdict.guess;
        let is_shown = guess.length_bound().is_none() && self.learner != GuesserKind::Enumeration;
        let language = guess.to_language().filter(|_| is_shown)?;
        let listing = match self.learner {
            GuesserKind::Mdl => format::write_rounded(&language),
            _ => format::write_unweighted(&language),
        };
        (listing.lines().count() <= MOST_LINES_SHOWN).then_some(listing)
    }
}

fn tell_tales(plan: &Identification) -> Option<Vec<TellTale>> {
    let family = plan.family_sets();
    let acceptors = family.iter().map(|(_, set)| set.acceptor());
    let acceptors: Vec<_> = acceptors.collect::<Option<_>>()?;
    let tales = gold::tell_tales(&acceptors);
    let name = |place: usize| family[place].0.clone();
    let spelled = tales.iter().enumerate().map(|(place, tale)| TellTale {
        hypothesis: name(place),
        sentences: tale
            .sentences
            .iter()
            .map(|it| plan.source.vocabulary().spell(it))
            .collect(),
        subsets: tale.subsets.iter().copied().map(name).collect(),
        hidden_by: tales[..place]
            .iter()
            .position(|it| it.subsets.contains(&place))
            .map(name),
    });
    (!tales.is_empty()).then(|| spelled.collect())
}

fn write_tell_tales(out: &mut fmt::Formatter, tales: &[TellTale]) -> fmt::Result {
    let mut table = Table::new(["hypothesis", "tell-tale set", "tells it from"]);
    for tale in tales {
        let sentences = format!("{{{}}}", tale.sentences.join("; "));
        table.row([tale.hypothesis.clone(), sentences, tale.subsets.join(", ")]);
    }
    writeln!(
        out,
        "\nA tell-tale is a part of a language that no smaller listed language holds.\n"
    )?;
    write!(out, "{table}")?;
    for tale in tales {
        if let Some(larger) = &tale.hidden_by {
            let smaller = &tale.hypothesis;
            writeln!(
                out,
                "\n{larger} comes before its subset {smaller}, so no text leads `enumeration` to {smaller}."
            )?;
        }
    }
    Ok(())
}

fn trace_table(steps: &[Step]) -> Table {
    let weighs = steps.iter().any(|step| !step.rivals.is_empty());
    let header = [
        "example",
        "heard",
        "guess, where it is new",
        "allows, unheard",
    ];
    let mut table = Table::new(header.into_iter().chain(weighs.then_some("posterior")));
    for (place, step) in steps.iter().enumerate() {
        let guess = match (&step.guess_name, step.new_guess || place == 0) {
            (_, false) => String::new(),
            (Some(name), _) if !weighs => name.clone(),
            _ => step.guess.clone(),
        };
        let rivals = step
            .rivals
            .iter()
            .filter(|rival| rival.1 >= LEAST_POSTERIOR);
        let rivals: Vec<_> = rivals
            .map(|(name, share)| format!("{name} {}", percent(*share)))
            .collect();
        let heard = format!("{}{}", if step.grammatical { "" } else { "*" }, step.heard);
        let cells = [
            count(step.number),
            heard,
            guess,
            step.predictions.join("; "),
        ];
        table.row(cells.into_iter().chain(weighs.then(|| rivals.join(", "))));
    }
    table
}

impl fmt::Display for GoldReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.trace.is_empty() {
            writeln!(out, "{}", trace_table(self.trace))?;
        }
        writeln!(out, "{}\n", self.setting())?;
        writeln!(out, "Mind changes: {}", self.mind_changes())?;
        let name = self
            .guess_name
            .map_or(String::new(), |name| format!(" ({name})"));
        writeln!(out, "Final guess:  {}{name}\n", self.verdict.guess)?;
        if let Some(listing) = self.listing() {
            listing
                .lines()
                .try_for_each(|line| writeln!(out, "    {line}"))?;
            writeln!(out)?;
        }
        if let Some(rigging) = self.verdict.rigged {
            writeln!(out, "{}\n", self.rigging(rigging))?;
        }
        writeln!(out, "{}", self.judgment())?;
        match &self.tell_tales {
            Some(tales) => write_tell_tales(out, tales),
            None if self.plan.family.is_empty() => Ok(()),
            None => writeln!(
                out,
                "\nTell-tale sets are given only where every hypothesis is regular."
            ),
        }
    }
}
