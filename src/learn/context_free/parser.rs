//! An Earley parser for drafts that looks one word ahead and records every derivation.
//!
//! The general parser of `language` finds probabilities under fixed weights. This one is built in
//! microseconds and keeps the forest, which is then reweighed and pruned many times over.

use super::draft::{Draft, MOST_NONTERMINALS, Token};
use super::forest::{Edge, NO_RULE, UNIT};
use crate::learn::sets::{Set, close, members, only};
use crate::text::Word;

/// A rule with a dot before one of its symbols, or after the last.
#[derive(Clone, Copy)]
struct Dotted {
    next: Option<Token>,
    rule: u32,
    left: u32,
}

/// A rule begun at `start` that needs `next` here.
#[derive(Clone, Copy)]
struct Waiting {
    next: Token,
    dotted: u32,
    start: u32,
    node: u32,
}

/// What a word lets through: the nonterminals that can begin with it, and those it can follow.
#[derive(Clone, Copy, Default)]
struct Lookahead {
    begins: Set,
    follows: Set,
}

/// Why a sentence has no forest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// No sentence goes on with the word at this position, or ends there.
    At(usize),
    /// Its forest is too large to be worth building.
    TooAmbiguous,
}

const MOST_EDGES: usize = 200_000;

pub struct Parser {
    dotted: Vec<Dotted>,
    /// For each token, the rules that begin with it, dotted after it: a range of `openings`.
    opening_starts: Vec<u32>,
    openings: Vec<u32>,
    /// The nonterminals that can begin each one, itself included.
    corners: Vec<Set>,
    lookaheads: Vec<Lookahead>,
    /// Unary rules are followed in this order; `ranks` is its inverse.
    order: Vec<usize>,
    ranks: Vec<usize>,
    chart: Chart,
    /// The steps taken, for the caller to charge as work.
    pub steps: usize,
}

#[derive(Default)]
struct Chart {
    waiting: Vec<Waiting>,
    column_starts: Vec<usize>,
    predicted: Vec<Set>,
    /// For each start, the ranks of the nonterminals that end here and are not yet passed on.
    completed: Vec<Set>,
    /// The node of each (start, dotted rule or nonterminal), if it is not older than the column.
    slots: Vec<u32>,
    nodes: u32,
    column_first_node: u32,
    edges: Vec<Edge>,
    /// The next word, or `None` if any would do.
    ahead: Option<Token>,
    lookahead: Lookahead,
}

impl Parser {
    pub fn new(draft: &Draft, vocabulary: usize) -> Parser {
        let mut dotted = Vec::with_capacity(draft.size());
        let mut openings = Vec::with_capacity(draft.rules().len());
        for (index, rule) in draft.rules().iter().enumerate() {
            openings.push((rule.right[0], dotted.len() as u32));
            let rest = rule.right[1..].iter().copied().map(Some).chain([None]);
            dotted.extend(rest.map(|next| Dotted {
                next,
                rule: index as u32,
                left: rule.left as u32,
            }));
        }
        openings.sort_unstable();
        let mut opening_starts = vec![0; MOST_NONTERMINALS + vocabulary + 1];
        for (token, _) in &openings {
            opening_starts[token.index() + 1] += 1;
        }
        for index in 1..opening_starts.len() {
            opening_starts[index] += opening_starts[index - 1];
        }
        let order = draft.unary_order();
        let mut ranks = vec![0; order.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(rank, &nonterminal)| ranks[nonterminal] = rank);
        let corners = corners(draft, |right| right[0]);
        Parser {
            dotted,
            opening_starts,
            openings: openings.into_iter().map(|(_, dotted)| dotted).collect(),
            lookaheads: lookaheads(draft, &corners, vocabulary),
            corners,
            order,
            ranks,
            chart: Chart {
                nodes: UNIT + 1,
                ..Chart::default()
            },
            steps: 2 * draft.size() + vocabulary,
        }
    }

    /// The edges of the last parse, children before parents, with dead ends among them.
    pub fn edges(&self) -> &[Edge] {
        &self.chart.edges
    }

