//! A draft that can be edited rule by rule, weighed, and put back as it was.

use rustc_hash::FxHashMap;

use super::cost::Cost;
use super::draft::{Draft, MOST_NONTERMINALS, Rule, Token, hash};
use crate::learn::sets::{Set, only};

/// Rules are never moved, so their numbers stay good until an undo.
pub struct Workbench {
    rules: Vec<Rule>,
    alive: Vec<bool>,
    /// The latest rule with each right side, and for each rule the one before it.
    latest_with_right: FxHashMap<u64, usize>,
    earlier_with_right: Vec<Option<usize>>,
    by_left: Vec<Vec<usize>>,
    by_token: Vec<Vec<usize>>,
    cost: Cost,
    journal: Vec<Change>,
    /// The nonterminals whose rules or uses have changed since this was last emptied.
    pub touched: Set,
    /// The steps taken, for the caller to charge as work.
    pub steps: usize,
}

enum Change {
    Added,
    Removed(usize),
    Recounted(usize, f64),
}

/// A moment to which edits can be undone.
#[derive(Clone, Copy)]
pub struct Mark(usize);

fn phrase_hash(phrase: &[Token]) -> u64 {
    hash(phrase.iter().map(|token| token.index() as u64))
}

impl Workbench {
    pub fn new(vocabulary: usize) -> Workbench {
        Workbench {
            rules: Vec::new(),
            alive: Vec::new(),
            latest_with_right: FxHashMap::default(),
            earlier_with_right: Vec::new(),
            by_left: vec![Vec::new(); MOST_NONTERMINALS],
            by_token: vec![Vec::new(); MOST_NONTERMINALS + vocabulary],
            cost: Cost::new(vocabulary),
            journal: Vec::new(),
            touched: 0,
            steps: 100 + vocabulary / 4,
        }
    }

    pub fn draft(&self) -> Draft {
        Draft::new(self.since(0).map(|rule| self.rules[rule].clone()).collect())
    }

    pub fn bits(&mut self) -> f64 {
        self.steps += 6;
        self.cost.bits()
    }

    pub fn rule(&self, rule: usize) -> &Rule {
        &self.rules[rule]
    }

    /// The number that the next new rule will have.
    pub fn end(&self) -> usize {
        self.rules.len()
    }

    /// The living rules numbered from `first` on.
    pub fn since(&self, first: usize) -> impl Iterator<Item = usize> {
        (first..self.rules.len()).filter(|&rule| self.alive[rule])
    }

    pub fn rules_of(&self, nonterminal: usize) -> impl Iterator<Item = usize> {
        self.by_left[nonterminal]
            .iter()
            .copied()
            .filter(|&rule| self.alive[rule])
    }

    /// The rules that have `token` on their right side, in increasing order.
    pub fn rules_using(&self, token: Token) -> impl Iterator<Item = usize> {
        self.by_token[token.index()]
            .iter()
            .copied()
            .filter(|&rule| self.alive[rule])
    }

    /// Each rule and position at which `phrase` stands, overlaps included.
    pub fn occurrences(&self, phrase: &[Token]) -> impl Iterator<Item = (usize, usize)> {
        let rarest = phrase
            .iter()
            .min_by_key(|token| self.by_token[token.index()].len())
            .expect("phrases are not empty");
        self.rules_using(*rarest).flat_map(move |rule| {
            let windows = self.rules[rule].right.windows(phrase.len()).enumerate();
            windows
                .filter(move |(_, window)| window[0] == phrase[0] && *window == phrase)
                .map(move |(at, _)| (rule, at))
        })
    }

    /// The rules whose whole right side is `phrase`.
    pub fn rules_for(&self, phrase: &[Token]) -> impl Iterator<Item = usize> {
        let latest = self.latest_with_right.get(&phrase_hash(phrase)).copied();
        std::iter::successors(latest, |&rule| self.earlier_with_right[rule])
            .filter(|&rule| self.alive[rule])
    }

    pub fn find(&self, left: usize, right: &[Token]) -> Option<usize> {
        self.rules_for(right)
            .find(|&rule| self.rules[rule].left == left)
    }

    pub fn rule_count(&self, nonterminal: usize) -> usize {
        self.cost.tally.rules(nonterminal)
    }

    pub fn use_count(&self, nonterminal: usize) -> usize {
        self.cost.tally.uses(nonterminal)
    }

    /// How often the text rewrites a nonterminal.
    pub fn total(&self, nonterminal: usize) -> f64 {
        self.cost.total(nonterminal)
    }

    pub fn unused_nonterminal(&self) -> Option<usize> {
        (1..MOST_NONTERMINALS).find(|&nonterminal| self.rule_count(nonterminal) == 0)
    }

    /// Adds a rule, or its count to the same rule. A nonterminal never rewrites to itself alone.
    pub fn add(&mut self, rule: Rule) {
        self.steps += 4 + rule.right.len();
        if rule.unary() == Some(rule.left) {
            return;
        }
        if let Some(same) = self.find(rule.left, &rule.right) {
            let old = self.rules[same].count;
            self.journal.push(Change::Recounted(same, old));
            return self.recount(same, old + rule.count);
        }
        let number = self.rules.len();
        self.cost.count(&rule, 1);
        self.touched |= only(rule.left);
        self.by_left[rule.left].push(number);
        for token in &rule.right {
            let users = &mut self.by_token[token.index()];
            if users.last() != Some(&number) {
                users.push(number);
            }
        }
        self.earlier_with_right.push(
            self.latest_with_right
                .insert(phrase_hash(&rule.right), number),
        );
        self.rules.push(rule);
        self.alive.push(true);
        self.journal.push(Change::Added);
    }

    /// Removes a living rule, and returns it.
    pub fn remove(&mut self, number: usize) -> Rule {
        let rule = self.rules[number].clone();
        self.steps += 2 + rule.right.len();
        self.cost.count(&rule, -1);
        self.touched |= only(rule.left) | rule.needs();
        self.alive[number] = false;
        self.journal.push(Change::Removed(number));
        rule
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    pub fn undo(&mut self, Mark(length): Mark) {
        while self.journal.len() > length {
            match self.journal.pop().expect("the journal is not empty") {
                Change::Added => self.forget_last(),
                Change::Removed(number) => {
                    self.cost.count(&self.rules[number], 1);
                    self.alive[number] = true;
                }
                Change::Recounted(number, count) => self.recount(number, count),
            }
        }
    }

    fn recount(&mut self, number: usize, count: f64) {
        let rule = &mut self.rules[number];
        self.cost.recount(rule.left, rule.count, count);
        rule.count = count;
    }

    fn forget_last(&mut self) {
        let rule = self.rules.pop().expect("a rule was added");
        self.alive.pop();
        self.cost.count(&rule, -1);
        self.by_left[rule.left].pop();
        for token in &rule.right {
            self.by_token[token.index()].pop_if(|user| *user == self.rules.len());
        }
        match self.earlier_with_right.pop().flatten() {
            Some(earlier) => self
                .latest_with_right
                .insert(phrase_hash(&rule.right), earlier),
            None => self.latest_with_right.remove(&phrase_hash(&rule.right)),
        };
    }
}
