use std::collections::BTreeSet;

use idealect::language::{Automaton, Dfa, Model, TooManyStates};
use idealect::random::stream;

use crate::support::{all_sentences, automaton, random_automaton};

fn examples() -> impl Iterator<Item = (Automaton, Dfa)> {
    (0..150).map(|seed| {
        let automaton = random_automaton(3, 2, 0.3, &mut stream(1, "dfa", seed));
        let support = automaton.support(8).unwrap();
        (automaton, support)
    })
}

#[test]
fn every_form_accepts_the_possible_sentences() {
    for (automaton, dfa) in examples() {
        let forms = [dfa.minimized(), dfa.completed(), dfa];
        for sentence in all_sentences(2, 5) {
            let possible = automaton.reader().observe_sentence(&sentence).is_finite();
            assert!(forms.iter().all(|form| form.accepts(&sentence) == possible));
        }
    }
}

#[test]
fn the_minimal_form_has_a_state_for_each_set_of_endings() {
    let endings = all_sentences(2, 7);
    for (_, dfa) in examples() {
        let complete = dfa.completed();
        let verdicts = |state| -> Vec<bool> {
            let ends = endings
                .iter()
                .map(|ending| complete.walk(state, ending).unwrap());
            ends.map(|end| complete.is_accepting(end)).collect()
        };
        let classes: BTreeSet<_> = complete.states().map(verdicts).collect();
        assert_eq!(dfa.minimized().completed().states().len(), classes.len());
        assert_eq!(complete.minimized(), dfa.minimized());
    }
}

#[test]
fn distinguishing_sentences_are_the_first_in_order() {
    let dfas: Vec<Dfa> = examples().map(|example| example.1).collect();
    let sentences = all_sentences(2, 9);
    for pair in dfas.windows(2) {
        let first = |wanted: fn(bool, bool) -> bool| {
            let mut sentences = sentences.iter().cloned();
            sentences.find(|words| wanted(pair[0].accepts(words), pair[1].accepts(words)))
        };
        let found = pair[0].distinguishing_sentence(&pair[1]);
        assert_eq!(found, first(|left, right| left != right));
        assert_eq!(found.is_none(), pair[0].minimized() == pair[1].minimized());
        assert_eq!(
            pair[0].sentence_outside(&pair[1]),
            first(|left, right| left && !right)
        );
    }
}

#[test]
fn equal_choices_keep_the_language() {
    for (_, dfa) in examples() {
        if let Ok(automaton) = dfa.completed().to_automaton() {
            assert_eq!(automaton.termination(), 1.0);
            assert_eq!(automaton.support(9).unwrap().minimized(), dfa.minimized());
        }
    }
}

#[test]
fn the_subset_construction_stops_at_its_limit() {
    let mut arcs = vec![
        (0, 'a', 0, 1.0),
        (0, 'b', 0, 1.0),
        (0, 'a', 1, 1.0),
        (30, '.', 0, 1.0),
    ];
    arcs.extend((1..30).flat_map(|state| ['a', 'b'].map(|word| (state, word, state + 1, 1.0))));
    assert_eq!(automaton(2, &arcs).support(500), Err(TooManyStates(500)));
}

#[test]
fn few_subsets_that_are_all_large_stop_it_too() {
    let optional = |state| ['a', '_'].map(|label| (state, label, state + 1, 1.0));
    let arcs: Vec<_> = (0..99)
        .flat_map(optional)
        .chain([(99, '.', 0, 1.0)])
        .collect();
    let within = |members| automaton(1, &arcs).support_within(500, members);
    assert_eq!(within(5_050).unwrap().states().len(), 100);
    assert_eq!(within(5_049), Err(TooManyStates(500)));
}