    /// The probability of the sentence last parsed, under these weights for the rules.
    pub fn probability(&self, root: u32, weights: &[f64]) -> f64 {
        let edges = self.edges();
        let place = |node: u32| {
            if node == UNIT {
                edges.len()
            } else {
                (node - edges[0].parent) as usize
            }
        };
        let mut inside = vec![0.0; edges.len() + 1];
        inside[place(UNIT)] = 1.0;
        for edge in edges {
            inside[place(edge.parent)] +=
                edge.weight(weights) * inside[place(edge.left)] * inside[place(edge.right)];
        }
        inside[place(root)]
    }

    /// Parses a sentence, with any word at all in place of those at `wildcards`.
    /// Returns the root's node.
    pub fn parse(&mut self, words: &[Word], wildcards: &[usize]) -> Result<u32, Failure> {
        let Some(&start_corners) = self.corners.first() else {
            return Err(Failure::At(0));
        };
        let token = |position: usize| {
            (!wildcards.contains(&position))
                .then(|| Token::word(words.get(position).copied().unwrap_or(Word::END)))
        };
        self.chart.clear(
            words.len(),
            self.dotted.len() + self.order.len(),
            start_corners,
        );
        for position in 0..words.len() {
            self.open_column(token(position + 1));
            match token(position) {
                Some(word) => self.pass_on(word, position, UNIT),
                None => (1..self.lookaheads.len())
                    .for_each(|word| self.pass_on(Token::word(Word::new(word)), position, UNIT)),
            }
            self.complete(position + 1);
            if self.chart.edges.len() > MOST_EDGES {
                return Err(Failure::TooAmbiguous);
            }
            if self.chart.waiting.len() == self.chart.column_starts[position + 1]
                && position + 1 < words.len()
            {
                return Err(Failure::At(position + 1));
            }
        }
        let root = self.chart.slots[self.dotted.len()];
        if root >= self.chart.column_first_node {
            Ok(root)
        } else {
            Err(Failure::At(words.len()))
        }
    }

    fn open_column(&mut self, ahead: Option<Token>) {
        let chart = &mut self.chart;
        chart.column_starts.push(chart.waiting.len());
        chart.predicted.push(0);
        chart.column_first_node = chart.nodes;
        chart.ahead = ahead;
        chart.lookahead = match ahead.and_then(Token::as_word) {
            Some(word) => self.lookaheads[word.index()],
            None => Lookahead {
                begins: Set::MAX,
                follows: Set::MAX,
            },
        };
    }

    /// Passes on every nonterminal that ends here, the shortest first.
    fn complete(&mut self, end: usize) {
        let width = self.dotted.len() + self.order.len();
        for start in (0..end).rev() {
            while let Some(rank) = members(self.chart.completed[start]).next() {
                self.chart.completed[start] &= !only(rank);
                let nonterminal = self.order[rank];
                let node = self.chart.slots[start * width + self.dotted.len() + nonterminal];
                self.pass_on(Token::nonterminal(nonterminal), start, node);
            }
        }
    }

    /// Advances every rule that can use `token`, found from `start` to here as `node`.
    fn pass_on(&mut self, token: Token, start: usize, node: u32) {
        let waiting = self.chart.column_starts[start]..self.chart.column_starts[start + 1];
        let openings = self.opening_starts[token.index()] as usize
            ..self.opening_starts[token.index() + 1] as usize;
        self.steps += 2 + (waiting.len() + openings.len()) / 4;
        for index in waiting {
            let item = self.chart.waiting[index];
            if item.next == token {
                self.advance(item.dotted + 1, item.start, item.node, node, node == UNIT);
            }
        }
        let predicted = self.chart.predicted[start];
        for index in openings {
            let dotted = self.openings[index];
            if predicted & only(self.dotted[dotted as usize].left as usize) != 0 {
                self.advance(dotted, start as u32, node, UNIT, true);
            }
        }
    }

