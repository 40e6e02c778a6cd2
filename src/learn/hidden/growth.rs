//! Making the automaton larger: splitting states, and letting states read more words.

use pulp::Scalar;
use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::counts::{Arc, BEGIN, Counts, END, MOST_STATES, OUTSIDE};
use super::halves::Halves;
use super::network::Network;
use super::training::Text;
use super::trellis::Trellis;
use super::vectors::dot;
use crate::learn::Work;
use crate::learn::contingency::{Cell, Table};
use crate::random::Random;

/// A sentence heard many times is given at most this many sampled paths.
const MOST_PATHS: f32 = 12.0;
/// A new row is tried if one use of it would grow by the first factor in a step, up to a few rows
/// for each word. Up to a share of the present number are tried that would grow by the second.
const SURE_GROWTH: f32 = 1.8;
const LEAST_GROWTH: f32 = 1.02;
const NEEDED_READERS: usize = 4;
const NEW_ROW_SHARE: f64 = 0.25;
/// The bits that a split must promise. It usually gains several times more once it is fitted.
const LEAST_PROMISE: f64 = 10.0;
/// Each half of a split keeps at least this share of every arc, so that it can be won back.
const LEAST_SHARE: f32 = 0.03;

/// What one reading of the text shows to be missing from a network.
pub struct Survey<'a> {
    network: &'a Network,
    visits: Vec<f32>,
    /// For each state, how often sampled paths entered by a row and left by a row and target.
    passages: Vec<FxHashMap<(u32, u32), f32>>,
    /// For each label and state, the expected count of a row that is given one use.
    growth: Vec<f32>,
}

/// A way to divide a state in two.
struct Split {
    state: usize,
    /// The bits that it gains on the sampled paths, beyond what chance would give.
    promise: f64,
    /// The new half's share of each row that enters, and of each row and target that leave.
    entering: FxHashMap<usize, f32>,
    leaving: FxHashMap<usize, f32>,
}

impl<'a> Survey<'a> {
    pub fn new(
        network: &'a Network,
        counts: &Counts,
        text: &Text,
        work: &mut Work,
        random: &mut Random,
    ) -> Survey<'a> {
        let mut survey = Survey {
            network,
            visits: counts.visits(),
            passages: vec![FxHashMap::default(); network.states],
            growth: vec![0.0; text.labels() * network.states],
        };
        let (mut trellis, mut gradient) = (Trellis::default(), vec![0.0; network.weights.len()]);
        work.spend(text.step_work(network) + text.length() * network.width as f64);
        for (labels, times) in &text.sentences {
            trellis.fill(network, labels, *times, &mut gradient);
            survey.measure_growth(&trellis, labels, *times);
            let paths = times.min(MOST_PATHS);
            for _ in 0..paths as usize {
                survey.sample_path(&trellis, labels, times / paths, random);
                work.spend(labels.len() as f64 * (50.0 + network.width as f64));
            }
        }
        survey
    }

    fn measure_growth(&mut self, trellis: &Trellis, labels: &[u32], times: f32) {
        let Network { width, states, .. } = *self.network;
        for (place, &label) in labels.iter().enumerate() {
            let after = &trellis.backward[(place + 1) * width..][..width];
            let onward = dot(Scalar, self.network.usual_targets(label as usize), after)
                * trellis.scales[place];
            let growth = &mut self.growth[label as usize * states..][..states];
            let masses = trellis.forward[place * width..].iter().zip(&self.visits);
            for (growth, (mass, visits)) in growth.iter_mut().zip(masses) {
                *growth += times * mass * onward / (mass * onward + visits + 1.0);
            }
        }
    }

    /// Follows a path drawn from the posterior, as far as it keeps to the network's rows.
    fn sample_path(&mut self, trellis: &Trellis, labels: &[u32], times: f32, random: &mut Random) {
        let network = self.network;
        let (mut state, mut entrance) = (OUTSIDE, 0);
        for (place, &label) in labels.iter().enumerate() {
            let rows = network.rows_of(label as usize);
            let Ok(found) = network.rows[rows.clone()].binary_search_by_key(&state, |row| row.1)
            else {
                return;
            };
            let row = rows.start + found;
            let after = &trellis.backward[(place + 1) * network.width..][..network.width];
            let mut point = random.random::<f32>() * dot(Scalar, network.row(row), after);
            let passed = |(weight, value): (&f32, &f32)| {
                point -= weight * value;
                point < 0.0
            };
            let Some(target) = network.row(row).iter().zip(after).position(passed) else {
                return;
            };
            let exit = (row * network.width + target) as u32;
            *self.passages[state].entry((entrance, exit)).or_default() += times;
            (state, entrance) = (target, row as u32);
        }
    }

    /// Adds the rows that would grow fastest.
    pub fn add_rows(&self, counts: &mut Counts) {
        let states = self.network.states;
        let cells = self
            .growth
            .iter()
            .enumerate()
            .filter(|cell| *cell.1 > LEAST_GROWTH / 2.0);
        let mut rows: Vec<(f32, usize, usize)> = cells
            .map(|(cell, &growth)| (growth, cell / states, cell % states))
            .collect();
        rows.retain(|&(_, label, from)| {
            label != BEGIN
                && from != OUTSIDE
                && self.network.rows.binary_search(&(label, from)).is_err()
        });
        // A use that nothing else explains counts as 1 at most, however badly it is needed.
        let unread = |label| self.network.rows_of(label).is_empty();
        rows.retain(|&(growth, label, _)| growth > LEAST_GROWTH || unread(label));
        rows.sort_by(|left, right| right.0.total_cmp(&left.0));
        let allowed = (self.network.rows.len() as f64 * NEW_ROW_SHARE) as usize + 4;
        let mut readers = vec![0; self.growth.len() / states];
        for (rank, (growth, label, from)) in rows.into_iter().enumerate() {
            let needed = (growth > SURE_GROWTH || unread(label)) && readers[label] < NEEDED_READERS;
            if rank < allowed || needed {
                readers[label] += 1;
                let targets = self.network.usual_targets(label).iter().enumerate();
                let arcs = targets.filter(|target| *target.1 > 0.0);
                counts.arcs.extend(arcs.map(|(to, share)| Arc {
                    label,
                    from,
                    to,
                    count: growth * share,
                }));
            }
        }
    }

    /// Splits the states that promise enough, and at least `fewest` of them.
    pub fn split_states(
        &self,
        counts: &mut Counts,
        fewest: usize,
        work: &mut Work,
        random: &mut Random,
    ) {
        let states = self.network.states;
        let mut splits: Vec<Split> = (OUTSIDE + 1..states)
            .map(|state| self.best_split(state, work, random))
            .collect();
        splits.sort_by(|left, right| right.promise.total_cmp(&left.promise));
        let promising = splits.partition_point(|split| split.promise > LEAST_PROMISE);
        splits.truncate(
            promising
                .clamp(fewest, fewest.max(1 + states / 3))
                .min(MOST_STATES - states),
        );
        let mut halves: Vec<Option<(usize, &Split)>> = vec![None; states];
        for split in &splits {
            halves[split.state] = Some((counts.states(), split));
            counts.tied.push(counts.tied[split.state]);
        }
        for arc in std::mem::take(&mut counts.arcs) {
            let row = self.network.rows.binary_search(&(arc.label, arc.from)).ok();
            let exit = row.map(|row| row * self.network.width + arc.to);
            let sources = divide(
                arc.from,
                halves[arc.from]
                    .map(|half| (half.0, exit.and_then(|exit| half.1.leaving.get(&exit)))),
            );
            let targets = divide(
                arc.to,
                halves[arc.to].map(|half| (half.0, row.and_then(|row| half.1.entering.get(&row)))),
            );
            counts.arcs.extend(copies(arc, sources, targets));
        }
        counts.condense();
    }

    /// Fits a mixture of two states to the ways in which paths entered and left one.
    fn best_split(&self, state: usize, work: &mut Work, random: &mut Random) -> Split {
        let passages = self.passages[state].iter();
        let cells = passages.map(|(&(row, column), &count)| Cell {
            row: row as usize,
            column: column as usize,
            count: count.into(),
        });
        let table = Table::new(cells.collect());
        let halves = Halves::fit(&table, work, random);
        let rows = table.row_keys.iter().zip(&halves.row_shares);
        let columns = table.column_keys.iter().zip(halves.column_shares());
        Split {
            state,
            promise: halves.promise(),
            entering: rows.map(|(&row, &share)| (row, share as f32)).collect(),
            leaving: columns.map(|(&exit, share)| (exit, share as f32)).collect(),
        }
    }
}

