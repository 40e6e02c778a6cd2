//! Many runs, each kept in a file of its own so that a sweep can be stopped, shared out and extended.

mod design;
mod store;

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::str::FromStr;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use design::{Cell, Condition, Design, DesignError};
pub use store::Store;

use super::ChangeError;
use super::run::{Experiment, Text, Total};
use crate::language::Source;
use design::batches;

/// One of several equal shares of a sweep's runs, written `i/n` with i from 1 to n.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let shard = numbers.map(|(index, count)| Shard { index, count });
        let shard = shard.filter(|it| (1..=it.count).contains(&it.index));
        shard.ok_or("write i/n with i from 1 to n, such as 2/8")
    }
}

/// A finished run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finished {
    #[serde(flatten)]
    pub condition: Condition,
    pub replicate: usize,
    #[serde(flatten)]
    pub total: Total,
}

/// A run that could not be made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Failure {
    #[serde(flatten)]
    pub cell: Cell,
    pub error: String,
}

/// A design with its grammars loaded, and the store of its results.
pub struct Sweep {
    design: Design,
    cells: Vec<Cell>,
    /// For each grammar of the design, its source as written and its fingerprint, or why it has none.
    grammars: Vec<Result<(Source, u64), String>>,
    store: Store,
}

impl Sweep {
    /// `load` finds a grammar by its name in the design. If it fails, only that grammar's runs do.
    pub fn new(
        design: Design,
        seed: u64,
        store: Store,
        load: impl Fn(&str) -> Result<Source, String>,
    ) -> Sweep {
        let with_fingerprint = |written| {
            let fingerprint = grammar_fingerprint(&design, &written);
            Ok((written, fingerprint.map_err(|error| error.to_string())?))
        };
        Sweep {
            cells: design.cells(seed),
            grammars: design
                .grammars
                .iter()
                .map(|name| load(name).and_then(with_fingerprint))
                .collect(),
            design,
            store,
        }
    }

    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The grammars whose runs will all fail, because they cannot be loaded or changed as asked.
    pub fn unusable_grammars(&self) -> impl Iterator<Item = &str> {
        let grammars = self.design.grammars.iter().zip(&self.grammars);
        grammars.filter_map(|(name, loaded)| loaded.is_err().then_some(name.as_str()))
    }

    /// The runs of a shard, costliest first. They are dealt out in that order, to even the load.
    pub fn share(&self, shard: Shard) -> Vec<&Cell> {
        let mut batches = batches(&self.cells);
        batches.sort_by(|a, b| b[0].cost().total_cmp(&a[0].cost()));
        let dealt = batches.into_iter().skip(shard.index - 1);
        dealt.step_by(shard.count).flatten().collect()
    }

    /// The stored result of a run, if it was made from the grammar as it is now.
    pub fn finished(&self, cell: &Cell) -> Option<Finished> {
        self.store.read(self.key(cell).ok()?)
    }

    /// The grammars for which some of these runs have results from an earlier version of the file.
    pub fn changed_grammars<'a>(&self, cells: &[&'a Cell]) -> Vec<&'a str> {
        let stored = self.store.keys();
        let is_outdated = |cell: &Cell| {
            self.key(cell)
                .is_ok_and(|key| key.has_other_version(&stored))
        };
        let outdated = cells.iter().filter(|cell| is_outdated(cell));
        let mut names: Vec<_> = outdated
            .map(|cell| cell.condition.grammar.as_str())
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Makes and stores these runs in parallel, and calls `progress` after each.
    ///
    /// A run that fails is returned and the rest go on. Only a failure to store stops the sweep.
    pub fn run(&self, cells: &[&Cell], progress: impl Fn() + Sync) -> io::Result<Vec<Failure>> {
        let batches = batches(cells.iter().copied());
        let attempts = batches
            .iter()
            .enumerate()
            .par_bridge()
            .map(|(index, batch)| {
                let failures = self.make(batch)?;
                batch.iter().for_each(|_| progress());
                Ok((index, failures))
            });
        let mut failures: Vec<_> = attempts.collect::<io::Result<_>>()?;
        failures.sort_by_key(|failures| failures.0);
        Ok(failures.into_iter().flat_map(|it| it.1).collect())
    }

    /// Every stored result, in the order of the design.
    pub fn results(&self) -> Vec<Finished> {
        self.cells
            .iter()
            .filter_map(|cell| self.finished(cell))
            .collect()
    }

    fn grammar(&self, cell: &Cell) -> Result<&(Source, u64), String> {
        let mut grammars = self.design.grammars.iter().zip(&self.grammars);
        let found = grammars.find(|(name, _)| **name == cell.condition.grammar);
        found
            .ok_or("the grammar is not in the design")?
            .1
            .as_ref()
            .map_err(String::clone)
    }

    fn key(&self, cell: &Cell) -> Result<store::Key, String> {
        let Design {
            factor,
            families,
            label,
            ..
        } = &self.design;
        Ok(store::Key::new(
            &(cell, factor, families, label),
            self.grammar(cell)?.1,
        ))
    }

    /// Stores the results of a batch, or returns a failure for each of its runs.
    fn make(&self, batch: &[&Cell]) -> io::Result<Vec<Failure>> {
        let attempt = panic::catch_unwind(AssertUnwindSafe(|| self.attempt(batch)));
        match attempt.unwrap_or_else(|_| Err("the run panicked".to_owned())) {
            Ok(results) => {
                for (key, finished) in results {
                    self.store.write(key, &finished)?;
                }
                Ok(Vec::new())
            }
            Err(error) => {
                let failure = |&cell: &&Cell| Failure {
                    cell: cell.clone(),
                    error: error.clone(),
                };
                Ok(batch.iter().map(failure).collect())
            }
        }
    }

    fn attempt(&self, batch: &[&Cell]) -> Result<Vec<(store::Key, Finished)>, String> {
        let first = batch[0];
        let changes = self.design.changes_under(&first.condition);
        let changed = Experiment::changed(&self.grammar(first)?.0, &changes);
        let changed = changed.map_err(|error| match first.condition.weight {
            Some(weight) => format!("at weight {weight}: {error}"),
            None => error.to_string(),
        })?;
        let experiment = Experiment {
            text: Text::Sampled(vec![first.size]),
            seeds: vec![first.seed],
            learners: batch.iter().map(|cell| cell.learner).collect(),
            budgets: vec![first.budget.unwrap_or(1.0)],
            families: self.design.families.clone(),
            factor: self.design.factor,
            ..changed
        };
        let outcome = experiment.run(&()).map_err(|error| error.to_string())?;
        let results = batch.iter().zip(outcome.totals()).map(|(cell, total)| {
            let finished = Finished {
                condition: cell.condition.clone(),
                replicate: cell.replicate,
                total: total.clone(),
            };
            Ok((self.key(cell)?, finished))
        });
        results.collect()
    }
}

/// A hash of all that a grammar's runs take from its file and from the options.
fn grammar_fingerprint(design: &Design, written: &Source) -> Result<u64, ChangeError> {
    let heard = design.changes.apply(written.clone())?;
    // New weights are set in the grammar as written, which also still says what is grammatical.
    let is_reweighted = design.label.is_some() || !design.changes.shares.is_empty();
    Ok(
        if is_reweighted && heard.languages() != written.languages() {
            store::fingerprint(&(heard, written))
        } else {
            store::fingerprint(&heard)
        },
    )
}
