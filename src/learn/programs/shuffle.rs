//! Bag grammars for texts in which the counts of words are tied and their order is free.
//!
//! The counts are explained as a base plus any number of periods, and each of those becomes a rule.
//! Words go in different bags only where the text never has them out of order.

use rustc_hash::FxHashSet;

use super::lessons::Lessons;
use crate::language::{Grammar, Layout, Nonterminal, Program, Rule, Symbol};
use crate::learn::sets::{Set, close, only};
use crate::text::Vocabulary;

/// With more bases and periods than this, the counts are not tied in any simple way.
const MOST_RULES: usize = 6;
/// The counts are explained from at most this many of the shortest sentences.
const MOST_LESSONS: usize = 300;

/// Counts that take more subtractions than this to explain are taken to be new.
const MOST_REMAINDERS: usize = 2000;

/// How many there are of each letter.
type Counts = Vec<usize>;

/// When the words of a rule come.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    /// All are put in the bags before any is said, which makes every order equally likely.
    Hoarded,
    /// The first is said at once, and it is the one that always comes first.
    LedByFirst,
    /// The first is said at once, and it is any of them.
    LedByAny,
}

/// Grammars that may suit the text, with equal weights. There are none if its order is fixed or
/// its counts are free.
pub fn grammars(text: &Lessons, vocabulary: &Vocabulary) -> Vec<Program> {
    let bags = bags(text);
    let is_ordered = bags.iter().collect::<FxHashSet<_>>().len() == bags.len();
    let Some(sets) = LinearSets::of(text).filter(|sets| !is_ordered && sets.ties_counts()) else {
        return Vec::new();
    };
    let designer = Designer { text, bags, sets };
    // Reading with several hoarded periods takes time to the power of their number.
    let timings = [Timing::LedByFirst, Timing::LedByAny, Timing::Hoarded].into_iter();
    let affordable =
        timings.filter(|&timing| timing != Timing::Hoarded || designer.sets.periods.len() == 1);
    affordable
        .filter_map(|timing| designer.grammar(timing, vocabulary))
        .collect()
}

/// The bag of each letter, from 1 up: the most bags that agree with every sentence.
fn bags(text: &Lessons) -> Vec<usize> {
    // By letter, the set of those that come before it, directly or through others.
    let mut before = vec![0; text.words.len()];
    for pair in text
        .all
        .iter()
        .flat_map(|lesson| lesson.letters(false).windows(2))
    {
        before[usize::from(pair[1])] |= only(pair[0].into());
    }
    close(&mut before);
    let mut distinct = before.clone();
    distinct.sort_unstable_by_key(|&set| (set.count_ones(), set));
    distinct.dedup();
    let bag = |set: &Set| 1 + distinct.iter().take_while(|&other| other != set).count();
    before.iter().map(bag).collect()
}

#[derive(Default)]
struct LinearSets {
    bases: Vec<Counts>,
    periods: Vec<Counts>,
}

impl LinearSets {
    /// Takes the sentences from the shortest up. One that is not yet explained adds its difference
    /// from the longest that it contains as a period, or else becomes a base.
    fn of(text: &Lessons) -> Option<LinearSets> {
        let (mut sets, mut known) = (LinearSets::default(), Vec::<Counts>::new());
        for lesson in text.all.iter().take(MOST_LESSONS) {
            let mut counts = vec![0; text.words.len()];
            lesson
                .letters(false)
                .iter()
                .for_each(|&letter| counts[usize::from(letter)] += 1);
            if known.contains(&counts) {
                continue;
            }
            if !sets.contains(&counts, &mut FxHashSet::default()) {
                match known
                    .iter()
                    .rev()
                    .find_map(|smaller| difference(&counts, smaller))
                {
                    Some(period) => sets.add_period(period),
                    None => sets.bases.push(counts.clone()),
                }
            }
            known.push(counts);
            if sets.bases.len() + sets.periods.len() > MOST_RULES {
                return None;
            }
        }
        Some(sets)
    }

