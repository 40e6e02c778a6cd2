//! A grammar's rules as the parser walks them, apart from their weights.
//!
//! The right sides of each nonterminal form a trie, whose root is the state with that
//! nonterminal's index. A *step* passes over any symbols that derive nothing and then reads one
//! that derives words, so the parser never meets an empty constituent.

use std::ops::Range;

use super::Symbol;
use super::shape::Shape;
use crate::language::components::Components;
use crate::language::lists::Lists;
use crate::text::Word;

/// For more nonterminals that can all begin with each other, iteration beats a square table.
const LARGEST_CORNER_TABLE: usize = 300;

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub id: u32,
    /// The index of the word or nonterminal that it reads.
    pub symbol: u32,
    /// The left side of its rules.
    pub left: u32,
    pub target: u32,
    /// Whether one of its rules can read more.
    pub continues: bool,
    /// Whether one of its rules can end with it.
    pub finishes: bool,
}

/// One rule's part in a step, which passes over `from..position` and reads `position`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passage {
    pub step: usize,
    pub rule: usize,
    pub from: usize,
    pub position: usize,
    pub finishes: bool,
}

/// The weights that each step has.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// That what it passes over is empty.
    Advance,
    /// That, and that one of its rules is chosen, whose remainder is empty.
    Finish,
    /// That what it passes over is empty and one of its rules is chosen, whatever follows.
    Predict,
}

impl Role {
    pub const COUNT: usize = 3;

    /// The position of this weight of a step in the table of parameters.
    #[inline]
    pub fn of(self, step: usize) -> usize {
        step * Role::COUNT + self as usize
    }
}

#[derive(Debug)]
pub(super) struct Network {
    pub nonterminals: usize,
    pub states: usize,
    pub steps: usize,
    pub parameters: usize,
    pub passages: Vec<Passage>,
    /// By state, sorted by word.
    pub word_steps: Lists<Step>,
    /// By state.
    pub phrase_steps: Lists<Step>,
    /// By word, the steps that read it first in a rule.
    pub word_openings: Lists<Step>,
    /// By nonterminal, the steps that read it first in a rule.
    pub phrase_openings: Lists<Step>,
    /// From a constituent to those that it makes up alone.
    pub unary: Flow,
    /// From a constituent to those that it can begin with.
    pub corner: Flow,
}

impl Network {
    pub fn new(shape: &Shape) -> Network {
        let nonterminals = shape.names.len();
        let Tries {
            mut drafts,
            passages,
            states,
        } = Tries::new(shape);
        drafts.sort_unstable_by_key(|draft| (draft.step.symbol, draft.step.id));
        let reading = |words: bool| drafts.iter().filter(move |draft| draft.reads_word == words);
        let by_state = |words| {
            Lists::new(
                states,
                reading(words).map(|draft| (draft.source, draft.step)),
            )
        };
        let openings = |words| {
            let first = reading(words).filter(move |draft| draft.source < nonterminals);
            first.map(|draft| (draft.step.symbol as usize, draft.step))
        };
        let edge = |from: usize, to: usize, role: Role, step: Step| Edge {
            from,
            to,
            parameter: role.of(step.id as usize),
        };
        let unary = openings(false).filter(|(_, step)| step.finishes);
        let unary = unary.map(|(child, step)| edge(child, step.left as usize, Role::Finish, step));
        let corner = openings(false)
            .map(|(child, step)| edge(step.left as usize, child, Role::Predict, step));
        let mut parameters = drafts.len() * Role::COUNT;
        Network {
            unary: Flow::new(nonterminals, unary, usize::MAX, &mut parameters),
            corner: Flow::new(nonterminals, corner, LARGEST_CORNER_TABLE, &mut parameters),
            word_steps: by_state(true),
            phrase_steps: by_state(false),
            word_openings: Lists::new(shape.vocabulary.size(), openings(true)),
            phrase_openings: Lists::new(nonterminals, openings(false)),
            steps: drafts.len(),
            nonterminals,
            states,
            parameters,
            passages,
        }
    }

    /// The steps from a state that read this word.
    #[inline]
    pub fn steps_reading(&self, state: usize, word: Word) -> impl Iterator<Item = &Step> {
        let (steps, word) = (&self.word_steps[state], word.index() as u32);
        let first = steps.partition_point(|step| step.symbol < word);
        steps[first..]
            .iter()
            .take_while(move |step| step.symbol == word)
    }
}

struct Draft {
    source: usize,
    reads_word: bool,
    step: Step,
}

struct Tries {
    drafts: Vec<Draft>,
    passages: Vec<Passage>,
    states: usize,
}

impl Tries {
    fn new(shape: &Shape) -> Tries {
        let mut order: Vec<_> = (0..shape.rules.len())
            .filter(|&rule| shape.usable[rule])
            .collect();
        order.sort_by_key(|&rule| (shape.rules[rule].left, &shape.rules[rule].right));
        let mut tries = Tries {
            drafts: Vec::with_capacity(2 * order.len()),
            passages: Vec::with_capacity(2 * order.len()),
            states: shape.names.len(),
        };
        // For each symbol of the rule before: the state after it, and the first step that reads it.
        let mut path = Vec::new();
        for (index, &rule) in order.iter().enumerate() {
            let (this, last) = (
                &shape.rules[rule],
                &shape.rules[order[index.saturating_sub(1)]],
            );
            let shared = this
                .right
                .iter()
                .zip(&last.right)
                .take_while(|(a, b)| a == b);
            path.truncate(if this.left == last.left {
                shared.count()
            } else {
                0
            });
            tries.add(shape, rule, &mut path);
        }
        tries.merge_leaves(shape.names.len());
        tries
    }

