//! Earley's algorithm with Stolcke's closures for left recursion and unary cycles.
//!
//! It is written once for any [`Arithmetic`]: numbers give next-word probabilities, and the nodes
//! of a parse forest give rule counts. A column never changes once built, so forks share them.

use std::borrow::Borrow;
use std::mem::replace;

use super::cycle::close;
use super::network::{Network, Role, Step};
use super::scratch::{Scratch, Span};
use crate::text::Word;

/// What a chart holds, and how it sums products of two values and a parameter.
pub(super) trait Arithmetic {
    type Value: Copy + PartialEq;
    const ZERO: Self::Value;
    const ONE: Self::Value;

    /// Adds a product to the weight of a span.
    fn add(
        &mut self,
        sum: &mut Self::Value,
        left: Self::Value,
        parameter: usize,
        right: Self::Value,
    );

    /// Adds a product to the weight of a prediction.
    fn predict(
        &mut self,
        sum: &mut Self::Value,
        left: Self::Value,
        parameter: usize,
        right: Self::Value,
    );

    /// Sees each finished sum.
    fn inspect(&mut self, _sum: Self::Value) {}
}

/// A rule begun at column `origin`, with the inside weight of what it has read.
#[derive(Clone, Copy)]
pub(super) struct Item<V> {
    pub state: u32,
    pub origin: u32,
    pub inside: V,
}

/// An item that will take `step` when a nonterminal is found.
#[derive(Clone, Copy)]
pub(super) struct Waiting<V> {
    pub wanted: u32,
    pub step: Step,
    pub origin: u32,
    /// The previous one that waits for the same nonterminal.
    previous: u32,
    pub inside: V,
}

const NONE: u32 = u32::MAX;
const MOST_UNGROUPED: usize = 256;

/// What is known after a prefix.
pub(super) struct Column<V> {
    /// By nonterminal, the weight of its beginning here.
    pub predicted: Vec<V>,
    /// By nonterminal, the last entry of `waiting` that waits for it.
    last_waiting: Vec<u32>,
    pub waiting: Vec<Waiting<V>>,
    /// The items that can read a word.
    pub scanning: Vec<Item<V>>,
    /// The weight of the prefix as a whole sentence, if it is not empty.
    pub whole: Option<V>,
}

impl<V> Default for Column<V> {
    fn default() -> Self {
        Column {
            predicted: Vec::new(),
            last_waiting: Vec::new(),
            waiting: Vec::new(),
            scanning: Vec::new(),
            whole: None,
        }
    }
}

impl<V: Copy> Column<V> {
    /// It goes by lengths, since capacities depend on what the thread has parsed before.
    pub fn bytes(&self) -> usize {
        let waiting = match self.waiting.len() {
            grouped @ MOST_UNGROUPED.. => grouped,
            few => few.next_power_of_two(),
        };
        size_of::<Self>()
            + size_of_val(&self.predicted[..])
            + size_of_val(&self.last_waiting[..])
            + waiting * size_of::<Waiting<V>>()
            + self.scanning.len().next_power_of_two() * size_of::<Item<V>>()
    }

    /// Puts those that wait for one nonterminal side by side, if they are too many for the cache.
    fn group_waiting(&mut self) {
        if self.waiting.len() < MOST_UNGROUPED {
            return;
        }
        let mut grouped = Vec::with_capacity(self.waiting.len());
        for last in &mut self.last_waiting {
            let mut next = replace(last, NONE);
            while let Some(&waiting) = self.waiting.get(next as usize) {
                let previous = replace(last, grouped.len() as u32);
                grouped.push(Waiting {
                    previous,
                    ..waiting
                });
                next = waiting.previous;
            }
        }
        self.waiting = grouped;
    }
}

/// Builds the column that follows `columns`.
pub(super) struct Builder<'a, A: Arithmetic, C> {
    pub network: &'a Network,
    pub arithmetic: &'a mut A,
    pub scratch: &'a mut Scratch<A::Value>,
    pub columns: &'a [C],
    pub column: &'a mut Column<A::Value>,
}

impl<'a, A: Arithmetic, C: Borrow<Column<A::Value>>> Builder<'a, A, C> {
    /// Builds the column before any word.
    pub fn start(mut self) {
        self.clear();
        self.column.predicted[0] = A::ONE;
        self.scratch
            .predictions
            .insert(self.network.corner.components.rank(0));
        self.predict();
    }