    /// A few sentences may skip a count, so a multiple stands for its smallest part.
    fn add_period(&mut self, mut period: Counts) {
        let is_multiple =
            |times: usize, period: &Counts| period.iter().all(|count| count % times == 0);
        let most = period.iter().copied().max().unwrap_or(1);
        let times = (1..=most)
            .rev()
            .find(|&times| is_multiple(times, &period))
            .unwrap_or(1);
        period.iter_mut().for_each(|count| *count /= times);
        self.periods.push(period);
    }

    fn contains(&self, counts: &Counts, tried: &mut FxHashSet<Counts>) -> bool {
        let mut smaller = self
            .periods
            .iter()
            .filter_map(|period| difference(counts, period));
        self.bases.contains(counts)
            || tried.len() < MOST_REMAINDERS
                && smaller.any(|rest| tried.insert(rest.clone()) && self.contains(&rest, tried))
    }

    /// Whether some period has two kinds of letter, and the periods are too few to free them again.
    fn ties_counts(&self) -> bool {
        let letters = 0..self.bases.first().map_or(0, Vec::len);
        let recurring =
            letters.filter(|&letter| self.periods.iter().any(|period| period[letter] > 0));
        self.periods.len() < recurring.count()
    }
}

fn difference(larger: &Counts, smaller: &Counts) -> Option<Counts> {
    larger
        .iter()
        .zip(smaller)
        .map(|(larger, smaller)| larger.checked_sub(*smaller))
        .collect()
}

struct Designer<'a> {
    text: &'a Lessons,
    bags: Vec<usize>,
    sets: LinearSets,
}

impl Designer<'_> {
    fn grammar(&self, timing: Timing, vocabulary: &Vocabulary) -> Option<Program> {
        let periods = self.sets.periods.iter().map(|period| (period, true));
        let (mut rules, mut layout) = (Vec::new(), Vec::new());
        for (counts, recurs) in periods.chain(self.sets.bases.iter().map(|base| (base, false))) {
            for leader in self.leaders(counts, timing) {
                let mut placed = self.placed(counts, leader);
                let own_bag = leader.map_or(0, |leader| self.bags[leader]);
                placed.extend(recurs.then_some((own_bag, Symbol::Nonterminal(Nonterminal::START))));
                placed.sort_unstable();
                let (bags, right) = placed.into_iter().unzip();
                rules.push(Rule::new(Nonterminal::START, right, 1.0));
                layout.push(bags);
            }
        }
        let skeleton = Grammar::new(vocabulary.clone(), vec!["S".to_owned()], rules).ok()?;
        Program::new(skeleton, Layout::Bags(layout)).ok()
    }

    /// The letter that each of the rules for these counts says at once, if any.
    fn leaders(&self, counts: &Counts, timing: Timing) -> Vec<Option<usize>> {
        let present = |letter: &usize| counts[*letter] > 0;
        let firsts = self.text.all.iter().filter_map(|lesson| {
            let mut letters = lesson
                .letters(false)
                .iter()
                .map(|&letter| usize::from(letter));
            letters.find(present)
        });
        let mut leaders: Vec<_> = match timing {
            Timing::Hoarded => Vec::new(),
            Timing::LedByFirst => firsts.take(1).map(Some).collect(),
            Timing::LedByAny => firsts.map(Some).collect(),
        };
        leaders.sort_unstable();
        leaders.dedup();
        leaders.resize(leaders.len().max(1), None);
        leaders
    }

    /// Each word of a rule with its bag.
    fn placed(&self, counts: &Counts, leader: Option<usize>) -> Vec<(usize, Symbol)> {
        let copies = counts
            .iter()
            .enumerate()
            .flat_map(|(letter, &count)| (0..count).map(move |copy| (letter, copy)));
        let place = |(letter, copy)| {
            let bag = if leader == Some(letter) && copy == 0 {
                0
            } else {
                self.bags[letter]
            };
            (bag, Symbol::Word(self.text.words[letter]))
        };
        copies.map(place).collect()
    }
}
