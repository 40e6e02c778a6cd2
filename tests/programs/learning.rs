use idealect::format::{read_language, write_language};
use idealect::language::{Language, Model, Predictor};
use idealect::learn::{Learner, Settings};
use idealect::random;
use idealect::text::{Vocabulary, Word};

use crate::support::{after, language, letters, spelled};

fn learner(vocabulary: &Vocabulary, family: &str, budget: f64) -> Learner {
    let settings = Settings {
        budget,
        families: Some(vec![family.to_owned()]),
        ..Settings::default()
    };
    Learner::new(vocabulary, &settings).unwrap()
}

fn sentences(source: &Language, count: usize, purpose: &str) -> Vec<Vec<Word>> {
    let mut random = random::stream(0, purpose, 0);
    (0..count)
        .map(|_| source.sample(&mut random, 10_000).unwrap())
        .collect()
}

fn taught(source: &Language, family: &str, count: usize, budget: f64) -> Learner {
    let mut learner = learner(source.vocabulary(), family, budget);
    for sentence in sentences(source, count, "lessons") {
        learner.observe_sentence(&sentence);
    }
    learner.conclude();
    learner
}

fn assert_learns(text: &str, count: usize, budget: f64) -> Language {
    assert_found_by("programs", text, count, budget)
}

/// The learned program, as read from its file, gives the source's sentences and no others.
fn assert_found_by(family: &str, text: &str, count: usize, budget: f64) -> Language {
    let source = language(text);
    let best = taught(&source, family, count, budget)
        .best_language()
        .unwrap();
    let written = write_language(&best.language);
    let learned = read_language(&written).unwrap();
    assert!(best.leads, "{written}");
    for (speaker, hearer) in [(&source, &learned), (&learned, &source)] {
        for sentence in sentences(speaker, 40, "trial")
            .iter()
            .filter(|words| words.len() < 100)
        {
            assert!(
                hearer.reader().observe_sentence(sentence).is_finite(),
                "{written}"
            );
        }
    }
    learned
}

#[test]
fn ten_strings_teach_three_matching_counts() {
    let learned = assert_learns("triplets", 10, 0.02);
    let [a, b, c] = ["a", "b", "c"].map(|word| word.repeat(200));
    assert_eq!(after(&learned, &format!("{a}{b}")), [('c', 1.0)]);
    assert_eq!(after(&learned, &format!("{a}{b}{c}")), [('.', 1.0)]);
}

#[test]
fn copies_and_crossing_dependencies_are_learned() {
    assert_learns("copies", 40, 0.03);
    assert_learns("cross-serial", 40, 0.03);
}

#[test]
fn phrases_in_cross_serial_order_are_learned() {
    assert_found_by("transformations", "swiss-german", 600, 0.5);
}

#[test]
fn a_copy_of_nested_material_is_learned() {
    let echo = "%tuples
        S(x '#' x) -> D(x)
        D('(' x ')' y) -> D(x) D(y) [0.4]
        D('a') -> ε [0.3]
        D('b') -> ε [0.3]";
    assert_found_by("transformations", echo, 200, 0.3);
}

#[test]
fn a_reversed_and_respelled_copy_is_learned() {
    let rules = "%tuples
        S(x y x) -> W(x, y)
        W('a' x, y 'c' 'c') -> W(x, y) [2]
        W('b' x, y 'd') -> W(x, y) [2]
        W('a', 'c' 'c') -> ε [1]
        W('b', 'd') -> ε [1]";
    assert_learns(rules, 60, 0.06);
}

#[test]
fn counts_that_grow_faster_than_a_line_are_learned() {
    assert_eq!(assert_learns("doubling", 200, 0.03).names(), ["S"]);
    let squares = "%tuples\nS(y) -> A(x, y)\nA(x 'a', y x x 'a') -> A(x, y)\nA('a', 'b') -> ε";
    assert_learns(squares, 60, 0.05);
}

#[test]
fn a_product_of_two_counts_is_learned() {
    let rules = "%tuples
        S(a b c) -> B(a, b, c, unit)
        B(a, b 'b', c unit, unit) -> B(a, b, c, unit)
        B(a, 'b', unit, unit) -> A(a, unit)
        A(a 'a', c 'c') -> A(a, c)
        A('a', 'c') -> ε";
    assert_learns(rules, 60, 0.2);
}

#[test]
fn a_repeated_block_is_learned() {
    let rules = "%tuples
        S(x y z s) -> A(x, y, z) S(s)
        S(x y z) -> A(x, y, z)
        A('a' x, 'b' y, 'c' z) -> A(x, y, z)
        A('a', 'b', 'c') -> ε";
    assert_learns(rules, 60, 0.04);
}

#[test]
fn free_order_with_matching_counts_is_learned() {
    assert_eq!(assert_learns("mix", 25, 0.01).formalism(), "bag grammar");
}

#[test]
fn a_saved_learner_keeps_its_program_and_goes_on_alike() {
    let source = language("cross-serial");
    let mut original = taught(&source, "programs", 30, 0.02);
    let mut bytes = Vec::new();
    original.save(&mut bytes).unwrap();
    let mut restored = Learner::load(&bytes).unwrap();
    let best = |learner: &Learner| learner.best_language().unwrap().language;
    assert_eq!(best(&restored), best(&original));
    for sentence in sentences(&source, 10, "more") {
        assert_eq!(
            restored.observe_sentence(&sentence),
            original.observe_sentence(&sentence)
        );
    }
}

#[test]
fn texts_with_nothing_to_find_do_no_harm() {
    let vocabulary = Vocabulary::new((0..70).map(|word| format!("w{word}")));
    let every_word: Vec<_> = vocabulary.words().collect();
    for text in [
        vec![Vec::new(); 3],
        vec![every_word],
        vec![vec![Word::new(1); 600]],
    ] {
        let mut learner = learner(&vocabulary, "programs", 0.005);
        for sentence in &text {
            assert!(learner.observe_sentence(sentence).is_finite());
        }
        learner.conclude();
        assert!(learner.ledger().code_bits.is_finite());
    }
}

#[test]
fn the_best_language_is_one_that_explains_the_text() {
    let vocabulary = letters(2);
    let settings = Settings {
        budget: 0.05,
        families: Some(vec!["automata".to_owned(), "hidden-state".to_owned()]),
        ..Settings::default()
    };
    let mut learner = Learner::new(&vocabulary, &settings).unwrap();
    for text in "ab abba bab ab bbab abab ba ababbb ab babab".split(' ') {
        learner.observe_sentence(&spelled(&vocabulary, text));
    }
    learner.conclude();
    assert!(learner.best_language().unwrap().escaped_sentences <= 5.0);
}
