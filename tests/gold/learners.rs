//! Each learner against its definition, on its own class, and where theory says that it fails.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use idealect::experiment::gold::Mdl;
use idealect::gold::{
    Enumeration, Example, GoldError, Guesser, Memorizer, Reversible, Rpni, Substitutable, Testable,
    Text, tell_tales,
};
use idealect::language::sets::{Scope, SentenceSet};
use idealect::language::{Dfa, Language, Source, State};
use idealect::text::Word;
use rand::RngExt;

use crate::support::{builtin, quick_settings, source};
use crate::targets::{
    letters, play, random_acceptor, random_sentences, seeded, set, strings, tell,
};

type Sentence = Vec<Word>;

fn source_of(acceptor: &Dfa) -> Source {
    Language::from(acceptor.to_automaton().unwrap()).into()
}

#[track_caller]
fn assert_identifies(target: &Dfa, new_learner: impl Fn() -> Box<dyn Guesser>) {
    let set = SentenceSet::from(target);
    for text in [Text::random(&source_of(target), 1), Text::ordered(&set)] {
        let verdict = play(&set, text, 400, &mut *new_learner());
        assert!(
            verdict.comparison.agrees(),
            "{target:?}: {:?}",
            verdict.comparison
        );
        assert_eq!(verdict.comparison.scope, Scope::Exact);
    }
}

#[test]
fn memorizer_identifies_finite_languages_and_no_infinite_one() {
    for mut random in seeded(20) {
        let finite = tell(
            &mut Memorizer::new(&letters()),
            &random_sentences(6, 4, &mut random),
        );
        assert_identifies(finite.acceptor().unwrap(), || {
            Box::new(Memorizer::new(&letters()))
        });
        let target = SentenceSet::from(&random_acceptor(4, &mut random));
        let verdict = play(
            &target,
            Text::ordered(&target),
            100,
            &mut Memorizer::new(&letters()),
        );
        assert_eq!(verdict.comparison.agrees(), target.length_bound().is_some());
        assert_eq!(verdict.comparison.extra, None);
    }
    for name in ["nested", "dyck", "triplets", "doubling", "copies"] {
        let target = SentenceSet::from(&builtin(name));
        let verdict = play(
            &target,
            Text::ordered(&target),
            7,
            &mut Memorizer::new(target.vocabulary()),
        );
        assert_eq!(verdict.mind_changes, [2, 3, 4, 5, 6, 7]);
        assert!(verdict.comparison.missing.is_some(), "{name}");
    }
}

/// The k-grams of a sentence between marks for its start and its end.
fn grams(sentence: &[Word], k: usize) -> BTreeSet<Vec<Option<Word>>> {
    let words = sentence.iter().chain([&Word::END]).copied().map(Some);
    let padded: Vec<_> = std::iter::repeat_n(None, k - 1).chain(words).collect();
    padded.windows(k).map(<[_]>::to_vec).collect()
}

#[test]
fn testable_allows_just_the_grams_heard_and_identifies_its_class() {
    for (mut random, k) in seeded(45).zip([1, 2, 3].into_iter().cycle()) {
        let new = || {
            Box::new(Testable::new(&letters(), NonZeroUsize::new(k).unwrap())) as Box<dyn Guesser>
        };
        let sample = random_sentences(3, 5, &mut random);
        let heard: BTreeSet<_> = sample.iter().flat_map(|it| grams(it, k)).collect();
        let guess = tell(&mut *new(), &sample);
        for string in strings(&letters(), 7) {
            assert_eq!(guess.contains(&string), grams(&string, k).is_subset(&heard));
        }
        assert_identifies(guess.acceptor().unwrap(), new);
    }
}

