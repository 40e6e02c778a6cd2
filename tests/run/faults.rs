//! Closed pipes, full disks and slips of the hand leave earlier work whole.

use std::process::{Command, Stdio};

use crate::support::Desk;

const FILES: [(&str, &str); 3] = [
    ("dogs.pcfg", "S -> 'dogs' 'run' | 'dog' 'runs'"),
    ("text.csv", "dogs run\ndog runs\n"),
    ("pairs.tsv", "dogs run\tdog run\n"),
];
const LEARN: &str = "learn text.csv --learner ngram --out learner.json";

/// The exit code and standard error of a command whose standard output nobody reads.
fn with_closed_pipe(desk: &Desk, line: &str) -> (Option<i32>, String) {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(env!("CARGO_BIN_EXE_idealect"))
        .current_dir(desk.path(""))
        .args(line.split(' '))
        .stdout(Stdio::from(writer))
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    (output.status.code(), message)
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = Desk::with(&FILES);
    for line in [
        "score dogs.pcfg text.csv --trace text.csv",
        "score dogs.pcfg text.csv --trace ./dogs.pcfg",
        "judge dogs.pcfg pairs.tsv --trace pairs.tsv",
        "next dogs.pcfg --corpus text.csv --out text.csv",
        "convert dogs.pcfg --to openfst --out fst.txt --out-symbols fst.txt",
        &format!("{LEARN} --judge pairs.tsv --trace pairs.tsv"),
    ] {
        desk.says(line, 2, "would overwrite");
    }
    for (name, text) in FILES {
        assert_eq!(desk.read(name), text);
    }
}

#[test]
fn a_dash_is_never_the_name_of_a_file() {
    let desk = Desk::with(&FILES);
    let verdicts = desk.output("judge dogs.pcfg pairs.tsv --trace -");
    assert!(verdicts.starts_with("paradigm,") && verdicts.lines().count() == 2);
    desk.says(&format!("{LEARN} --trace -"), 2, "name a file");
    desk.says(
        "convert reber --to openfst --out-symbols -",
        2,
        "name a file",
    );
    assert!(!desk.path("-").exists());
}

#[test]
fn a_closed_pipe_is_no_error_and_hides_none() {
    let desk = Desk::with(&FILES);
    for line in [
        "sample dogs.pcfg -n 1000000000",
        "score dogs.pcfg text.csv --trace -",
    ] {
        assert_eq!(with_closed_pipe(&desk, line), (Some(0), String::new()));
    }
    desk.write("design.toml", "grammars = ['missing.pcfg']");
    let (code, message) = with_closed_pipe(&desk, "sweep design.toml");
    assert!(
        code == Some(1) && message.contains("runs failed"),
        "{message}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_trace_that_nobody_reads_does_not_stop_the_learning() {
    let desk = Desk::with(&[("text.csv", &"dogs run\n".repeat(3000))]);
    let (code, _) = with_closed_pipe(&desk, &format!("{LEARN} --trace /dev/stdout"));
    assert_eq!(code, Some(0));
    let learner = &desk.json("check learner.json")["learner"];
    assert_eq!(learner["words_heard"], 9000);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_leaves_a_resumed_learner_as_it_was() {
    let desk = Desk::with(&FILES);
    desk.output(LEARN);
    let before = desk.read("learner.json");
    let resume = format!("{LEARN} --resume --trace /dev/full");
    desk.says(&resume, 1, "cannot write /dev/full");
    assert_eq!(desk.read("learner.json"), before);
}

#[test]
fn results_of_other_files_with_the_same_names_are_not_replaced() {
    let desk = Desk::with(&FILES);
    desk.write("rnn.csv", format!("bits\n{}", "1\n".repeat(6)));
    let run = "run dogs.pcfg --corpus text.csv --predictions rnn.csv --out results";
    let learn = format!("{LEARN} --judge pairs.tsv --report curves");
    for line in [run, &learn] {
        desk.output(line);
        desk.output(&format!("{line} --quiet --threads 1"));
    }
    desk.write("rnn.csv", format!("bits\n{}", "2\n".repeat(6)));
    desk.says(run, 1, "another experiment");
    desk.write("text.csv", "dog runs\ndogs run\n");
    desk.says(&learn, 1, "another experiment");
}