    /// Records that `left` then `right` reach a dot. If nothing else can, `left` stands for it.
    #[inline]
    fn advance(&mut self, dotted: u32, start: u32, left: u32, right: u32, sole_way: bool) {
        let Dotted {
            next,
            rule,
            left: head,
        } = self.dotted[dotted as usize];
        let chart = &mut self.chart;
        let row = start as usize * (self.dotted.len() + self.order.len());
        let Some(next) = next else {
            if chart.lookahead.follows & only(head as usize) != 0 {
                let (parent, _) = chart.node(row + self.dotted.len() + head as usize);
                chart.edges.push(Edge {
                    parent,
                    left,
                    right,
                    rule,
                });
                chart.completed[start as usize] |= only(self.ranks[head as usize]);
                self.steps += 1;
            }
            return;
        };
        let wanted = match next.as_nonterminal() {
            Some(nonterminal) if chart.lookahead.begins & only(nonterminal) != 0 => {
                self.corners[nonterminal]
            }
            None if chart.ahead.is_none_or(|ahead| ahead == next) => 0,
            _ => return,
        };
        self.steps += 1;
        let mut node = left;
        if !sole_way {
            let new;
            (node, new) = chart.node(row + dotted as usize);
            chart.edges.push(Edge {
                parent: node,
                left,
                right,
                rule: NO_RULE,
            });
            if !new {
                return;
            }
        }
        chart.waiting.push(Waiting {
            next,
            dotted,
            start,
            node,
        });
        *chart.predicted.last_mut().expect("a column is open") |= wanted;
    }
}

impl Chart {
    fn clear(&mut self, length: usize, width: usize, predicted: Set) {
        self.waiting.clear();
        self.edges.clear();
        self.column_starts.clear();
        self.column_starts.push(0);
        self.predicted.clear();
        self.predicted.push(predicted);
        self.completed.resize(length.max(self.completed.len()), 0);
        self.slots
            .resize((length * width).max(self.slots.len()), UNIT);
    }

    /// The node in a slot, and whether it is new to this column.
    #[inline]
    fn node(&mut self, slot: usize) -> (u32, bool) {
        let new = self.slots[slot] < self.column_first_node;
        if new {
            self.slots[slot] = self.nodes;
            self.nodes += 1;
        }
        (self.slots[slot], new)
    }
}

/// For each nonterminal, those that can stand at one edge of it; `edge` picks a rule's symbol there.
fn corners(draft: &Draft, edge: impl Fn(&[Token]) -> Token) -> Vec<Set> {
    let mut corners = vec![0; draft.nonterminals()];
    for rule in draft.rules() {
        corners[rule.left] |= edge(&rule.right).as_nonterminal().map_or(0, only);
    }
    close(&mut corners);
    corners
}

fn lookaheads(draft: &Draft, left_corners: &[Set], vocabulary: usize) -> Vec<Lookahead> {
    let right_corners = corners(draft, |right| right[right.len() - 1]);
    let mut words = vec![Lookahead::default(); vocabulary];
    let mut nonterminals = vec![Lookahead::default(); left_corners.len()];
    words[Word::END.index()].follows = right_corners.first().copied().unwrap_or(0);
    for pair in draft.rules().iter().flat_map(|rule| rule.right.windows(2)) {
        let ending = pair[0]
            .as_nonterminal()
            .map_or(0, |nonterminal| right_corners[nonterminal]);
        match pair[1].as_word() {
            Some(word) => words[word.index()].follows |= ending,
            None => members(left_corners[pair[1].index()])
                .for_each(|corner| nonterminals[corner].follows |= ending),
        }
    }
    for (ancestor, &corners) in left_corners.iter().enumerate() {
        members(corners).for_each(|corner| nonterminals[corner].begins |= only(ancestor));
    }
    for rule in draft.rules() {
        if let Some(word) = rule.right[0].as_word() {
            words[word.index()].begins |= nonterminals[rule.left].begins;
            words[word.index()].follows |= nonterminals[rule.left].follows;
        }
    }
    words
}
