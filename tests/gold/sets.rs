//! Sets of sentences against trying every string with the language's own reader.

use idealect::evaluate::Audience;
use idealect::format::read_language;
use idealect::language::sets::{Overlap, Scope, SentenceSet};
use idealect::language::{Language, Model, Source};
use idealect::random::Random;
use idealect::text::{Corpus, Word};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::{builtin, source};
use crate::targets::{letters, random_grammar, seeded, set, strings};

const LENGTH: usize = 6;

fn members(language: &Language, length: usize) -> Vec<Vec<Word>> {
    let mut reader = language.reader();
    let mut all = strings(language.vocabulary(), length);
    all.retain(|string| reader.observe_sentence(string).is_finite());
    all
}

#[test]
fn listing_membership_and_acceptors_agree_with_the_reader() {
    let mut regular = 0;
    for mut random in seeded(300) {
        let language = random_grammar(&mut random);
        let (set, expected) = (SentenceSet::from(&language), members(&language, LENGTH));
        let listed: Vec<_> = set.in_order().take_while(|it| it.len() <= LENGTH).collect();
        assert_eq!(listed, expected, "{language:?}");
        let cut = set.cut_off(LENGTH - 1).unwrap();
        assert_eq!(cut, cut.minimized());
        for string in strings(&letters(), LENGTH) {
            assert_eq!(set.contains(&string), expected.contains(&string));
            assert_eq!(
                cut.accepts(&string),
                string.len() < LENGTH && expected.contains(&string)
            );
        }
        regular += usize::from(set.acceptor().is_some());
    }
    assert!((50..250).contains(&regular), "{regular} were regular");
}

#[test]
fn comparison_and_census_agree_with_trying_every_string() {
    for mut random in seeded(150) {
        let languages = [(); 2].map(|()| random_grammar(&mut random));
        let [first, second] = languages.each_ref().map(SentenceSet::from);
        let [own, others] = languages.each_ref().map(|it| members(it, LENGTH));
        let only = |all: &[Vec<Word>], not: &[Vec<Word>]| -> Vec<_> {
            all.iter().filter(|it| !not.contains(it)).cloned().collect()
        };
        let (extra, missing) = (only(&own, &others), only(&others, &own));
        let comparison = first.compare(&second, LENGTH);
        for (found, all, [holds, lacks]) in [
            (comparison.extra, &extra, [&first, &second]),
            (comparison.missing, &missing, [&second, &first]),
        ] {
            assert!(
                found
                    .iter()
                    .all(|it| holds.contains(it) && !lacks.contains(it))
            );
            assert_eq!(found.filter(|it| it.len() <= LENGTH).as_ref(), all.first());
        }
        let expected = Overlap {
            shared: (own.len() - extra.len()) as f64,
            extra: extra.len() as f64,
            missing: missing.len() as f64,
        };
        assert_eq!(first.census(&second, LENGTH).total(), expected);
    }
}

#[test]
fn left_and_right_recursion_are_compared_exactly() {
    let mixed = set("S -> A 'c' B\nA -> A 'a' | ε\nB -> 'b' B | ε");
    let comparison = mixed.compare(&set("S -> 'a' S | T\nT -> T 'b' | 'c'"), 10);
    assert!(comparison.agrees());
    assert_eq!(comparison.scope, Scope::Exact);
}

const BRACKETS: &str = "S -> G S [1] | G [3]\nG -> '(' S ')' | '{' S '}' | '(' ')' | '{' '}'";

#[test]
fn unambiguous_grammars_are_compared_far_beyond_listing() {
    let comparison = set(BRACKETS).compare(&SentenceSet::from(&builtin("dyck")), 120);
    assert!(comparison.agrees());
    assert_eq!(comparison.scope, Scope::UpTo { length: 120 });
}

#[test]
fn one_wrong_sentence_among_billions_is_found() {
    let stray = format!("{}{}'('", "'{' ".repeat(30), "'}' ".repeat(30));
    let wider = set(&format!("Top -> S | {stray}\n{BRACKETS}"));
    let comparison = wider.compare(&set(BRACKETS), 80);
    let found = wider.vocabulary().spell(&comparison.extra.unwrap());
    assert_eq!(found, stray.replace('\'', ""));
}

#[test]
fn an_ambiguous_twin_is_sampled_and_says_so() {
    let ambiguous = set("S -> S S [1] | '(' S ')' [1] | '{' S '}' [1] | '(' ')' [3] | '{' '}' [3]");
    let comparison = ambiguous.compare(&set(BRACKETS), 50);
    assert!(comparison.agrees());
    assert!(matches!(
        comparison.scope,
        Scope::Sampled {
            length: 16..,
            drawn: 100..,
            longest_drawn: 50
        }
    ));
}

