//! The merged results of a sweep.

use std::{fmt, io};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;

use super::run::{
    Key, SPARE_COLOR, Size, TOTAL_COLUMNS, learner_color, name_of, slug_of, total_cells, trimmed,
    unit_of,
};
use super::{Axis, Folder, Page, Plot, Series, Table, count, shell_command};
use crate::evaluate::Measure;
use crate::experiment::Changes;
use crate::experiment::sweep::{Design, Failure, Finished};
use crate::spreadsheet::{self, Text};

/// A sweep's results. It displays as the summary for a terminal.
#[derive(Serialize)]
pub struct SweepReport<'a> {
    /// What the user calls the sweep.
    pub name: &'a str,
    /// The seed from which each run's own is derived.
    pub base_seed: u64,
    pub design: &'a Design,
    /// In the order of the design.
    pub runs: &'a [Finished],
    pub failures: &'a [Failure],
}

#[derive(Serialize)]
struct ConditionColumns<'a> {
    grammar: Text<'a>,
    noise: f64,
    weight: Option<f64>,
    replicate: usize,
}

/// A numeric factor of the design.
struct Factor {
    name: &'static str,
    levels: Vec<f64>,
    /// Its level in plots of the other factors.
    held: f64,
    /// None where it does not apply, as a budget to a learner that does not search.
    level: fn(&Finished) -> Option<f64>,
}

impl Factor {
    fn axis(&self) -> Axis {
        let positive = self.levels.iter().all(|&level| level > 0.0);
        if positive {
            Axis::log(self.name)
        } else {
            Axis::linear(self.name)
        }
    }

    fn is_at(&self, run: &Finished, level: f64) -> bool {
        (self.level)(run).is_none_or(|it| it == level)
    }
}

impl SweepReport<'_> {
    /// Writes the page, its plots, and every run as CSV and JSON.
    pub fn write(&self, folder: &Folder) -> io::Result<()> {
        let rows = self.runs.iter().map(
            |Finished {
                 condition,
                 replicate,
                 total,
             }| {
                let condition = ConditionColumns {
                    grammar: Text(&condition.grammar),
                    noise: condition.noise,
                    weight: condition.weight,
                    replicate: *replicate,
                };
                (
                    condition,
                    Key::from(&total.entry),
                    Size { size: total.size },
                    total.errors,
                    total.accounts,
                )
            },
        );
        folder.write_with("results.csv", |file| spreadsheet::write_rows(file, rows))?;
        let mut results = json!(self);
        results["options"] = json!(self.options());
        folder.write_results(&results)?;
        folder.write_page(&self.page())
    }

    /// The options that, with the design, decide the results.
    fn options(&self) -> Vec<String> {
        let Changes {
            shares,
            condition_on_termination,
            noise,
            max_length,
        } = &self.design.changes;
        let weight = |(label, share): &(String, f64)| format!("--weight={label}={share}");
        let mut options = vec![format!("--seed={}", self.base_seed)];
        options.extend(shares.iter().map(weight));
        options.extend(condition_on_termination.then(|| "--condition-on-termination".to_owned()));
        options.extend(noise.map(|rate| format!("--noise={rate}")));
        options.extend(max_length.map(|length| format!("--max-length={length}")));
        options
    }

    /// The factors that have more than one level.
    fn factors(&self) -> Vec<Factor> {
        let Design {
            sizes,
            budgets,
            noise,
            weights,
            ..
        } = self.design;
        let factor = |name, levels: Vec<f64>, usual: f64, level| {
            let nearest = |a: &f64, b: &f64| (a - usual).abs().total_cmp(&(b - usual).abs());
            let held = levels
                .iter()
                .copied()
                .min_by(nearest)
                .filter(|_| levels.len() > 1)?;
            Some(Factor {
                name,
                levels,
                held,
                level,
            })
        };
        let largest = sizes.iter().max().map_or(0.0, |&size| size as f64);
        let factors = [
            factor(
                "words",
                sizes.iter().map(|&it| it as f64).collect(),
                largest,
                |it| Some(it.total.size as f64),
            ),
            factor("budget", budgets.clone(), 1.0, |it| it.total.entry.budget),
            factor("noise", noise.clone(), 0.0, |it| Some(it.condition.noise)),
            factor("weight", weights.clone(), 1.0, |it| it.condition.weight),
        ];
        factors.into_iter().flatten().collect()
    }

    fn table(&self, runs: &[Finished]) -> Table {
        let factors = self.factors();
        let names = factors.iter().map(|factor| factor.name);
        let mut table = Table::new(
            ["grammar", "learner"]
                .into_iter()
                .chain(names)
                .chain(["seeds"])
                .chain(TOTAL_COLUMNS),
        );
        let are_replicates = |a: &Finished, b: &Finished| {
            a.condition == b.condition
                && a.total.size == b.total.size
                && a.total.entry.is_replicate_of(&b.total.entry)
        };
        for replicates in runs.chunk_by(are_replicates) {
            let run = &replicates[0];
            let names = [
                run.condition.grammar.clone(),
                run.total.entry.learner.clone(),
            ];
            let levels = factors
                .iter()
                .map(|it| (it.level)(run).map_or(String::new(), spell_level));
            let totals: Vec<_> = replicates.iter().map(|it| &it.total).collect();
            table.row(
                names
                    .into_iter()
                    .chain(levels)
                    .chain([count(totals.len())])
                    .chain(total_cells(&totals)),
            );
        }
        trimmed(table)
    }

    fn page(&self) -> Page {
        let mut page = Page::new(format!("Sweep: {}", self.name));
        page.paragraph(&format!(
            "{} runs. Errors are summed over each text, and given as means over seeds with 95% intervals. \
             Regret, KL and debt are in bits. Every run is a row of results.csv.",
            count(self.runs.len())
        ));
        if !self.failures.is_empty() {
            page.heading("Failures")
                .table(&failure_table(self.failures));
        }
        let factors = self.factors();
        for (number, runs) in (1..).zip(
            self.runs
                .chunk_by(|a, b| a.condition.grammar == b.condition.grammar),
        ) {
            let grammar = &runs[0].condition.grammar;
            page.heading(grammar);
            for factor in &factors {
                add_figures(&mut page, number, runs, factor, &factors);
            }
            page.table(&self.table(runs).without("grammar", &[grammar]));
        }
        let design = toml::to_string(self.design).expect("a design was read from TOML");
        page.heading("To repeat this sweep")
            .listing("The design, with its defaults", &design)
            .listing("Options", &shell_command(self.options()));
        page
    }
}

