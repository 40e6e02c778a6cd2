//! The outcome of `contrast`, as a summary, a page, and files of data.

mod data;
mod reading;

use std::{fmt, io};

use super::gold::VerdictReport;
use super::numbers::counted;
use super::{Axis, Folder, Page, Plot, Series, Table, count, percent, shell_command};
use crate::evaluate::Audience;
use crate::experiment::contrast::{Contrast, Ending, Entry, Evidence, Outcome, Point, School};
use crate::learn::LearnerKind;

/// Everything that a report of `contrast` tells. It displays as the summary for a terminal.
pub struct ContrastReport<'a> {
    /// What the user calls the language.
    pub name: &'a str,
    /// The program and its arguments.
    pub command: &'a [String],
    pub contrast: &'a Contrast,
    pub outcome: &'a Outcome,
}

/// One of the four errors.
struct Measure {
    file: &'static str,
    title: &'static str,
    axis: &'static str,
    value: fn(&Point) -> f64,
}

const AS_SETS: [Measure; 2] = [
    Measure {
        file: "over-as-set",
        title: "Allowed but ungrammatical",
        axis: "% of the strings it allows",
        value: |point| point.over_as_set,
    },
    Measure {
        file: "under-as-set",
        title: "Grammatical but ruled out",
        axis: "% of the grammatical sentences",
        value: |point| point.under_as_set,
    },
];

const BY_PROBABILITY: [Measure; 2] = [
    Measure {
        file: "over-by-probability",
        title: "Said but ungrammatical",
        axis: "% of the learner's speech",
        value: |point| point.over_by_probability,
    },
    Measure {
        file: "under-by-probability",
        title: "Heard but ruled out or underrated",
        axis: "% of the source's speech",
        value: |point| point.under_by_probability,
    },
];

const KINDS_OF_EVIDENCE: [(Evidence, &str); 2] =
    [(Evidence::Typical, "typical"), (Evidence::Rigged, "rigged")];

/// The colours that the probabilistic learners do not have in every report.
const SPARE_COLORS: [usize; 7] = [8, 5, 4, 1, 7, 9, 6];

