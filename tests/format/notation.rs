//! The native and weight-first notations, as people type them.

use approx::assert_relative_eq;
use idealect::format::{self, BUILTINS, ModelSettings, read_language, read_model, read_source};
use idealect::language::{
    Automaton, Grammar, Language, Model, Nonterminal, Rule, State, Step, Structure, Symbol,
    Transition,
};
use idealect::text::{Vocabulary, Word};
use proptest::prelude::*;

use crate::support::{assert_refused, assert_same_distribution, warnings};

const CLEAN: &str = "S -> N 'runs' [0.25] | N 'café' S [0.75]\nN -> 'she' | 'it'\n";

#[test]
fn every_way_of_typing_a_grammar_means_the_same() {
    let replaced = [
        ("->", "-->"),
        ("->", "→"),
        ("->", "::="),
        (" -> ", "->"),
        (" | ", "|"),
        (" ", "\t"),
        (" ", "\u{a0}"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  # a comment, with ' and ->\n\n"),
        ("S -> N 'r", "\u{feff}S -> N 'r"),
        (" | ", "\n   | "),
        (" | ", " |\n   "),
        (" | ", " \\\n | "),
        (" | ", " | \\\n "),
        (" -> ", " ->\n  | "),
        (" -> ", " ->\n "),
        (" | ", " # why\n # more\n | "),
        ("'", "\""),
        ("'", ""),
        ("'she'", "‘she’"),
        ("'she'", "“she”"),
        ("'she'", "„she“"),
        ("N 'runs' ", "N'runs'"),
        ("0.25", "1/4"),
        ("0.25", "2.5e-1"),
        ("0.25", "0,25"),
        ("0.25", " .25 "),
        ("0.25", "25%"),
        ("[0.25] | N 'café' S [0.75]", "[10] | N 'café' S [30]"),
        ("é", "e\u{301}"),
        ("'it'\n", "'it'"),
        ("'it'", "ε 'it' ''"),
        (" | N", "\nS -> N"),
        ("S -> N 'r", "% start S\nS -> N 'r"),
    ];
    for (from, to) in replaced {
        let typed = CLEAN.replace(from, to);
        assert_eq!(read_language(&typed), read_language(CLEAN), "{typed}");
    }
}

#[test]
fn names_can_be_those_of_treebanks_and_any_script() {
    for name in [
        "PRP$",
        "S/NP",
        "N'",
        "N''",
        "NP-SBJ",
        "-LRB-",
        "<noun phrase>",
        "名詞",
        "ǃxóõ",
        "N.sg",
    ] {
        let renamed = read_language(&CLEAN.replace('N', name)).unwrap();
        assert_eq!(renamed.names()[1], name);
        assert_same_distribution(&renamed, &read_language(CLEAN).unwrap());
    }
}

#[test]
fn words_and_names_are_separate() {
    let language = read_language("a -> 'a' a | \"'d\" | ‘it’s’ | '#' '|' '->' '[' '\\'").unwrap();
    let words: Vec<_> = language.vocabulary().spellings().collect();
    assert_eq!(words, ["#", "'d", "->", "[", "\\", "a", "it’s", "|"]);
}

#[test]
fn an_empty_alternative_is_the_empty_string() {
    for text in [
        "S -> 'a' S |",
        "S -> 'a' S | ε",
        "S -> 'a' S\nS ->",
        "S -> 'a' S [1] | [1]",
        "S -> 'a' S |\n%start S",
    ] {
        assert_eq!(
            read_language(text),
            read_language("S -> 'a' S | ''"),
            "{text}"
        );
    }
    assert_eq!(
        read_language("S -> A |\nA -> 'a'").unwrap().choices(),
        [2, 1]
    );
}

#[test]
fn mistakes_are_refused_with_their_place_and_a_remedy() {
    assert_refused(
        "S -> NP 'x'\nNP -> 'é' Nuon\nNoun -> 'y'",
        "2:11",
        &["`Nuon`", "did you mean `Noun`"],
    );
    assert_refused("S -> 'a' [0.5] | 'b'", "1:18", &["only some", "ambiguous"]);
    assert_refused("S -> 'a' [1]\nS -> 'b'", "2:6", &["only some"]);
    assert_refused("S -> NP[NUM=?n] 'a'", "1:9", &["features"]);
    assert_refused("VP[+AUX] -> 'a'", "1:4", &["features"]);
    assert_refused("S -> 'a\nT -> 'b'", "1:6", &["never closed"]);
    assert_refused("S -> 'a' [0.5", "1:14", &["add ]"]);
    assert_refused("S -> 'a' [-1]", "1:11", &["negative"]);
    assert_refused("S -> 'a' [1/0]", "1:11", &["not finite"]);
    assert_refused("S -> 'a' [1e-999]", "1:11", &["too small"]);
    assert_refused("S -> 'a' [1,200] | 'b' [300]", "1:11", &["thousands"]);
    assert_refused("S -> 'a' [1] 'b' [1]", "1:14", &["expected |"]);
    assert_refused("S -> 'a' 0.5 | 'b' 0.5", "1:10", &["[0.5]"]);
    assert_refused("S -> 'a' (S)", "1:10", &["optional"]);
    assert_refused("S -> 'a' [S]", "1:10", &["hold no number"]);
    assert_refused("S -> 'a' S | eps", "1:14", &["write ε"]);
    assert_refused("S -> 'a' '</s>'", "1:10", &["end of a sentence"]);
    assert_refused("S = 'a'", "1:3", &["expected an arrow"]);
    assert_refused("S T -> 'a'", "1:3", &["one name"]);
    assert_refused("S -> 'a' T -> 'b'", "1:12", &["only one arrow"]);
    assert_refused("%strat S\nS -> 'a'", "1:2", &["%start"]);
    assert_refused("%start T\nS -> 'a'", "1:8", &["`T`"]);
    assert_refused("%automaton\nA -> 'a' A 'b' | ε", "2:6", &["not an arc"]);
    assert_refused(
        "%chain\nA -> B\n%topic A\nS -> 'a'",
        "2:6",
        &["no topic `B`"],
    );
    assert_refused("%topic A\nS -> 'a'", "1:2", &["%chain"]);
    assert_refused("S -> 'a' S", "", &["no sentences"]);
    assert_refused(
        "S -> S S [1] | A [1] | [1]\nA -> S [1e308] | 'b' [2]",
        "",
        &["begins with itself"],
    );
    assert_refused("# nothing\n", "", &["no rules"]);
    assert_refused("the dog runs\nit runs\nshe runs", "", &["not a grammar"]);
    assert_refused(
        &format!("S -> {}", "'a' ".repeat(1_001)),
        "1:6",
        &["limit of 1000"],
    );
    assert_refused(
        &format!("S -> {0}|{0}|{0}\nE -> 'a' | ε", "E ".repeat(1_000)),
        "",
        &["above the limit"],
    );
}

#[test]
fn likely_mistakes_in_unquoted_grammars_are_warned_of() {
    assert!(warnings("S -> NP runs\nNP -> Sam | the dog").is_empty());
    assert!(warnings("S -> aSb | ε")[0].contains("spaces between symbols"));
    assert!(warnings("S -> NP VPP\nNP -> she\nVP -> runs")[0].contains("did you mean `VP`"));
    assert!(warnings("S -> a 0.7 | b 0.3")[0].contains("[0.7]"));
    assert!(warnings("S -> 'new york'")[0].contains("has a space"));
}

#[test]
fn no_directive_is_passed_over() {
    let chain = "%chain\nA -> A\n%topic A\nS -> 'a'";
    for text in ["%regex a", chain] {
        let source = read_source(&format!("%words 'b'\n{text}")).unwrap();
        assert_eq!(*source.vocabulary(), Vocabulary::new(["a", "b"]));
    }
    assert!(warnings(&format!("{chain}\n%noise 0.1"))[0].contains("every topic"));
    assert!(warnings(&format!("%noise 0.1\n{chain}")).is_empty());
}

#[test]
fn weight_first_files_mean_what_their_authors_meant() {
    let expected = read_language("ROOT -> S '.' \n S -> 'a' S [1] | 'b' \"''\" [3]").unwrap();
    for text in [
        "# Eisner\n1\tS\ta S   # recursion\n3\tS\tb ''\n1\tROOT\tS .\n",
        "1 ROOT S .\n0.25 S a S\n7.5e-1 S b ''",
        "1\tROOT\tS .\t\r\n1\tS\ta S\t4\r\n\r\n2\tS\tb ''\r\n1\tS\tb ''\r\n",
        "1.0 T -> a T\n3 T -> b ''\n1 S -> T . ",
    ] {
        let language = read_language(text).unwrap();
        assert_relative_eq!(language.weights()[..], expected.weights()[..]);
        assert_same_distribution(&language, &expected);
    }
    assert_refused("1 S a\nS b", "2:1", &["not a number"]);
    assert_refused("1 S->a", "1:3", &["spaces round the arrow"]);
    assert_refused("1 S -> a | b", "1:10", &["two alternatives"]);
}

#[test]
fn built_in_grammars_are_sound_and_survive_writing() {
    for builtin in BUILTINS {
        let reading = read_model(builtin.text, ModelSettings::default()).unwrap();
        assert_eq!(reading.warnings, [], "{}", builtin.name);
        assert!(builtin.summary().ends_with('.'));
        assert!(reading.value.mean_length() < 15.0);
        for language in reading.value.languages() {
            assert_eq!(language.termination(), 1.0);
            assert!(!language.reachable().contains(&false));
        }
        assert_eq!(
            read_source(&format::write_source(&reading.value)),
            Ok(reading.value)
        );
    }
}

#[test]
fn written_grammars_are_tidy() {
    let language =
        read_language("Start -> A [1] @first | [2]\nA -> \"it's\" Start\n%words 'b'").unwrap();
    assert_eq!(
        format::write_rounded(&language),
        "Start -> A [0.333] @first | ε [0.667]\nA     -> \"it's\" Start\n"
    );
}

#[test]
fn exported_grammars_keep_their_distribution() {
    let text =
        "S -> PRP$ a [1e-7] | a 'a' [1] \n PRP$ -> \"it's\" | ε | ROOT \n a -> 'b' \n ROOT -> 'c'";
    let language = read_language(text).unwrap();
    let grammar = language.to_grammar().unwrap();
    let nltk = format::write_nltk(&grammar).unwrap();
    assert!(!nltk.contains(['$', 'e']), "{nltk}");
    for written in [nltk, format::write_weight_first(&grammar).unwrap()] {
        assert_same_distribution(&read_language(&written).unwrap(), &language);
    }
}

#[test]
fn an_export_never_splits_a_word_or_a_name() {
    let grammar = |text| read_language(text).unwrap().to_grammar().unwrap();
    assert!(format::write_weight_first(&grammar(r#"S -> $"a b""#)).is_err());
    assert!(format::write_nltk(&grammar(r#"S -> $"a\nb""#)).is_err());
    let arrowed = grammar("S -> <\"A->B\">\n<\"A->B\"> -> 'a'");
    let written = format::write_weight_first(&arrowed).unwrap();
    assert_same_distribution(&read_language(&written).unwrap(), &arrowed);
}

#[test]
fn a_name_that_opens_another_format_survives_writing() {
    for name in ["HOA:", "<?xml", "<structure>"] {
        let language = read_language(&format!("<\"{name}\"> -> '</structure>'")).unwrap();
        assert_eq!(
            read_language(&format::write_language(&language)),
            Ok(language)
        );
    }
}

/// Text made of all that the notation gives a meaning to.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "a", "B", "1", "'", "\"", "’", "“", "\\", " ", "\n", "#", "|", "[", "]", "->", "%", "@",
        "$", "<", ">", "ε", "\u{301}", "\u{feff}", "𝜀", "-",
    ];
    prop::collection::vec(prop::sample::select(pieces), 1..4).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_500, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_word_name_and_label_survives_writing(
        words in prop::collection::btree_set(awkward_text(), 3),
        names in prop::collection::btree_set(awkward_text(), 3),
        label in awkward_text(),
        weight in 1e-9..1e9f64,
    ) {
        let (vocabulary, names) = (Vocabulary::new(words), Vec::from_iter(names));
        let (word, name) = (|index| Symbol::Word(Word::new(index)), Nonterminal::new);
        let rules = vec![
            Rule { label: Some(label), ..Rule::new(name(0), vec![word(1), Symbol::Nonterminal(name(2))], weight) },
            Rule::new(name(0), vec![], 1.0),
            Rule::new(name(2), vec![Symbol::Nonterminal(name(0)), word(3)], 1.0),
        ];
        let arc = |from, step| Transition { from: State::new(from), step, weight };
        let arcs = vec![arc(0, Step::Word(Word::new(2), State::new(1))), arc(1, Step::Empty(State::new(2))), arc(1, Step::Stop)];
        let grammar = Grammar::new(vocabulary.clone(), names.clone(), rules).unwrap();
        for language in [Language::from(grammar), Automaton::new(vocabulary, names, arcs).unwrap().into()] {
            let written = format::write_language(&language);
            prop_assert_eq!(read_language(&written), Ok(language), "{}", written);
        }
    }
}
