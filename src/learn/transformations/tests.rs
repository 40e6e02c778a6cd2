//! Each transformed grammar against its definition, on random grammars.

use std::collections::HashMap;

use rand::RngExt;

use super::*;
use crate::language::{Model, Rule};
use crate::random;

/// Every sentence of `words` up to a length.
fn sentences(words: &Vocabulary, longest: usize) -> Vec<Vec<Word>> {
    let (mut all, mut done) = (vec![Vec::new()], 0);
    while all[done].len() < longest {
        let shorter = all[done].clone();
        all.extend(words.words().map(|word| [&shorter[..], &[word]].concat()));
        done += 1;
    }
    all
}

fn random_grammars(vocabulary: &Vocabulary) -> impl Iterator<Item = Grammar> {
    let grammars = (0..60).filter_map(|seed| {
        let mut random = random::stream(seed, "transformed", 0);
        let rule = |number: usize| {
            let length = random.random_range(1..=3);
            let symbol = |_| match number > 2 && random.random_bool(0.4) {
                true => Symbol::Nonterminal(Nonterminal::new(random.random_range(0..3))),
                false => Symbol::Word(Word::new(random.random_range(1..vocabulary.size()))),
            };
            Rule::new(
                Nonterminal::new(number % 3),
                (0..length).map(symbol).collect(),
                1.0,
            )
        };
        let names = ["S", "A", "B"].map(str::to_owned).to_vec();
        Grammar::new(vocabulary.clone(), names, (0..8).map(rule).collect()).ok()
    });
    grammars.map(|grammar| grammar.conditioned_on_termination())
}

fn probability(model: &dyn Model, sentence: &[Word]) -> f64 {
    crate::math::probability(model.reader().observe_sentence(sentence))
}

#[test]
fn a_crossed_grammar_says_its_late_words_last_and_backwards() {
    let vocabulary = Vocabulary::new(["a", "b", "c"]);
    let crossing = Crossing {
        late: [2, 3].map(Word::new).into(),
    };
    for grammar in random_grammars(&vocabulary) {
        let program = crossing.apply(&grammar, &vocabulary).unwrap();
        let mut expected = HashMap::<Vec<Word>, f64>::new();
        for nested in sentences(&vocabulary, 4) {
            let (mut late, early): (Vec<Word>, Vec<Word>) =
                nested.iter().partition(|word| crossing.late.contains(word));
            late.reverse();
            *expected.entry([early, late].concat()).or_default() += probability(&grammar, &nested);
        }
        for (heard, expected) in expected {
            approx::assert_abs_diff_eq!(probability(&program, &heard), expected, epsilon = 1e-9);
        }
    }
}

#[test]
fn a_copied_grammar_has_its_plain_sentences_and_copies_of_its_marked_ones() {
    let heard = Vocabulary::new(["a", "b"]);
    let copying = Copying {
        times: 2,
        link: vec![Word::new(2)],
        mark: Word::new(3),
    };
    let mut copies = 0;
    for grammar in random_grammars(&copying.vocabulary(&heard)) {
        let program = copying.apply(&grammar, &heard);
        for sentence in sentences(&heard, 5) {
            let undone = copying.undo(&sentence);
            let is_copy = undone != sentence && probability(&grammar, &undone) > 0.0;
            let is_bare_link =
                sentence == copying.link && probability(&grammar, &[copying.mark]) > 0.0;
            let expected = is_copy || is_bare_link || probability(&grammar, &sentence) > 0.0;
            let found = program
                .as_ref()
                .is_some_and(|program| probability(program, &sentence) > 0.0);
            assert_eq!(found, expected, "{grammar:?} {sentence:?}");
            copies += usize::from(is_copy);
        }
    }
    assert!(copies > 10);
}