    /// Renumbers the states so that all from which no step leads are one, which a lexicon needs.
    fn merge_leaves(&mut self, roots: usize) {
        let leaf = roots;
        let mut numbers: Vec<usize> = (0..self.states).map(|state| state.min(leaf)).collect();
        self.states = leaf + 1;
        for draft in self.drafts.iter_mut().filter(|draft| draft.source >= roots) {
            if numbers[draft.source] == leaf {
                numbers[draft.source] = self.states;
                self.states += 1;
            }
            draft.source = numbers[draft.source];
        }
        for draft in &mut self.drafts {
            draft.step.target = numbers[draft.step.target as usize] as u32;
        }
    }

    fn add(&mut self, shape: &Shape, rule: usize, path: &mut Vec<(usize, usize)>) {
        let (left, right) = (shape.rules[rule].left.index(), &shape.rules[rule].right);
        let last_needed = right.iter().rposition(|&symbol| !shape.is_nullable(symbol));
        let last_audible = right.iter().rposition(|&symbol| shape.is_audible(symbol));
        let mut earliest = 0;
        for (position, &symbol) in right.iter().enumerate() {
            let origins = if shape.is_audible(symbol) {
                earliest..position + 1
            } else {
                0..0
            };
            if position == path.len() {
                path.push((self.states, self.drafts.len()));
                for from in origins.clone() {
                    self.draft(
                        left,
                        from.checked_sub(1).map_or(left, |before| path[before].0),
                        symbol,
                    );
                }
                self.states += 1;
            }
            let finishes = last_needed <= Some(position);
            for (step, from) in (path[position].1..).zip(origins) {
                self.drafts[step].step.finishes |= finishes;
                self.drafts[step].step.continues |= last_audible > Some(position);
                self.passages.push(Passage {
                    step,
                    rule,
                    from,
                    position,
                    finishes,
                });
            }
            if !shape.is_nullable(symbol) {
                earliest = position + 1;
            }
        }
    }

    /// Adds a step to the newest state.
    fn draft(&mut self, left: usize, source: usize, symbol: Symbol) {
        let (reads_word, index) = match symbol {
            Symbol::Word(word) => (true, word.index()),
            Symbol::Nonterminal(child) => (false, child.index()),
        };
        let step = Step {
            id: self.drafts.len() as u32,
            symbol: index as u32,
            left: left as u32,
            target: self.states as u32,
            continues: false,
            finishes: false,
        };
        self.drafts.push(Draft {
            source,
            reads_word,
            step,
        });
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub parameter: usize,
}

/// Nonterminals that all lead to each other. The sums over their paths are parameters too.
#[derive(Debug)]
pub(super) struct Cycle {
    pub ranks: Range<usize>,
    /// Its edges, between places in `ranks`, sorted by where they lead.
    pub edges: Vec<Edge>,
    /// A square table with a row for each place to which paths lead. A cycle too large for one
    /// has none, and its sums are found by iteration.
    pub parameters: Range<usize>,
}

/// A graph along which weight spreads among nonterminals, from high ranks to low.
#[derive(Debug)]
pub(super) struct Flow {
    pub components: Components,
    pub cycles: Vec<Cycle>,
    /// By nonterminal.
    cycle_of: Vec<Option<u32>>,
    /// By nonterminal, its edges to other components.
    pub exits: Lists<Edge>,
}

impl Flow {
    fn new(
        nodes: usize,
        edges: impl Iterator<Item = Edge> + Clone,
        largest_table: usize,
        parameters: &mut usize,
    ) -> Flow {
        let components = Components::new(nodes, edges.clone().map(|edge| (edge.from, edge.to)));
        let is_inner = |edge: &Edge| components.of(edge.from) == components.of(edge.to);
        let (mut cycles, mut cycle_of) = (Vec::new(), vec![None; nodes]);
        for edge in edges.clone().filter(is_inner) {
            let cycle = cycle_of[edge.from].unwrap_or_else(|| {
                let component = components.of(edge.from);
                let (ranks, first) = (components.ranks(component), *parameters);
                if ranks.len() <= largest_table {
                    *parameters += ranks.len().pow(2);
                }
                for member in components.members(component) {
                    cycle_of[member] = Some(cycles.len() as u32);
                }
                cycles.push(Cycle {
                    ranks,
                    edges: Vec::new(),
                    parameters: first..*parameters,
                });
                cycles.len() as u32 - 1
            });
            let (from, to) = (components.place(edge.from), components.place(edge.to));
            cycles[cycle as usize].edges.push(Edge { from, to, ..edge });
        }
        for cycle in &mut cycles {
            cycle.edges.sort_by_key(|edge| edge.to);
        }
        let exits = edges
            .filter(|edge| !is_inner(edge))
            .map(|edge| (edge.from, edge));
        Flow {
            exits: Lists::new(nodes, exits),
            components,
            cycles,
            cycle_of,
        }
    }

    #[inline]
    pub fn cycle(&self, nonterminal: usize) -> Option<&Cycle> {
        self.cycle_of[nonterminal].map(|cycle| &self.cycles[cycle as usize])
    }
}