impl ContrastReport<'_> {
    /// Writes the page, its plots and the data.
    pub fn write(&self, folder: &Folder) -> io::Result<()> {
        self.write_data(folder)?;
        folder.write_page(&self.page())
    }

    pub fn page(&self) -> Page {
        let mut page = Page::new(format!("Three ways to learn {}", self.name));
        page.heading("What happened").list(self.reading());
        page.heading("As sets of sentences").paragraph(&format!(
            "Gold's question: is the guess the language? Every string of up to {} words counts once, however \
             unlikely. Dashed lines are learners that guess a set from text, solid lines the probabilistic \
             learners, and dotted lines the learners that are told what is ungrammatical. Lines at 0 or \
             100% hide one another; the tables below have every final value.",
            self.outcome.length
        ));
        self.add_plots(&mut page, &AS_SETS);
        page.heading("Weighted by probability").paragraph(&format!(
            "The Prediction Theorem's question: how often does an error matter? A probabilistic learner speaks by \
             its own probabilities, and underrates a sentence if it gives it 1/{} of the true probability or \
             less. A learner with only a set picks a length, and then any of its sentences of that length. \
             Speech is a sample of {} sentences, and probabilities are those of at most their first {} words.",
            self.contrast.factor,
            count(self.contrast.samples),
            Audience::JUDGED_WORDS
        ));
        self.add_plots(&mut page, &BY_PROBABILITY);
        page.heading("Where each learner ended");
        for (evidence, name) in KINDS_OF_EVIDENCE {
            page.subheading(&format!("On {name} evidence"))
                .table(&self.table(evidence, true));
        }
        page.heading("To repeat this run")
            .listing("Command", &shell_command(self.command))
            .paragraph("Beside this page are each plot as SVG, and every number in results.json and curves.csv.");
        page
    }

    fn entries(&self, evidence: Evidence) -> impl Iterator<Item = &Entry> + Clone {
        self.outcome
            .entries
            .iter()
            .filter(move |entry| entry.evidence == evidence)
    }

    fn add_plots(&self, page: &mut Page, measures: &[Measure]) {
        for measure in measures {
            for (evidence, name) in KINDS_OF_EVIDENCE {
                let caption = match evidence {
                    Evidence::Typical => {
                        "Sentences drawn from the grammar; a teacher with the shortest counterexamples."
                    }
                    Evidence::Rigged => {
                        "A text or a teacher that works against each learner. Errors are against the whole grammar."
                    }
                };
                let plot = self.plot(measure, evidence, name);
                page.figure(&format!("{}-{name}", measure.file), &plot, caption);
            }
        }
    }

    fn plot(&self, measure: &Measure, evidence: Evidence, name: &str) -> Plot {
        let points = self.outcome.entries.iter().flat_map(|entry| &entry.curve);
        let most = points.map(|point| point.evidence).fold(10, usize::max);
        let mut plot = Plot::new(
            format!("{}: {name}", measure.title),
            Axis::log("sentences heard, or queries asked").range(1.0, most as f64),
            Axis::linear(measure.axis).range(-1.0, 100.0),
        );
        let mut spare_colors = SPARE_COLORS.into_iter();
        for entry in self.entries(evidence) {
            let value = |point: &Point| (point.evidence as f64, 100.0 * (measure.value)(point));
            let line = Series::line(&entry.learner, entry.curve.iter().map(value));
            let (line, color) = match entry.school {
                School::Gold => (line.dashed(), spare_colors.next()),
                School::Probabilistic => (line, super::run::learner_color(&entry.learner)),
                School::Informed => (line.dotted(), spare_colors.next()),
            };
            plot.add(line.color(color.unwrap_or_default()));
        }
        plot
    }

    /// The final errors. In `full`, each ending is spelled out.
    fn table(&self, evidence: Evidence, full: bool) -> Table {
        let mut table = Table::new([
            "learner",
            "evidence",
            "mind changes",
            "over, as set",
            "under, as set",
            "over, by probability",
            "under, by probability",
            "ending",
        ]);
        for entry in self.entries(evidence) {
            let last = entry.curve.last();
            let changes = match &entry.ending {
                Ending::Guessed(verdict) => Some(verdict.mind_changes.len()),
                Ending::Taught { counts, .. } => Some(counts.equivalence_queries - 1),
                Ending::Predicted | Ending::Excused(_) => None,
            };
            let errors = AS_SETS.iter().chain(&BY_PROBABILITY);
            let errors =
                errors.map(|measure| last.map(|point| fine_percent((measure.value)(point))));
            let numbers = [last.map(|point| count(point.evidence)), changes.map(count)];
            let numbers = numbers
                .into_iter()
                .chain(errors)
                .map(Option::unwrap_or_default);
            let (brief, details) = self.ending(entry);
            let ending = if full {
                format!("{brief}{details}")
            } else {
                brief
            };
            table.row(
                [entry.learner.clone()]
                    .into_iter()
                    .chain(numbers)
                    .chain([ending]),
            );
        }
        table
    }

    /// An entry's ending in a word or two, and what may follow them.
    fn ending(&self, entry: &Entry) -> (String, String) {
        let (brief, mut details) = match &entry.ending {
            Ending::Guessed(verdict) => guess_ending(&VerdictReport::from(&**verdict)),
            Ending::Predicted if entry.learner == LearnerKind::Ngram.name() => {
                ("never rules out".into(), String::new())
            }
            Ending::Predicted => (
                "never rules out".into(),
                ", since it keeps an escape".into(),
            ),
            Ending::Taught {
                states, max_length, ..
            } => (
                max_length.map_or("exact".into(), |length| format!("right to {length} words")),
                format!(", with {}", counted(*states, "state")),
            ),
            Ending::Excused(reason) if entry.curve.is_empty() => {
                ("cannot apply".into(), format!(": {reason}"))
            }
            Ending::Excused(reason) => ("stopped".into(), format!(": {reason}")),
        };
        if let Some(point) = entry
            .curve
            .last()
            .filter(|it| it.length < self.outcome.length)
        {
            details += &format!(" (its set was counted only to {} words)", point.length);
        }
        let samples = entry.curve.iter().map(|point| point.samples).min();
        if let Some(samples) = samples.filter(|&it| it < self.contrast.samples) {
            let tried = counted(samples, "sentence");
            details += &format!(" (a guess too dear to parse was tried on only {tried} of speech)");
        }
        (brief, details)
    }
}

fn guess_ending(verdict: &VerdictReport) -> (String, String) {
    let faults = format!(": {}", verdict.faults());
    let (brief, details) = match (
        verdict.rigged,
        &verdict.overgenerated,
        &verdict.undergenerated,
    ) {
        (_, None, None) => ("identified", format!(": right on {}", verdict.coverage())),
        (Some(rigging), ..) if rigging.trapped => (
            "trapped",
            format!(
                " by a language of {}{faults}",
                counted(rigging.sentences_told, "sentence")
            ),
        ),
        (Some(rigging), ..) => (
            "led on",
            format!(
                " through {}",
                counted(rigging.finite_guesses, "finite language")
            ),
        ),
        (None, Some(_), None) => ("too broad", faults),
        (None, None, Some(_)) => ("too narrow", faults),
        (None, Some(_), Some(_)) => ("wrong both ways", faults),
    };
    let stop = match &verdict.gave_up {
        Some(reason) => format!(" (it gave up, since {reason})"),
        None if verdict.ended_early => " (the next sentence was too dear to find)".to_owned(),
        None => String::new(),
    };
    (brief.to_owned(), details + &stop)
}

/// A percentage that rounds neither to none nor to all unless it is so.
fn fine_percent(share: f64) -> String {
    match share {
        0.0 => "0%".to_owned(),
        1.0 => "100%".to_owned(),
        ..0.0005 => "≤0.1%".to_owned(),
        0.9995.. => "≥99.9%".to_owned(),
        _ => percent(share),
    }
}

impl fmt::Display for ContrastReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (evidence, name) in KINDS_OF_EVIDENCE {
            writeln!(
                out,
                "On {name} evidence:\n\n{}",
                self.table(evidence, false)
            )?;
        }
        self.reading()
            .iter()
            .try_for_each(|line| writeln!(out, "- {line}"))
    }
}
