//! The practical DFA learners, their teachers and their targets.

use std::collections::HashSet;

use idealect::format::read_language;
use idealect::language::{Dfa, Model, State};
use idealect::query::regular::{Machine, Method, Target, TargetError, Teacher, learn};
use idealect::query::{Counts, Exchange, Manner, OutOfBudget, Teaching};
use idealect::text::Word;
use rand::RngExt;

use crate::cases::{MANNERS, alphabet, random_dfa, seeded, teaching, words};

const METHODS: [Method; 3] = [Method::Guessing, Method::Sifting, Method::LStar];

fn counts(target: &Dfa, method: Method, teaching: Teaching) -> Counts {
    let mut teacher = Teacher::new(target, teaching);
    let learned = learn(method, &mut teacher, |_, _| ()).unwrap();
    assert_eq!(
        learned,
        target.minimized().completed(),
        "it is the minimal one"
    );
    teacher.record().counts
}

#[test]
fn every_learner_is_exact_under_every_teacher() {
    let mut guesses_mattered = 0;
    for seed in 0..120 {
        let mut random = seeded(seed);
        let (states, letters) = (random.random_range(1..40), random.random_range(1..7));
        let target = random_dfa(&mut random, states, letters);
        let states = Machine::minimal(&target).states().len();
        for manner in MANNERS {
            let all = METHODS.map(|method| counts(&target, method, teaching(manner, 40, seed)));
            for (method, counts) in METHODS.into_iter().zip(all) {
                assert!(counts.equivalence_queries <= method.equivalence_bound(states, letters).0);
            }
            guesses_mattered += usize::from(all[0] != all[1]);
        }
    }
    assert!(guesses_mattered > 50, "{guesses_mattered}");
}

#[test]
fn very_long_counterexamples_are_no_trouble() {
    let target = random_dfa(&mut seeded(3), 150, 3);
    assert!(
        counts(&target, Method::Guessing, teaching(Manner::Long, 3_000, 1)).longest_counterexample
            >= 3_000
    );
}

#[test]
fn an_empty_alphabet_has_two_languages() {
    for (accepts, manner) in [false, true]
        .into_iter()
        .flat_map(|accepts| MANNERS.map(|manner| (accepts, manner)))
    {
        for method in METHODS {
            assert_eq!(
                counts(
                    &Dfa::new(alphabet(0), accepts),
                    method,
                    teaching(manner, 5, 1)
                )
                .total(),
                2
            );
        }
    }
}

#[test]
fn counterexamples_are_true_and_the_default_is_the_first_shortest() {
    for seed in 0..300 {
        let mut random = seeded(seed);
        let [target, other] = [7, 5].map(|states| random_dfa(&mut random, states, 2));
        let first = target.distinguishing_sentence(&other);
        for manner in MANNERS {
            let word = Teacher::new(&target, teaching(manner, 30, seed))
                .judge(&Machine::minimal(&other))
                .unwrap();
            assert_eq!(word.is_some(), first.is_some());
            assert!(
                word.iter()
                    .all(|word| target.accepts(word) != other.accepts(word))
            );
            assert!(manner != Manner::Shortest || word == first);
        }
    }
}

#[test]
fn a_long_counterexample_avoids_dead_ends() {
    let target = Target::new(&read_language("S -> 'a' 'b' 'c' S | ε").unwrap(), 0).unwrap();
    let word = Teacher::new(target.dfa(), teaching(Manner::Long, 200, 1))
        .judge(&Machine::constant(3, false));
    assert_eq!(word.unwrap().unwrap().len(), 201);
}

#[test]
fn each_word_is_counted_once_and_each_hypothesis_is_shown() {
    let target = random_dfa(&mut seeded(8), 30, 3);
    for method in METHODS {
        let mut teacher = Teacher::new(
            &target,
            Teaching {
                keeps_dialogue: true,
                ..teaching(Manner::Random, 70, 1)
            },
        );
        let mut shown = Vec::new();
        learn(method, &mut teacher, |_, counts| shown.push(counts)).unwrap();
        let record = teacher.record();
        let asked = record
            .dialogue
            .iter()
            .flatten()
            .filter_map(|exchange| match exchange {
                Exchange::Membership(example) => Some(&example.item),
                Exchange::Equivalence { .. } => None,
            });
        assert_eq!(
            HashSet::<&String>::from_iter(asked).len(),
            record.counts.membership_queries
        );
        assert_eq!(
            (shown.len(), shown.last()),
            (record.counts.equivalence_queries, Some(&record.counts))
        );
    }
}

