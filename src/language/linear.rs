//! Equations x = b + M x with no negative number in M, solved one cycle of the graph at a time.

use super::closure::{Closure, Edge};
use super::components::Components;
use super::lists::Lists;

/// A cycle whose weight is this close to 1 counts as having weight 1: its sum diverges.
pub(crate) const CRITICAL_MARGIN: f64 = 1e-12;
/// Larger systems are tried by iteration before elimination, whose cost is cubic.
const SMALL_SYSTEM: usize = 128;

/// The least solution for constants b ≥ 0, infinite wherever its series diverges.
pub(crate) fn solve(terms: &[Edge], mut values: Vec<f64>) -> Vec<f64> {
    let terms = terms.iter().filter(|term| term.2 > 0.0);
    let components = Components::new(values.len(), terms.clone().map(|term| (term.0, term.1)));
    let by_component = Lists::new(
        components.count(),
        terms.map(|&term| (components.of(term.0), term)),
    );
    let (mut inner, mut local) = (Vec::new(), Vec::new());
    for component in 0..components.count() {
        inner.clear();
        for &(row, column, value) in &by_component[component] {
            if components.of(column) == component {
                inner.push((components.place(row), components.place(column), value));
            } else {
                values[row] += value * values[column];
            }
        }
        local.clear();
        local.extend(components.members(component).map(|node| values[node]));
        if inner.is_empty() || local.iter().all(|&value| value == 0.0) {
            continue;
        }
        let finite = !local.contains(&f64::INFINITY)
            && converges(local.len(), &inner, 1.0 + CRITICAL_MARGIN)
            && solve_connected(&inner, &mut local);
        if !finite {
            local.fill(f64::INFINITY);
        }
        for (node, &value) in components.members(component).zip(&local) {
            values[node] = value;
        }
    }
    values
}

/// Turns b into x for one component, or fails if the series diverges.
pub(crate) fn solve_connected(terms: &[Edge], values: &mut [f64]) -> bool {
    if let [value] = values {
        let departing = 1.0 - terms.iter().map(|term| term.2).sum::<f64>();
        *value /= departing;
        return departing > 0.0;
    }
    if values.len() > SMALL_SYSTEM
        && let Some(converged) = iterate(terms, values)
    {
        return converged;
    }
    let closure = Closure::new(values.len(), terms);
    closure.map(|closure| closure.pull(values)).is_some()
}

/// Whether the series of one component converges when M is multiplied by `scale`.
pub(crate) fn converges(size: usize, terms: &[Edge], scale: f64) -> bool {
    let scaled: Vec<_> = terms
        .iter()
        .map(|&(row, column, value)| (row, column, value * scale))
        .collect();
    solve_connected(&scaled, &mut vec![1.0; size])
}

/// Sums the series, unless that would cost more than elimination. Says whether it converges.
fn iterate(terms: &[Edge], values: &mut [f64]) -> Option<bool> {
    let size = values.len();
    let rows = Lists::new(size, terms.iter().map(|term| (term.0, (term.1, term.2))));
    let mut solution = values.to_vec();
    // Elimination passes along chains for nothing, so only the branching costs it.
    let branching = size.min(2 * terms.len().saturating_sub(size));
    for _ in 0..branching.saturating_pow(3) / 16 / (terms.len() + size) {
        let mut settled = true;
        for row in 0..size {
            let inflow = rows[row]
                .iter()
                .map(|&(column, value)| value * solution[column]);
            let value = values[row] + inflow.sum::<f64>();
            if value.abs() > 1e100 {
                return Some(false);
            }
            settled &= (value - solution[row]).abs() <= f64::EPSILON * value.abs();
            solution[row] = value;
        }
        if settled {
            values.copy_from_slice(&solution);
            return Some(true);
        }
    }
    None
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter()
        .zip(right)
        .map(|(left, right)| left * right)
        .sum()
}

/// Scales finite weights to sum to 1, unless all are zero.
pub(crate) fn normalize(weights: &mut [f64]) {
    let total: f64 = weights.iter().sum();
    // Leaving normalized weights alone lets a saved language load exactly as it was.
    if total == 0.0 || (total - 1.0).abs() <= f64::EPSILON * weights.len() as f64 {
        return;
    }
    for weight in weights.iter_mut().filter(|weight| **weight > 0.0) {
        *weight = (*weight / total.min(f64::MAX)).max(f64::MIN_POSITIVE);
    }
    if total.is_infinite() {
        normalize(weights);
    }
}
