//! The factors that a sweep crosses, as its TOML file gives them.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::store::fingerprint;
use crate::experiment::run::Experiment;
use crate::experiment::{Changes, repeated};
use crate::learn::LearnerKind;

const MAX_RUNS: usize = 1_000_000;
/// Seeds keep to 14 digits, which spreadsheets, R and JavaScript all hold exactly.
const SEED_BITS: u32 = 46;

/// Why a design was refused.
#[derive(Debug, thiserror::Error)]
pub enum DesignError {
    #[error(transparent)]
    Syntax(#[from] toml::de::Error),
    #[error("`{0}` must list at least one value, and none twice")]
    Levels(&'static str),
    #[error("`{0}` must {1}")]
    Range(&'static str, &'static str),
    #[error("the design has more than {MAX_RUNS} runs; split it into several sweeps")]
    TooLarge,
}

/// The levels of each factor, and the settings that all runs share.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Design {
    /// Built-in names, or files.
    pub grammars: Vec<String>,
    pub learners: Vec<LearnerKind>,
    pub budgets: Vec<f64>,
    #[serde(alias = "words")]
    pub sizes: Vec<usize>,
    pub noise: Vec<f64>,
    /// The label of the rules that take each of `weights` as their probability.
    pub label: Option<String>,
    pub weights: Vec<f64>,
    /// How many replicates.
    pub seeds: usize,
    pub factor: f64,
    pub families: Option<Vec<String>>,
    /// What is done to every grammar, beside its noise and weight. It comes from options.
    #[serde(skip)]
    pub changes: Changes,
}

impl Default for Design {
    fn default() -> Design {
        Design {
            grammars: Vec::new(),
            learners: Experiment::DEFAULT_LEARNERS.to_vec(),
            budgets: vec![1.0],
            sizes: vec![Experiment::DEFAULT_WORDS],
            noise: vec![0.0],
            label: None,
            weights: Vec::new(),
            seeds: Experiment::DEFAULT_SEEDS,
            factor: Experiment::DEFAULT_FACTOR,
            families: None,
            changes: Changes::default(),
        }
    }
}

/// What decides the source of a text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub grammar: String,
    pub noise: f64,
    /// The probability of the labelled rules, if the design has a label.
    pub weight: Option<f64>,
}

/// One run of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cell {
    #[serde(flatten)]
    pub condition: Condition,
    pub learner: LearnerKind,
    /// None for a learner that does not search.
    pub budget: Option<f64>,
    pub size: usize,
    /// Counts from 1.
    pub replicate: usize,
    /// It comes from the condition and the replicate alone, so learners, budgets and sizes
    /// are compared on the same text.
    pub seed: u64,
}

impl Cell {
    /// A rough guide to how long it takes.
    pub(super) fn cost(&self) -> f64 {
        self.size as f64 * (0.05 + self.budget.unwrap_or(0.0))
    }
}

/// Gathers the runs that can be made as one: `mixture`, `mdl` and `ideal` share their search.
pub(super) fn batches<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> Vec<Vec<&'a Cell>> {
    let mut batches = IndexMap::<_, Vec<_>>::new();
    for cell in cells {
        let Condition {
            grammar,
            noise,
            weight,
        } = &cell.condition;
        let levels = [Some(*noise), *weight, cell.budget].map(|level| level.map(f64::to_bits));
        let loner = Some(cell.learner).filter(|learner| !learner.searches());
        let batch = batches.entry((grammar, levels, cell.size, cell.seed, loner));
        batch.or_default().push(cell);
    }
    batches.into_values().collect()
}

