//! The commands that need no learning, through the binary.

use approx::assert_relative_eq;
use idealect::format::{self, BUILTINS};
use idealect::language::{Model, Predictor};
use idealect::learn::{Learner, LearnerKind, Settings};
use idealect::random;

use crate::support::{Desk, number};

#[test]
fn check_describes_a_grammar() {
    let checked = Desk::fed("S -> 'a' S 'b' [1] @deep | ε [1] \n Lost -> 'c'").json("check -");
    assert_relative_eq!(number(&checked["mean_length"]), 2.0);
    assert!(number(&checked["description_bits"]) > 10.0);
    assert_eq!(checked["languages"][0]["unreachable"][0], "Lost");
    assert_eq!(checked["languages"][0]["labels"]["deep"], 1.0);
    assert!(Desk::fed("S -> S S [1] | 'a' [1]").json("check -")["mean_length"].is_null());
}

#[test]
fn weights_that_do_not_terminate_are_refused_with_the_remedy() {
    let leaking = "S -> S S [0.9] | 'a' [0.1]";
    Desk::fed(leaking).says("sample -", 1, "0.111111");
    Desk::fed(leaking).says("sample -", 1, "--condition-on-termination");
    assert_relative_eq!(
        number(&Desk::fed(leaking).json("check - --condition-on-termination")["mean_length"]),
        1.125
    );
    Desk::fed("S -> 'a' [1] | B [1] \n B -> B 'b'").says("check -", 1, "`B` is unproductive");
}

#[test]
fn a_sentence_past_the_limit_names_the_option_that_bounds_it() {
    let desk = Desk::fed("S -> 'a' S [1] | 'b' [1e-12]");
    desk.says("sample -", 1, "--max-length");
    let bounded = desk.output("sample - --max-length 3");
    assert!(
        bounded
            .lines()
            .all(|line| ["b", "a b", "a a b"].contains(&line))
    );
    assert_eq!(bounded.lines().count(), 10);
}

#[test]
fn samples_depend_on_the_seed_alone() {
    let sample = |seed, threads| {
        Desk::new().output(&format!(
            "sample english -n 30 --seed {seed} --threads {threads}"
        ))
    };
    assert_eq!(sample("3", "1"), sample("3", "2"));
    assert_ne!(sample("3", "1"), sample("4", "1"));
    assert_eq!(
        Desk::fed("S -> '\"<b>' ε").json("sample - -n 2")["sentences"],
        serde_json::json!(["\"<b>", "\"<b>"])
    );
}

#[test]
fn next_gives_the_distribution_or_says_why_not() {
    let next = &Desk::new().json("next nested --prefix 'a a'")["next"];
    assert_relative_eq!(number(&next["a"]), 2.0 / 3.0);
    assert_relative_eq!(number(&next["b"]), 1.0 / 3.0);
    assert_eq!(
        Desk::new().json("next nested --prefix ab --characters")["next"]["</s>"],
        1.0
    );
    Desk::new().says("next english --prefix 'the fox laugh'", 1, "word 3");
    Desk::new().says("next english --prefix 'the fox laugh'", 1, "`finds`");
    Desk::new().says("next english --prefix 'the foxs'", 1, "did you mean `fox");
}

#[test]
fn score_gives_null_for_what_is_impossible() {
    let scores = Desk::fed("a b\n\nb a\na zebra b\na a b b\n").json("score nested -");
    assert_eq!(scores["words"], 15);
    assert!(scores["bits"].is_null());
    let bits: Vec<_> = scores["sentences"]
        .as_array()
        .unwrap()
        .iter()
        .map(|sentence| sentence["bits"].as_f64())
        .collect();
    assert_eq!((bits.len(), bits[1], bits[2]), (4, None, None));
    assert_relative_eq!(bits[3].unwrap(), 4.5f64.log2(), max_relative = 1e-12);
}

#[test]
fn score_is_the_same_on_any_number_of_threads() {
    let desk = Desk::fed(&Desk::new().output("sample telescope -n 300"));
    let score = |threads| desk.json(&format!("score telescope - --threads {threads}"));
    assert_eq!(score(1), score(3));
    assert!(number(&score(1)["bits"]) > 1_000.0);
}

#[test]
fn score_names_a_sentence_that_is_too_long_for_its_grammar() {
    let desk = Desk::with(&[
        ("pairs.pcfg", "S -> S S [1] | 'a' [2]"),
        ("text.txt", &format!("a a\n{}", "a ".repeat(5_000))),
    ]);
    let command = "score pairs.pcfg text.txt --budget 0.001";
    desk.says(command, 1, "sentence 2 has 5000 words");
}

