//! The default learner: a discrimination tree whose arcs may be guessed instead of sifted.

use std::collections::BTreeMap;

use super::hunches::{Hunches, Occasion, Question};
use super::tree::{Content, Node, Tree};
use super::{Machine, Oracle, Refiner};
use crate::language::State;
use crate::query::OutOfBudget;
use crate::text::Word;

/// So many like corrections in a row are taken to be no accident.
const TELLING_REPEATS: usize = 6;

/// Learns a minimal acceptor of n states over k letters from any counterexamples.
///
/// Its states are always proven distinct. Only arcs are guessed, and an arc whose guess has been
/// refuted is never guessed again. So it asks at most n + kn equivalence queries, and
/// O(kn² + kn log m) membership queries if counterexamples have at most m letters.
pub struct GuessingLearner {
    machine: Machine,
    tree: Tree,
    names: Vec<Name>,
    arcs: Vec<Evidence>,
    /// By state, the arcs that have led to it since it was last split.
    incoming: Vec<Vec<usize>>,
    /// The arcs that need a target, oldest first, so that guesses rest on settled arcs.
    open: BTreeMap<usize, Occasion>,
    hunches: Option<Hunches>,
    /// By letter, where its last refuted guesses should have led, and how many in a row agree on it.
    corrections: Vec<(State, usize)>,
    scratch: Vec<Word>,
}

/// The word that stands for a state, and the state of all but its last letter.
struct Name {
    access: Box<[Word]>,
    parent: State,
}

#[derive(Clone, Copy)]
struct Evidence {
    /// How far down the tree the arc's word is known to go.
    proven: Node,
    /// Whether the arc's word is the name of its target.
    is_spanning: bool,
    may_guess: bool,
    guessed_on: Option<Occasion>,
}

impl GuessingLearner {
    /// A learner with its first hypothesis.
    pub fn new(letters: usize, oracle: &mut dyn Oracle) -> Result<GuessingLearner, OutOfBudget> {
        GuessingLearner::start(letters, Some(Hunches::new(letters)), oracle)
    }

    /// A learner that sifts every arc, and so asks at most n equivalence queries.
    pub fn without_guesses(
        letters: usize,
        oracle: &mut dyn Oracle,
    ) -> Result<GuessingLearner, OutOfBudget> {
        GuessingLearner::start(letters, None, oracle)
    }

    fn start(
        letters: usize,
        hunches: Option<Hunches>,
        oracle: &mut dyn Oracle,
    ) -> Result<GuessingLearner, OutOfBudget> {
        let accepts = oracle.ask(&[])?;
        let mut learner = GuessingLearner {
            machine: Machine::constant(letters, accepts),
            tree: Tree::new(),
            names: Vec::new(),
            arcs: Vec::new(),
            incoming: Vec::new(),
            open: BTreeMap::new(),
            hunches,
            corrections: vec![(State::START, 0); letters + 1],
            scratch: Vec::new(),
        };
        // With the empty suffix at the root, the tree also says which states accept.
        learner.tree.split(State::START, Box::default(), accepts);
        learner.open_state(Box::default(), State::START);
        learner.close(oracle)?;
        Ok(learner)
    }

    /// The word that stands for a state.
    pub(in crate::query) fn name(&self, state: State) -> &[Word] {
        &self.names[state.index()].access
    }

    /// Adds a state or corrects a guess, given a word whose answer is `is_member` but would not be
    /// if its letters were replaced by the name of their state. A tail that begins with
    /// [`Word::END`] is not read as letters, and only becomes part of a test.
    pub(in crate::query) fn mend(
        &mut self,
        word: &[Word],
        is_member: bool,
        oracle: &mut dyn Oracle,
    ) -> Result<(), OutOfBudget> {
        if let Some(hunches) = &mut self.hunches {
            hunches.find_synonyms();
        }
        let (arc, rest) = self.blame(word, is_member, oracle)?;
        if self.is_confirmed(arc, oracle)? {
            self.split(arc, &word[rest..], is_member);
        }
        self.close(oracle)
    }

    /// Words whose answers prove that there are more than n states, if there are. They number at
    /// most n(n + 3)/2, the greatest total depth of a tree with n + 1 leaves.
    pub(in crate::query) fn proof_of_more_than(&self, n: usize) -> Option<Vec<Vec<Word>>> {
        let states = self.machine.states().take(n + 1);
        let mut words = Vec::new();
        for state in states.clone() {
            let tests = states
                .clone()
                .filter_map(|other| self.tree.separator(state, other));
            words.extend(tests.map(|test| [self.name(state), test].concat()));
        }
        words.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
        words.dedup();
        (states.len() > n).then_some(words)
    }

