use std::fs;

use approx::assert_abs_diff_eq;

use crate::support::Desk;

const QUICK: &str = "--budget 0.05 --families context-free";

fn desk_with_counting() -> Desk {
    let desk = Desk::new();
    let lines = (0..60)
        .map(|line| [1, 2, 1, 3, 2, 1, 4, 1, 6, 2][line % 10])
        .map(|n| format!("{}{}\n", "a ".repeat(n), "b ".repeat(n)));
    desk.write("text.txt", lines.collect::<String>());
    desk
}

#[test]
fn the_trace_has_a_row_a_word_and_sums_to_the_loss() {
    let desk = desk_with_counting();
    let outcome = desk.json(&format!(
        "learn text.txt --out m.json --trace t.csv {QUICK}"
    ));
    let trace = desk.read("t.csv");
    assert!(trace.starts_with("sentence,position,word,bits\n1,1,a,"));
    let bits: Vec<f64> = trace
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap().parse().unwrap())
        .collect();
    assert_eq!(outcome["words"], bits.len());
    assert_abs_diff_eq!(
        outcome["loss_bits"].as_f64().unwrap(),
        bits.iter().sum(),
        epsilon = 1e-9
    );
}

#[test]
fn what_show_prints_is_a_grammar_that_other_commands_read() {
    let desk = desk_with_counting();
    desk.json(&format!("learn text.txt --out m.json {QUICK}"));
    let shown = desk.output("show m.json");
    assert!(
        shown.contains("for rules") && shown.contains("'a' S 'b'"),
        "{shown}"
    );
    desk.write("learned.pcfg", &shown);
    assert_eq!(
        desk.json("next learned.pcfg --prefix 'a a b'")["next"]["b"],
        1.0
    );
    assert_eq!(desk.json("list m.json -n 1")["sentences"][0]["text"], "a b");
}

#[test]
fn show_says_when_there_is_no_grammar() {
    let desk = desk_with_counting();
    desk.json("learn text.txt --out m.json --learner ngram");
    assert!(desk.output("show m.json").contains("the ngram model leads"));
}

#[test]
fn resuming_refuses_new_words_and_names_the_remedies() {
    let desk = desk_with_counting();
    let first = desk.json(&format!("learn text.txt --out m.json {QUICK}"));
    let before = desk.read("m.json");
    desk.write("more.txt", "a c b\n");
    for expected in ["`c`", "--vocabulary", "--new-words-as-unk"] {
        desk.says("learn more.txt --resume m.json --out m.json", 1, expected);
    }
    assert_eq!(desk.read("m.json"), before);
    let second = desk.json("learn more.txt --out m.json --new-words-as-unk --resume");
    assert_eq!(
        second["total_words"].as_u64(),
        first["words"].as_u64().map(|words| words + 4)
    );
}

#[test]
fn no_output_may_overwrite_an_input() {
    let desk = desk_with_counting();
    let text = desk.read("text.txt");
    for outputs in [
        "--out ./text.txt",
        "--out m.json --trace text.txt",
        "--out m.json --trace m.json",
    ] {
        desk.says(&format!("learn text.txt {outputs}"), 2, "would overwrite");
    }
    assert_eq!(desk.read("text.txt"), text);
}

#[test]
fn wrong_calls_and_empty_corpora_are_explained() {
    let desk = desk_with_counting();
    desk.write("empty.txt", "\n\n");
    for (call, code, message) in [
        ("text.txt --out m.json --learner ideal", 2, "only `run`"),
        ("text.txt --out m.json --learner given", 2, "--hypothesis"),
        (
            "text.txt --out m.json --families grammars",
            2,
            "context-free",
        ),
        ("text.txt --out m.json --budget -1", 2, "budget"),
        ("text.txt --out nowhere/m.json", 1, "cannot write"),
        ("empty.txt --out m.json", 1, "no sentences"),
    ] {
        desk.says(&format!("learn {call}"), code, message);
    }
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_replaces_the_file_and_keeps_the_link() {
    let desk = desk_with_counting();
    desk.write("real.json", "");
    std::os::unix::fs::symlink("real.json", desk.path("link.json")).unwrap();
    desk.json("learn text.txt --out link.json --learner ngram");
    assert!(
        fs::symlink_metadata(desk.path("link.json"))
            .unwrap()
            .is_symlink()
    );
    assert!(desk.read("real.json").contains("idealect learner"));
}

/// Made by `idealect sample triplets -n 12 | idealect learn - --budget 0.2`, and never to be remade.
#[test]
fn a_learner_stored_in_version_1_opens_whole() {
    let desk = Desk::with(&[("one.txt", "a a b b c c")]);
    desk.write("old.json.gz", include_bytes!("stored/version-1.json.gz"));
    let bits = desk.json("score old.json.gz one.txt")["bits"]
        .as_f64()
        .unwrap();
    assert_abs_diff_eq!(bits, 2.16389997, epsilon = 1e-7);
    let resumed = desk.json("learn one.txt --resume old.json.gz --out new.json");
    assert_eq!(resumed["total_words"], 120 + 7);
}

/// Made by `idealect sample swiss-german -n 60 | idealect learn - --families transformations --budget 0.2`,
/// and never to be remade.
#[test]
fn a_learner_stored_in_version_2_opens_whole() {
    let desk = Desk::with(&[("one.txt", "mer em Hans es huus hälfed aastriiche")]);
    desk.write("old.json.gz", include_bytes!("stored/version-2.json.gz"));
    let scored = desk.json("score old.json.gz one.txt");
    assert_abs_diff_eq!(scored["bits"].as_f64().unwrap(), 5.29612097, epsilon = 1e-7);
    let resumed = desk.json("learn one.txt --resume old.json.gz --out new.json");
    assert_eq!(resumed["total_words"], 480 + 8);
}
