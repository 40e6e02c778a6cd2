//! Splitting many nonterminals in two at once, by expectation maximization over fixed parses.
//!
//! Agreement needs this: number pays only when noun, phrase and verb all carry it.

use indexmap::IndexMap;
use rand::RngExt;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::draft::{Draft, MOST_NONTERMINALS, Rule, Token};
use super::treebank::{Tree, Treebank};
use crate::learn::Work;
use crate::learn::sets::{Set, members, only, set_of};
use crate::math;
use crate::random::Random;

/// A rule has a weight for each way to label its children, so it may have only so many split ones.
const MOST_SPLIT_CHILDREN: usize = 5;
const NODE_WORK: f64 = 22.0;
const CELL_WORK: f64 = 15.0;
/// A split is undone unless it saves this many bits.
const LEAST_SAVING_BITS: f64 = 4.0;

const MOST_ROUNDS: usize = 40;

/// The draft with those of `candidates` split that turn out to gain by it, if any do.
pub fn split(
    treebank: &Treebank,
    candidates: Set,
    random: &mut Random,
    work: &mut Work,
) -> Option<Draft> {
    let draft = &treebank.draft;
    let mut candidates = set_of(
        members(candidates).take(MOST_NONTERMINALS.saturating_sub(draft.nonterminals() + 1)),
    );
    for rule in draft.rules() {
        let split = rule
            .children()
            .filter(|&child| candidates & only(child) != 0);
        candidates &= !set_of(split.skip(MOST_SPLIT_CHILDREN));
    }
    let mut model = Latent::new(treebank, candidates);
    model.randomize(random);
    model.converge(MOST_ROUNDS, 0.0, work);
    model.converge(10, 0.5, work);
    let savings = model.savings();
    let kept = set_of(members(candidates).filter(|&member| savings[member] > LEAST_SAVING_BITS));
    (kept != 0).then(|| {
        // With one labelling for each parse the counts are a true code, which a descent can trust.
        model.decisive = true;
        model.converge(2, 0.5, work);
        model.draft(kept)
    })
}

struct Latent<'a> {
    treebank: &'a Treebank,
    split: Set,
    /// Where each rule's weights start: for each label of its left side, each labelling of its
    /// split children, with the first child in the lowest bit.
    starts: Vec<usize>,
    weights: Vec<f64>,
    counts: Vec<f64>,
    /// How often a sentence takes each label of the start.
    root_weights: [f64; 2],
    root_counts: [f64; 2],
    nodes: Vec<Node>,
    /// Whether each node takes only its likeliest labelling.
    decisive: bool,
    /// Each node's probability under each label, scaled to sum to 1, and the scale.
    inside: Vec<([f64; 2], f64)>,
    /// How often each node is expected under each label.
    outside: Vec<[f64; 2]>,
}

/// A subtree cut off below every nonterminal that is not split, which makes many of them equal.
struct Node {
    /// Where its rule's weights start, and whether they have two rows.
    cells: usize,
    split: bool,
    children: SmallVec<[u32; 4]>,
    /// How often it stands with no split parent to tell its label.
    tops: f64,
}

