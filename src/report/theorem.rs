//! The universal mixture's errors beside the bounds of the Prediction Theorem.

use std::{fmt, io};

use serde::Serialize;

use super::run::{definition_of, name_of, slug_of, unit_of};
use super::{
    Axis, Folder, Page, Plot, Series, Table, count, interval, number, percent, shell_command,
};
use crate::evaluate::Measure;
use crate::experiment::theorem::Outcome;
use crate::spreadsheet;

pub struct TheoremReport<'a> {
    /// The source, as written.
    pub program: &'a str,
    pub command: &'a [String],
    pub factor: f64,
    pub outcome: &'a Outcome,
}

#[derive(Serialize)]
struct Row {
    seed: u64,
    words: usize,
    measure: &'static str,
    sum: f64,
}

impl TheoremReport<'_> {
    /// K, if it bounds every run.
    fn bound_bits(&self) -> Option<f64> {
        self.outcome
            .runs
            .iter()
            .try_fold(0.0, |_, run| run.bound_bits)
    }

    fn bound(&self, measure: Measure) -> Option<f64> {
        self.bound_bits()
            .map(|bits| bits * measure.tight_constant(self.factor))
    }

    fn reading(&self) -> String {
        let Outcome {
            program_bits,
            programs,
            most_bits,
            runs,
        } = self.outcome;
        let silent = runs.iter().filter_map(|run| run.silent_mass).sum::<f64>() / runs.len() as f64;
        let verdict = match self.bound_bits() {
            Some(_) => "Regret never passes K, and each other bound holds in expectation.",
            None if program_bits > most_bits => {
                "The source is longer, so no bound holds; each doubling of --budget adds a bit."
            }
            None => {
                "The source outgrows the limits under which they run, so no bound holds; try fewer --words."
            }
        };
        format!(
            "The source has K = {} bits. The learner runs all {} programs of up to {} bits, and silence took {} of their mass. {verdict}",
            number(*program_bits),
            count(*programs),
            number(*most_bits),
            percent(silent),
        )
    }

    fn table(&self) -> Table {
        let mut table = Table::new(["Error", "Sum over a run", "Bound"]);
        for measure in Measure::ALL {
            let sums = self.outcome.runs.iter().map(|run| measure.of(&run.errors));
            table.row([
                name_of(measure).to_owned(),
                interval(sums),
                number(self.bound(measure).unwrap_or(f64::NAN)),
            ]);
        }
        table
    }

    fn plot(&self, measure: Measure) -> Plot {
        let runs = &self.outcome.runs;
        let words: Vec<f64> = runs
            .iter()
            .take(1)
            .flat_map(|run| &run.curve)
            .map(|errors| errors.words as f64)
            .collect();
        let sums = words.iter().enumerate().map(|(point, &words)| {
            (
                words,
                runs.iter().map(move |run| measure.of(&run.curve[point])),
            )
        });
        let mut plot = Plot::new(
            name_of(measure),
            Axis::log("words heard"),
            Axis::linear(format!("{}, summed", unit_of(measure))),
        );
        plot.add(Series::mean("universal", sums));
        if let Some(bound) = self.bound(measure) {
            plot.add(
                Series::line("bound", words.iter().map(|&words| (words, bound)))
                    .grey()
                    .dashed(),
            );
        }
        plot
    }

    fn page(&self) -> Page {
        let runs = &self.outcome.runs;
        let words = count(runs.first().map_or(0, |run| run.errors.words));
        let scope = match runs.len() {
            1 => format!("Errors are summed over one run of {words} words."),
            seeds => format!(
                "Errors are summed over {words} words, and given as the mean of {seeds} seeds with its 95% interval."
            ),
        };
        let mut page = Page::new("The Prediction Theorem");
        page.heading("Summary")
            .listing("The source", self.program)
            .paragraph(&self.reading())
            .paragraph(&scope)
            .table(&self.table())
            .heading("Errors and their bounds");
        for measure in Measure::ALL {
            let caption = definition_of(measure, self.factor);
            page.figure(&slug_of(measure), &self.plot(measure), &caption);
        }
        page.heading("To repeat this run")
            .listing("Command", &shell_command(self.command));
        page
    }

    /// Writes the page, its plots and the data.
    pub fn write(&self, folder: &Folder) -> io::Result<()> {
        let points = self
            .outcome
            .runs
            .iter()
            .flat_map(|run| run.curve.iter().map(|errors| (run.seed, errors)));
        let rows = points.flat_map(|(seed, errors)| {
            Measure::ALL.map(|measure| Row {
                seed,
                words: errors.words,
                measure: name_of(measure),
                sum: measure.of(errors),
            })
        });
        folder.write_with("curves.csv", |file| spreadsheet::write_rows(file, rows))?;
        folder.write_results(self.outcome)?;
        folder.write_page(&self.page())
    }
}

impl fmt::Display for TheoremReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}\n\n{}", self.reading(), self.table())
    }
}