    /// Builds the column after `word`, whose own weight is `weight`.
    pub fn read(mut self, word: Word, weight: A::Value) {
        self.clear();
        scans::<A, C>(self.network, self.columns, word, |origin, step, inside| {
            let place = self.scratch.place(origin, self.network, A::ZERO);
            self.take_step(place, step, inside, weight);
        });
        while let Some((origin, place)) = self.scratch.shortest() {
            self.close_span(origin, place);
            self.scratch.release(place);
        }
        self.column.group_waiting();
        self.predict();
    }

    #[inline]
    fn clear(&mut self) {
        let (column, network) = (&mut *self.column, self.network);
        self.scratch.reserve(network, self.columns.len());
        column.predicted.clear();
        column.predicted.resize(network.nonterminals, A::ZERO);
        column.last_waiting.clear();
        column.last_waiting.resize(network.nonterminals, NONE);
        column.waiting.clear();
        column.scanning.clear();
        column.whole = None;
    }

    /// Finds all that spans the words from `origin` to here. Shorter spans are done.
    #[inline(always)]
    fn close_span(&mut self, origin: usize, place: usize) {
        let unary = &self.network.unary;
        while let Some(rank) = self.scratch.spans[place].ranks.pop() {
            let found = unary.components.node(rank);
            let Some(cycle) = unary.cycle(found) else {
                self.complete(origin, place, found, false);
                continue;
            };
            let Span {
                complete, ranks, ..
            } = &mut self.scratch.spans[place];
            close(
                unary,
                cycle,
                complete,
                &mut self.scratch.entering,
                ranks,
                A::ZERO,
                |sum, value, parameter| {
                    self.arithmetic.add(sum, A::ONE, parameter, value);
                },
            );
            for rank in cycle.ranks.clone() {
                self.complete(origin, place, unary.components.node(rank), true);
            }
        }
        while let Some(state) = self.scratch.spans[place].live_states.pop() {
            let inside = replace(
                &mut self.scratch.spans[place].items[state as usize],
                A::ZERO,
            );
            self.keep(Item {
                state,
                origin: origin as u32,
                inside,
            });
        }
    }

    #[inline(always)]
    fn take_step(&mut self, place: usize, step: Step, left: A::Value, right: A::Value) {
        let span = &mut self.scratch.spans[place];
        if step.continues {
            let item = &mut span.items[step.target as usize];
            if *item == A::ZERO {
                span.live_states.push(step.target);
            }
            self.arithmetic
                .add(item, left, Role::Advance.of(step.id as usize), right);
        }
        if step.finishes {
            let parent = &mut span.complete[step.left as usize];
            if *parent == A::ZERO {
                span.ranks
                    .insert(self.network.unary.components.rank(step.left as usize));
            }
            self.arithmetic
                .add(parent, left, Role::Finish.of(step.id as usize), right);
        }
    }

    /// Hands a finished constituent to the rules that it begins and the items that wait for it.
    #[inline(always)]
    fn complete(&mut self, origin: usize, place: usize, found: usize, in_cycle: bool) {
        let (network, columns) = (self.network, self.columns);
        let start: &Column<_> = columns[origin].borrow();
        let inside = replace(&mut self.scratch.spans[place].complete[found], A::ZERO);
        self.arithmetic.inspect(inside);
        if origin == 0 && found == 0 {
            self.column.whole = Some(inside);
        }
        for &step in &network.phrase_openings[found] {
            let parent = step.left as usize;
            if start.predicted[parent] != A::ZERO {
                let components = &network.unary.components;
                let summed_already = in_cycle && components.of(parent) == components.of(found);
                let finishes = step.finishes && !summed_already;
                self.take_step(place, Step { finishes, ..step }, A::ONE, inside);
            }
        }
        let mut next = start.last_waiting[found];
        while let Some(waiting) = start.waiting.get(next as usize) {
            let place = self
                .scratch
                .place(waiting.origin as usize, network, A::ZERO);
            self.take_step(place, waiting.step, waiting.inside, inside);
            next = waiting.previous;
        }
    }

