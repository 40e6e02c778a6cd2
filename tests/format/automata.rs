//! Automata in other tools' formats.

use idealect::format::{self, Builtin, ModelFormat, ModelSettings, read_language, read_model};
use idealect::language::{Language, Model};

use crate::support::{assert_refused, assert_same_distribution, warnings};

/// a(b|c)*, with equal choices.
const NATIVE: &str = "%automaton\nA -> 'a' B | 'b' Dead\nB -> 'b' B | 'c' B | ε\nDead -> 'a' Dead";
const DOT: &str = r#"digraph g {
    s1 [shape="doublecircle" label="1"];
    s0 -> s1 [label=a]; s0 -> dead [label="b"]; dead -> dead [label="a"]
    s1 -> s1 [label="b"];
    s1 -> s1 [label="c"];
    __start0 [label="", shape=none];
    __start0 -> s0;
}"#;
const HAND_DRAWN_DOT: &str = r#"/* by hand */ strict digraph "my automaton" {
    rankdir=LR; graph [size="8,5"] // sideways
    node [shape = doublecircle]; "the end";
    node [shape = circle];
    "" [shape=point]
    "" -> begin
    subgraph cluster { begin:e -> { "the end" } [label=<a>] }
    "the end" -> "the end" [label="b, c"]
}"#;
const JFLAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?><structure><type>fa</type><automaton>
    <state id="4" name="q"><final/></state><state id="7" name="q"><initial/></state><state id="8"/>
    <transition><from>7</from><to>8</to><read>a</read></transition>
    <transition><from>8</from><to>4</to><read/></transition>
    <transition><from>4</from><to>4</to><read>b</read></transition>
    <transition><from>4</from><to>4</to><read>c</read></transition>
</automaton></structure>"#;
const OPENFST: &str = "5 2 a\n2 3 <eps>\n3 3 b\n3 3 c\n3\n";
const PAUTOMAC: &str = "I: (state)\n\t(1) 0.25\n\t(0) 0.75\nF: (state)\n\t(1) 0.5\nS: (state,symbol) \n\t(0,0) 1.0\n\t(1,0) 0.2\n\t(1,1) 0.8\n\
    T: (state,symbol,state) \n\t(0,0,0) 0.4\n\t(0,0,1) 0.6\n\t(1,0,0) 1.0\n\t(1,1,1) 1.0\n";

fn language(text: &str) -> Language {
    read_language(text).unwrap_or_else(|problem| panic!("{problem}"))
}

#[test]
fn every_format_gives_an_unweighted_automaton_equal_choices() {
    let transducer = "0\t1\ta\ta\n1\t1\tb\tb\n1\t1\tc\tc\n1\n";
    for text in [
        DOT,
        HAND_DRAWN_DOT,
        JFLAP,
        OPENFST,
        transducer,
        "%regex a (b|c)*  # a comment",
        "%regex ^a[bc]{0,2}[b-c]*$",
    ] {
        assert_same_distribution(&language(text), &language(NATIVE));
    }
}

#[test]
fn pautomac_tables_multiply_out() {
    let expected = "%automaton\nI -> A [0.75] | B [0.25]\nA -> '0' A [0.4] | '0' B [0.6]\nB -> ε [0.5] | '0' A [0.1] | '1' B [0.4]";
    assert_same_distribution(&language(PAUTOMAC), &language(expected));
    assert_refused(
        PAUTOMAC.trim_end_matches("(1,1,1) 1.0\n"),
        "9:2",
        &["whole"],
    );
}

#[test]
fn openfst_labels_follow_the_symbol_table() {
    let read = |text, symbols| {
        read_model(
            text,
            ModelSettings {
                format: None,
                symbols: Some(symbols),
            },
        )
        .unwrap()
        .value
    };
    assert_same_distribution(
        &read("0 1 1\n1 2 0\n2 2 2\n2 2 3\n2", "eps 0\na 1\nb 2\nc 3"),
        &language(NATIVE),
    );
    assert_same_distribution(
        &read("0 0 0\n0 1 1\n1", "<eps> 0\n0 1\n1 2"),
        &language("%regex 0*1"),
    );
    assert!(warnings("0 0 0\n0 1 1\n1")[0].contains("--symbols"));
    assert!(warnings("0 0 a 1\n0 1 b 2\n1")[0].contains("rescaled"));
}

