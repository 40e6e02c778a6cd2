//! Plain deterministic acceptors: languages as sets of sentences.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::analysis::spread;
use super::partition::Partition;
use super::{Automaton, AutomatonError, State, Step, Transition};
use crate::language::Model;
use crate::text::{Vocabulary, Word};

/// A deterministic finite acceptor. State 0 starts, and a missing arc rejects.
///
/// [`Dfa::minimized`] is canonical: two acceptors have the same language exactly when their
/// minimized forms are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dfa {
    vocabulary: Vocabulary,
    accepting: Vec<bool>,
    /// Each state's arcs, sorted by word.
    arcs: Vec<Vec<(Word, State)>>,
}

/// A construction passed its limit on states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the deterministic automaton would have more than {0} states")]
pub struct TooManyStates(pub usize);

impl Dfa {
    /// An acceptor of one state and no arcs, to be extended.
    pub fn new(vocabulary: Vocabulary, accepts_empty: bool) -> Dfa {
        Dfa {
            vocabulary,
            accepting: vec![accepts_empty],
            arcs: vec![Vec::new()],
        }
    }

    /// The acceptor whose states are the values that `successors` leads to from `start`, numbered
    /// breadth first. `successors` lists each word at most once.
    pub fn explore<S: Clone + Eq + std::hash::Hash>(
        vocabulary: Vocabulary,
        start: S,
        max_states: usize,
        mut accepts: impl FnMut(&S) -> bool,
        mut successors: impl FnMut(&S) -> Vec<(Word, S)>,
    ) -> Result<Dfa, TooManyStates> {
        let mut found = IndexSet::<S, FxBuildHasher>::from_iter([start]);
        let (mut accepting, mut arcs) = (Vec::new(), Vec::new());
        while let Some(state) = found.get_index(arcs.len()) {
            if found.len() > max_states {
                return Err(TooManyStates(max_states));
            }
            accepting.push(accepts(state));
            let mut row = successors(state);
            row.sort_by_key(|arc| arc.0);
            let number = |(word, next)| (word, State::new(found.insert_full(next).0));
            arcs.push(row.into_iter().map(number).collect());
        }
        Ok(Dfa {
            vocabulary,
            accepting,
            arcs,
        })
    }

    /// Adds a state with no arcs.
    pub fn add_state(&mut self, accepting: bool) -> State {
        self.accepting.push(accepting);
        self.arcs.push(Vec::new());
        State::new(self.arcs.len() - 1)
    }

