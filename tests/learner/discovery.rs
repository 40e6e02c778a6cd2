//! The context-free family finds grammars, as sets of sentences, from the words alone.

use idealect::format::write_source;
use idealect::language::sets::SentenceSet;
use idealect::language::{Model, Predictor, Source};
use idealect::learn::{Learned, Learner, Settings};
use idealect::random;

use crate::support::{builtin, source};

fn learned(source: &Source, words: usize, budget: f64) -> Learned {
    let text = source.corpus(words, random::stream(1, "test", 0)).unwrap();
    let settings = Settings {
        budget,
        families: Some(vec!["context-free".into()]),
        ..Settings::default()
    };
    let mut learner = Learner::new(source.vocabulary(), &settings).unwrap();
    for &word in text.words() {
        learner.observe(word);
    }
    learner.conclude();
    learner.best_language().unwrap()
}

/// Each generates the other's sentences.
fn assert_same_sentences(truth: &Source, learned: &Learned) {
    assert!(learned.leads, "{}", write_source(truth));
    let learned = Source::from(learned.language.clone());
    for (speaker, hearer) in [(truth, &learned), (&learned, truth)] {
        let allowed = SentenceSet::from(hearer);
        for sentence in speaker.sentences(random::stream(2, "test", 0)).take(500) {
            let sentence = sentence.unwrap();
            assert!(
                allowed.contains(&sentence),
                "{}",
                truth.vocabulary().spell(&sentence)
            );
        }
    }
}

#[test]
fn recursion_agreement_and_attachment_are_found() {
    for (name, words) in [
        ("dyck", 1500),
        ("palindromes", 1500),
        ("arithmetic", 3000),
        ("telescope", 3000),
        ("english", 6000),
    ] {
        let truth = builtin(name);
        assert_same_sentences(&truth, &learned(&truth, words, 0.3));
    }
}

#[test]
fn the_empty_sentence_is_learned_with_the_rest() {
    let truth = source("S -> 'a' S 'b' [0.6] | ε [0.4]");
    assert_same_sentences(&truth, &learned(&truth, 600, 0.1));
}

#[test]
fn the_clean_grammar_is_found_under_noise() {
    // Over two words, half of the replacements change nothing, and rules can mimic the rest.
    let matched = source("S -> 'a' S 'b' [0.7] | 'a' 'b' [0.3]");
    for (truth, budget) in [(builtin("english"), 1.0), (matched, 0.3)] {
        let learned = learned(&truth.with_noise(0.01).unwrap(), 16_000, budget);
        assert!((0.005..0.02).contains(&learned.noise), "{}", learned.noise);
        assert_same_sentences(&truth, &learned);
    }
}

#[test]
fn a_large_lexicon_is_learned_through_its_classes() {
    let class = |name: &str, size: usize| {
        let words: Vec<String> = (0..size)
            .map(|number| format!("'{}{number}'", name.to_lowercase()))
            .collect();
        format!("{name} -> {}\n", words.join(" | "))
    };
    let rules = "S -> NP V [0.4] | NP T NP [0.6]\nNP -> D N [0.8] | D N NP T [0.2]\n";
    let truth = source(
        &[
            rules.to_owned(),
            class("D", 4),
            class("N", 60),
            class("V", 25),
            class("T", 35),
        ]
        .concat(),
    );
    assert_same_sentences(&truth, &learned(&truth, 10_000, 0.3));
}