/// Ties every state, first splitting some whose words and targets depend on each other.
///
/// A state that is not tied can do the work of several that are, and then no other move parts them.
pub fn untangle(counts: &mut Counts, work: &mut Work, random: &mut Random) {
    let mut states: Vec<usize> = (OUTSIDE + 1..counts.states())
        .filter(|&state| !counts.tied[state])
        .collect();
    states.shuffle(random);
    let most_states = (counts.states() * 4 / 3 + 1).min(MOST_STATES);
    for state in states {
        let leaves = |arc: &Arc| arc.from == state && arc.label > END && arc.count > 0.0;
        let cells = counts.arcs.iter().filter(|arc| leaves(arc));
        let table = Table::new(
            cells
                .map(|arc| Cell {
                    row: arc.label,
                    column: arc.to,
                    count: arc.count.into(),
                })
                .collect(),
        );
        let halves = Halves::fit(&table, work, random);
        if counts.states() == most_states || halves.promise() < LEAST_PROMISE {
            continue;
        }
        let (half, overall) = (counts.states(), halves.share() as f32);
        counts.tied.push(true);
        for arc in std::mem::take(&mut counts.arcs) {
            let leaving = table.cell(arc.label, arc.to).filter(|_| leaves(&arc));
            let leaving = leaving.map_or(overall, |cell| halves.share_of(cell) as f32);
            let sources = divide(
                arc.from,
                (arc.from == state).then_some((half, Some(&leaving))),
            );
            let targets = divide(arc.to, (arc.to == state).then_some((half, Some(&overall))));
            counts.arcs.extend(copies(arc, sources, targets));
        }
        counts.condense();
    }
    counts.tied.fill(true);
}

/// An arc shared out among sources and targets.
fn copies(
    arc: Arc,
    sources: impl Iterator<Item = (usize, f32)>,
    targets: impl Iterator<Item = (usize, f32)> + Clone,
) -> impl Iterator<Item = Arc> {
    sources.flat_map(move |(from, leaving)| {
        let copy = move |(to, entering)| Arc {
            from,
            to,
            count: arc.count * leaving * entering,
            ..arc
        };
        targets.clone().map(copy)
    })
}

/// The states that stand for `state`, with their shares, given its new half and that one's share.
fn divide(
    state: usize,
    half: Option<(usize, Option<&f32>)>,
) -> impl Iterator<Item = (usize, f32)> + Clone + use<> {
    let half = half.map(|(half, share)| {
        (
            half,
            share.unwrap_or(&0.5).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE),
        )
    });
    std::iter::once((state, 1.0 - half.map_or(0.0, |half| half.1))).chain(half)
}
