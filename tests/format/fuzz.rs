//! Seeded mutation of sound files, for every reader.
//!
//! `IDEALECT_FUZZ_ROUNDS` makes the run longer, and `IDEALECT_FUZZ_SEED` makes it another.

use std::panic::catch_unwind;

use idealect::format::BUILTINS;
use idealect::random::{self, Random};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::readers::check;

const PIECES: [&str; 44] = [
    "->",
    "|",
    "'",
    "\"",
    "‘",
    "’",
    "[",
    "]",
    "\\",
    "\n",
    "\r",
    "\t",
    " ",
    "#",
    "%",
    "@",
    "$\"",
    "<\"",
    "<",
    ">",
    "{",
    "}",
    "(",
    ")",
    "*",
    ",",
    ";",
    "=",
    "ε",
    "é",
    "\u{301}",
    "0",
    "1",
    "-",
    "/",
    "e308",
    "e-320",
    "99999999999999999999",
    " S ",
    "</s>",
    "\n%automaton\n",
    "\n%noise 1\n",
    "\n%max-length 3\n",
    "\n%symbols S X\n",
];

/// The cases in `seeds/`, and the built-in grammars without their comments.
fn seeds() -> Vec<Vec<u8>> {
    let files = std::fs::read_dir("tests/format/seeds").unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.sort();
    let builtins = BUILTINS.iter().map(|builtin| {
        let lines = builtin.text.split_inclusive('\n');
        let rules: String = lines.filter(|line| !line.starts_with('#')).collect();
        rules.into_bytes()
    });
    let cases = paths.iter().map(|path| std::fs::read(path).unwrap());
    cases.chain(builtins).collect()
}

fn mutate(seed: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..random.random_range(1..4) {
        let span = |random: &mut Random, longest: usize| {
            let start = random.random_range(0..=bytes.len());
            start..bytes.len().min(start + random.random_range(0..longest))
        };
        let (replaced, copied) = (span(random, 4), span(random, 30));
        let (replaced, inserted) = match random.random_range(0..5) {
            0 => (copied, Vec::new()),
            1 => (replaced, bytes[copied].to_vec()),
            _ => (replaced, PIECES.choose(random).unwrap().as_bytes().to_vec()),
        };
        bytes.splice(replaced, inserted);
    }
    bytes
}

#[test]
fn every_seed_is_accepted() {
    for seed in seeds() {
        assert!(check(&seed), "{}", String::from_utf8_lossy(&seed));
    }
}

#[test]
fn mutated_files_never_crash() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut random = random::stream(setting("IDEALECT_FUZZ_SEED", 1), "fuzz", 0);
    let seeds = seeds();
    for _ in 0..setting("IDEALECT_FUZZ_ROUNDS", 12_000) {
        let case = mutate(seeds.choose(&mut random).unwrap(), &mut random);
        let text = String::from_utf8_lossy(&case);
        assert!(catch_unwind(|| check(&case)).is_ok(), "failed on:\n{text}");
    }
}