/// A level with all its digits, and its thousands separated if it is whole.
fn spell_level(level: f64) -> String {
    match level as usize {
        whole if whole as f64 == level => count(whole),
        _ => level.to_string(),
    }
}

/// Each distinct failure, with how many runs it stopped.
pub fn failure_table(failures: &[Failure]) -> Table {
    let mut causes = IndexMap::new();
    for Failure { cell, error } in failures {
        *causes.entry((&cell.condition.grammar, error)).or_insert(0) += 1;
    }
    let mut table = Table::new(["grammar", "failed runs", "error"]);
    for ((grammar, error), runs) in causes {
        table.row([grammar, &count(runs), error]);
    }
    table
}

/// Plots one grammar's errors against `varied`, with the other factors held.
fn add_figures(
    page: &mut Page,
    number: usize,
    runs: &[Finished],
    varied: &Factor,
    factors: &[Factor],
) {
    let others = || factors.iter().filter(|factor| factor.name != varied.name);
    let mut learners: IndexMap<&str, Vec<&Finished>> = IndexMap::new();
    for run in runs
        .iter()
        .filter(|run| others().all(|it| it.is_at(run, it.held)))
    {
        learners
            .entry(&run.total.entry.learner)
            .or_default()
            .push(run);
    }
    let mut levels = varied.levels.clone();
    levels.sort_by(f64::total_cmp);
    let held: Vec<_> = others()
        .map(|it| format!("{} = {}", it.name, spell_level(it.held)))
        .collect();
    let caption = if held.is_empty() {
        String::new()
    } else {
        format!("At {}.", held.join(", "))
    };
    for measure in [Measure::Regret, Measure::Overgeneralization] {
        let title = format!("{} by {}", name_of(measure), varied.name);
        let mut plot = Plot::new(
            &title,
            varied.axis(),
            Axis::linear(format!("{}, summed", unit_of(measure))),
        );
        for (&learner, runs) in &learners {
            let points = levels.iter().map(|&level| {
                let replicates = runs.iter().filter(move |run| varied.is_at(run, level));
                (level, replicates.map(|run| measure.of(&run.total.errors)))
            });
            plot.add(
                Series::mean(learner, points)
                    .color(learner_color(learner).unwrap_or(SPARE_COLOR))
                    .dots(),
            );
        }
        page.figure(
            &format!("{number}-{}-by-{}", slug_of(measure), varied.name),
            &plot,
            &caption,
        );
    }
}

impl fmt::Display for SweepReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.runs.is_empty() {
            Ok(())
        } else {
            writeln!(out, "{}", self.table(self.runs))
        }
    }
}
