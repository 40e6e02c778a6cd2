//! Sums over all paths of a weighted graph, cycles included.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{AddAssign, Mul, Range};

use super::components::Components;

/// An edge: its source, its target and its weight, which is not negative.
pub type Edge = (usize, usize, f64);

/// The matrix (I − A)⁻¹ = I + A + A² + … of a graph A, in sparse factors.
///
/// Only cycles need elimination, so a graph without them costs one operation an edge.
#[derive(Clone, Debug, Default)]
pub struct Closure {
    operations: Vec<Operation>,
    shares: Vec<(u32, f64)>,
}

/// Scales a node's value, then adds shares of it to other nodes.
#[derive(Clone, Debug)]
struct Operation {
    node: usize,
    scale: f64,
    shares: Range<usize>,
}

/// What elimination leaves of one row, with columns numbered within the component.
#[derive(Default)]
struct Factor {
    earlier: Vec<(usize, f64)>,
    later: Vec<(usize, f64)>,
    scale: f64,
    leak: f64,
}

impl Closure {
    /// The closure of a graph on `nodes` nodes, or `None` if the sum diverges.
    pub fn new(nodes: usize, edges: &[Edge]) -> Option<Closure> {
        Closure::factor(nodes, edges, None)
    }

    /// The closure of a Markov chain that leaves each node for good with probability `leaks[node]`.
    ///
    /// Knowing the leaks avoids every subtraction, so cycles of weight near 1 lose no precision.
    pub fn of_chain(edges: &[Edge], leaks: &[f64]) -> Option<Closure> {
        Closure::factor(leaks.len(), edges, Some(leaks))
    }

    /// Replaces a row vector x by x (I − A)⁻¹: the mass that passes each node.
    pub fn push<M>(&self, row: &mut [M])
    where
        M: Copy + Default + PartialEq + AddAssign + Mul<f64, Output = M>,
    {
        for operation in &self.operations {
            if row[operation.node] == M::default() {
                continue;
            }
            let mass = row[operation.node] * operation.scale;
            row[operation.node] = mass;
            for &(target, share) in &self.shares[operation.shares.clone()] {
                row[target as usize] += mass * share;
            }
        }
    }

    /// Replaces a column vector x by (I − A)⁻¹ x: the value that each node leads to.
    pub fn pull<M>(&self, column: &mut [M])
    where
        M: Copy + AddAssign + Mul<f64, Output = M>,
    {
        for operation in self.operations.iter().rev() {
            let mut value = column[operation.node];
            for &(target, share) in &self.shares[operation.shares.clone()] {
                value += column[target as usize] * share;
            }
            column[operation.node] = value * operation.scale;
        }
    }

    fn factor(nodes: usize, edges: &[Edge], leaks: Option<&[f64]>) -> Option<Closure> {
        let mut closure = Closure::default();
        if edges.is_empty() {
            return Some(closure);
        }
        let mut outgoing = vec![Vec::new(); nodes];
        for &(from, to, weight) in edges {
            outgoing[from].push((to, weight));
        }
        let mut place = vec![None; nodes];
        for members in components(nodes, edges) {
            for (index, &node) in members.iter().enumerate() {
                place[node] = Some(index);
            }
            let factors = eliminate(&members, &outgoing, &place, leaks)?;
            let global = |&(index, share): &(usize, f64)| (members[index], share);
            for (&node, factor) in members.iter().zip(&factors) {
                closure.add(node, factor.scale, factor.later.iter().map(global));
            }
            for (&node, factor) in members.iter().zip(&factors).rev() {
                let leaving = outgoing[node].iter().filter(|edge| place[edge.0].is_none());
                let earlier = factor.earlier.iter().map(global);
                closure.add(node, 1.0, earlier.chain(leaving.copied()));
            }
            for &node in &members {
                place[node] = None;
            }
        }
        Some(closure)
    }

    fn add(&mut self, node: usize, scale: f64, shares: impl Iterator<Item = (usize, f64)>) {
        let start = self.shares.len();
        self.shares
            .extend(shares.map(|(target, share)| (target as u32, share)));
        let shares = start..self.shares.len();
        if scale != 1.0 || !shares.is_empty() {
            self.operations.push(Operation {
                node,
                scale,
                shares,
            });
        }
    }
}

/// Strong components, sources first. Within each, hubs come last, which keeps the factors sparse.
fn components(nodes: usize, edges: &[Edge]) -> Vec<Vec<usize>> {
    let components = Components::new(nodes, edges.iter().map(|edge| (edge.0, edge.1)));
    let mut degrees = vec![(0_usize, 0_usize); nodes];
    for &(from, to, _) in edges {
        degrees[from].0 += 1;
        degrees[to].1 += 1;
    }
    let ordered = (0..components.count()).rev().map(|component| {
        let mut members: Vec<usize> = components.members(component).collect();
        members.sort_by_key(|&node| (degrees[node].0 * degrees[node].1, node));
        members
    });
    ordered.collect()
}

/// Gaussian elimination of one component, a row at a time.
fn eliminate(
    members: &[usize],
    outgoing: &[Vec<(usize, f64)>],
    place: &[Option<usize>],
    leaks: Option<&[f64]>,
) -> Option<Vec<Factor>> {
    let mut factors: Vec<Factor> = Vec::with_capacity(members.len());
    let mut row = SparseRow {
        values: vec![0.0; members.len()],
        columns: BinaryHeap::new(),
    };
    for (index, &node) in members.iter().enumerate() {
        let mut factor = Factor {
            leak: leaks.map_or(0.0, |leaks| leaks[node]),
            ..Factor::default()
        };
        for &(target, weight) in &outgoing[node] {
            match place[target] {
                Some(column) => row.add(column, weight),
                None => factor.leak += weight,
            }
        }
        let mut returning = 0.0;
        while let Some((column, weight)) = row.take_first() {
            if let Some(done) = factors.get(column) {
                let share = weight * done.scale;
                factor.earlier.push((column, share));
                factor.leak += share * done.leak;
                for &(next, onward) in &done.later {
                    row.add(next, share * onward);
                }
            } else if column == index {
                returning = weight;
            } else {
                factor.later.push((column, weight));
            }
        }
        let departing = match leaks {
            Some(_) if returning > 0.0 => {
                factor.leak + factor.later.iter().map(|edge| edge.1).sum::<f64>()
            }
            _ => 1.0 - returning,
        };
        factor.scale = 1.0 / departing;
        if !(factor.scale > 0.0 && factor.scale.is_finite()) {
            return None;
        }
        factors.push(factor);
    }
    Some(factors)
}

/// A row whose entries are taken in column order while later ones are still being added.
struct SparseRow {
    values: Vec<f64>,
    columns: BinaryHeap<Reverse<usize>>,
}

impl SparseRow {
    fn add(&mut self, column: usize, weight: f64) {
        if self.values[column] == 0.0 && weight > 0.0 {
            self.columns.push(Reverse(column));
        }
        self.values[column] += weight;
    }

    fn take_first(&mut self) -> Option<(usize, f64)> {
        let Reverse(column) = self.columns.pop()?;
        Some((column, std::mem::take(&mut self.values[column])))
    }
}
