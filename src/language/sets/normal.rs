//! Context-free grammars in Chomsky normal form, without weights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::language::{Grammar, Symbol};
use crate::text::Word;

/// What one nonterminal rewrites to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alternatives {
    pub words: Vec<Word>,
    pub pairs: Vec<[usize; 2]>,
}

impl Alternatives {
    fn rename(&mut self, name: impl Fn(usize) -> usize) {
        self.words.sort_unstable();
        self.words.dedup();
        for pair in &mut self.pairs {
            *pair = pair.map(&name);
        }
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }
}

/// A grammar whose every rule gives one word or two nonterminals. Nonterminal 0 starts, and all
/// the others are of use to it.
#[derive(Clone, Debug)]
pub struct NormalForm {
    pub accepts_empty: bool,
    pub rules: Vec<Alternatives>,
    /// The least and the greatest length of each nonterminal's strings.
    lengths: Vec<[usize; 2]>,
}

/// The least length of what derives nothing, and the greatest of what has no bound.
const ENDLESS: usize = usize::MAX;

impl NormalForm {
    /// The grammar of these rules, less those that no sentence uses.
    pub fn new(accepts_empty: bool, mut rules: Vec<Alternatives>) -> NormalForm {
        let shortest = shortest_lengths(&rules);
        let mut kept = IndexSet::<_, FxBuildHasher>::from_iter([0]);
        let mut useful = Vec::new();
        while let Some(&old) = kept.get_index(useful.len()) {
            let mut own = std::mem::take(&mut rules[old]);
            own.pairs
                .retain(|pair| pair.iter().all(|&child| shortest[child] < ENDLESS));
            for child in own.pairs.iter_mut().flatten() {
                *child = kept.insert_full(*child).0;
            }
            own.rename(|child| child);
            useful.push(own);
        }
        let lengths = kept.iter().zip(longest_lengths(&useful));
        NormalForm {
            accepts_empty,
            lengths: lengths.map(|(&old, most)| [shortest[old], most]).collect(),
            rules: useful,
        }
    }

    /// The sentences of any of the grammars, by their rules of positive weight.
    pub fn of_union(grammars: &[Grammar]) -> NormalForm {
        let mut draft = Draft::default();
        let start = draft.add_nonterminals(1);
        for grammar in grammars {
            let offset = draft.add_nonterminals(grammar.names().len());
            draft.units[start].push(offset);
            for rule in grammar.rules().iter().filter(|rule| rule.weight > 0.0) {
                draft.add_rule(offset + rule.left.index(), &rule.right, offset);
            }
        }
        draft.finish()
    }

    /// The same language, in which nonterminals with the same rules have become one.
    pub fn merged(&self) -> NormalForm {
        let mut names: Vec<usize> = (0..self.rules.len()).collect();
        let mut first_with = FxHashMap::default();
        for nonterminal in self.shortest_first().into_iter().filter(|&it| it > 0) {
            let mut own = self.rules[nonterminal].clone();
            own.rename(|child| names[child]);
            names[nonterminal] = *first_with.entry(own).or_insert(nonterminal);
        }
        let mut rules = self.rules.clone();
        for own in &mut rules {
            own.rename(|child| names[child]);
        }
        NormalForm::new(self.accepts_empty, rules)
    }

