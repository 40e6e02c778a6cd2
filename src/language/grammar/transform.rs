//! Grammars made from automata and from other grammars, and automata made from grammars.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Grammar, Nonterminal, Rule, Symbol};
use crate::language::{Automaton, LanguageError, MAX_ARCS, Model, State, Step, Transition};
use crate::text::Word;

impl Grammar {
    /// The right-linear grammar with a nonterminal for each state and a rule for each transition.
    pub fn from_automaton(automaton: &Automaton) -> Result<Grammar, LanguageError> {
        let nonterminal = |state: State| Nonterminal::new(state.index());
        let rules = automaton.transitions().iter().map(|arc| {
            let word = arc
                .step
                .word()
                .filter(|&word| word != Word::END)
                .map(Symbol::Word);
            let target = arc.step.target().map(nonterminal).map(Symbol::Nonterminal);
            Rule::new(
                nonterminal(arc.from),
                word.into_iter().chain(target).collect(),
                arc.weight,
            )
        });
        Grammar::new(
            automaton.vocabulary().clone(),
            automaton.names().to_vec(),
            rules.collect(),
        )
    }

    /// The automaton with the same distribution, if no rule has a nonterminal before its last symbol.
    pub fn as_automaton(&self) -> Option<Automaton> {
        let is_right_linear = |rule: &Rule| {
            rule.right
                .iter()
                .rev()
                .skip(1)
                .all(|symbol| symbol.word().is_some())
        };
        let right_linear = self.shape().rules.iter().all(is_right_linear);
        right_linear.then(|| self.unfolded(usize::MAX))?
    }

    /// The automaton whose states are the stacks of a top-down parser. It exists if rules recurse
    /// only in their last symbols, and is given up on beyond `max_states` or [`MAX_ARCS`].
    pub fn unfolded(&self, max_states: usize) -> Option<Automaton> {
        let shape = self.shape();
        let mut stacks = IndexSet::with_hasher(FxBuildHasher);
        stacks.insert(vec![Symbol::Nonterminal(Nonterminal::START)]);
        let mut transitions = Vec::new();
        let mut done = 0;
        while let Some(stack) = stacks.get_index(done).cloned() {
            let from = State::new(done);
            let mut add = |stack: Vec<Symbol>, weight| {
                transitions.push(Transition {
                    from,
                    step: step_from(stack, &mut stacks),
                    weight,
                });
            };
            match stack.split_last() {
                Some((Symbol::Nonterminal(left), rest)) => {
                    for index in shape
                        .rules_of(left.index())
                        .filter(|&rule| shape.usable[rule])
                    {
                        let rule = &shape.rules[index];
                        let recurses =
                            |child| shape.recursion.of(child) == shape.recursion.of(left.index());
                        if super::rule::children(&rule.right[..rule.right.len().saturating_sub(1)])
                            .any(recurses)
                        {
                            return None;
                        }
                        add(
                            rest.iter()
                                .chain(rule.right.iter().rev())
                                .copied()
                                .collect(),
                            self.probabilities()[index],
                        );
                    }
                }
                _ => add(stack, 1.0),
            }
            done += 1;
            if stacks.len() > max_states || transitions.len() > MAX_ARCS {
                return None;
            }
        }
        let names = stacks
            .iter()
            .enumerate()
            .map(|(index, stack)| match stack[..] {
                [Symbol::Nonterminal(only)] => shape.names[only.index()].clone(),
                _ => format!("_{index}"),
            });
        Automaton::new(shape.vocabulary.clone(), names.collect(), transitions).ok()
    }

    /// The grammar in which each word is, with probability `rate`, replaced by one of `noise_words`.
    pub(in crate::language) fn with_noise(
        &self,
        rate: f64,
        noise_words: &[Word],
    ) -> Result<Grammar, LanguageError> {
        let mut names = self.names().to_vec();
        let noise = Nonterminal::new(names.len());
        names.push("Noise".into());
        let speak = |left, word, weight| Rule::new(left, vec![Symbol::Word(word)], weight);
        let garble = |left, weight| Rule::new(left, vec![Symbol::Nonterminal(noise)], weight);
        let mut rules: Vec<_> = noise_words
            .iter()
            .map(|&word| speak(noise, word, 1.0))
            .collect();
        let mut slots = vec![None; self.vocabulary().size()];
        for (rule, &weight) in self.shape().rules.iter().zip(self.probabilities()) {
            // A lexical rule needs no nonterminal of its own, which keeps a big lexicon cheap.
            if let [Symbol::Word(word)] = rule.right[..] {
                rules.extend([
                    speak(rule.left, word, weight * (1.0 - rate)),
                    garble(rule.left, weight * rate),
                ]);
                continue;
            }
            let mut right = rule.right.clone();
            for symbol in &mut right {
                let Symbol::Word(word) = *symbol else {
                    continue;
                };
                *symbol = Symbol::Nonterminal(*slots[word.index()].get_or_insert_with(|| {
                    let slot = Nonterminal::new(names.len());
                    names.push(format!("Noisy{}", word.index()));
                    rules.extend([speak(slot, word, 1.0 - rate), garble(slot, rate)]);
                    slot
                }));
            }
            rules.push(Rule::new(rule.left, right, weight));
        }
        Grammar::new(self.vocabulary().clone(), names, rules)
    }
}

/// The step that leaves `stack`, less its top if that is a word.
fn step_from(mut stack: Vec<Symbol>, stacks: &mut IndexSet<Vec<Symbol>, FxBuildHasher>) -> Step {
    let Some(top) = stack.last() else {
        return Step::Stop;
    };
    let word = top.word();
    stack.truncate(stack.len() - usize::from(word.is_some()));
    let target = State::new(stacks.insert_full(stack).0);
    word.map_or(Step::Empty(target), |word| Step::Word(word, target))
}