#[test]
fn the_trace_has_a_row_a_word_that_stays_text() {
    let desk = Desk::with(&[
        ("sums.pcfg", "S -> '=1+1' | '<unk>'"),
        ("text.txt", "=1+1\na,b\n"),
    ]);
    assert_eq!(
        desk.output("score sums.pcfg text.txt --trace -"),
        "sentence,position,word,bits\n1,1,'=1+1,1.0\n1,2,</s>,0.0\n2,1,\"a,b\",1.0\n2,2,</s>,0.0\n"
    );
}

#[test]
fn list_stops_early_and_still_succeeds() {
    let listed = Desk::new().json("list regex:(ab)* -n 3");
    assert_eq!(listed["sentences"][0]["text"], "ε");
    assert_eq!(listed["sentences"][2]["text"], "a b a b");
    assert_eq!(listed["sentences"][2]["probability"], 0.125);
    let [output, warning] = Desk::new().run("list nested -n 100 --longest 9", 0);
    assert_eq!(output.lines().count(), 4);
    assert!(warning.contains("stopped early"));
}

#[test]
fn every_built_in_grammar_is_listed_and_printed() {
    let listed = Desk::new().output("grammars");
    assert_eq!(listed.lines().count(), BUILTINS.len());
    assert_eq!(
        std::fs::read_dir("grammars")
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().is_file())
            .count(),
        BUILTINS.len()
    );
    assert_eq!(
        Desk::new().output("grammars dyck"),
        std::fs::read_to_string("grammars/dyck.pcfg").unwrap()
    );
    Desk::new().says("check englsh", 1, "did you mean `english`");
}

#[test]
fn each_corpus_is_what_its_command_writes() {
    let notes = std::fs::read_to_string("corpora/README.md").unwrap();
    let commands: Vec<_> = notes
        .lines()
        .filter_map(|line| line.trim().strip_prefix("idealect ")?.split_once(" > "))
        .collect();
    assert_eq!(
        commands.len() + 1,
        std::fs::read_dir("corpora").unwrap().count()
    );
    for (command, file) in commands {
        assert_eq!(
            Desk::new().output(command),
            std::fs::read_to_string(file).unwrap(),
            "{command}"
        );
    }
}

#[test]
fn convert_says_what_a_notation_cannot_hold() {
    Desk::new().says("convert nested --to dot", 1, "recurses");
    Desk::new().says("convert nested --to dot", 1, "--to nltk");
    Desk::new().says("convert two-speakers --to nltk", 1, "--to native");
    let dot = Desk::new().output("convert greetings --to dot");
    assert_relative_eq!(
        number(&Desk::fed(&dot).json("check -")["mean_length"]),
        2.8,
        max_relative = 1e-12
    );
}

#[test]
fn wrong_calls_exit_with_2() {
    Desk::fed("S -> 'a'").says("score - -", 2, "only once");
    Desk::new().says("sample english --noise 2", 2, "from 0 to 1");
    Desk::new().says("check english --encoding klingon", 2, "latin1");
}

#[test]
fn every_command_reads_a_saved_learner() {
    let source = format::read_source("S -> 'a' 'b' S [1] | 'c' [1]").unwrap();
    for kind in [
        LearnerKind::Mixture,
        LearnerKind::Ngram,
        LearnerKind::Memorizer,
    ] {
        let mut learner = Learner::new(
            source.vocabulary(),
            &Settings {
                kind,
                budget: 0.1,
                ..Settings::default()
            },
        )
        .unwrap();
        for sentence in source
            .corpus(600, random::stream(1, "test", 0))
            .unwrap()
            .sentences()
        {
            learner.observe_sentence(sentence);
        }
        let desk = Desk::fed("c");
        learner
            .save(&mut std::fs::File::create(desk.path("saved")).unwrap())
            .unwrap();
        assert_relative_eq!(
            number(&desk.json("check saved")["mean_length"]),
            3.0,
            epsilon = 0.6
        );
        assert_eq!(
            desk.json("list saved -n 2")["sentences"][1]["text"],
            "a b c"
        );
        assert!(number(&desk.json("next saved --prefix a")["next"]["b"]) > 0.9);
        assert_relative_eq!(
            number(&desk.json("score saved -")["bits"]),
            1.0,
            epsilon = 0.3
        );
        assert!(
            desk.output("sample saved -n 50")
                .lines()
                .any(|line| line == "a b c")
        );
        desk.says("sample saved --noise 0.1", 1, "`show`");
    }
}
