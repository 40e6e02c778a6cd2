//! Sentences of thousands of words.

use approx::assert_relative_eq;
use idealect::language::{Grammar, Language, Model, Source, Structure, TooLong};
use idealect::text::Corpus;
use idealect::{format, language, math, random};

use crate::{grammar, words};

/// Checks the reader and the forest against a sentence's one derivation, given as its rules' uses.
fn assert_single_derivation(text: &str, sentence: &str, uses: &[f64]) {
    let grammar = grammar(text);
    let sentence = words(&grammar, sentence);
    let bits: f64 = grammar
        .weights()
        .iter()
        .zip(uses)
        .map(|(&weight, uses)| uses * math::bits(weight))
        .sum();
    let mut reader = grammar.reader();
    for _ in 0..2 {
        assert_relative_eq!(
            reader.observe_sentence(&sentence),
            bits,
            max_relative = 1e-10
        );
    }
    let expectation = grammar.expectation(&[(&sentence, 1.0)]);
    assert_relative_eq!(expectation.bits[0], bits, max_relative = 1e-10);
    assert_relative_eq!(expectation.counts[..], uses, max_relative = 1e-9);
}

#[test]
fn recursion_on_any_side_does_not_underflow() {
    let many = "a ".repeat(5_000);
    assert_single_derivation("S -> 'a' S [1] | 'a' [9]", &many, &[4_999.0, 1.0]);
    assert_single_derivation("S -> S 'a' [1] | 'a' [9]", &many, &[4_999.0, 1.0]);
    assert_single_derivation(
        "S -> 'a' S 'b' [1] | ε [9]",
        &(many + &"b ".repeat(5_000)),
        &[5_000.0, 1.0],
    );
}

#[test]
fn a_reading_far_behind_its_rival_can_still_win() {
    let text = "S -> A | B \n A -> 'a' A [0.9] | 'x' [0.1] \n B -> 'a' B [0.001] | 'y' [0.999]";
    assert_single_derivation(
        text,
        &("a ".repeat(3_000) + "y"),
        &[0.0, 1.0, 0.0, 0.0, 3_000.0, 1.0],
    );
    let half = "a ".repeat(150);
    let text = "S -> 'a' S 'a' [0.001] | 'b' S 'b' [0.001] | ε [0.998]";
    assert_single_derivation(
        text,
        &format!("{half}{half} b b {half}{half}"),
        &[300.0, 1.0, 1.0],
    );
}

