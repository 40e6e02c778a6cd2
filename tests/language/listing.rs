use std::collections::HashSet;

use approx::assert_relative_eq;
use idealect::language::{Language, Limit, ListLimits, Model, Source, list};
use idealect::{format, math};

use crate::grammar;
use crate::twin::{random_grammars, strings};

#[test]
fn no_unlisted_sentence_beats_a_listed_one() {
    for grammar in random_grammars(100) {
        let listing = grammar.most_probable(8, ListLimits::default());
        assert_eq!(listing.stopped_by, None);
        let bits = |words: &[_]| grammar.reader().observe_sentence(words);
        for (words, listed) in &listing.sentences {
            assert_relative_eq!(*listed, bits(words), epsilon = 1e-9);
        }
        let worst = listing
            .sentences
            .get(7)
            .map_or(f64::INFINITY, |last| last.1);
        for string in strings(6) {
            let times = listing
                .sentences
                .iter()
                .filter(|listed| listed.0 == string)
                .count();
            assert!(times == 1 || times == 0 && bits(&string) >= worst - 1e-6);
        }
    }
}

#[test]
fn an_ambiguous_sentence_is_ranked_by_the_sum_of_its_parses() {
    let grammar = grammar("S -> 'x' [4] | A [3] | B [3] \n A -> 'y' \n B -> 'y'");
    let listing = grammar.most_probable(5, ListLimits::default());
    let texts: Vec<_> = listing
        .sentences
        .iter()
        .map(|(words, _)| grammar.vocabulary().spell(words))
        .collect();
    assert_eq!(texts, ["y", "x"]);
    assert_relative_eq!(listing.sentences[0].1, math::bits(0.6));
}

#[test]
fn a_big_lexicon_takes_little_work() {
    let lexicon: Vec<_> = (1..=300)
        .map(|rank| format!("'w{rank}' [1/{rank}]"))
        .collect();
    let grammar = grammar(&format!(
        "S -> W W W W W W W W \n W -> {}",
        lexicon.join(" | ")
    ));
    let listing = grammar.most_probable(
        50,
        ListLimits {
            work: 3_000_000,
            ..ListLimits::default()
        },
    );
    assert_eq!((listing.sentences.len(), listing.stopped_by), (50, None));
}

#[test]
fn a_limit_stops_the_list_early_and_says_which() {
    let source = Source::from(Language::from(grammar("S -> 'a' S 'b' | 'a' 'b'")));
    let short = source.most_probable(
        100,
        ListLimits {
            words: 10,
            ..ListLimits::default()
        },
    );
    assert_eq!(short.stopped_by, Some(Limit::Length));
    assert!((4..=5).contains(&short.sentences.len()));
    let hurried = source.most_probable(
        100,
        ListLimits {
            work: 10_000,
            ..ListLimits::default()
        },
    );
    assert_eq!(hurried.stopped_by, Some(Limit::Work));
    let bounded = source
        .with_max_length(10)
        .unwrap()
        .most_probable(100, ListLimits::default());
    assert_eq!((bounded.sentences.len(), bounded.stopped_by), (5, None));
}

#[test]
fn a_big_lexicon_of_equal_words_takes_little_work() {
    let class = |prefix, after| {
        (0..300)
            .map(|index| format!("'{prefix}{index}' {after}"))
            .collect::<Vec<_>>()
            .join(" | ")
    };
    let recursive = format!(
        "S -> NP V NP \n NP -> N [3] | NP V NP [1] \n N -> {} \n V -> {}",
        class("n", ""),
        class("v", "")
    );
    let automaton = format!(
        "%automaton \n A -> {} \n B -> {} \n C -> {} \n D -> ε",
        class("n", "B"),
        class("v", "C"),
        class("n", "D")
    );
    for (text, share) in [(recursive, 9.0 / 16.0), (automaton, 1.0)] {
        let limits = ListLimits {
            work: 3_000_000,
            ..ListLimits::default()
        };
        let listing = format::read_language(&text)
            .unwrap()
            .most_probable(20, limits);
        assert_eq!((listing.sentences.len(), listing.stopped_by), (20, None));
        assert_relative_eq!(
            listing.sentences[19].1,
            math::bits(share / 27e6),
            max_relative = 1e-12
        );
    }
}

#[test]
fn substituting_words_gives_what_the_plain_search_does() {
    let grammar = grammar(
        "S -> N V [5] | N V S [2] | 'so' N 'so' [1] | 'oh' S [0.3] | 'ah' S [0.2]
        N -> 'a' [7] | 'b' [3] | 'c' [1.1] | 'x' [2] | 'y' [1] | 'so' [1] | ε [1]
        V -> 'u' [5] | 'v' [1.3] | 'x' [4] | 'y' [2] | 'v' [1]",
    );
    let plain = list(
        grammar.reader(),
        grammar.vocabulary(),
        300,
        ListLimits::default(),
    );
    let quick = grammar.most_probable(300, ListLimits::default());
    assert_eq!(
        quick
            .sentences
            .iter()
            .map(|(words, _)| words)
            .collect::<HashSet<_>>()
            .len(),
        300
    );
    for ((words, bits), (_, expected)) in quick.sentences.iter().zip(plain.sentences) {
        assert_relative_eq!(*bits, expected, epsilon = 1e-9);
        assert_relative_eq!(
            *bits,
            grammar.reader().observe_sentence(words),
            epsilon = 1e-9
        );
    }
}

#[test]
fn sentences_too_improbable_for_a_float_are_still_listed() {
    let grammar = grammar(&format!(
        "S -> 'x' {} \n W -> 'a' [1] | 'b' [1] | 'c' [1] | 'd' [1]",
        "W ".repeat(600)
    ));
    let listing = grammar.most_probable(2, ListLimits::default());
    assert_eq!(listing.sentences.len(), 2);
    assert_relative_eq!(listing.sentences[1].1, 1200.0, max_relative = 1e-12);
}
