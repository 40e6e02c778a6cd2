//! Error curves and their bounds.

use super::{Group, RunReport, log_words};
use crate::evaluate::{Measure, Production};
use crate::experiment::run::Run;
use crate::learn::LearnerKind;
use crate::report::{Axis, Page, Plot, Series, count, interval};

/// A per-word error is the mean over this many steps of the curve, since one step is noisy.
const STEPS_AVERAGED: usize = 4;
const LEAST_PER_WORD: f64 = 1e-6;

pub fn name_of(measure: Measure) -> &'static str {
    match measure {
        Measure::Regret => "Regret",
        Measure::Divergence => "KL divergence",
        Measure::SquaredError => "Squared error",
        Measure::Overgeneralization => "Overgeneralization",
        Measure::Undergeneralization => "Undergeneralization",
    }
}

pub fn unit_of(measure: Measure) -> &'static str {
    match measure {
        Measure::Regret | Measure::Divergence => "bits",
        Measure::SquaredError => "squared probability",
        Measure::Overgeneralization | Measure::Undergeneralization => "probability",
    }
}

/// The name as part of a file's.
pub fn slug_of(measure: Measure) -> String {
    name_of(measure).to_lowercase().replace(' ', "-")
}

/// A sentence that says what it measures, given the f of undergeneralization.
pub fn definition_of(measure: Measure, factor: f64) -> String {
    match measure {
        Measure::Regret => "The bits paid beyond what the source itself pays.".to_owned(),
        Measure::Divergence => {
            "The divergence of the learner's distribution from the true one.".to_owned()
        }
        Measure::SquaredError => {
            "The squared differences in probability, summed over the vocabulary.".to_owned()
        }
        Measure::Overgeneralization => {
            "The learner's probability for words that the grammar forbids.".to_owned()
        }
        Measure::Undergeneralization => format!(
            "The true probability of the words that the learner underrates {factor} times or more."
        ),
    }
}

fn file_name(prefix: &str, measure: Measure) -> String {
    format!("{prefix}-{}", slug_of(measure))
}

/// A bound on regret, as one group's runs recorded it.
pub(super) struct Bound<'a> {
    pub name: &'static str,
    group: Group<'a>,
    is_theorem: bool,
}

impl Bound<'_> {
    pub fn series(&self, name: &str, multiple: f64) -> Series {
        let bits =
            |run: &Run, index: usize| Some(multiple * run.standings[index].accounts.bound_bits?);
        let series = self.group.mean(name, bits).without_band();
        if self.group.is(LearnerKind::Given) && self.is_theorem {
            series.color(self.group.color)
        } else {
            series.grey()
        }
    }
}