    /// Files an item in the new column, and predicts the nonterminals that it can read.
    #[inline(always)]
    fn keep(&mut self, item: Item<A::Value>) {
        let Item {
            state,
            origin,
            inside,
        } = item;
        self.arithmetic.inspect(inside);
        if !self.network.word_steps[state as usize].is_empty() {
            self.column.scanning.push(item);
        }
        for &step in &self.network.phrase_steps[state as usize] {
            let wanted = step.symbol as usize;
            let outside = self.columns[origin as usize].borrow().predicted[step.left as usize];
            let parameter = Role::Predict.of(step.id as usize);
            self.arithmetic.predict(
                &mut self.column.predicted[wanted],
                outside,
                parameter,
                inside,
            );
            let previous = replace(
                &mut self.column.last_waiting[wanted],
                self.column.waiting.len() as u32,
            );
            let mut waiting = Waiting {
                wanted: step.symbol,
                step,
                origin,
                previous,
                inside,
            };
            if !step.continues {
                self.shorten(&mut waiting);
            }
            self.column.waiting.push(waiting);
        }
    }

    /// Leo's shortcut, which makes right recursion linear. If finishing this rule could serve only
    /// one other, the item stands in for that one, as a tail call returns to its caller's caller.
    fn shorten(&mut self, waiting: &mut Waiting<A::Value>) {
        let (network, columns) = (self.network, self.columns);
        let start: &Column<_> = columns[waiting.origin as usize].borrow();
        loop {
            let left = waiting.step.left as usize;
            let is_sentence = waiting.origin == 0 && left == 0;
            if waiting.step.continues || is_sentence || network.unary.cycle(left).is_some() {
                return;
            }
            let mut openings = network.phrase_openings[left]
                .iter()
                .filter(|step| start.predicted[step.left as usize] != A::ZERO);
            let caller = start.waiting.get(start.last_waiting[left] as usize);
            let (step, origin, before) = match (caller, openings.next()) {
                (Some(caller), None) if caller.previous == NONE => {
                    (caller.step, caller.origin, caller.inside)
                }
                (None, Some(&step)) if openings.next().is_none() => (step, waiting.origin, A::ONE),
                _ => return,
            };
            let mut inside = A::ZERO;
            self.arithmetic.add(
                &mut inside,
                before,
                Role::Finish.of(waiting.step.id as usize),
                waiting.inside,
            );
            self.arithmetic.inspect(inside);
            *waiting = Waiting {
                step,
                origin,
                inside,
                ..*waiting
            };
            if caller.is_some() {
                return;
            }
        }
    }

    /// Spreads the predictions down to all that the predicted nonterminals can begin with.
    fn predict(&mut self) {
        let (corner, arithmetic) = (&self.network.corner, &mut *self.arithmetic);
        let Scratch {
            entering,
            predictions: ranks,
            ..
        } = &mut *self.scratch;
        let predicted = &mut self.column.predicted[..];
        for waiting in self
            .column
            .waiting
            .iter()
            .filter(|waiting| waiting.previous == NONE)
        {
            let wanted = waiting.wanted as usize;
            arithmetic.inspect(predicted[wanted]);
            ranks.insert(corner.components.rank(wanted));
        }
        while let Some(rank) = ranks.pop() {
            let mut settled = rank..rank + 1;
            if let Some(cycle) = corner.cycle(corner.components.node(rank)) {
                close(
                    corner,
                    cycle,
                    predicted,
                    entering,
                    ranks,
                    A::ZERO,
                    |sum, value, parameter| {
                        arithmetic.predict(sum, A::ONE, parameter, value);
                    },
                );
                settled = cycle.ranks.clone();
            }
            for parent in settled.map(|rank| corner.components.node(rank)) {
                let weight = predicted[parent];
                arithmetic.inspect(weight);
                for edge in &corner.exits[parent] {
                    arithmetic.predict(&mut predicted[edge.to], A::ONE, edge.parameter, weight);
                    ranks.insert(corner.components.rank(edge.to));
                }
            }
        }
    }
}

/// Visits each step that can read `word` next, with its origin and the inside weight before it.
#[inline(always)]
pub(super) fn scans<A: Arithmetic, C: Borrow<Column<A::Value>>>(
    network: &Network,
    columns: &[C],
    word: Word,
    mut visit: impl FnMut(usize, Step, A::Value),
) {
    let here = columns.len() - 1;
    let column: &Column<_> = columns[here].borrow();
    for item in &column.scanning {
        for &step in network.steps_reading(item.state as usize, word) {
            visit(item.origin as usize, step, item.inside);
        }
    }
    for &step in &network.word_openings[word.index()] {
        if column.predicted[step.left as usize] != A::ZERO {
            visit(here, step, A::ONE);
        }
    }
}