    /// Makes the records of the machine's newest state.
    fn open_state(&mut self, access: Box<[Word]>, parent: State) {
        let state = State::new(self.names.len());
        self.names.push(Name { access, parent });
        self.incoming.push(Vec::new());
        for letter in self.machine.letters() {
            self.open.insert(self.arcs.len(), Occasion::NewState);
            self.arcs.push(Evidence {
                proven: Node::ROOT,
                is_spanning: false,
                may_guess: true,
                guessed_on: None,
            });
            if let Some(hunches) = &mut self.hunches {
                hunches.track(state, letter, None, self.machine.step(state, letter));
            }
        }
    }

    /// Makes an arc's word the name of a new state, in an empty leaf.
    fn promote(&mut self, arc: usize, leaf: Node, accepting: bool) {
        let (parent, letter) = self.machine.origin(arc);
        let access = [&self.names[parent.index()].access[..], &[letter]].concat();
        self.tree.occupy(leaf);
        let state = self.machine.add_state(self.machine.target(arc), accepting);
        self.open_state(access.into(), parent);
        self.arcs[arc].is_spanning = true;
        self.point(arc, state, None);
    }

    fn point(&mut self, arc: usize, target: State, guessed_on: Option<Occasion>) {
        if let Some(hunches) = &mut self.hunches {
            let (state, letter) = self.machine.origin(arc);
            hunches.track(state, letter, Some(self.machine.target(arc)), target);
        }
        self.machine.redirect(arc, target);
        self.arcs[arc].guessed_on = guessed_on;
        self.incoming[target.index()].push(arc);
    }

    fn close(&mut self, oracle: &mut dyn Oracle) -> Result<(), OutOfBudget> {
        while let Some((arc, occasion)) = self.open.pop_first() {
            match self.guess(arc, occasion, oracle) {
                Some(target) => self.point(arc, target, Some(occasion)),
                None => self.sift(arc, occasion, oracle)?,
            }
        }
        Ok(())
    }

    fn guess(&mut self, arc: usize, occasion: Occasion, oracle: &mut dyn Oracle) -> Option<State> {
        let is_trusted = self.hunches.as_ref()?.are_trusted(&question(
            &self.machine,
            &self.names,
            arc,
            occasion,
        ));
        if !is_trusted || !self.arcs[arc].may_guess {
            return None;
        }
        // If old answers take the arc all the way down, sifting it is free.
        let known = self
            .descend(arc, |word| oracle.recall(word).ok_or(()))
            .err()?
            .0;
        self.arcs[arc].proven = known;
        let question = question(&self.machine, &self.names, arc, occasion);
        self.hunches
            .as_mut()?
            .venture(&question, |state| self.tree.covers(known, state))
    }

    /// Follows an arc's word to its leaf, or to the node whose test goes unanswered.
    fn descend<E>(
        &mut self,
        arc: usize,
        mut answer: impl FnMut(&[Word]) -> Result<bool, E>,
    ) -> Result<(Node, Option<State>), (Node, E)> {
        let (state, letter) = self.machine.origin(arc);
        self.scratch.clear();
        self.scratch
            .extend_from_slice(&self.names[state.index()].access);
        self.scratch.push(letter);
        let (mut node, length) = (self.arcs[arc].proven, self.scratch.len());
        loop {
            match self.tree.content(node) {
                Content::Leaf(state) => return Ok((node, *state)),
                Content::Inner(suffix, children) => {
                    self.scratch.truncate(length);
                    self.scratch.extend_from_slice(suffix);
                    node = children
                        [usize::from(answer(&self.scratch).map_err(|error| (node, error))?)];
                }
            }
        }
    }

    fn sift(
        &mut self,
        arc: usize,
        occasion: Occasion,
        oracle: &mut dyn Oracle,
    ) -> Result<(), OutOfBudget> {
        let (leaf, target) = self
            .descend(arc, |word| oracle.ask(word))
            .map_err(|stop| stop.1)?;
        let before = std::mem::replace(&mut self.arcs[arc].proven, leaf);
        if let Some(hunches) = &mut self.hunches {
            let question = question(&self.machine, &self.names, arc, occasion);
            let tests = self.tree.depth(leaf) - self.tree.depth(before);
            hunches.settle(&question, target, tests, |state| {
                self.tree.covers(before, state)
            });
        }
        match target {
            Some(target) => self.point(arc, target, None),
            // Only the root has an empty leaf, on the side that the start is not.
            None => self.promote(arc, leaf, !self.machine.is_accepting(State::START)),
        }
        Ok(())
    }