    /// The nonterminals in the order of their shortest strings.
    pub fn shortest_first(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.rules.len()).collect();
        order.sort_by_key(|&nonterminal| self.shortest(nonterminal));
        order
    }

    /// The length of a nonterminal's shortest string that is not empty.
    pub fn shortest(&self, nonterminal: usize) -> usize {
        self.lengths[nonterminal][0]
    }

    /// The length of a nonterminal's longest string, if there is one.
    pub fn longest(&self, nonterminal: usize) -> Option<usize> {
        Some(self.lengths[nonterminal][1]).filter(|&length| length < ENDLESS)
    }

    /// For each nonterminal, the greatest number that divides all the differences between the
    /// lengths of its strings, or 0 if they have one length.
    pub fn periods(&self) -> Vec<usize> {
        let mut periods = vec![0; self.rules.len()];
        let order = self.shortest_first();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &left in &order {
                let steps = self.rules[left].pairs.iter().flat_map(|&[first, second]| {
                    let both = self.shortest(first).saturating_add(self.shortest(second));
                    [both - self.shortest(left), periods[first], periods[second]]
                });
                let period = steps.fold(periods[left], greatest_common_divisor);
                changed |= std::mem::replace(&mut periods[left], period) != period;
            }
        }
        periods
    }

    /// A sentence of more than `bound` words, if the language is infinite. It goes down through
    /// recursive nonterminals until enough hangs at the sides, and ends all as shortly as it can.
    pub fn sentence_longer_than(&self, bound: usize) -> Option<Vec<Word>> {
        let shortest = |pair: &[usize]| -> usize { pair.iter().map(|&it| self.shortest(it)).sum() };
        let is_endless = |nonterminal: usize| self.longest(nonterminal).is_none();
        let (mut before, mut spine, mut waiting, mut length) = (Vec::new(), 0, Vec::new(), 0);
        while length < bound {
            let mut pairs = self.rules[spine].pairs.iter();
            let &[first, second] = pairs.find(|pair| pair.iter().any(|&it| is_endless(it)))?;
            let (side, beside);
            (spine, side, beside) = match is_endless(second) {
                true => (second, &mut before, first),
                false => (first, &mut waiting, second),
            };
            side.push(beside);
            length += shortest(&[beside]);
        }
        waiting.push(spine);
        waiting.extend(before.iter().rev());
        let mut sentence = Vec::new();
        while let Some(own) = waiting.pop().map(|left| &self.rules[left]) {
            match own.words.first() {
                Some(&word) => sentence.push(word),
                None => waiting.extend(
                    own.pairs
                        .iter()
                        .min_by_key(|it| shortest(*it))?
                        .iter()
                        .rev(),
                ),
            }
        }
        Some(sentence)
    }

    /// The lengths that the second of a pair could have, when both have `length` words in all.
    pub fn second_lengths(&self, pair: [usize; 2], length: usize) -> RangeInclusive<usize> {
        let [first, second] = pair.map(|child| self.lengths[child]);
        let least = second[0].max(length.saturating_sub(first[1]));
        least..=second[1].min(length.saturating_sub(first[0]))
    }
}

fn greatest_common_divisor(first: usize, second: usize) -> usize {
    match second {
        0 => first,
        _ => greatest_common_divisor(second, first % second),
    }
}

/// For each nonterminal, the rules in which it occurs on the right, once for each occurrence.
fn occurrences(rules: &[Alternatives]) -> Vec<Vec<(usize, [usize; 2])>> {
    let mut occurrences = vec![Vec::new(); rules.len()];
    for (left, own) in rules.iter().enumerate() {
        for &pair in &own.pairs {
            for child in pair {
                occurrences[child].push((left, pair));
            }
        }
    }
    occurrences
}

/// Knuth's generalization of Dijkstra's algorithm.
fn shortest_lengths(rules: &[Alternatives]) -> Vec<usize> {
    let occurrences = occurrences(rules);
    let mut shortest = vec![ENDLESS; rules.len()];
    let lexical = (0..rules.len()).filter(|&left| !rules[left].words.is_empty());
    let mut queue: BinaryHeap<_> = lexical.map(|left| Reverse((1, left))).collect();
    while let Some(Reverse((length, child))) = queue.pop() {
        if shortest[child] < ENDLESS {
            continue;
        }
        shortest[child] = length;
        for &(left, [first, second]) in &occurrences[child] {
            let both = shortest[first].saturating_add(shortest[second]);
            if both < ENDLESS && shortest[left] == ENDLESS {
                queue.push(Reverse((both, left)));
            }
        }
    }
    shortest
}

