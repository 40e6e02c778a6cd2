//! Membership in a large, very ambiguous grammar, from the words upwards.
//!
//! The starts of the spans that end at one place are a set of bits for each nonterminal, so one
//! operation joins a span with 64 left neighbours.
//!
//! Where most nonterminals fit most spans, the rules for short phrases are usually enough to derive
//! the sentence. So a parse that proves dear first tries those alone, which is far cheaper.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::NormalForm;
use crate::text::Word;

const BITS: usize = u64::BITS as usize;
/// A parse is dear once it has taken this many steps, and so many for each squared word.
const CHEAP_STEPS: usize = 10_000;
const CHEAP_STEPS_PER_SQUARE: usize = 4;
/// A core has at most one in this many of the rules.
const CORE_RATIO: usize = 8;

/// A grammar's rules, indexed by what they end with.
#[derive(Debug)]
pub struct Recognizer {
    accepts_empty: bool,
    by_word: FxHashMap<Word, Vec<usize>>,
    /// For each second child, the first children with their left sides, sorted.
    by_second: Vec<Vec<(usize, usize)>>,
    /// The length of each nonterminal's shortest string in the whole grammar.
    shortest: Vec<usize>,
    core: OnceLock<Option<Box<Recognizer>>>,
}

/// For each nonterminal that ends at one place, where it can start.
type Column = FxHashMap<usize, smallvec::SmallVec<[u64; 2]>>;

impl Recognizer {
    pub const NANOSECONDS_PER_STEP: u64 = 4;

    pub fn new(grammar: &NormalForm) -> Recognizer {
        let mut by_word = FxHashMap::<_, Vec<_>>::default();
        let mut by_second = vec![Vec::new(); grammar.rules.len()];
        for (left, own) in grammar.rules.iter().enumerate() {
            for &word in &own.words {
                by_word.entry(word).or_default().push(left);
            }
            for &[first, second] in &own.pairs {
                by_second[second].push((first, left));
            }
        }
        by_second.iter_mut().for_each(|rules| rules.sort_unstable());
        Recognizer {
            accepts_empty: grammar.accepts_empty,
            by_word,
            by_second,
            shortest: Vec::from_iter((0..grammar.rules.len()).map(|it| grammar.shortest(it))),
            core: OnceLock::new(),
        }
    }

    /// Whether it accepts a sentence. Adds the lookups and joins that this took to `steps`.
    pub fn accepts(&self, sentence: &[Word], steps: &mut usize) -> bool {
        let mut columns = vec![Column::default()];
        let cheap = CHEAP_STEPS + CHEAP_STEPS_PER_SQUARE * sentence.len().pow(2);
        let mut dear_from = Some(*steps + cheap);
        for word in sentence {
            if dear_from.take_if(|from| *steps > *from).is_some()
                && self.core().is_some_and(|it| it.accepts(sentence, steps))
            {
                return true;
            }
            let Some(classes) = self.by_word.get(word) else {
                return false;
            };
            columns.push(self.column(&columns, classes, steps));
        }
        match columns[sentence.len()].get(&0) {
            Some(starts) => starts[0] & 1 == 1,
            None => sentence.is_empty() && self.accepts_empty,
        }
    }

    /// The same with only the rules for the shortest phrases, unless that leaves none.
    fn core(&self) -> Option<&Recognizer> {
        let words = |first: usize, second: usize| {
            self.shortest[first].saturating_add(self.shortest[second])
        };
        let build = || {
            let by_second = || self.by_second.iter().enumerate();
            let mut lengths: Vec<_> = by_second()
                .flat_map(|(second, rules)| rules.iter().map(move |rule| words(rule.0, second)))
                .collect();
            let most_rules = Some(lengths.len() / CORE_RATIO).filter(|&most| most > 0)?;
            let (shorter, &mut too_long, _) = lengths.select_nth_unstable(most_rules);
            let short_rules = |(second, rules): (usize, &Vec<(usize, usize)>)| {
                let rules = rules.iter().copied();
                rules
                    .filter(|rule| words(rule.0, second) < too_long)
                    .collect()
            };
            shorter.iter().any(|&it| it < too_long).then(|| {
                Box::new(Recognizer {
                    accepts_empty: self.accepts_empty,
                    by_word: self.by_word.clone(),
                    by_second: by_second().map(short_rules).collect(),
                    shortest: self.shortest.clone(),
                    core: OnceLock::new(),
                })
            })
        };
        self.core.get_or_init(build).as_deref()
    }

    /// The column after a word of these classes.
    fn column(&self, earlier: &[Column], classes: &[usize], steps: &mut usize) -> Column {
        let place = earlier.len() - 1;
        let mut filling = Filling {
            blocks: place / BITS + 1,
            column: Column::default(),
            agenda: Vec::new(),
        };
        for &class in classes {
            filling.add(class, [(place / BITS, 1 << (place % BITS))].into_iter());
        }
        while let Some((second, start)) = filling.agenda.pop() {
            let (rules, neighbours) = (&self.by_second[second], &earlier[start]);
            *steps += rules.len().min(4 * neighbours.len());
            let mut join = |left, starts: &[u64]| {
                *steps += 2;
                filling.add(left, starts.iter().copied().enumerate());
            };
            // Whichever list is much the shorter is looked up in the other.
            if rules.len() <= 4 * neighbours.len() {
                for &(first, left) in rules {
                    neighbours.get(&first).inspect(|starts| join(left, starts));
                }
                continue;
            }
            for (&first, starts) in neighbours {
                let from = rules.partition_point(|rule| rule.0 < first);
                let fitting = rules[from..].iter().take_while(|rule| rule.0 == first);
                fitting.for_each(|rule| join(rule.1, starts));
            }
        }
        filling.column
    }
}

/// A column, with its spans that have not yet been joined to their neighbours.
struct Filling {
    blocks: usize,
    column: Column,
    agenda: Vec<(usize, usize)>,
}

impl Filling {
    fn add(&mut self, nonterminal: usize, starts: impl Iterator<Item = (usize, u64)>) {
        let entry = self.column.entry(nonterminal);
        let known = entry.or_insert_with(|| smallvec::smallvec![0; self.blocks]);
        for (block, bits) in starts {
            let mut new = bits & !known[block];
            known[block] |= new;
            while new != 0 {
                let start = block * BITS + new.trailing_zeros() as usize;
                self.agenda.push((nonterminal, start));
                new &= new - 1;
            }
        }
    }
}
