//! The least solution of equations x = f(x), where f is a polynomial with no negative coefficient.

use std::ops::Range;

use crate::language::closure::Edge;
use crate::language::components::Components;
use crate::language::linear::solve_connected;
use crate::language::wide::{Weight, Wide};

/// Newton's method gains at least a bit a round once it is close, so this is ample for a float.
const MOST_ROUNDS: usize = 200;

/// Equations that are written out in order, each a term at a time, each of those a factor at a time.
///
/// An unknown whose series diverges gets 0. In a chart such an unknown leads to no word.
#[derive(Default)]
pub(super) struct Equations {
    factors: Vec<usize>,
    /// A coefficient, and a stretch of `factors`.
    terms: Vec<(Wide, Range<usize>)>,
    /// Stretches of `terms`.
    equations: Vec<Range<usize>>,
    values: Vec<Wide>,
}

/// A term in the unknowns of one cycle: its equation, its coefficient and its factors.
type Term = (usize, f64, Vec<usize>);

impl Equations {
    pub fn add_factor(&mut self, unknown: usize) {
        self.factors.push(unknown);
    }

    pub fn end_term(&mut self, coefficient: Wide) {
        let start = self.terms.last().map_or(0, |(_, factors)| factors.end);
        self.terms.push((coefficient, start..self.factors.len()));
    }

    pub fn end_equation(&mut self) {
        let start = self.equations.last().map_or(0, |terms| terms.end);
        self.equations.push(start..self.terms.len());
    }

    /// The value of each unknown. The equations are then forgotten.
    pub fn solve(&mut self) -> impl Iterator<Item = Wide> {
        let unknowns = self.equations.len();
        self.values.resize(unknowns, Wide::ZERO);
        // Most charts write their equations in an order in which substitution is enough.
        if !(0..unknowns).all(|unknown| self.substitute(unknown, |other| other < unknown)) {
            self.solve_in_any_order();
        }
        self.factors.clear();
        self.terms.clear();
        self.equations.clear();
        self.values.drain(..)
    }

    fn terms_of(&self, unknown: usize) -> impl Iterator<Item = (Wide, &[usize])> {
        let terms = self.terms[self.equations[unknown].clone()].iter();
        terms.map(|(coefficient, factors)| (*coefficient, &self.factors[factors.clone()]))
    }

    /// Solves one equation, if it has only known factors and its own unknown, linearly.
    fn substitute(&mut self, unknown: usize, is_known: impl Fn(usize) -> bool) -> bool {
        let (mut constant, mut slope) = (Wide::ZERO, 0.0);
        for (mut product, factors) in self.terms_of(unknown) {
            let mut loops = false;
            for &factor in factors {
                if is_known(factor) {
                    product = product * self.values[factor];
                } else if factor != unknown || std::mem::replace(&mut loops, true) {
                    return false;
                }
            }
            match loops {
                true => slope += product.to_f64(),
                false => constant += product,
            }
        }
        self.values[unknown] = match slope {
            0.0 => constant,
            1.0.. => Wide::ZERO,
            _ => constant * (1.0 - slope).recip(),
        };
        true
    }

    fn solve_in_any_order(&mut self) {
        let edges = (0..self.equations.len()).flat_map(|unknown| {
            let factors = self.terms_of(unknown).flat_map(|(_, factors)| factors);
            factors.map(move |&factor| (unknown, factor))
        });
        let components = Components::new(self.equations.len(), edges);
        for cycle in 0..components.count() {
            let is_known = |other| components.of(other) < cycle;
            if !(components.members(cycle)).all(|unknown| self.substitute(unknown, is_known)) {
                self.solve_cycle(&components, cycle);
            }
        }
    }

    /// What a cycle multiplies by covers no words, so only its constants can be too small for a
    /// float, and only if it is linear. Then they can all be scaled alike.
    fn solve_cycle(&mut self, components: &Components, cycle: usize) {
        let mut terms = Vec::new();
        for (row, unknown) in components.members(cycle).enumerate() {
            for (mut coefficient, factors) in self.terms_of(unknown) {
                let mut within = Vec::new();
                for &factor in factors {
                    match components.of(factor) == cycle {
                        true => within.push(components.place(factor)),
                        false => coefficient = coefficient * self.values[factor],
                    }
                }
                terms.push((row, coefficient, within));
            }
        }
        let mut scale = Wide::ZERO;
        for (_, constant, _) in terms.iter().filter(|term| term.2.is_empty()) {
            scale += *constant;
        }
        if scale == Wide::ZERO || terms.iter().any(|term| term.2.len() > 1) {
            scale = Wide::ONE;
        }
        let scaled = terms.into_iter().map(|(row, coefficient, within)| {
            let unit = if within.is_empty() { scale } else { Wide::ONE };
            (row, (coefficient * unit.reciprocal()).to_f64(), within)
        });
        let values = newton(&scaled.collect::<Vec<_>>(), components.members(cycle).len());
        for (unknown, value) in components.members(cycle).zip(values) {
            self.values[unknown] = scale * value;
        }
    }
}

fn newton(terms: &[Term], unknowns: usize) -> Vec<f64> {
    let mut values = vec![0.0; unknowns];
    for _ in 0..MOST_ROUNDS {
        let product = |factors: &[usize]| factors.iter().map(|&at| values[at]).product::<f64>();
        let mut steps: Vec<f64> = values.iter().map(|value| -value).collect();
        let mut slopes: Vec<Edge> = Vec::new();
        for (row, coefficient, factors) in terms {
            steps[*row] += coefficient * product(factors);
            for (place, &factor) in factors.iter().enumerate() {
                let others = product(&factors[..place]) * product(&factors[place + 1..]);
                slopes.push((*row, factor, coefficient * others));
            }
        }
        // Each exact step rises, so a singular or falling one means that rounding has won.
        if !solve_connected(&slopes, &mut steps) {
            break;
        }
        let mut rising = false;
        for (value, step) in values.iter_mut().zip(steps) {
            rising |= step > 1e-14 * *value;
            *value += step.max(0.0);
        }
        if !rising {
            break;
        }
    }
    values
}