#[test]
fn guesses_pay_on_structure_and_cost_little_elsewhere() {
    let ratio = |target: &Dfa| {
        let [guessing, sifting] = [Method::Guessing, Method::Sifting]
            .map(|method| counts(target, method, Teaching::default()));
        guessing.total() as f64 / sifting.total() as f64
    };
    // At least forty of the first letter, among any others.
    let tally = |&count: &usize| {
        (1..=4)
            .map(|letter| {
                (
                    Word::new(letter),
                    (count + usize::from(letter == 1)).min(40),
                )
            })
            .collect()
    };
    assert!(ratio(&Dfa::explore(alphabet(4), 0, 99, |&count| count == 40, tally).unwrap()) < 0.3);
    for seed in 0..20 {
        let mut random = seeded(seed);
        let targets = (0..60 * 3)
            .map(|_| State::new(random.random_range(0..60)))
            .collect();
        let machine = Machine::new(3, targets, (0..60).map(|_| random.random()).collect());
        assert!(ratio(&machine.to_dfa(&alphabet(3))) < 1.03);
    }
}

#[test]
fn many_like_wrong_guesses_are_corrected_together() {
    let text = format!("S -> {}S | 'b' S | ε", "'a' ".repeat(150));
    let target = Target::new(&read_language(&text).unwrap(), 0).unwrap();
    let asked = counts(target.dfa(), Method::Guessing, Teaching::default());
    // One by one, they take 150 equivalence queries and 150² membership queries.
    assert!(
        asked.equivalence_queries < 20 && asked.membership_queries < 5_000,
        "{asked:?}"
    );
}

#[test]
fn a_lesson_stops_at_its_budget() {
    let mut teacher = Teacher::new(
        &random_dfa(&mut seeded(3), 150, 3),
        Teaching {
            budget: 1e-5,
            ..Teaching::default()
        },
    );
    assert_eq!(
        learn(Method::Guessing, &mut teacher, |_, _| ()),
        Err(OutOfBudget)
    );
}

#[test]
fn targets_hold_the_sentences_of_positive_probability() {
    let cases = [
        ("S -> 'a' S 'b' S [1] | ε [3]", false),
        (
            "S -> S S [1] | A [3]\nA -> S [1] | 'a' A 'b' [1] | ε [2] | 'b' 'b' [0]",
            false,
        ),
        ("S -> S 'a' 'b' | A\nA -> A 'b' | 'a' | ε", true),
        ("S -> A A S | ε\nA -> 'a' | 'b' 'b'", true),
    ];
    for (text, is_regular) in cases {
        let language = read_language(text).unwrap();
        let (natural, cut) = (
            Target::new(&language, 6).unwrap(),
            Target::up_to(&language, 6).unwrap(),
        );
        assert_eq!(natural.max_length(), (!is_regular).then_some(6), "{text}");
        assert_eq!(*cut.dfa(), cut.dfa().minimized());
        for word in words(2, 8) {
            let is_member = language.reader().observe_sentence(&word).is_finite();
            assert_eq!(
                cut.dfa().accepts(&word),
                is_member && word.len() <= 6,
                "{text}"
            );
            assert_eq!(
                natural.dfa().accepts(&word),
                is_member && (is_regular || word.len() <= 6),
                "{text}"
            );
        }
    }
}

#[test]
fn a_cut_off_language_is_never_listed() {
    let dyck = read_language("S -> 'a' S 'b' S [1] | ε [3]").unwrap();
    // Over 10¹⁵ sentences, and a state for each depth and remaining length.
    assert_eq!(
        Target::up_to(&dyck, 60).unwrap().dfa().states().len(),
        31 * 32 / 2
    );
    assert_eq!(
        Target::up_to(&dyck, 5_000).unwrap_err(),
        TargetError::TooLong
    );
}
