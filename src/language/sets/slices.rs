//! A set's sentences of each length, whatever its formalism.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::diagram::{Arcs, Diagram, MOST_WORDS, Node, OutOfWork};
use super::regular::MOST_STATES;
use super::{NormalForm, SentenceSet};
use crate::language::program::{BagSupport, Errand};
use crate::language::{Dfa, Language, Model, Reader};
use crate::text::Word;

/// The steps that listing sentences in order may take, beside those earned by each one listed.
const STEPS_TO_LIST: usize = 10_000_000;
const STEPS_PER_SENTENCE: usize = 20_000;
/// Forking a reader and asking it for a distribution, beside the effort that it reports.
const STEPS_PER_PREFIX: usize = 30;
/// A prefix is read once, and then copied and asked about several times.
const EFFORT_PER_STEP: u64 = 10;
const STEPS_PER_BAG_MOVE: usize = 3;

/// Makes the node of each length of one set in a [`Diagram`], which must always be the same.
pub struct Slicer {
    set: SentenceSet,
    /// For an acceptor: the slices from each state, by length.
    from_states: Vec<Vec<Node>>,
    /// For a grammar: the slices of each nonterminal and length.
    of_nonterminals: FxHashMap<(usize, usize), Node>,
    /// For a bag grammar: the slices from each configuration and length.
    of_errands: FxHashMap<Errand, Node>,
    /// For any other language: the slices found by reading, with what the last reading cost.
    read: Vec<Node>,
    last_reading: Reading,
}

#[derive(Clone, Copy, Default)]
struct Reading {
    prefixes: usize,
    stride: usize,
}

impl Slicer {
    pub fn new(set: &SentenceSet) -> Slicer {
        Slicer {
            set: set.clone(),
            from_states: Vec::new(),
            of_nonterminals: FxHashMap::default(),
            of_errands: FxHashMap::default(),
            read: Vec::new(),
            last_reading: Reading::default(),
        }
    }

    /// The set's sentences of this length.
    pub fn slice(&mut self, diagram: &mut Diagram, length: usize) -> Result<Node, OutOfWork> {
        let set = self.set.clone();
        if let Some(acceptor) = set.acceptor() {
            return self.of_acceptor(diagram, acceptor, length);
        }
        match set.normal_form() {
            _ if !set.allows_length(length) => Ok(Node::NOTHING),
            _ if length > MOST_WORDS => Err(OutOfWork),
            Some(grammar) if length == 0 => Ok(Node::of_length_zero(grammar.accepts_empty)),
            Some(grammar) => self.of_nonterminal(diagram, grammar, 0, length),
            None => match set.bags() {
                Some(bags) => self.of_errand(diagram, bags, bags.start(length)),
                None => self.of_readers(diagram, &set.0.languages, length),
            },
        }
    }

    fn of_acceptor(
        &mut self,
        diagram: &mut Diagram,
        acceptor: &Dfa,
        length: usize,
    ) -> Result<Node, OutOfWork> {
        while self.from_states.len() <= length {
            let from_state = |state| match self.from_states.last() {
                None => Ok(Node::of_length_zero(acceptor.is_accepting(state))),
                Some(shorter) => {
                    let arcs = acceptor.arcs(state).iter();
                    diagram.node(
                        arcs.map(|&(word, to)| (word, shorter[to.index()]))
                            .collect(),
                    )
                }
            };
            let row = acceptor
                .states()
                .map(from_state)
                .collect::<Result<_, _>>()?;
            self.from_states.push(row);
        }
        Ok(self.from_states[length][0])
    }

    fn of_nonterminal(
        &mut self,
        diagram: &mut Diagram,
        grammar: &NormalForm,
        left: usize,
        length: usize,
    ) -> Result<Node, OutOfWork> {
        if let Some(&known) = self.of_nonterminals.get(&(left, length)) {
            return Ok(known);
        }
        let own = &grammar.rules[left];
        let words = own.words.iter().filter(|_| length == 1);
        let arcs: Arcs = words.map(|&word| (word, Node::EMPTY_SENTENCE)).collect();
        let mut all = diagram.node(arcs)?;
        for &pair in &own.pairs {
            let lengths = grammar.second_lengths(pair, length);
            diagram.spend(1 + lengths.clone().count() / 4)?;
            let mut of_pair = Node::NOTHING;
            for second_length in lengths {
                let first =
                    self.of_nonterminal(diagram, grammar, pair[0], length - second_length)?;
                if first != Node::NOTHING {
                    let second = self.of_nonterminal(diagram, grammar, pair[1], second_length)?;
                    let both = diagram.concatenation(first, second)?;
                    of_pair = diagram.union(of_pair, both)?;
                }
            }
            all = diagram.union(all, of_pair)?;
        }
        self.of_nonterminals.insert((left, length), all);
        Ok(all)
    }

    fn of_errand(
        &mut self,
        diagram: &mut Diagram,
        bags: &BagSupport,
        errand: Errand,
    ) -> Result<Node, OutOfWork> {
        if errand.words() == 0 {
            return Ok(Node::of_length_zero(bags.is_done(&errand)));
        }
        if let Some(&known) = self.of_errands.get(&errand) {
            return Ok(known);
        }
        let mut by_word = BTreeMap::new();
        let spend = |moves| diagram.spend(STEPS_PER_BAG_MOVE * moves);
        for (word, next) in bags.next_words(&errand, spend)? {
            let rest = self.of_errand(diagram, bags, next)?;
            let all = by_word.entry(word).or_insert(Node::NOTHING);
            *all = diagram.union(*all, rest)?;
        }
        let all = diagram.node(by_word.into_iter().collect())?;
        self.of_errands.insert(errand, all);
        Ok(all)
    }

