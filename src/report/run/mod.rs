//! The outcome of `run`, as a summary, a page, and files of data.

mod budgets;
mod curves;
mod data;
mod ledger;
mod mistakes;
mod probes;
mod story;
mod summary;
mod trace;

use std::io;

use super::{Axis, Folder, Page, Series, Table, count, shell_command};
use crate::experiment::run::{Experiment, Outcome, Run, Text};
use crate::language::Model;
use crate::learn::LearnerKind;
pub(super) use curves::{definition_of, name_of, slug_of, unit_of};
pub(super) use data::{Key, Size};
pub(super) use summary::{TOTAL_COLUMNS, total_cells, trimmed};

/// Everything that a report of `run` tells. It displays as the summary for a terminal.
pub struct RunReport<'a> {
    /// What the user calls the source.
    pub name: &'a str,
    /// The program and its arguments.
    pub command: &'a [String],
    pub experiment: &'a Experiment,
    pub outcome: &'a Outcome,
}

/// Runs that differ only in their seed, as they appear in every plot and table.
struct Group<'a> {
    label: String,
    color: usize,
    runs: &'a [Run],
}

impl<'a> Group<'a> {
    fn first(&self) -> &'a Run {
        &self.runs[0]
    }

    fn is(&self, kind: LearnerKind) -> bool {
        self.first().entry.learner == kind.name()
    }

    /// Each point of the curve, with what `value` finds at that index in each seed.
    fn points(&self, value: impl Fn(&Run, usize) -> Option<f64>) -> Vec<(f64, Vec<f64>)> {
        let values = |index| {
            self.runs
                .iter()
                .filter_map(|run| value(run, index))
                .collect()
        };
        let points = self.first().curve.iter().enumerate();
        points
            .map(|(index, point)| (point.words as f64, values(index)))
            .collect()
    }

    /// The mean over seeds along the curve.
    fn mean(&self, name: &str, value: impl Fn(&Run, usize) -> Option<f64>) -> Series {
        Series::mean(name, self.points(value))
    }

    /// The same under the group's own name and colour.
    fn series(&self, value: impl Fn(&Run, usize) -> Option<f64>) -> Series {
        self.mean(&self.label, value).color(self.color)
    }
}

const WORDS_HEARD: &str = "words heard";

fn log_words() -> Axis {
    Axis::log(WORDS_HEARD)
}

/// The first colour that [`learner_color`] leaves free.
pub(super) const SPARE_COLOR: usize = 6;

/// The same learner has the same colour in every report. Outside learners take the rest.
pub(super) fn learner_color(learner: &str) -> Option<usize> {
    use LearnerKind::{Given, Ideal, Mdl, Memorizer, Mixture, Ngram};
    let kinds = [Mixture, Ideal, Ngram, Mdl, Given, Memorizer];
    kinds.iter().position(|kind| kind.name() == learner)
}

impl<'a> RunReport<'a> {
    /// Writes the page, its plots and the data.
    pub fn write(&self, folder: &Folder) -> io::Result<()> {
        self.write_data(folder)?;
        folder.write_page(&self.page())
    }

    pub fn page(&self) -> Page {
        let mut page = Page::new(format!("Learning {}", self.name));
        self.add_summary(&mut page);
        self.add_held_out(&mut page);
        self.add_probes(&mut page);
        self.add_curves(&mut page);
        self.add_budgets(&mut page);
        self.add_ledger(&mut page);
        self.add_story(&mut page);
        self.add_grammars(&mut page);
        self.add_production(&mut page);
        self.add_mistakes(&mut page);
        self.add_settings(&mut page);
        page
    }

    fn groups(&self) -> Vec<Group<'a>> {
        let several_budgets = self.experiment.budgets.len() > 1;
        let mut spare_colors = SPARE_COLOR..;
        let groups = self.outcome.groups().enumerate().map(|(index, runs)| {
            let entry = &runs[0].entry;
            let label = match entry.budget.filter(|_| several_budgets) {
                Some(budget) => format!("{} at budget {budget}", entry.learner),
                None => entry.learner.clone(),
            };
            let own = learner_color(&entry.learner).or_else(|| spare_colors.next());
            Group {
                label,
                color: own.filter(|_| !several_budgets).unwrap_or(index),
                runs,
            }
        });
        groups.collect()
    }

    /// The groups that heard the text word by word.
    fn online_groups(&self) -> Vec<Group<'a>> {
        let mut groups = self.groups();
        groups.retain(|group| !group.first().curve.is_empty());
        groups
    }

    /// The group whose hypotheses the report looks into: the one with the largest budget.
    fn protagonist(&self) -> Option<Group<'a>> {
        let budget = |group: &Group| group.first().entry.budget.unwrap_or(-1.0);
        let told = self
            .groups()
            .into_iter()
            .filter(|it| !it.first().story.is_empty());
        told.max_by(|a, b| budget(a).total_cmp(&budget(b)))
    }

    fn add_settings(&self, page: &mut Page) {
        let Experiment {
            source,
            seeds,
            budgets,
            families,
            factor,
            samples,
            text,
            ..
        } = self.experiment;
        let list = |items: Vec<String>| items.join(", ");
        let origin = if matches!(text, Text::Fixed(_)) {
            "from a file"
        } else {
            "sampled"
        };
        let mut table = Table::new(["setting", "value"]);
        table.row(["version", concat!("idealect ", env!("CARGO_PKG_VERSION"))]);
        table.row(["text", &format!("{} words, {origin}", count(text.words()))]);
        table.row([
            "vocabulary",
            &format!("{} words with </s>", count(source.vocabulary().size())),
        ]);
        table.row(["noise", &source.noise().to_string()]);
        table.row(["seeds", &list(seeds.iter().map(u64::to_string).collect())]);
        table.row([
            "budgets",
            &list(budgets.iter().map(f64::to_string).collect()),
        ]);
        table.row(["families", &families.clone().map_or("all".to_owned(), list)]);
        table.row(["factor f", &factor.to_string()]);
        table.row([
            "sentences sampled to judge production",
            &samples.to_string(),
        ]);
        page.heading("To repeat this run")
            .listing("Command", &shell_command(self.command))
            .table(&table)
            .paragraph(
                "Beside this page are each plot as SVG, every number in results.json and the CSV files, \
                 the grammar in source.pcfg, each seed's text in corpora/ and each final learner in learners/.",
            );
    }
}