impl<'a> RunReport<'a> {
    /// The bound that the source's structure sets, and the flat one of `given`, where they exist.
    pub(super) fn bounds(&self) -> Vec<Bound<'a>> {
        let bounds = self.online_groups().into_iter().filter_map(|group| {
            let accounts = group.first().totals.last()?.accounts;
            let is_theorem = accounts.bound_bits.map(|_| accounts.bound_is_theorem)?;
            let name = match (is_theorem, group.is(LearnerKind::Given)) {
                (true, true) => "bound K of given",
                (true, false) => "bound K of ideal",
                (false, _) => "yardstick K",
            };
            Some(Bound {
                name,
                group,
                is_theorem,
            })
        });
        let (flat, others): (Vec<_>, Vec<_>) =
            bounds.partition(|bound| bound.is_theorem && bound.group.is(LearnerKind::Given));
        let mut bounds: Vec<_> = others
            .into_iter()
            .max_by_key(|it| it.is_theorem)
            .into_iter()
            .chain(flat)
            .collect();
        bounds.sort_by_key(|bound| !bound.is_theorem);
        bounds
    }

    /// What K is, and whether it is proved.
    pub(super) fn bound_sentence(&self) -> String {
        let Some(bound) = self.bounds().into_iter().next() else {
            return String::new();
        };
        let last = bound
            .group
            .runs
            .iter()
            .filter_map(|run| run.totals.last()?.accounts.bound_bits);
        let (bits, learner) = (interval(last), &bound.group.first().entry.learner);
        if bound.is_theorem {
            format!("By theorem, the regret of {learner} cannot pass K, which ends at {bits} bits.")
        } else {
            format!(
                "K, the cost of the source's structure and weights, ends at {bits} bits. \
                 Here it is a yardstick, not a theorem."
            )
        }
    }

    pub(super) fn add_curves(&self, page: &mut Page) {
        let mut groups = self.online_groups();
        groups.retain(|group| !group.first().curve[0].kl_bits.is_nan());
        if groups.is_empty() {
            return;
        }
        page.heading("Errors and their bounds").paragraph(&format!(
            "If regret is at most K, each expected sum is at most a constant times K. \
             One seed can pass that line by chance. Bands are 95% intervals of the mean. {}",
            self.bound_sentence()
        ));
        for measure in Measure::ALL.into_iter().filter(|&it| it != Measure::Regret) {
            let (summed, per_word) = (
                self.summed_plot(&groups, measure),
                per_word_plot(&groups, measure),
            );
            page.figure(
                &file_name("summed", measure),
                &summed,
                &self.definition(measure),
            );
            let caption = "The same, averaged over each stretch of text. At zero the line breaks.";
            page.figure(&file_name("per-word", measure), &per_word, caption);
        }
    }

    fn summed_plot(&self, groups: &[Group], measure: Measure) -> Plot {
        let title = format!("{}, summed", name_of(measure));
        let mut plot = Plot::new(title, log_words(), Axis::log(unit_of(measure)));
        for group in groups {
            plot.add(
                group
                    .series(|run, index| Some(measure.of(&run.curve[index])))
                    .log_band(),
            );
        }
        // Against the clean grammar a noisy source itself overgeneralizes, without limit.
        let is_bounded =
            measure != Measure::Overgeneralization || self.experiment.source.noise() == 0.0;
        if let Some(bound) = self.bounds().first().filter(|_| is_bounded) {
            let factor = self.experiment.factor;
            let tight = measure.tight_constant(factor);
            let printed = measure.printed_constant(factor);
            let name = if tight == 1.0 {
                "K".to_owned()
            } else {
                format!("{tight:.2} K, tight")
            };
            plot.add(bound.series(&name, tight).dashed());
            if let Some(printed) = printed {
                plot.add(
                    bound
                        .series(&format!("{printed:.2} K, as printed"), printed)
                        .dotted(),
                );
            }
        }
        plot
    }

    fn definition(&self, measure: Measure) -> String {
        let plain = definition_of(measure, self.experiment.factor);
        match measure {
            Measure::SquaredError => {
                plain + " The constant that Chater and Vitányi print is for any one word."
            }
            Measure::Overgeneralization if self.experiment.source.noise() > 0.0 => {
                "The learner's probability for words that the clean grammar forbids. To expect noise is \
                 to overgeneralize in this sense, so no bound applies."
                    .to_owned()
            }
            _ => plain,
        }
    }

    pub(super) fn add_held_out(&self, page: &mut Page) {
        let Some(test) = &self.experiment.test else {
            return;
        };
        page.heading("Held-out text").paragraph(&format!(
            "Each learner is frozen at each checkpoint, and then predicts {} held-out words without learning from them. \
             Errors are means per word.",
            count(test.corpus.words().len())
        ));
        for measure in Measure::ALL {
            // On one test text a good learner's regret can be negative.
            let is_signed = measure == Measure::Regret;
            let unit = format!("{} per word", unit_of(measure));
            let unit = if is_signed {
                Axis::linear(unit)
            } else {
                Axis::log(unit).floor(LEAST_PER_WORD)
            };
            let mut plot = Plot::new(format!("{}, held out", name_of(measure)), log_words(), unit);
            for group in self.groups() {
                let points = group
                    .first()
                    .held_out
                    .iter()
                    .enumerate()
                    .map(|(index, point)| {
                        let errors = group.runs.iter().map(move |run| run.held_out[index].errors);
                        (
                            point.checkpoint as f64,
                            errors.map(|it| measure.of(&it) / it.words as f64),
                        )
                    });
                let series = Series::mean(&group.label, points).color(group.color).dots();
                plot.add(if is_signed { series } else { series.log_band() });
            }
            if !plot.is_empty() {
                page.figure(
                    &file_name("held-out", measure),
                    &plot,
                    &self.definition(measure),
                );
            }
        }
        page.folded("The numbers", |page| {
            page.table(&self.held_out_table());
        });
    }

    pub(super) fn add_production(&self, page: &mut Page) {
        let plot = |title: &str, axis: Axis, highest: f64, value: fn(&Production) -> f64| {
            let mut plot = Plot::new(title, log_words(), axis);
            for group in self.groups() {
                let points = group
                    .first()
                    .production
                    .iter()
                    .enumerate()
                    .map(|(index, point)| {
                        let values = group
                            .runs
                            .iter()
                            .map(move |run| value(&run.production[index].production));
                        (point.checkpoint as f64, values)
                    });
                let series = Series::mean(&group.label, points).color(group.color).dots();
                plot.add(series.map(|it| it.clamp(0.0, highest)));
            }
            plot
        };
        let grammatical = plot(
            "Grammatical sentences",
            Axis::linear("share").range(0.0, 1.0),
            1.0,
            |it| it.grammatical_share,
        );
        if grammatical.is_empty() {
            return;
        }
        let ratio = plot(
            "Probability against the source's",
            Axis::linear("ratio"),
            f64::INFINITY,
            |it| it.probability_ratio,
        );
        let samples = self.experiment.samples;
        let own = format!(
            "The share of {samples} sentences, sampled from the frozen learner, that the grammar allows."
        );
        let theirs = format!(
            "The learner's probability over the source's, as a geometric mean over {samples} new sentences of the source. \
             At 1 the learner blends in."
        );
        page.heading("Production")
            .figure("production-grammatical", &grammatical, &own)
            .figure("production-ratio", &ratio, &theirs);
    }
}

fn per_word_plot(groups: &[Group], measure: Measure) -> Plot {
    let title = format!("{}, per word", name_of(measure));
    let mut plot = Plot::new(
        title,
        log_words(),
        Axis::log(unit_of(measure)).floor(LEAST_PER_WORD),
    );
    for group in groups {
        plot.add(
            group
                .series(|run, index| {
                    let before = index
                        .checked_sub(STEPS_AVERAGED)
                        .map(|it| run.curve[it])
                        .unwrap_or_default();
                    let now = run.curve[index];
                    Some(
                        (measure.of(&now) - measure.of(&before))
                            / (now.words - before.words) as f64,
                    )
                })
                .log_band(),
        );
    }
    plot
}