impl<'a> Latent<'a> {
    fn new(treebank: &'a Treebank, split: Set) -> Latent<'a> {
        let mut starts = vec![0];
        for rule in treebank.draft.rules() {
            let bits = rule
                .children()
                .chain([rule.left])
                .filter(|&symbol| split & only(symbol) != 0)
                .count();
            starts.push(starts[starts.len() - 1] + (1 << bits));
        }
        let nodes = nodes(treebank, split, &starts);
        let (size, trees) = (starts[starts.len() - 1], nodes.len());
        let root_counts = [1.0, f64::from(split & only(0) != 0)];
        Latent {
            treebank,
            split,
            starts,
            weights: vec![0.0; size],
            counts: vec![0.0; size],
            root_weights: [1.0, 0.0],
            root_counts,
            nodes,
            decisive: false,
            inside: vec![([0.0; 2], 0.0); trees],
            outside: vec![[0.0; 2]; trees],
        }
    }

    fn is_split(&self, nonterminal: usize) -> bool {
        self.split & only(nonterminal) != 0
    }

    fn labels(&self, nonterminal: usize) -> usize {
        1 + usize::from(self.is_split(nonterminal))
    }

    /// Starts from the present counts, leaning toward children that agree with their parent.
    fn randomize(&mut self, random: &mut Random) {
        let agreement: f64 = if random.random_bool(0.5) { 1.0 } else { 4.0 };
        for (number, rule) in self.treebank.draft.rules().iter().enumerate() {
            let cells = &mut self.counts[self.starts[number]..self.starts[number + 1]];
            let labellings = cells.len() / (1 + usize::from(self.split & only(rule.left) != 0));
            let share = (rule.count + 0.1) / cells.len() as f64;
            for (cell, count) in cells.iter_mut().enumerate() {
                let unanimous = cell % labellings == (cell / labellings) * (labellings - 1);
                *count = share
                    * random.random_range(0.2..1.8)
                    * if unanimous && labellings > 1 {
                        agreement
                    } else {
                        1.0
                    };
            }
        }
    }

    /// Iterates until the fit stops improving. A `discount` starves labellings of little use.
    fn converge(&mut self, most_rounds: usize, discount: f64, work: &mut Work) {
        let mut last = f64::INFINITY;
        for round in 0..most_rounds {
            self.maximize(discount);
            let bits = self.expect(work);
            // Symmetry breaks slowly, so early rounds prove nothing.
            if round >= most_rounds / 3 && (last - bits).abs() < 0.15 {
                return;
            }
            last = bits;
        }
    }

    fn maximize(&mut self, discount: f64) {
        let rules = self.treebank.draft.rules();
        let mut totals = vec![[0.0; 2]; self.treebank.draft.nonterminals()];
        for (weight, count) in self.weights.iter_mut().zip(&self.counts) {
            *weight = count * count / (count + discount + 1e-9) + 1e-9;
        }
        for normalizing in [false, true] {
            for (number, rule) in rules.iter().enumerate() {
                let labels = self.labels(rule.left);
                let cells = &mut self.weights[self.starts[number]..self.starts[number + 1]];
                for (row, total) in cells
                    .chunks_mut(cells.len() / labels)
                    .zip(&mut totals[rule.left])
                {
                    match normalizing {
                        false => *total += row.iter().sum::<f64>(),
                        true => row.iter_mut().for_each(|weight| *weight /= *total),
                    }
                }
            }
        }
        let roots = self.root_counts[0] + self.root_counts[1] + 1e-9;
        self.root_weights = self.root_counts.map(|count| count / roots);
    }

    /// Fills the counts, and returns the bits of the labelled parses.
    fn expect(&mut self, work: &mut Work) -> f64 {
        self.root_counts = [0.0; 2];
        self.counts.fill(0.0);
        let forward = (0..self.nodes.len()).map(|node| (node, true));
        for (node, upward) in forward.chain((0..self.nodes.len()).rev().map(|node| (node, false))) {
            match self.nodes[node].children.len() {
                0 => self.visit::<1>(node, upward),
                1 => self.visit::<2>(node, upward),
                2 => self.visit::<4>(node, upward),
                3 => self.visit::<8>(node, upward),
                4 => self.visit::<16>(node, upward),
                _ => self.visit::<{ 1 << MOST_SPLIT_CHILDREN }>(node, upward),
            }
        }
        work.spend(self.nodes.len() as f64 * NODE_WORK + self.counts.len() as f64 * CELL_WORK);
        let used = self
            .counts
            .iter()
            .zip(&self.weights)
            .filter(|&(&count, _)| count > 0.01);
        used.map(|(count, &weight)| count * math::bits(weight))
            .sum()
    }

    #[inline(always)]
    fn visit<const LABELLINGS: usize>(&mut self, node: usize, upward: bool) {
        let mut products = [1.0; LABELLINGS];
        for (bit, &child) in self.nodes[node].children[..LABELLINGS.ilog2() as usize]
            .iter()
            .enumerate()
        {
            let (inside, _) = self.inside[child as usize];
            (0..LABELLINGS)
                .for_each(|labelling| products[labelling] *= inside[(labelling >> bit) & 1]);
        }
        if upward {
            self.weigh(node, &products)
        } else {
            self.share_out(node, &products)
        }
    }

    /// Finds a node's inside probabilities from its children's under each labelling.
    #[inline(always)]
    fn weigh<const LABELLINGS: usize>(&mut self, node: usize, products: &[f64; LABELLINGS]) {
        let Node {
            cells, split, tops, ..
        } = self.nodes[node];
        let row = |label: usize| -> f64 {
            let weights = &self.weights[cells + label * LABELLINGS..][..LABELLINGS];
            weights
                .iter()
                .zip(products)
                .map(|(weight, product)| weight * product)
                .sum()
        };
        let sums = [row(0), if split { row(1) } else { 0.0 }];
        let scale = 1.0 / (sums[0] + sums[1] + 1e-200);
        self.inside[node] = (sums.map(|sum| sum * scale), scale);
        self.outside[node] = [tops, 0.0];
        if split && tops > 0.0 {
            let joint = [0, 1].map(|label| self.root_weights[label] * sums[label]);
            self.outside[node] = joint.map(|part| tops * part / (joint[0] + joint[1] + 1e-200));
            if self.decisive {
                concentrate(&mut self.outside[node]);
            }
            (0..2).for_each(|label| self.root_counts[label] += self.outside[node][label]);
        }
    }

    /// Shares a node's expected count under each label among its labellings and children.
    #[inline(always)]
    fn share_out<const LABELLINGS: usize>(&mut self, node: usize, products: &[f64; LABELLINGS]) {
        let Node {
            cells,
            split,
            ref children,
            ..
        } = self.nodes[node];
        let (inside, scale) = self.inside[node];
        let mut shares = [0.0; LABELLINGS];
        for (label, inside) in inside[..1 + usize::from(split)].iter().enumerate() {
            let row = cells + label * LABELLINGS..cells + (label + 1) * LABELLINGS;
            let (weights, counts) = (&self.weights[row.clone()], &mut self.counts[row]);
            let flow = self.outside[node][label] * scale / (inside + 1e-100);
            let mut parts: [f64; LABELLINGS] =
                std::array::from_fn(|labelling| flow * weights[labelling] * products[labelling]);
            if self.decisive {
                concentrate(&mut parts);
            }
            for labelling in 0..LABELLINGS {
                counts[labelling] += parts[labelling];
                shares[labelling] += parts[labelling];
            }
        }
        for (bit, &child) in children[..LABELLINGS.ilog2() as usize].iter().enumerate() {
            let outside = &mut self.outside[child as usize];
            (0..LABELLINGS)
                .for_each(|labelling| outside[(labelling >> bit) & 1] += shares[labelling]);
        }
    }

    /// For each nonterminal, what its label tells about its parent's rule or about its own,
    /// whichever is less: a label that links nothing above to anything below is of no use.
    fn savings(&self) -> Vec<f64> {
        let rules = self.treebank.draft.rules();
        let mut from_above = vec![0.0; self.treebank.draft.nonterminals()];
        let mut totals = vec![[1e-9; 2]; from_above.len()];
        for (number, rule) in rules.iter().enumerate() {
            let cells = &self.counts[self.starts[number]..self.starts[number + 1]];
            for (row, total) in cells
                .chunks(cells.len() / self.labels(rule.left))
                .zip(&mut totals[rule.left])
            {
                *total += row.iter().sum::<f64>();
            }
        }
        let mut from_below = from_above.clone();
        from_above[0] = information(&self.root_counts, 0, totals[0]);
        for (number, rule) in rules.iter().enumerate() {
            let cells = &self.counts[self.starts[number]..self.starts[number + 1]];
            let split = rule
                .children()
                .chain([rule.left])
                .filter(|&symbol| self.is_split(symbol))
                .enumerate();
            let own_bit =
                cells.len().trailing_zeros() as usize - usize::from(self.is_split(rule.left));
            for (bit, symbol) in split {
                let side = if bit == own_bit {
                    &mut from_below
                } else {
                    &mut from_above
                };
                side[symbol] += information(cells, bit, totals[symbol]);
            }
        }
        from_above
            .into_iter()
            .zip(from_below)
            .map(|(above, below)| above.min(below))
            .collect()
    }

    /// The draft in which only `kept` stay split.
    fn draft(&self, kept: Set) -> Draft {
        let old = &self.treebank.draft;
        // A split start needs a new one above it, so every number moves up by one.
        let shift = usize::from(kept & only(0) != 0);
        let name = |nonterminal: usize, label: usize| match label == 1
            && kept & only(nonterminal) != 0
        {
            true => {
                shift + old.nonterminals() + (kept & (only(nonterminal) - 1)).count_ones() as usize
            }
            false => shift + nonterminal,
        };
        let roots = (0..2 * shift).map(|label| {
            Rule::new(
                0,
                &[Token::nonterminal(name(0, label))],
                self.root_counts[label],
            )
        });
        let mut rules: Vec<Rule> = roots.collect();
        for (number, rule) in old.rules().iter().enumerate() {
            for (cell, &count) in self.counts[self.starts[number]..self.starts[number + 1]]
                .iter()
                .enumerate()
            {
                let mut labels = cell;
                let mut relabel = |nonterminal: usize| {
                    let label = labels % self.labels(nonterminal);
                    labels /= self.labels(nonterminal);
                    name(nonterminal, label)
                };
                let right = rule
                    .right
                    .iter()
                    .map(|&token| {
                        token
                            .as_nonterminal()
                            .map_or(token, |child| Token::nonterminal(relabel(child)))
                    })
                    .collect();
                rules.push(Rule {
                    right,
                    left: relabel(rule.left),
                    count,
                });
            }
        }
        let merged = Draft::new(rules);
        merged.recounted(
            &merged
                .counts()
                .into_iter()
                .map(|count| if count < 0.2 { 0.0 } else { count })
                .collect::<Vec<_>>(),
        )
    }
}

/// Gives the whole sum to the largest part.
fn concentrate(parts: &mut [f64]) {
    let largest = (0..parts.len())
        .max_by(|&a, &b| parts[a].total_cmp(&parts[b]))
        .unwrap_or(0);
    parts[largest] = parts.iter_mut().map(std::mem::take).sum();
}

fn nodes(treebank: &Treebank, split: Set, starts: &[usize]) -> Vec<Node> {
    let is_split = |tree: &Tree| split & only(treebank.draft.rules()[tree.rule].left) != 0;
    let mut tops: IndexMap<Tree, f64, FxBuildHasher> = IndexMap::default();
    let mut numbers: Vec<u32> = Vec::with_capacity(treebank.trees.len());
    for ((tree, roots), count) in treebank.trees.iter().zip(treebank.counts()) {
        let children = tree
            .children
            .iter()
            .filter(|&&child| is_split(&treebank.trees[child as usize].0));
        let entry = tops.entry(Tree {
            rule: tree.rule,
            children: children.map(|&child| numbers[child as usize]).collect(),
        });
        numbers.push(entry.index() as u32);
        *entry.or_default() += if is_split(tree) { *roots } else { count };
    }
    let node = |(tree, tops): (Tree, f64)| Node {
        cells: starts[tree.rule],
        split: is_split(&tree),
        children: tree.children,
        tops,
    };
    tops.into_iter().map(node).collect()
}

/// What the rest of a labelling tells about the label in `bit`, whose overall counts are `totals`.
fn information(cells: &[f64], bit: usize, totals: [f64; 2]) -> f64 {
    let term = |(cell, &count): (usize, &f64)| {
        let prior = totals[(cell >> bit) & 1] / (totals[0] + totals[1]);
        if count > 1e-6 {
            count * math::bits(prior * (count + cells[cell ^ (1 << bit)]) / count)
        } else {
            0.0
        }
    };
    cells.iter().enumerate().map(term).sum()
}
