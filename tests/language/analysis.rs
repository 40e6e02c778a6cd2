use approx::assert_relative_eq;
use idealect::language::{Grammar, LanguageError, Model, Structure};
use idealect::text::Vocabulary;
use idealect::{format, random};

use crate::{grammar, words};

fn branching(probability: f64) -> Grammar {
    grammar(&format!(
        "S -> S S [{probability}] | 'a' [{}]",
        1.0 - probability
    ))
}

#[test]
fn termination_and_length_follow_the_branching_process() {
    for split in [0.1, 0.4, 0.49999] {
        assert_eq!(branching(split).termination(), 1.0);
        assert_relative_eq!(
            branching(split).mean_length(),
            (1.0 - split) / (1.0 - 2.0 * split),
            max_relative = 1e-9
        );
    }
    assert_eq!(branching(0.5).termination(), 1.0);
    assert_eq!(branching(0.5).mean_length(), f64::INFINITY);
    for split in [0.50001, 0.6, 0.9, 0.999999] {
        assert_relative_eq!(
            branching(split).termination(),
            (1.0 - split) / split,
            max_relative = 1e-9
        );
        let conditioned = branching(split).conditioned_on_termination();
        assert_relative_eq!(
            conditioned.weights()[..],
            [1.0 - split, split],
            max_relative = 1e-9
        );
    }
}

#[test]
fn a_termination_that_underflows_is_not_conditioned_on() {
    let many = "X ".repeat(400);
    let grammar = format!("S -> 'x' {many} [1] | 'y' {many} [9]\nX -> 'a' [1] | D [9]\nD -> D [1]");
    let state = |this| format!("Q{this} -> 'a' Q{} [1] | D [9]\n", this + 1);
    let states: String = (0..400).map(state).collect();
    for text in [
        grammar,
        format!("%automaton\n{states}Q400 -> ε\nD -> D [1]"),
    ] {
        let language = format::read_language(&text).unwrap();
        let error = language.conditioned_on_termination().unwrap_err();
        assert!(error.to_string().contains("too little"), "{error}");
    }
}

#[test]
fn a_critical_cycle_of_several_nonterminals_terminates_exactly() {
    let critical = grammar("S -> A A A [1/3] | 'a' [2/3] \n A -> B \n B -> S [0.1] | B 'b' [0.9]");
    assert_eq!(
        (critical.termination(), critical.mean_length()),
        (1.0, f64::INFINITY)
    );
}

#[test]
fn a_critical_nonterminal_that_is_always_empty_adds_no_length() {
    let silent = grammar("S -> E 'a' E \n E -> E E [0.5] | ε [0.5]");
    assert_eq!(silent.mean_length(), 1.0);
    assert_eq!(silent.reader().observe_sentence(&words(&silent, "a")), 0.0);
    assert_eq!(
        silent.sample(&mut random::stream(1, "test", 0), 1),
        Some(words(&silent, "a"))
    );
}

#[test]
fn entropy_is_that_of_the_choices() {
    assert_relative_eq!(
        grammar("S -> 'a' S | 'b'").entropy(),
        2.0,
        max_relative = 1e-12
    );
}

#[test]
fn useless_symbols_are_found() {
    let useless = grammar("S -> 'a' [1] | Loop [1] \n Loop -> 'b' Loop [1] \n Lost -> 'c'");
    assert_eq!(useless.productive(), [true, false, true]);
    assert_eq!(useless.reachable(), [true, true, false]);
    assert_eq!(useless.termination(), 0.5);
}

#[test]
fn unweighted_rules_are_equal_unless_the_mean_would_be_infinite() {
    assert_eq!(grammar("S -> 'a' S | 'b'").weights(), [0.5, 0.5]);
    assert_relative_eq!(
        grammar("S -> S S | 'a'").weights()[..],
        [1.0 / 3.0, 2.0 / 3.0]
    );
    for text in [
        "S -> S S S S S S S S S | S S | 'a'",
        "S -> A A \n A -> S S | S | 'a' | Dead \n Dead -> Dead 'a'",
        "S -> A A [1] \n A -> S | 'a'",
    ] {
        let tamed = grammar(text);
        assert_eq!(tamed.termination(), 1.0);
        assert!(tamed.mean_length() < 20.0, "{text}");
    }
}

#[test]
fn a_wider_vocabulary_changes_no_probability() {
    let narrow = grammar("S -> 'b' S [1] | 'd' [3]");
    let wide = narrow
        .with_vocabulary(&Vocabulary::new(["a", "b", "c", "d", "e"]))
        .unwrap();
    let mut distribution = [1.0; 6];
    wide.reader().next(&mut distribution);
    assert_eq!(distribution, [0.0, 0.0, 0.25, 0.0, 0.75, 0.0]);
    assert_eq!(
        narrow.with_vocabulary(&Vocabulary::new(["b"])),
        Err(LanguageError::MissingWord("d".into()))
    );
}

#[test]
fn a_label_can_be_counted_reweighted_and_withheld() {
    let source = format::read_source(
        "S -> 'a' S [1] @more | 'b' S [3] @more | 'c' [2] | X [2] \n X -> 'd' @rare",
    )
    .unwrap();
    assert_relative_eq!(source.languages()[0].label_uses()["more"], 1.0);
    let weights =
        |label, share| source.with_label_share(label, share).unwrap().languages()[0].weights();
    assert_relative_eq!(weights("more", 0.2)[..], [0.05, 0.15, 0.4, 0.4, 1.0]);
    assert_relative_eq!(
        weights("rare", 0.0)[..],
        [1.0 / 6.0, 0.5, 1.0 / 3.0, 0.0, 0.0]
    );
    assert!(
        source
            .with_label_share("other", 0.5)
            .unwrap_err()
            .to_string()
            .contains("@more")
    );
}

#[test]
fn a_damaged_saved_grammar_is_refused() {
    let saved = serde_json::to_string(&grammar("S -> 'a' S | 'b'")).unwrap();
    for (good, bad) in [
        ("\"word\":2", "\"word\":3"),
        ("\"word\":2", "\"word\":0"),
        ("\"nonterminal\":0", "\"nonterminal\":1"),
        ("0.5", "-1"),
    ] {
        assert!(
            serde_json::from_str::<Grammar>(&saved.replace(good, bad)).is_err(),
            "{bad}"
        );
    }
}