/// Angluin's k-RI as she states it: merge any two blocks that break a condition, until none do.
fn slow_reversible(sample: &[Sentence], k: usize) -> Dfa {
    let prefixes = sample
        .iter()
        .flat_map(|it| (0..=it.len()).map(|end| &it[..end]));
    let prefixes = Vec::from_iter(prefixes.collect::<BTreeSet<_>>());
    let place = |prefix: &[Word]| prefixes.binary_search(&prefix).unwrap();
    let mut blocks: Vec<usize> = (0..prefixes.len()).collect();
    loop {
        let arcs = prefixes.iter().filter_map(|prefix| {
            let (&word, before) = prefix.split_last()?;
            Some((blocks[place(before)], word, blocks[place(prefix)]))
        });
        let ends = sample
            .iter()
            .map(|it| (blocks[place(it)], Word::END, usize::MAX));
        let arcs: BTreeSet<_> = arcs.chain(ends).collect();
        let mut led_alike: BTreeSet<_> = blocks
            .iter()
            .flat_map(|&p| blocks.iter().map(move |&q| (p, q)))
            .collect();
        let pairs = || {
            arcs.iter()
                .flat_map(|a| arcs.iter().map(move |b| (a, b)))
                .filter(|(a, b)| a.1 == b.1)
        };
        for _ in 0..k {
            led_alike = pairs()
                .filter(|(a, b)| led_alike.contains(&(a.0, b.0)))
                .map(|(a, b)| (a.2, b.2))
                .collect();
        }
        let clash = pairs().find_map(|(a, b)| match (a.0 == b.0, a.2 == b.2) {
            (true, false) => Some((a.2, b.2)),
            (false, true) => led_alike.contains(&(a.0, b.0)).then_some((a.0, b.0)),
            _ => None,
        });
        let Some((kept, gone)) = clash else {
            let from = |block: usize| arcs.iter().filter(move |arc| arc.0 == block);
            let accepts = |&block: &usize| from(block).any(|arc| arc.1 == Word::END);
            let onward = |&block: &usize| {
                from(block)
                    .filter(|arc| arc.1 != Word::END)
                    .map(|arc| (arc.1, arc.2))
                    .collect()
            };
            return Dfa::explore(letters(), blocks[0], 1000, accepts, onward)
                .unwrap()
                .minimized();
        };
        blocks
            .iter_mut()
            .filter(|block| **block == gone)
            .for_each(|block| *block = kept);
    }
}

#[test]
fn reversible_is_angluins_learner_and_identifies_its_class() {
    for (mut random, k) in seeded(240).zip([0, 1, 2, 3].into_iter().cycle()) {
        let sample = random_sentences(2 + k, 5 + k / 2, &mut random);
        let expected = slow_reversible(&sample, k);
        assert_eq!(
            tell(&mut Reversible::new(&letters(), k), &sample).acceptor(),
            Some(&expected)
        );
        if expected.states().len() <= 6 {
            assert_identifies(&expected, || Box::new(Reversible::new(&letters(), k)));
        }
    }
}

const CENTRED: &str = "S -> 'a' S 'b' | 'c'";

#[test]
fn regular_learners_fail_on_centre_embedding_where_substitutable_succeeds() {
    let target = set(CENTRED);
    let vocabulary = target.vocabulary();
    let learners: [(Box<dyn Guesser>, bool); 5] = [
        (Box::new(Reversible::new(vocabulary, 0)), false),
        (Box::new(Reversible::new(vocabulary, 2)), false),
        (
            Box::new(Testable::new(vocabulary, NonZeroUsize::new(3).unwrap())),
            false,
        ),
        (Box::new(Memorizer::new(vocabulary)), false),
        (Box::new(Substitutable::new(vocabulary)), true),
    ];
    for (mut learner, succeeds) in learners {
        let verdict = play(&target, Text::ordered(&target), 20, &mut *learner);
        assert_eq!(verdict.comparison.agrees(), succeeds);
        assert!(!succeeds || verdict.comparison.scope == Scope::UpTo { length: 78 });
    }
}

#[test]
fn substitutable_overgeneralizes_without_a_marked_centre() {
    let target = SentenceSet::from(&builtin("nested"));
    let verdict = play(
        &target,
        Text::ordered(&target),
        80,
        &mut Substitutable::new(target.vocabulary()),
    );
    assert_eq!(
        target
            .vocabulary()
            .spell(&verdict.comparison.extra.unwrap()),
        "a a b a b b"
    );
}