    /// Adds an arc, or redirects the one that `from` has for this word.
    pub fn set_arc(&mut self, from: State, word: Word, to: State) {
        let row = &mut self.arcs[from.index()];
        match row.binary_search_by_key(&word, |arc| arc.0) {
            Ok(place) => row[place].1 = to,
            Err(place) => row.insert(place, (word, to)),
        }
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Every state, the start first.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + Clone + use<> {
        (0..self.arcs.len()).map(State::new)
    }

    pub fn is_accepting(&self, state: State) -> bool {
        self.accepting[state.index()]
    }

    /// A state's arcs, sorted by word.
    pub fn arcs(&self, state: State) -> &[(Word, State)] {
        &self.arcs[state.index()]
    }

    #[inline]
    pub fn step(&self, state: State, word: Word) -> Option<State> {
        let row = self.arcs(state);
        // In a row that lacks no word, each arc is at its word's place.
        let place = match row.get(word.index().wrapping_sub(1)) {
            Some(&(found, target)) if found == word => return Some(target),
            _ => row.binary_search_by_key(&word, |arc| arc.0).ok()?,
        };
        Some(row[place].1)
    }

    /// The state that these words lead to from `state`.
    pub fn walk(&self, state: State, words: &[Word]) -> Option<State> {
        let mut words = words.iter();
        words.try_fold(state, |state, &word| self.step(state, word))
    }

    /// Whether it accepts a sentence, given without its end.
    pub fn accepts(&self, sentence: &[Word]) -> bool {
        self.walk(State::START, sentence)
            .is_some_and(|state| self.is_accepting(state))
    }

    /// The smallest acceptor of the language, with no state for dead ends. Takes O(m log m) time
    /// for m arcs (Valmari and Lehtinen's refinement of states and arcs).
    pub fn minimized(&self) -> Dfa {
        let live = self.live();
        let arcs = self.all_arcs().filter(|arc| live[arc.2]);
        let blocks = self.blocks(&live, arcs.collect());
        let representative =
            |state: State| State::new(blocks.members(blocks.set_of(state.index()))[0]);
        let successors = |state: &State| {
            let arcs = self.arcs(*state).iter().filter(|arc| live[arc.1.index()]);
            arcs.map(|&(word, to)| (word, representative(to))).collect()
        };
        let accepts = |state: &State| self.is_accepting(*state);
        let start = representative(State::START);
        self.rebuilt(start, accepts, successors)
    }

    /// The same language with an arc for every state and word, through one rejecting state more
    /// if any was missing. Completing a minimized acceptor gives the minimal complete one.
    pub fn completed(&self) -> Dfa {
        let live = self.live();
        let successors = |state: &Option<State>| {
            let next = |word| self.step((*state)?, word).filter(|to| live[to.index()]);
            let words = self.vocabulary.words();
            words.map(|word| (word, next(word))).collect()
        };
        let accepts = |state: &Option<State>| state.is_some_and(|state| self.is_accepting(state));
        let start = live[0].then_some(State::START);
        self.rebuilt(start, accepts, successors)
    }

    /// The first of the shortest sentences that exactly one of two acceptors accepts, or `None`
    /// if their languages are equal. They must share a vocabulary.
    pub fn distinguishing_sentence(&self, other: &Dfa) -> Option<Vec<Word>> {
        self.shortest_sentence(other, |here, there| here != there)
    }

    /// The first of the shortest sentences that this accepts and `other` does not.
    pub fn sentence_outside(&self, other: &Dfa) -> Option<Vec<Word>> {
        self.shortest_sentence(other, |here, there| here && !there)
    }

    /// The probabilistic automaton that chooses equally among the ways to go on to acceptance.
    pub fn to_automaton(&self) -> Result<Automaton, AutomatonError> {
        let live = self.live();
        if !live[0] {
            return Err(AutomatonError::NoSentences);
        }
        let mut transitions = Vec::new();
        for from in self.states() {
            let arcs = self.arcs(from).iter().filter(|arc| live[arc.1.index()]);
            let stop = self.is_accepting(from).then_some(Step::Stop);
            let steps = stop
                .into_iter()
                .chain(arcs.map(|&(word, to)| Step::Word(word, to)));
            let weight = 1.0;
            transitions.extend(steps.map(|step| Transition { from, step, weight }));
        }
        Automaton::numbered(self.vocabulary.clone(), live.len(), transitions)
    }

    /// As [`Dfa::explore`], for states that are made from this acceptor's and so need no limit.
    fn rebuilt<S: Clone + Eq + std::hash::Hash>(
        &self,
        start: S,
        accepts: impl FnMut(&S) -> bool,
        successors: impl FnMut(&S) -> Vec<(Word, S)>,
    ) -> Dfa {
        let vocabulary = self.vocabulary.clone();
        Dfa::explore(vocabulary, start, usize::MAX, accepts, successors).expect("there is no limit")
    }

    fn all_arcs(&self) -> impl Iterator<Item = (usize, Word, usize)> {
        let rows = self.arcs.iter().enumerate();
        rows.flat_map(|(from, row)| row.iter().map(move |&(word, to)| (from, word, to.index())))
    }

    /// Whether a path from each state reaches acceptance.
    fn live(&self) -> Vec<bool> {
        let accepting = (0..self.arcs.len()).filter(|&state| self.accepting[state]);
        let backwards = self.all_arcs().map(|(from, _, to)| (to, from));
        spread(self.arcs.len(), backwards, accepting.collect())
    }

    /// The sets of states that accept the same sentences.
    fn blocks(&self, live: &[bool], arcs: Vec<(usize, Word, usize)>) -> Partition {
        let mut blocks = Partition::by_key(live.len(), |state| self.accepting[state]);
        let mut cords = Partition::by_key(arcs.len(), |arc| arcs[arc].1);
        let mut incoming = vec![Vec::new(); live.len()];
        for (index, arc) in arcs.iter().enumerate() {
            incoming[arc.2].push(index);
        }
        let (mut block, mut cord) = (1, 0);
        while cord < cords.sets() {
            blocks.split(cords.members(cord).iter().map(|&arc| arcs[arc].0));
            cord += 1;
            while block < blocks.sets() {
                let members = blocks.members(block).iter();
                cords.split(members.flat_map(|&state| &incoming[state]).copied());
                block += 1;
            }
        }
        blocks
    }

    /// Searches pairs of states breadth first for one whose verdicts are `wanted`.
    fn shortest_sentence(&self, other: &Dfa, wanted: fn(bool, bool) -> bool) -> Option<Vec<Word>> {
        let start = [Some(State::START); 2];
        let mut found = IndexMap::<_, _, FxBuildHasher>::from_iter([(start, (0, Word::END))]);
        let mut words = Vec::new();
        for mut place in 0.. {
            let pair = *found.get_index(place)?.0;
            let sides = [(self, pair[0]), (other, pair[1])];
            let [here, there] = sides.map(|(dfa, at)| at.is_some_and(|at| dfa.is_accepting(at)));
            words.clear();
            if wanted(here, there) {
                while place > 0 {
                    words.push(found[place].1);
                    place = found[place].0;
                }
                break;
            }
            let rows = sides.iter().filter_map(|&(dfa, at)| Some(dfa.arcs(at?)));
            words.extend(rows.flatten().map(|arc| arc.0));
            words.sort_unstable();
            words.dedup();
            for &word in &words {
                let next = sides.map(|(dfa, at)| dfa.step(at?, word));
                found.entry(next).or_insert((place, word));
            }
        }
        words.reverse();
        Some(words)
    }
}

impl Automaton {
    /// The acceptor of the sentences that have positive probability, by the subset construction.
    pub fn support(&self, max_states: usize) -> Result<Dfa, TooManyStates> {
        self.support_within(max_states, usize::MAX)
    }