/// A nonterminal is settled after all its children, which never happens above a recursion.
fn longest_lengths(rules: &[Alternatives]) -> Vec<usize> {
    let occurrences = occurrences(rules);
    let mut waiting: Vec<_> = rules.iter().map(|own| 2 * own.pairs.len()).collect();
    let mut ready: Vec<_> = (0..rules.len()).filter(|&it| waiting[it] == 0).collect();
    let mut longest = vec![ENDLESS; rules.len()];
    while let Some(child) = ready.pop() {
        let pairs = rules[child].pairs.iter();
        let lengths = pairs.map(|&[first, second]| longest[first].saturating_add(longest[second]));
        longest[child] = lengths.max().unwrap_or(1);
        for &(left, _) in &occurrences[child] {
            waiting[left] -= 1;
            ready.extend((waiting[left] == 0).then_some(left));
        }
    }
    longest
}

/// A grammar of short rules that may still be empty or have one nonterminal.
#[derive(Default)]
struct Draft {
    rules: Vec<Alternatives>,
    units: Vec<Vec<usize>>,
    nullable: Vec<bool>,
    helpers: FxHashMap<Alternatives, usize>,
}

impl Draft {
    /// Returns the number of the first.
    fn add_nonterminals(&mut self, count: usize) -> usize {
        let first = self.rules.len();
        self.rules.resize(first + count, Alternatives::default());
        self.units.resize(first + count, Vec::new());
        self.nullable.resize(first + count, false);
        first
    }

    /// The one nonterminal that has just this word or this pair.
    fn helper(&mut self, word: Option<Word>, pair: Option<[usize; 2]>) -> usize {
        let own = Alternatives {
            words: word.into_iter().collect(),
            pairs: pair.into_iter().collect(),
        };
        if let Some(&known) = self.helpers.get(&own) {
            return known;
        }
        let helper = self.add_nonterminals(1);
        self.rules[helper] = own.clone();
        self.helpers.insert(own, helper);
        helper
    }

    fn nonterminal(&mut self, symbol: Symbol, offset: usize) -> usize {
        match symbol {
            Symbol::Word(word) => self.helper(Some(word), None),
            Symbol::Nonterminal(child) => offset + child.index(),
        }
    }

    fn add_rule(&mut self, left: usize, right: &[Symbol], offset: usize) {
        match *right {
            [] => self.nullable[left] = true,
            [Symbol::Word(word)] => self.rules[left].words.push(word),
            [Symbol::Nonterminal(child)] => self.units[left].push(offset + child.index()),
            [first, ref middle @ .., last] => {
                let mut tail = self.nonterminal(last, offset);
                for &symbol in middle.iter().rev() {
                    let head = self.nonterminal(symbol, offset);
                    tail = self.helper(None, Some([head, tail]));
                }
                let head = self.nonterminal(first, offset);
                self.rules[left].pairs.push([head, tail]);
            }
        }
    }

    fn spread_nullable(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for left in 0..self.rules.len() {
                let is_nullable = |&child: &usize| self.nullable[child];
                let mut pairs = self.rules[left].pairs.iter();
                if !self.nullable[left]
                    && (self.units[left].iter().any(is_nullable)
                        || pairs.any(|pair| pair.iter().all(is_nullable)))
                {
                    (self.nullable[left], changed) = (true, true);
                }
            }
        }
    }

    fn finish(mut self) -> NormalForm {
        self.spread_nullable();
        for (own, units) in self.rules.iter().zip(&mut self.units) {
            for &[first, second] in &own.pairs {
                units.extend(self.nullable[first].then_some(second));
                units.extend(self.nullable[second].then_some(first));
            }
        }
        let rules = (0..self.rules.len()).map(|left| self.through_units(left));
        NormalForm::new(self.nullable[0], rules.collect())
    }

    /// The words and pairs of every nonterminal that unit rules lead to from `left`.
    fn through_units(&self, left: usize) -> Alternatives {
        let mut reached = IndexSet::<_, FxBuildHasher>::from_iter([left]);
        let mut all = Alternatives::default();
        let mut done = 0;
        while let Some(&nonterminal) = reached.get_index(done) {
            all.words.extend(&self.rules[nonterminal].words);
            all.pairs.extend(&self.rules[nonterminal].pairs);
            reached.extend(&self.units[nonterminal]);
            done += 1;
        }
        all
    }
}