#[test]
fn tiny_weights_do_not_vanish() {
    let text =
        "S -> A [1e-300] | 'x' [1] \n A -> B [1e-300] | 'x' [1] \n B -> 'y' [1e-300] | 'x' [1]";
    assert_single_derivation(text, "y", &[1.0, 0.0, 1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_word_costs_the_same_however_deep_the_right_recursion() {
    for text in [
        "S -> 'a' S | 'a'",
        "S -> 'a' T \n T -> S | ε",
        "S -> Word S | Word \n Word -> 'a'",
    ] {
        let grammar = grammar(text);
        let (mut reader, word) = (grammar.reader(), words(&grammar, "a")[0]);
        let efforts: Vec<_> = (0..500)
            .map(|_| (reader.observe(word), reader.effort()).1)
            .collect();
        assert_eq!(efforts[499], efforts[20], "{text}");
    }
}

#[test]
fn forks_go_their_own_ways() {
    let grammar = grammar("S -> 'a' S 'b' [1] | 'c' [3]");
    let mut reader = grammar.reader();
    reader.observe(words(&grammar, "a")[0]);
    let mut fork = reader.clone();
    assert_relative_eq!(
        reader.observe_sentence(&words(&grammar, "c b")),
        math::bits(0.75)
    );
    assert_eq!(
        reader.observe_sentence(&words(&grammar, "a a b")),
        f64::INFINITY
    );
    assert_relative_eq!(
        fork.observe_sentence(&words(&grammar, "a c b b")),
        math::bits(0.25 * 0.75)
    );
}

#[test]
fn an_astronomical_sentence_is_an_error_and_never_cut_short() {
    let doubling: String = (0..80)
        .map(|level| format!("N{level} -> N{0} N{0}\n", level + 1))
        .collect();
    let source = Source::from(Language::from(grammar(&(doubling + "N80 -> 'a'"))));
    assert_relative_eq!(source.mean_length(), 2f64.powi(80));
    assert_eq!(
        source.sentences(random::stream(1, "test", 0)).next(),
        Some(Err(TooLong))
    );
    assert!(source.with_max_length(50).is_err());
}

#[test]
fn a_ring_of_a_thousand_nonterminals_acts_as_one() {
    let rules = |this, next| format!("N{this} -> N{next} 'a' [3] | 'b' N{next} [1] | 'c' [2]\n");
    let ring = grammar(
        &(0..1_000)
            .map(|this| rules(this, (this + 1) % 1_000))
            .collect::<String>(),
    );
    let single = grammar(&rules(0, 0));
    assert_relative_eq!(
        ring.mean_length(),
        single.mean_length(),
        max_relative = 1e-12
    );
    let sentence = words(&single, "b b c a a a");
    let (mut first, mut second) = (ring.reader(), single.reader());
    for &word in &sentence {
        assert_relative_eq!(first.observe(word), second.observe(word), epsilon = 1e-12);
    }
    let bits = |grammar: &Grammar| grammar.expectation(&[(&sentence, 1.0)]).bits[0];
    assert_relative_eq!(bits(&ring), bits(&single), max_relative = 1e-12);
}

#[test]
fn a_sentence_with_millions_of_branches_is_counted_among_short_ones() {
    let grammar = grammar("S -> S S [1] | 'a' [2] | 'b' [1]");
    let sentences = ["a a", &"a ".repeat(200), "a a b"].map(|text| words(&grammar, text));
    let expectation = grammar.expectation(&sentences.each_ref().map(|words| (&words[..], 2.0)));
    assert_relative_eq!(
        expectation.counts[..],
        [404.0, 408.0, 2.0],
        max_relative = 1e-9
    );
    let trees = math::log2_binomial(398, 199) - 200f64.log2();
    assert_relative_eq!(
        expectation.bits[..],
        [4.0, 598.0 - trees, 7.0],
        max_relative = 1e-9
    );
}

#[test]
fn score_refuses_the_first_sentence_that_would_cost_too_much() {
    let tuples = "%tuples\nS(x y) -> S(x) S(y) [1]\nS('a') -> ε [2]";
    for text in ["S -> S S [1] | 'a' [2]", tuples] {
        let source = format::read_source(text).unwrap();
        let mut corpus = Corpus::new(source.vocabulary().clone());
        for length in [[3; 40], [30; 40], [5_000; 40]].concat() {
            corpus.push(&words(&source, &"a ".repeat(length)));
        }
        let scored = language::score_within(&source, &corpus, 1e-3, &|_| {}, |_, _| Err(()));
        let refusal = scored.unwrap_err();
        assert_eq!((refusal.sentence, refusal.words), (81, 5_000));
    }
}

#[test]
fn a_long_sentence_within_the_budget_is_scored_as_without_one() {
    let grammar = grammar("S -> 'a' S [1] | 'a' [9]");
    let sentence = words(&grammar, &"a ".repeat(5_000));
    let mut corpus = Corpus::new(grammar.vocabulary().clone());
    corpus.push(&sentence);
    let total = |_: &[_], bits: &[f64]| Err::<(), f64>(bits.iter().sum());
    let expected = Err(grammar.reader().observe_sentence(&sentence));
    assert_eq!(language::score(&grammar, &corpus, total), expected);
    assert_eq!(
        language::score_within(&grammar, &corpus, 1e-3, &|_| {}, total),
        Ok(expected)
    );
}
