//! Local search: merging states, redirecting arcs and splitting states while the code shortens.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::folding::{ArcName, Bundle, Destination, Folding, OUTSIDE, find};
use crate::learn::Work;
use crate::learn::contingency::{Cell, Table};
use crate::random::Random;
use crate::text::Word;

/// How many words ahead a split looks for the difference that it would make.
const LOOKAHEAD: usize = 3;
/// A bundle is tried on at least so many other states, and on more if it has few prefixes.
const FEWEST_TARGETS: usize = 2;
const MOST_TARGETS: usize = 16;
/// A target is not tried if the next word alone makes it this much worse than a state of its own.
const SCREEN_BITS: f64 = 25.0;
/// A bundle taken less often than this cannot pay for a state.
const FEWEST_USES_TO_SPLIT: u32 = 3;
/// Prefixes of one arc beyond this many add little to the choice of a split.
const MOST_SAMPLED_NODES: usize = 200;

pub struct Descent<'a, 'b> {
    pub folding: &'b mut Folding<'a>,
    pub work: &'b mut Work,
    pub random: &'b mut Random,
}

impl Descent<'_, '_> {
    /// Improves the arcs into these states, then into any that change, until none gains.
    /// Those into `spared` are left until the rest have settled, and that state is revisited then.
    pub fn settle(&mut self, mut states: Vec<u32>, mut spared: Option<u32>) {
        while !states.is_empty() {
            states.sort_unstable();
            states.dedup();
            states.shuffle(self.random);
            let mut affected = Vec::new();
            for state in states {
                if state != OUTSIDE && Some(state) != spared {
                    self.visit(state, &mut affected);
                }
            }
            if affected.is_empty() {
                affected.extend(spared.take());
            }
            states = affected;
        }
    }

    /// Makes a random change whatever it costs, lets the rest adapt to it, and settles.
    pub fn kick(&mut self) {
        let states = self.folding.used_states();
        let Some(&state) = states.choose(self.random) else {
            return;
        };
        let entrances = self.folding.entrances(state);
        let depth = *[1, 1, 2, 2, 3, 4, 8].choose(self.random).unwrap_or(&1);
        let arcs = match self.random.random_range(0..3) {
            0 => self.contrasted(&entrances, state, depth.min(LOOKAHEAD)),
            _ => bundles(&entrances)
                .choose(self.random)
                .cloned()
                .unwrap_or_default(),
        };
        let bundle = self.folding.bundle(&arcs, state);
        let destination = if arcs.len() == entrances.len() || self.random.random_bool(0.2) {
            let mut others = self.likely_targets(&bundle, f64::INFINITY);
            others.truncate(4);
            let Some(&other) = others.choose(self.random) else {
                return;
            };
            Destination::State(other)
        } else {
            Destination::Copy {
                depth,
                closed: self.random.random(),
            }
        };
        let mut affected = self.folding.change(&bundle, destination);
        let spared = affected[0];
        let onward = self.folding.rows[spared as usize].iter();
        affected.extend(onward.map(|arc| arc.target));
        self.settle(affected, Some(spared));
    }

    /// Pays for the work done so far, and says whether more may be done.
    pub fn can_go_on(&mut self) -> bool {
        self.work.spend(std::mem::take(&mut self.folding.work));
        !self.work.is_spent()
    }

    fn visit(&mut self, state: u32, affected: &mut Vec<u32>) {
        if !self.can_go_on() {
            return;
        }
        let entrances = self.folding.entrances(state);
        let everything = self.folding.bundle(&entrances, state);
        if entrances.is_empty() || self.improve(&everything, &[], affected) || entrances.len() == 1
        {
            return;
        }
        for depth in 1..=LOOKAHEAD {
            if entrances.len() > 2 {
                let arcs = self.contrasted(&entrances, state, depth);
                let bundle = self.folding.bundle(&arcs, state);
                self.improve(&bundle, &[depth], affected);
            }
        }
        for arcs in bundles(&entrances) {
            if arcs.len() < entrances.len() && self.can_go_on() {
                let bundle = self.folding.bundle(&arcs, state);
                self.improve(&bundle, &[1, 2], affected);
            }
        }
    }

