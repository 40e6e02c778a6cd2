//! `contrast` through the binary.

use serde_json::Value;

use crate::support::{Desk, QUICK, number};

fn entry<'a>(result: &'a Value, learner: &str, text: &str) -> &'a Value {
    let mut entries = result["learners"].as_array().unwrap().iter();
    entries
        .find(|it| it["learner"] == learner && it["text"] == text)
        .unwrap()
}

fn last(entry: &Value, measure: &str) -> f64 {
    number(&entry["curve"].as_array().unwrap().last().unwrap()[measure])
}

#[test]
fn the_three_ways_differ_as_theory_says() {
    let desk = Desk::new();
    let call = format!("contrast even-a -n 400 --length 8 --samples 200 {QUICK}");
    let result = desk.json(&format!("{call} --threads 1"));
    assert_eq!(result, desk.json(&format!("{call} --threads 3")));
    let typical = |learner| entry(&result, learner, "typical");
    // Of the 511 strings of up to 8 letters, 255 have an odd number of a's.
    for learner in ["testable", "mixture", "ngram"] {
        assert!((last(typical(learner), "over_as_set") - 255.0 / 511.0).abs() < 1e-12);
    }
    assert!(last(typical("mixture"), "over_by_probability") < 0.02);
    assert!(last(typical("ngram"), "over_by_probability") > 0.15);
    assert!(
        last(typical("memorizer"), "under_as_set")
            > last(typical("memorizer"), "under_by_probability")
    );
    for learner in ["reversible", "mdl", "rpni"] {
        assert_eq!(typical(learner)["identified"], true);
    }
    for learner in [
        "memorizer",
        "testable",
        "reversible",
        "substitutable",
        "mdl",
    ] {
        assert_eq!(entry(&result, learner, "rigged")["identified"], false);
    }
    assert_eq!(entry(&result, "query", "rigged")["ending"], "exact");
    assert!(
        typical("enumeration")["excuse"]
            .as_str()
            .unwrap()
            .contains("--hypothesis")
    );
    assert!(entry(&result, "rpni", "rigged")["excuse"].is_string());
}

#[test]
fn it_works_beyond_context_free_languages() {
    let result = Desk::new().json(&format!("contrast triplets -n 30 --length 9 --samples 20 --hypothesis nested --hypothesis triplets {QUICK}"));
    assert_eq!(
        entry(&result, "query", "typical")["ending"],
        "right to 9 words"
    );
    assert_eq!(entry(&result, "enumeration", "typical")["identified"], true);
    assert_eq!(
        entry(&result, "testable", "typical")["overgenerated"],
        "a a b c"
    );
}

#[test]
fn the_page_has_eight_plots_and_keeps_words_as_text() {
    let desk = Desk::new();
    desk.write("g.pcfg", "S -> '<script>' S | '=1+1'");
    desk.output(&format!(
        "contrast g.pcfg -n 20 --samples 10 --out out {QUICK}"
    ));
    let page = desk.read("out/report.html");
    assert_eq!(page.matches("<figure>").count(), 8);
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"));
    assert!(
        desk.read("out/curves.csv")
            .starts_with("learner,school,text,evidence,length,over_as_set,")
    );
    desk.says(
        &format!("contrast even-a --out out {QUICK}"),
        1,
        "--overwrite",
    );
}

#[test]
fn a_length_that_holds_no_sentence_is_pointed_out() {
    let call = format!("contrast triplets -n 5 --length 2 --samples 5 {QUICK}");
    let result = Desk::new().json(&call);
    assert!(
        result["reading"][0]
            .as_str()
            .unwrap()
            .contains("no sentence that short")
    );
    assert!(entry(&result, "query", "typical")["excuse"].is_string());
}

#[test]
fn a_text_of_no_sentences_gives_no_verdict() {
    let desk = Desk::new();
    let letters = ('a'..='z').map(|letter| format!("L('{letter}') -> ε\n"));
    let names = Vec::from_iter((0..11).map(|it| format!("x{it}")));
    let children = Vec::from_iter(names.iter().map(|it| format!("L({it})")));
    let rule = format!("S({}) -> {}\n", names.join(" "), children.join(" "));
    desk.write(
        "g.pcfg",
        format!("%tuples\n{rule}{}", String::from_iter(letters)),
    );
    let result = desk.json(&format!("contrast g.pcfg -n 2 --samples 2 {QUICK}"));
    for learner in ["memorizer", "mdl"] {
        assert!(entry(&result, learner, "rigged")["excuse"].is_string());
    }
}

/// An n-gram cannot count to 150, and so underrates the whole sentence but not its first words.
#[test]
fn a_very_long_sentence_is_judged_by_its_beginning() {
    let desk = Desk::new();
    desk.write("g.pcfg", format!("S -> {}'b'", "'a' ".repeat(150)));
    let result = desk.json("contrast g.pcfg -n 8 --samples 3 --length 2 --budget 0");
    let ngram = entry(&result, "ngram", "typical");
    assert_eq!(last(ngram, "under_by_probability"), 0.0);
    assert_eq!(last(ngram, "samples"), 3.0);
}