impl Design {
    /// Reads and checks a TOML file's text.
    pub fn from_toml(text: &str) -> Result<Design, DesignError> {
        let design: Design = toml::from_str(text)?;
        design.check_ranges()?;
        let counts = [
            levels("grammars", &design.grammars)?,
            levels("learners", &design.learners)?,
            levels("budgets", &design.budgets)?,
            levels("sizes", &design.sizes)?,
            levels("noise", &design.noise)?,
            levels("weights", &design.weight_levels())?,
        ];
        if counts.into_iter().fold(design.seeds, usize::saturating_mul) > MAX_RUNS {
            return Err(DesignError::TooLarge);
        }
        Ok(design)
    }

    fn check_ranges(&self) -> Result<(), DesignError> {
        let are_amounts = |values: &[f64]| values.iter().all(|it| it.is_finite() && *it >= 0.0);
        let are_shares = |values: &[f64]| values.iter().all(|it| (0.0..=1.0).contains(it));
        let rules = [
            (self.seeds > 0, "seeds", "be 1 or more"),
            (!self.sizes.contains(&0), "sizes", "be 1 or more"),
            (
                are_amounts(&self.budgets),
                "budgets",
                "be finite, and 0 or more",
            ),
            (are_shares(&self.weights), "weights", "be from 0 to 1"),
            (are_shares(&self.noise), "noise", "be from 0 to 1"),
            (
                self.factor > 1.0 && self.factor.is_finite(),
                "factor",
                "be above 1",
            ),
            (
                self.label.is_some() != self.weights.is_empty(),
                "label",
                "be given together with `weights`",
            ),
            (
                !self.learners.contains(&LearnerKind::Given),
                "learners",
                "not include given, which only `run` offers",
            ),
        ];
        let broken = rules.into_iter().find(|rule| !rule.0);
        broken.map_or(Ok(()), |(_, key, rule)| Err(DesignError::Range(key, rule)))
    }

    /// The weights, or a single `None` if the design has no label.
    pub fn weight_levels(&self) -> Vec<Option<f64>> {
        match self.label {
            Some(_) => self.weights.iter().copied().map(Some).collect(),
            None => vec![None],
        }
    }

    /// All that is done to the grammar of a condition.
    pub(super) fn changes_under(&self, condition: &Condition) -> Changes {
        let mut changes = self.changes.clone();
        let label = self
            .label
            .as_deref()
            .map(|it| it.trim_start_matches('@').to_owned());
        changes.shares.extend(label.zip(condition.weight));
        if condition.noise > 0.0 {
            changes.noise = Some(condition.noise);
        }
        changes
    }

    /// Every run, with replicates next to each other.
    pub fn cells(&self, base_seed: u64) -> Vec<Cell> {
        let mut cells = Vec::new();
        for condition in self.conditions() {
            for (learner, budget) in self.entrants() {
                for &size in &self.sizes {
                    cells.extend((1..=self.seeds).map(|replicate| Cell {
                        condition: condition.clone(),
                        learner,
                        budget,
                        size,
                        replicate,
                        seed: fingerprint(&(base_seed, replicate, &condition))
                            >> (u64::BITS - SEED_BITS),
                    }));
                }
            }
        }
        cells
    }

    fn conditions(&self) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for grammar in &self.grammars {
            for &noise in &self.noise {
                let condition = |weight| Condition {
                    grammar: grammar.clone(),
                    noise,
                    weight,
                };
                conditions.extend(self.weight_levels().into_iter().map(condition));
            }
        }
        conditions
    }

    /// Each learner with each budget that matters to it.
    fn entrants(&self) -> impl Iterator<Item = (LearnerKind, Option<f64>)> {
        self.learners
            .iter()
            .flat_map(|&learner| match learner.has_budget() {
                true => self
                    .budgets
                    .iter()
                    .map(|&budget| (learner, Some(budget)))
                    .collect(),
                false => vec![(learner, None)],
            })
    }
}

fn levels<T: PartialEq>(key: &'static str, values: &[T]) -> Result<usize, DesignError> {
    if values.is_empty() || repeated(values).is_some() {
        Err(DesignError::Levels(key))
    } else {
        Ok(values.len())
    }
}