#[test]
fn no_finite_part_passes_for_an_infinite_language() {
    for (name, length) in [("nested", 600), ("triplets", 30), ("doubling", 64)] {
        let whole = SentenceSet::from(&builtin(name));
        let part = SentenceSet::from(&whole.cut_off(length).unwrap());
        let missing = part.compare_quickly(&whole, 0).missing.unwrap();
        assert!(missing.len() > length && whole.contains(&missing), "{name}");
    }
}

/// A bag grammar over a and b that may stall, and may put symbols that say nothing in its bags.
fn random_bags(random: &mut Random) -> Option<Language> {
    let mut text = "%bags\n".to_owned();
    for left in ["S", "A"] {
        let ending = ["ε", "'a'", "{'a' 'b'}", "{} {'b'}"].choose(random)?;
        text += &format!("{left} -> {ending} [200]");
        for _ in 0..random.random_range(1..=2) {
            let prompt = ["", "", "'a'", "S", "A", "'b' A"].choose(random)?;
            let mut bag = || ["", "'a'", "'b'", "S", "A", "A 'b'"].choose(random);
            text += &format!(" | {prompt} {{{}}} {{{}}} [1]", bag()?, bag()?);
        }
        text += "\n";
    }
    read_language(&text).ok()?.with_vocabulary(&letters()).ok()
}

#[test]
fn bag_grammars_have_the_sentences_that_their_readers_allow() {
    const LENGTH: usize = 4;
    let mut varied = 0;
    for language in seeded(40).filter_map(|mut random| random_bags(&mut random)) {
        let (set, expected) = (SentenceSet::from(&language), members(&language, LENGTH));
        let cut = set.cut_off(LENGTH).unwrap();
        for string in strings(&letters(), LENGTH) {
            let is_member = expected.contains(&string);
            assert_eq!(set.contains(&string), is_member, "{language:?}");
            assert_eq!(cut.accepts(&string), is_member, "{language:?}");
        }
        varied += usize::from((4..28).contains(&expected.len()));
    }
    assert!(varied >= 10, "{varied}");
}

#[test]
fn a_bag_grammar_that_stalls_is_counted_to_long_sentences() {
    let set = SentenceSet::from(&builtin("scrambling"));
    let census = set.census(&SentenceSet::nothing(set.vocabulary()), 16);
    let counts = [7, 10, 16].map(|length| census.0[length].extra);
    // Two noun phrases in any order, each with two nouns; then three, the third in either case.
    assert_eq!(counts[..2], [2.0 * 2.0 * 2.0, 2.0 * 6.0 * 2.0 * 2.0 * 2.0]);
    assert!(counts[2] > counts[1]);
}

#[test]
fn speakers_of_a_bag_grammar_judge_whole_sentences() {
    let mix = builtin("mix");
    let mut speech = Corpus::new(mix.vocabulary().clone());
    (0..400).for_each(|_| speech.push(&[1, 2, 3].map(Word::new)));
    let audience = Audience::new(mix.languages(), &mix, speech);
    let long = "'a' ".repeat(Audience::JUDGED_WORDS);
    let speaker = source(&format!("S -> 'c' 'a' 'b' [2] | 'a' 'b' [1] | {long} [1]"));
    let share = audience.grammatical_share(&speaker, &mut seeded(1).next().unwrap());
    // The long sentence is judged by a beginning that could still come right.
    assert!((share - 0.75).abs() < 0.07, "{share}");
}

#[test]
fn a_finite_program_is_known_to_be_finite() {
    for (text, bound) in [
        ("%bags\nS -> A {A 'c'}\nA -> 'a' 'b' | ε", Some(5)),
        ("%bags\nS -> S {'a'} [1] | ε [2]", None),
        (
            "%tuples\nS(x x) -> W(x)\nW('a' 'b') -> ε\nW('a') -> ε",
            Some(4),
        ),
        ("%tuples\nS(x x) -> S(x) [1]\nS('a') -> ε [3]", None),
    ] {
        assert_eq!(set(text).length_bound(), bound, "{text}");
    }
}

#[test]
fn programs_are_listed_in_order() {
    for name in ["copies", "mix", "cross-serial"] {
        let language = builtin(name).language().unwrap().clone();
        let expected = members(&language, LENGTH);
        let listed = SentenceSet::from(&language).in_order().take(expected.len());
        assert_eq!(listed.collect::<Vec<_>>(), expected, "{name}");
    }
}

#[test]
fn a_source_is_its_topics_within_its_bound_and_without_its_noise() {
    let spelled = |source: &Source| {
        let sentences = SentenceSet::from(source).in_order();
        sentences
            .map(|it| source.vocabulary().spell(&it))
            .collect::<Vec<_>>()
    };
    let bounded = builtin("nested").with_max_length(5).unwrap();
    assert_eq!(spelled(&bounded), ["a b", "a a b b"]);
    assert_eq!(spelled(&source("%noise 0.1\nS -> 'a' 'b'")), ["a b"]);
    let speakers = builtin("two-speakers").with_max_length(2).unwrap();
    assert_eq!(spelled(&speakers)[..2], ["no", "more ball"]);
}