/// The strings of at most `length` words that Clark and Eyraud's grammar derives.
fn slow_substitutable(sample: &[Sentence], length: usize) -> BTreeSet<Sentence> {
    let cuts = sample.iter().flat_map(|it| {
        let spans =
            (0..it.len()).flat_map(|start| (start + 1..=it.len()).map(move |end| (start, end)));
        spans.map(|(start, end)| ((&it[..start], &it[end..]), &it[start..end]))
    });
    let cuts: Vec<_> = cuts.collect();
    let parts = Vec::from_iter(cuts.iter().map(|cut| cut.1).collect::<BTreeSet<_>>());
    let place = |part: &[Word]| parts.binary_search(&part).unwrap();
    let own = |part: &&[Word]| BTreeSet::from_iter((part.len() == 1).then(|| part.to_vec()));
    let mut derived: Vec<_> = parts.iter().map(own).collect();
    loop {
        let before = derived.clone();
        for &(context, part) in &cuts {
            for other in cuts.iter().filter(|other| other.0 == context) {
                derived[place(part)].extend(before[place(other.1)].iter().cloned());
            }
        }
        for (whole, part) in parts.iter().enumerate() {
            for (first, second) in (1..part.len()).map(|middle| part.split_at(middle)) {
                for head in &before[place(first)] {
                    let tails = before[place(second)]
                        .iter()
                        .filter(|tail| head.len() + tail.len() <= length);
                    derived[whole].extend(tails.map(|tail| [&head[..], tail].concat()));
                }
            }
        }
        if derived == before {
            let of_sentence = |it: &Sentence| match it.is_empty() {
                true => BTreeSet::from([Vec::new()]),
                false => derived[place(it)].clone(),
            };
            return sample.iter().flat_map(of_sentence).collect();
        }
    }
}

#[test]
fn substitutable_derives_what_clark_and_eyrauds_grammar_does() {
    for mut random in seeded(80) {
        let mut learner = Substitutable::new(&letters());
        let sample = random_sentences(4, 6, &mut random);
        let mut rebuilt_after = 0;
        for (heard, sentence) in (1..).zip(&sample) {
            let is_new = !slow_substitutable(&sample[..rebuilt_after], 6).contains(sentence);
            assert_eq!(
                learner.hear(&Example::positive(sentence.clone())),
                Ok(is_new)
            );
            rebuilt_after = if is_new { heard } else { rebuilt_after };
        }
        let listed = learner.guess().in_order().take_while(|it| it.len() <= 6);
        assert_eq!(
            listed.collect::<BTreeSet<_>>(),
            slow_substitutable(&sample[..rebuilt_after], 6)
        );
    }
}

/// The guess is too large to tidy, and most of its nonterminals fit most spans.
#[test]
fn a_very_ambiguous_guess_is_parsed_as_it_is_listed() {
    let source = builtin("hidden-weather");
    let target = SentenceSet::from(&source);
    let mut accepted = 0;
    for sentences in [12, 14] {
        let mut learner = Substitutable::new(target.vocabulary());
        let guess = play(&target, Text::random(&source, 1), sentences, &mut learner).guess;
        assert!(guess.to_language().is_none());
        let listed = guess.cut_off(10).unwrap();
        for mut random in seeded(200) {
            let string = [(); 10].map(|()| Word::new(random.random_range(1..=3)));
            assert_eq!(guess.contains(&string), listed.accepts(&string));
            accepted += usize::from(listed.accepts(&string));
        }
    }
    assert!((100..300).contains(&accepted), "{accepted}");
}

/// Where each rule has its own pair of brackets, a shared context fixes a phrase's category.
#[test]
fn substitutable_identifies_random_bracketed_grammars() {
    for mut random in seeded(12) {
        let mut text = "S -> 's' [6]\nA -> 'x' [6]\n".to_owned();
        for (rule, left) in ["S", "S", "A"].into_iter().enumerate() {
            let children = random.random_range(1..=2);
            let children: Vec<_> = (0..children)
                .map(|_| ["S", "A"][random.random_range(0..2)])
                .collect();
            text += &format!(
                "{left} -> 'open{rule}' {} 'close{rule}' [2]\n",
                children.join(&format!(" 'and{rule}' "))
            );
        }
        let source = source(&text);
        let short = source.with_max_length(20).unwrap();
        let target = SentenceSet::from(&source);
        let verdict = play(
            &target,
            Text::random(&short, 1),
            200,
            &mut Substitutable::new(target.vocabulary()),
        );
        assert!(
            verdict.comparison.agrees(),
            "{text}: {:?}",
            verdict.comparison
        );
    }
}