    /// The same, giving up also once the subsets have over `max_members` members in all.
    pub fn support_within(
        &self,
        max_states: usize,
        max_members: usize,
    ) -> Result<Dfa, TooManyStates> {
        let productive = self.productive();
        let steps = |state: State| {
            let arcs = self.transitions_from(state).iter();
            let steps = arcs.filter(|arc| arc.weight > 0.0).map(|arc| arc.step);
            steps.filter(|step| step.target().is_none_or(|to| productive[to.index()]))
        };
        let mut is_member = vec![false; productive.len()];
        let mut close = |mut pending: Vec<State>| {
            let mut set = Vec::new();
            while let Some(state) = pending.pop() {
                if !std::mem::replace(&mut is_member[state.index()], true) {
                    set.push(state);
                    let silent = steps(state).filter(|step| step.word().is_none());
                    pending.extend(silent.filter_map(Step::target));
                }
            }
            for state in &set {
                is_member[state.index()] = false;
            }
            set.sort_unstable();
            set.shrink_to_fit();
            set
        };
        let start = close(vec![State::START]);
        let mut members = 0;
        let successors = |set: &Vec<State>| {
            members += set.len();
            if members > max_members {
                return Vec::new();
            }
            let steps = set.iter().flat_map(|&state| steps(state));
            let mut arcs: Vec<_> = steps
                .filter_map(|step| step.word().zip(step.target()))
                .collect();
            arcs.sort_unstable();
            arcs.chunk_by(|first, second| first.0 == second.0)
                .map(|row| (row[0].0, close(row.iter().map(|arc| arc.1).collect())))
                .collect()
        };
        let accepts = |set: &Vec<State>| {
            let mut steps = set.iter().flat_map(|&state| steps(state));
            steps.any(|step| step == Step::Stop)
        };
        let vocabulary = self.vocabulary().clone();
        let dfa = Dfa::explore(vocabulary, start, max_states, accepts, successors)?;
        (members <= max_members)
            .then_some(dfa)
            .ok_or(TooManyStates(max_states))
    }
}
