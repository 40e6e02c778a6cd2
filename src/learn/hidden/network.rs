//! A hidden-state automaton laid out for vector instructions.

use std::ops::Range;

use pulp::Scalar;

use super::counts::{Arc, Counts, END, OUTSIDE};
use super::vectors::sum;
use crate::learn::lanes::Aligned;

/// The lengths to which vectors over states are padded.
pub const WIDTHS: [usize; 8] = [16, 32, 48, 64, 80, 96, 128, 192];
/// The probability with which any state reads any word, so that no sentence is impossible.
pub const BACKGROUND: f32 = 1e-7;
/// No weight falls below this, which keeps subnormal numbers, and their slowness, away.
const LEAST_WEIGHT: f32 = 1e-9;
/// Smaller counts are forgotten when the network is taken apart.
const NEGLIGIBLE_COUNT: f32 = 0.02;

/// A row for each state and label that occur together, with a weight for every target. Rows are
/// sparse because few states read any one word, and dense within so that new arcs can grow.
pub struct Network {
    pub states: usize,
    pub width: usize,
    /// The label and state of each row, sorted.
    pub rows: Vec<(usize, usize)>,
    /// P(label, target | state), row after row.
    pub weights: Aligned,
    /// For each label, where it usually leads.
    pub usual: Aligned,
    tied: Vec<bool>,
    first_rows: Vec<usize>,
}

/// How counts become weights.
#[derive(Clone, Copy)]
pub struct Estimator {
    /// Added to every count.
    pub smoothing: f32,
    /// Turns a count c into c² / (c + shrinkage). An arc then dies out if others can do its work
    /// at a loss of about twice this many nats, yet survives on one use that nothing else explains.
    pub shrinkage: f32,
}

impl Network {
    pub fn new(counts: &Counts, labels: usize, estimator: Estimator) -> Network {
        let states = counts.states();
        let width = WIDTHS[WIDTHS.partition_point(|&width| width < states)];
        let arcs = || counts.arcs.iter().filter(|arc| arc.label < labels);
        let mut rows: Vec<(usize, usize)> = arcs().map(|arc| (arc.label, arc.from)).collect();
        rows.dedup();
        rows.sort_unstable();
        rows.dedup();
        let first_rows = (0..=labels).map(|label| rows.partition_point(|row| row.0 < label));
        let mut network = Network {
            first_rows: first_rows.collect(),
            weights: Aligned::zeros(rows.len() * width),
            usual: Aligned::zeros(labels * width),
            tied: counts.tied.clone(),
            states,
            width,
            rows,
        };
        for arc in arcs() {
            let row = network
                .rows
                .partition_point(|&row| row < (arc.label, arc.from));
            network.weights[row * width + arc.to] += arc.count;
            network.usual[arc.label * width + arc.to] += arc.count;
        }
        for (label, usual) in network.usual.chunks_exact_mut(width).enumerate() {
            let targets = &mut usual[targets(label, states)];
            let total: f32 = targets.iter().map(|count| count + 1e-3).sum();
            targets
                .iter_mut()
                .for_each(|count| *count = (*count + 1e-3) / total);
        }
        let weights = network.estimate(network.weights.to_vec(), estimator);
        network.weights.copy_from_slice(&weights);
        network
    }

    /// The rows that read `label`.
    #[inline(always)]
    pub fn rows_of(&self, label: usize) -> Range<usize> {
        self.first_rows[label]..self.first_rows[label + 1]
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.weights[row * self.width..][..self.width]
    }

    pub fn usual_targets(&self, label: usize) -> &[f32] {
        &self.usual[label * self.width..][..self.width]
    }

    /// The weights for counts that are laid out as weights are: the M step.
    pub fn estimate(&self, mut counts: Vec<f32>, estimator: Estimator) -> Vec<f32> {
        let adjust = |count: f32| {
            count * count / (count + estimator.shrinkage + 1e-12) + estimator.smoothing
        };
        let mut shared = vec![0.0; self.states * self.width];
        for (&(label, state), row) in self.rows.iter().zip(counts.chunks_exact(self.width)) {
            if self.tied[state] && label > END {
                let shared = &mut shared[state * self.width..];
                shared
                    .iter_mut()
                    .zip(row)
                    .for_each(|(sum, count)| *sum += count);
            }
        }
        for shared in shared.chunks_exact_mut(self.width) {
            let targets = &mut shared[OUTSIDE + 1..self.states];
            targets.iter_mut().for_each(|count| *count = adjust(*count));
            let total = sum(Scalar, shared);
            shared.iter_mut().for_each(|count| *count /= total);
        }
        for (&(label, state), row) in self.rows.iter().zip(counts.chunks_exact_mut(self.width)) {
            if self.tied[state] && label > END {
                let total = adjust(sum(Scalar, row));
                let shares = &shared[state * self.width..];
                row.iter_mut()
                    .zip(shares)
                    .for_each(|(count, share)| *count = total * share);
            } else {
                let targets = &mut row[targets(label, self.states)];
                targets.iter_mut().for_each(|count| *count = adjust(*count));
            }
        }
        self.normalize(&mut counts);
        counts
    }

    /// Scales each state's weights to a sum of 1.
    pub fn normalize(&self, weights: &mut [f32]) {
        let mut totals = vec![0.0; self.states];
        for (&(_, state), row) in self.rows.iter().zip(weights.chunks_exact(self.width)) {
            totals[state] += sum(Scalar, row);
        }
        for (&(label, state), row) in self.rows.iter().zip(weights.chunks_exact_mut(self.width)) {
            let scale = 1.0 / totals[state];
            for weight in &mut row[targets(label, self.states)] {
                *weight = (*weight * scale).max(LEAST_WEIGHT);
            }
        }
    }

    /// Lists counts that are laid out as weights are.
    pub fn list(&self, counts: &[f32]) -> Counts {
        let mut arcs = Vec::new();
        for (&(label, from), row) in self.rows.iter().zip(counts.chunks_exact(self.width)) {
            let kept = row
                .iter()
                .enumerate()
                .filter(|entry| *entry.1 >= NEGLIGIBLE_COUNT);
            arcs.extend(kept.map(|(to, &count)| Arc {
                label,
                from,
                to,
                count,
            }));
        }
        Counts {
            arcs,
            tied: self.tied.clone(),
        }
    }
}

/// The states to which an arc with this label may lead.
fn targets(label: usize, states: usize) -> Range<usize> {
    if label == END {
        OUTSIDE..OUTSIDE + 1
    } else {
        OUTSIDE + 1..states
    }
}