#[test]
fn rpni_fits_every_example_and_identifies_random_automata() {
    for (mut random, states) in seeded(40).zip((2..10).cycle()) {
        let acceptor = random_acceptor(states, &mut random);
        let target = SentenceSet::from(&acceptor);
        let text = Text::informant(&source_of(&acceptor), 1);
        let verdict = play(&target, text, 1_000, &mut Rpni::new(&letters()));
        assert_eq!(verdict.guess.acceptor(), Some(&acceptor));

        let mut learner = Rpni::new(&letters());
        let sample = BTreeSet::from_iter(random_sentences(30, 6, &mut random));
        let label = |sentence| Example {
            sentence,
            grammatical: random.random(),
        };
        let examples: Vec<_> = sample.into_iter().map(label).collect();
        examples
            .iter()
            .for_each(|example| _ = learner.hear(example).unwrap());
        let guess = learner.guess();
        assert!(
            examples
                .iter()
                .all(|it| guess.contains(&it.sentence) == it.grammatical)
        );
        let denial = Example {
            grammatical: !examples[0].grammatical,
            ..examples[0].clone()
        };
        assert!(matches!(
            learner.hear(&denial),
            Err(GoldError::Contradiction(_))
        ));
    }
}

fn is_subset(first: &Dfa, second: &Dfa) -> bool {
    first.sentence_outside(second).is_none()
}

#[test]
fn enumeration_identifies_a_member_unless_a_superset_comes_first() {
    for mut random in seeded(15) {
        let family: Vec<_> = (0..6).map(|_| random_acceptor(3, &mut random)).collect();
        let named: Vec<_> = family.iter().map(|it| (String::new(), it.into())).collect();
        for (acceptor, (_, target)) in family.iter().zip(&named) {
            let learner = || Enumeration::new(&letters(), named.clone());
            let first_to_hold = family.iter().find(|other| is_subset(acceptor, other));
            let from_text = play(target, Text::ordered(target), 150, &mut learner());
            assert_eq!(from_text.guess.acceptor(), first_to_hold);
            let informed = play(
                target,
                Text::informant(&source_of(acceptor), 1),
                150,
                &mut learner(),
            );
            assert!(informed.comparison.agrees());
        }
    }
}

#[test]
fn tell_tales_meet_angluins_condition_with_nothing_to_spare() {
    let mut nontrivial = 0;
    for mut random in seeded(40) {
        let mut everything = Dfa::new(letters(), true);
        letters()
            .words()
            .for_each(|word| everything.set_arc(State::START, word, State::START));
        let family: Vec<_> = (0..7)
            .map(|_| random_acceptor(2, &mut random))
            .chain([everything])
            .collect();
        for (language, tale) in family.iter().zip(tell_tales(&Vec::from_iter(&family))) {
            let tells = |sentences: &[Sentence]| {
                let mut smaller = family
                    .iter()
                    .filter(|it| is_subset(it, language) && *it != language);
                !smaller.any(|other| sentences.iter().all(|it| other.accepts(it)))
            };
            assert!(tale.sentences.iter().all(|it| language.accepts(it)) && tells(&tale.sentences));
            for index in 0..tale.sentences.len() {
                assert!(!tells(
                    &[&tale.sentences[..index], &tale.sentences[index + 1..]].concat()
                ));
            }
            nontrivial += usize::from(tale.sentences.len() > 1);
        }
    }
    assert!(nontrivial > 10);
}

#[test]
fn mdl_identifies_random_automata_from_random_text() {
    for mut random in seeded(6) {
        let acceptor = random_acceptor(4, &mut random);
        let mut learner = Mdl::new(&letters(), &quick_settings()).unwrap();
        let verdict = play(
            &(&acceptor).into(),
            Text::random(&source_of(&acceptor), 1),
            500,
            &mut learner,
        );
        assert_eq!(verdict.guess.acceptor(), Some(&acceptor));
    }
}