    /// An arc whose word and target are told apart by a suffix of the counterexample, with where
    /// that suffix begins (Rivest and Schapire's search).
    ///
    /// Replacing ever longer prefixes by the names of their states turns the true answer into the
    /// hypothesis's. The word changes only at arcs that are not spanning, so only those are tried.
    fn blame(
        &mut self,
        word: &[Word],
        is_member: bool,
        oracle: &mut dyn Oracle,
    ) -> Result<(usize, usize), OutOfBudget> {
        let (mut suspects, mut state) = (Vec::new(), State::START);
        let letters = word.iter().take_while(|&&letter| letter != Word::END);
        for (place, &letter) in letters.enumerate() {
            let arc = self.machine.arc(state, letter);
            if !self.arcs[arc].is_spanning {
                suspects.push((arc, place + 1));
            }
            state = self.machine.target(arc);
        }
        let (mut low, mut high) = (0, suspects.len() - 1);
        let mut stride = 1;
        while low < high {
            // Galloping from the end finds a short suffix where there is one.
            let middle = low.midpoint(high).max(high.saturating_sub(stride));
            stride = stride.saturating_mul(2);
            let (arc, rest) = suspects[middle];
            self.scratch.clear();
            self.scratch
                .extend_from_slice(&self.names[self.machine.target(arc).index()].access);
            self.scratch.extend_from_slice(&word[rest..]);
            if oracle.ask(&self.scratch)? == is_member {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(suspects[low])
    }

    /// Sifts a guessed arc. If the guess was wrong, the state's other guesses are made afresh.
    fn is_confirmed(&mut self, arc: usize, oracle: &mut dyn Oracle) -> Result<bool, OutOfBudget> {
        let Some(occasion) = self.arcs[arc].guessed_on else {
            return Ok(true);
        };
        let guess = self.machine.target(arc);
        self.sift(arc, occasion, oracle)?;
        if self.machine.target(arc) == guess {
            return Ok(true);
        }
        self.arcs[arc].may_guess = false;
        let (state, letter) = self.machine.origin(arc);
        self.generalize(letter, guess, self.machine.target(arc));
        for sibling in self
            .machine
            .letters()
            .map(|letter| self.machine.arc(state, letter))
        {
            self.open.extend(
                self.arcs[sibling]
                    .guessed_on
                    .map(|occasion| (sibling, occasion)),
            );
        }
        Ok(false)
    }

    /// Once refuted guesses for a letter keep proving to lead to one state, moves the guesses like
    /// this one there too. Each would otherwise cost a counterexample and a whole sifting, as when
    /// many arcs to a dead end were guessed before it was found.
    fn generalize(&mut self, letter: Word, guess: State, truth: State) {
        let (earlier, repeats) = self.corrections[letter.index()];
        let repeats = if earlier == truth { repeats + 1 } else { 1 };
        self.corrections[letter.index()] = (truth, repeats);
        if repeats < TELLING_REPEATS {
            return;
        }
        for arc in self.incoming[guess.index()].clone() {
            let Evidence {
                proven, guessed_on, ..
            } = self.arcs[arc];
            if guessed_on.is_some()
                && self.machine.origin(arc).1 == letter
                && self.machine.target(arc) == guess
                && self.tree.covers(proven, truth)
            {
                self.point(arc, truth, guessed_on);
            }
        }
    }

    /// Separates an arc's word from its target by a suffix, to which the word answers `is_member`.
    fn split(&mut self, arc: usize, suffix: &[Word], is_member: bool) {
        let old = self.machine.target(arc);
        let leaf = self.tree.split(old, suffix.into(), !is_member);
        self.promote(arc, leaf, self.machine.is_accepting(old));
        for arc in std::mem::take(&mut self.incoming[old.index()]) {
            if self.machine.target(arc) == old && !self.arcs[arc].is_spanning {
                self.open.insert(arc, Occasion::SplitTarget);
            }
        }
    }
}

fn question<'a>(
    machine: &'a Machine,
    names: &'a [Name],
    arc: usize,
    occasion: Occasion,
) -> Question<'a> {
    let (state, letter) = machine.origin(arc);
    let Name { access, parent } = &names[state.index()];
    Question {
        machine,
        state,
        access,
        parent: *parent,
        letter,
        occasion,
    }
}

impl Refiner for GuessingLearner {
    fn hypothesis(&self) -> &Machine {
        &self.machine
    }

    fn refine(&mut self, word: &[Word], oracle: &mut dyn Oracle) -> Result<(), OutOfBudget> {
        let is_member = !self.machine.accepts(word);
        while self.machine.accepts(word) != is_member {
            self.mend(word, is_member, oracle)?;
        }
        Ok(())
    }
}