    /// Reads every prefix again, to a depth that is chosen so that the work about doubles.
    fn of_readers(
        &mut self,
        diagram: &mut Diagram,
        languages: &[Language],
        length: usize,
    ) -> Result<Node, OutOfWork> {
        if let Some(&known) = self.read.get(length) {
            return Ok(known);
        }
        let last = self.last_reading;
        let mut walk = Walk {
            prefix: Vec::new(),
            by_length: vec![Vec::new(); (length + last.stride).min(MOST_WORDS) + 1],
            prefixes: 0,
            most_prefixes: match last.stride {
                0 => usize::MAX,
                _ => 4 * last.prefixes,
            },
        };
        for language in languages {
            walk.visit(diagram, language.reader(), language.vocabulary().size())?;
        }
        if walk.prefixes > walk.most_prefixes {
            self.last_reading.stride /= 2;
            return self.of_readers(diagram, languages, length);
        }
        for sentences in &mut walk.by_length[self.read.len()..] {
            sentences.sort_unstable();
            self.read.push(diagram.of_sorted(sentences, 0)?);
        }
        let stride = match walk.prefixes < last.prefixes * 3 / 2 {
            true => last.stride + 1 + last.stride / 2,
            false => last.stride / 2,
        };
        let prefixes = walk.prefixes;
        self.last_reading = Reading { prefixes, stride };
        Ok(self.read[length])
    }
}

/// A depth-first walk over the possible prefixes of a language.
struct Walk {
    prefix: Vec<Word>,
    by_length: Vec<Vec<Vec<Word>>>,
    prefixes: usize,
    /// A walk that goes deeper than it must is given up past this many.
    most_prefixes: usize,
}

impl Walk {
    fn visit<'a>(
        &mut self,
        diagram: &mut Diagram,
        mut reader: Box<dyn Reader<'a> + 'a>,
        vocabulary_size: usize,
    ) -> Result<(), OutOfWork> {
        let effort = (reader.effort() + vocabulary_size as u64) / EFFORT_PER_STEP;
        diagram.spend(STEPS_PER_PREFIX + effort as usize)?;
        self.prefixes += 1;
        let mut next = vec![0.0; vocabulary_size];
        reader.next(&mut next);
        let depth = self.prefix.len();
        for word in (0..vocabulary_size)
            .filter(|&it| next[it] > 0.0)
            .map(Word::new)
        {
            if word == Word::END {
                self.by_length[depth].push(self.prefix.clone());
            } else if depth + 1 < self.by_length.len() && self.prefixes <= self.most_prefixes {
                let mut onward = reader.fork();
                onward.observe(word);
                self.prefix.push(word);
                self.visit(diagram, onward, vocabulary_size)?;
                self.prefix.pop();
            }
        }
        Ok(())
    }
}

/// The minimal acceptor of a set's sentences of at most `length` words.
pub fn cut_off(set: &SentenceSet, length: usize) -> Option<Dfa> {
    let (mut slicer, mut diagram) = (Slicer::new(set), Diagram::new(STEPS_TO_LIST));
    let slices = (0..=length).map(|length| slicer.slice(&mut diagram, length).ok());
    // A state is its continuations: one node for each length that they have.
    let mut start: Vec<Node> = slices.collect::<Option<_>>()?;
    start.retain(|&node| node != Node::NOTHING);
    let accepts = |state: &Vec<Node>| state.contains(&Node::EMPTY_SENTENCE);
    let successors = |state: &Vec<Node>| {
        let going_on = state.iter().filter(|&&node| node != Node::EMPTY_SENTENCE);
        let mut arcs: Vec<_> = going_on
            .flat_map(|&node| diagram.arcs(node).clone())
            .collect();
        arcs.sort_unstable();
        let by_word = arcs.chunk_by(|first, second| first.0 == second.0);
        by_word
            .map(|arcs| (arcs[0].0, arcs.iter().map(|arc| arc.1).collect()))
            .collect()
    };
    Dfa::explore(
        set.vocabulary().clone(),
        start,
        MOST_STATES,
        accepts,
        successors,
    )
    .ok()
}

/// A set's sentences, shortest first.
pub struct InOrder {
    slicer: Slicer,
    diagram: Diagram,
    length_bound: Option<usize>,
    length: usize,
    place: usize,
}

impl InOrder {
    pub(super) fn new(set: &SentenceSet) -> InOrder {
        InOrder {
            slicer: Slicer::new(set),
            diagram: Diagram::new(STEPS_TO_LIST),
            length_bound: set.length_bound(),
            length: 0,
            place: 0,
        }
    }

    /// Whether every sentence of a finite set has been listed.
    pub fn is_complete(&self) -> bool {
        self.length_bound.is_some_and(|bound| self.length > bound)
    }
}

impl Iterator for InOrder {
    type Item = Vec<Word>;

    fn next(&mut self) -> Option<Vec<Word>> {
        while !self.is_complete() {
            let slice = self.slicer.slice(&mut self.diagram, self.length).ok()?;
            if let Some(sentence) = self.diagram.sentence(slice, self.place) {
                self.place += 1;
                self.diagram.allow(STEPS_PER_SENTENCE);
                return Some(sentence);
            }
            (self.length, self.place) = (self.length + 1, 0);
        }
        None
    }
}