#[test]
fn written_automata_read_back() {
    let awkward = r#"%automaton
        A -> '"' B [1] | 'a,b' A [2] | '\' B [3] | '<script>' B [1] | 'x/y' A [1] | '&amp;' B [1] | B [1] | '0' A [2]
        B -> 'λ' A [1e-9] | ε [1]"#;
    let builtins = ["hidden-weather", "reber"].map(|name| Builtin::named(name).unwrap().text);
    for original in builtins.into_iter().chain([awkward]).map(language) {
        let automaton = original.as_automaton().unwrap();
        assert_same_distribution(&language(&format::write_dot(&automaton)), &original);
        let symbols = format::write_openfst_symbols(&automaton);
        let settings = ModelSettings {
            format: Some(ModelFormat::Openfst),
            symbols: Some(&symbols),
        };
        assert_same_distribution(
            &read_model(&format::write_openfst(&automaton), settings)
                .unwrap()
                .value,
            &original,
        );
    }
}

#[test]
fn a_written_dfa_keeps_its_sentences_and_its_alphabet() {
    let support = |language: &Language| {
        language
            .as_automaton()
            .unwrap()
            .support(100)
            .unwrap()
            .minimized()
    };
    let dfa = support(&language(&format!("{NATIVE}\n%words 'unused'")));
    for written in [&dfa, &dfa.completed()].map(format::write_dfa_dot) {
        assert_eq!(language(&written).vocabulary(), dfa.vocabulary());
        assert_eq!(support(&language(&written)), dfa);
    }
}

#[test]
fn what_is_not_an_acceptor_is_refused_with_the_cause() {
    assert_refused(
        "digraph { __start0 -> a; a -> a [label=\"x / 1\"] }",
        "1:28",
        &["Mealy"],
    );
    assert_refused("digraph { a -> a [label=x] }", "", &["start"]);
    assert_refused("graph { a -- b }", "1:1", &["no direction"]);
    assert_refused(&DOT.replace(" [label=a]", ""), "3:8", &["no label"]);
    assert_refused(
        &DOT.replace("[label=a]", "[label=a, probability=1]"),
        "3:43",
        &["only some"],
    );
    assert_refused(&DOT.replace('}', ""), "8:1", &["expected a node or }"]);
    assert_refused(
        &format!("digraph {}", "{".repeat(100_000)),
        "1:110",
        &["limit of 100"],
    );
    assert_refused(&JFLAP.replace(">fa<", ">pda<"), "", &["`pda`"]);
    assert_refused(&JFLAP.replace("<to>8", "<to>9"), "3:5", &["<to>"]);
    assert_refused(
        &format!("<?xml version=\"1.0\"?>\n{}", "<a>".repeat(100_000)),
        "",
        &["never closed"],
    );
    assert_refused("0 1 a b\n1", "1:1", &["fstproject"]);
    assert_refused("%regex a(b", "1:9", &["unclosed group"]);
    assert_refused("%regex a.*", "1:8", &["list the characters"]);
    assert_refused("%regex ((a{1000}){1000}){1000}", "1:8", &["limit"]);
    assert_refused("HOA: v1\nStates: 1", "", &["infinite words"]);
}

#[test]
fn a_power_or_a_separator_in_a_regular_expression_is_not_lost_in_silence() {
    for pattern in ["a^n b^n", "(ab)^2", "a$b", "(a|b$)c"] {
        assert_refused(&format!("%regex {pattern}"), "1:8", &["a{3}"]);
    }
    assert_same_distribution(&language("%regex ^(^a$|b)$"), &language("%regex a|b"));
    assert!(warnings("%regex a*#b*")[0].starts_with("1:10: # begins a comment"));
    assert!(warnings(r"%regex a*\#b* # a comment").is_empty());
}

#[test]
fn a_node_that_a_subgraph_names_twice_gets_one_arc() {
    let dot = "digraph { __start0 -> s; s -> {t; t [shape=doublecircle]} [label=a]; s -> t [label=\"&#949;\"] }";
    assert_same_distribution(&language(dot), &language("%regex a?"));
}