    /// Sends a bundle to the best other state, or copy of one of these depths, if that gains.
    fn improve(&mut self, bundle: &Bundle, depths: &[usize], affected: &mut Vec<u32>) -> bool {
        if bundle.arcs.is_empty() {
            return false;
        }
        let mut targets = self.likely_targets(bundle, SCREEN_BITS);
        targets.truncate((64 / bundle.nodes.len()).clamp(FEWEST_TARGETS, MOST_TARGETS));
        let counts = bundle
            .nodes
            .iter()
            .map(|&node| self.folding.tree[node as usize].count);
        let depths = if counts.sum::<u32>() < FEWEST_USES_TO_SPLIT {
            &[]
        } else {
            depths
        };
        let copies = depths.iter().map(|&depth| Destination::Copy {
            depth,
            closed: self.random.random(),
        });
        let destinations = targets.into_iter().map(Destination::State).chain(copies);
        let costs =
            destinations.map(|destination| (self.folding.cost(bundle, destination), destination));
        let best = costs.min_by(|left, right| left.0.total_cmp(&right.0));
        let Some((_, destination)) = best.filter(|best| best.0 < -1e-6) else {
            return false;
        };
        affected.extend(self.folding.change(bundle, destination));
        true
    }

    /// The other states that would predict the word after the bundle within `slack` bits of a
    /// state of its own, best first.
    fn likely_targets(&mut self, bundle: &Bundle, slack: f64) -> Vec<u32> {
        let next = self.words_ahead(&bundle.nodes, 1);
        let (gammas, arc_bits) = (self.folding.prices.gammas, self.folding.prices.arc_bits);
        let arrivals: u32 = next.iter().map(|entry| entry.1).sum();
        let alone: f64 = next
            .iter()
            .map(|entry| arc_bits - gammas.option(entry.1))
            .sum();
        let limit = alone + gammas.choice(arrivals, next.len()) + slack;
        let mut scored = Vec::new();
        for (row, state) in self.folding.rows.iter().zip(0..).skip(1) {
            if row.is_empty() || state == bundle.target {
                continue;
            }
            let (mut bits, mut options) = (0.0, row.len());
            for &(word, count) in &next {
                let before = find(row, word).map_or(0, |arc| arc.count);
                bits -= gammas.option(before + count) - gammas.option(before);
                options += usize::from(before == 0);
            }
            let total: u32 = row.iter().map(|arc| arc.count).sum();
            bits += gammas.choice(total + arrivals, options) - gammas.choice(total, row.len());
            bits += (options - row.len()) as f64 * arc_bits;
            self.folding.work += (15 + 10 * next.len() + row.len()) as f64;
            if bits < limit {
                scored.push((bits, state));
            }
        }
        scored.sort_by(|left, right| left.0.total_cmp(&right.0));
        scored.into_iter().map(|entry| entry.1).collect()
    }

    /// Each word that comes `distance` words after these prefixes, with its count.
    fn words_ahead(&mut self, nodes: &[u32], distance: usize) -> Vec<(Word, u32)> {
        let tree = self.folding.tree;
        let children = |&node: &u32| tree[node as usize].children.clone();
        let mut level: Vec<u32> = nodes.iter().flat_map(children).collect();
        for _ in 1..distance {
            level = level.iter().flat_map(children).collect();
        }
        self.folding.work += (100 + 12 * level.len()) as f64 * distance as f64;
        let mut words: Vec<(Word, u32)> = Vec::new();
        for node in level.into_iter().map(|node| &tree[node as usize]) {
            match words.binary_search_by_key(&node.word, |entry| entry.0) {
                Ok(place) => words[place].1 += node.count,
                Err(place) => words.insert(place, (node.word, node.count)),
            }
        }
        words
    }

    /// One of the two sets of a state's entrances that differ most in the word `distance` ahead.
    fn contrasted(&mut self, entrances: &[ArcName], state: u32, distance: usize) -> Vec<ArcName> {
        let mut cells = Vec::new();
        for (row, &arc) in entrances.iter().enumerate() {
            let mut nodes = self.folding.bundle(&[arc], state).nodes;
            nodes.truncate(MOST_SAMPLED_NODES);
            let words = self.words_ahead(&nodes, distance).into_iter();
            cells.extend(words.map(|(word, count)| Cell {
                row,
                column: word.index(),
                count: count.into(),
            }));
        }
        self.folding.work += 1000.0 + 120.0 * cells.len() as f64;
        let table = Table::new(cells);
        let sides = table.contrast(self.random).into_iter().zip(table.row_keys);
        sides
            .filter(|side| side.0 > 0.0)
            .map(|side| entrances[side.1])
            .collect()
    }
}

/// The sets of a state's entrances that are worth moving together: all of them, those from one
/// state, those with one word, and each alone.
fn bundles(entrances: &[ArcName]) -> Vec<Vec<ArcName>> {
    let mut by_word = entrances.to_vec();
    by_word.sort_by_key(|arc| arc.1);
    let sources = entrances.chunk_by(|left, right| left.0 == right.0);
    let shared = sources.chain(by_word.chunk_by(|left, right| left.1 == right.1));
    let proper = shared.filter(|arcs| 1 < arcs.len() && arcs.len() < entrances.len());
    let all = std::iter::once(entrances)
        .chain(proper)
        .chain(entrances.chunks(1));
    all.map(<[ArcName]>::to_vec).collect()
}
