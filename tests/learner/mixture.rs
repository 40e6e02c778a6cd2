use approx::assert_abs_diff_eq;
use idealect::format::read_language;
use idealect::language::{Language, Model, Predictor};
use idealect::learn::{
    Family, LearnError, Learner, LearnerKind, Occasion, Parts, Proposal, Settings, Work,
};
use idealect::math;
use idealect::random::{self, Random};
use idealect::text::{Corpus, Word};
use serde_json::Value;

use crate::support::{builtin, corpus};

fn settings(kind: LearnerKind) -> Settings {
    Settings {
        kind,
        budget: 0.02,
        ..Settings::default()
    }
}

fn text(name: &str, words: usize) -> Corpus {
    builtin(name)
        .corpus(words, random::stream(1, "test", 0))
        .unwrap()
}

fn hear<'a>(learner: &mut Learner, sentences: impl Iterator<Item = &'a [Word]>) -> Vec<f64> {
    sentences
        .map(|sentence| learner.observe_sentence(sentence))
        .collect()
}

fn saved(learner: &Learner) -> Vec<u8> {
    let mut bytes = Vec::new();
    learner.save(&mut bytes).unwrap();
    bytes
}

/// A user's own family, which proposes its languages in the closing search, and at the first
/// occasion if it is `early`.
struct Offering {
    languages: Vec<Language>,
    early: bool,
}

impl Family for Offering {
    fn name(&self) -> &'static str {
        "offering"
    }

    fn earnings(&self, _words: usize) -> f64 {
        1.0
    }

    fn search(&mut self, occasion: &Occasion, _: &mut Work, _: &mut Random) -> Vec<Proposal> {
        let is_due = occasion.closing || std::mem::take(&mut self.early);
        self.languages
            .iter()
            .filter(|_| is_due)
            .map(|language| Proposal::new(language.clone(), 0.0))
            .collect()
    }

    fn save(&self) -> Value {
        Value::Null
    }

    fn restore(&mut self, _saved: Value) -> serde_json::Result<()> {
        Ok(())
    }
}

fn with_offering(languages: Vec<Language>, early: bool) -> Learner {
    let vocabulary = languages[0].vocabulary().clone();
    let settings = Settings {
        families: Some(Vec::new()),
        ..Settings::default()
    };
    let mut parts = Parts::new(&vocabulary, &settings).unwrap();
    parts.families.push(Box::new(Offering { languages, early }));
    Learner::from_parts(&vocabulary, &settings, parts).unwrap()
}

/// A learner that has heard `lines` and been offered `grammars`, which share a vocabulary.
fn offered(grammars: &[&str], lines: &[&str]) -> Learner {
    let languages: Vec<Language> = grammars
        .iter()
        .map(|grammar| read_language(grammar).unwrap())
        .collect();
    let text = corpus(languages[0].vocabulary(), lines);
    let mut learner = with_offering(languages, false);
    hear(&mut learner, text.sentences());
    learner.conclude();
    learner
}

#[test]
fn a_structure_that_escapes_on_everything_is_not_the_one_shown() {
    let listing =
        "S -> 'a' 'a' 'a' 'a' 'a' 'b' | 'a' 'a' 'a' 'a' 'a' 'a' 'a' 'b' | 'a' 'a' 'a' 'b'";
    let best = offered(
        &["S -> 'b' 'a'", listing],
        &["a a a b", "a a a a a b", "a a a a a a a b"],
    )
    .best_language()
    .unwrap();
    assert_eq!((best.escaped_sentences, best.leads), (0.0, false));
}

/// What the strict copy of `grammar` is charged for `lines`, its description aside.
fn charge(grammar: &str, lines: &[&str]) -> f64 {
    let learner = offered(&[grammar], lines);
    let strict = learner
        .rivals()
        .into_iter()
        .find(|rival| rival.family == "offering" && !rival.escape)
        .unwrap();
    strict.total_bits - strict.description_bits
}

#[test]
fn a_newcomer_with_nothing_hidden_pays_the_dirichlet_code_whatever_its_weights() {
    for weights in ["[1] | 'b' [1]", "[1] | 'b' [50]"] {
        let bits = charge(&format!("S -> 'a' S {weights}"), &["a a b", "b", "a a a b"]);
        assert_abs_diff_eq!(bits, math::dirichlet_bits(&[5.0, 3.0]), epsilon = 1e-9);
    }
}

#[test]
fn a_newcomer_with_hidden_choices_pays_no_less_than_its_bayesian_code() {
    // `a a` is derived in one step, or in two.
    let by_route = |whole: f64| math::dirichlet_bits(&[whole, 3.0 - whole, 4.0 - whole]);
    let routes = [0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 3.0];
    let bayesian = math::bits_of_sum(routes.into_iter().map(by_route));
    let bits = charge(
        "S -> 'a' 'a' [0.4] | 'a' S [0.2] | 'a' [0.4]",
        &["a a", "a", "a a", "a a"],
    );
    assert!(
        bayesian <= bits && bits < bayesian + 2.0,
        "{bits} against {bayesian}"
    );
}

#[test]
fn saving_and_resuming_changes_no_prediction() {
    for (name, kind) in [
        ("telescope", LearnerKind::Mixture),
        ("reber", LearnerKind::Mdl),
        ("triplets", LearnerKind::Mixture),
        ("dyck", LearnerKind::Ngram),
    ] {
        let text = text(name, 700);
        let new = || Learner::new(text.vocabulary(), &settings(kind)).unwrap();
        let mut unbroken = new();
        let expected = hear(&mut unbroken, text.sentences());
        let mut first = new();
        let mut paid = hear(&mut first, text.sentences().take(expected.len() / 2));
        first.conclude();
        let mut resumed = Learner::load(&saved(&first)).unwrap();
        assert_eq!(resumed.rivals(), first.rivals());
        paid.extend(hear(&mut resumed, text.sentences().skip(paid.len())));
        assert_abs_diff_eq!(paid[..], expected[..], epsilon = 1e-9);
        assert_abs_diff_eq!(
            resumed.ledger().search_debt_bits,
            unbroken.ledger().search_debt_bits,
            epsilon = 1e-6
        );
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let text = text("english", 600);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            hear(
                &mut Learner::new(text.vocabulary(), &settings(LearnerKind::Mixture)).unwrap(),
                text.sentences(),
            )
        })
    });
    assert_eq!(one, three);
}

#[test]
fn distributions_sum_to_one_and_agree_with_what_is_paid() {
    let text = text("noisy-commands", 500);
    for kind in [LearnerKind::Mixture, LearnerKind::Mdl] {
        let mut learner = Learner::new(text.vocabulary(), &settings(kind)).unwrap();
        assert_pays_what_it_predicts(&mut learner, text.words());
    }
}

fn assert_pays_what_it_predicts(learner: &mut Learner, words: &[Word]) {
    let mut next = vec![0.0; learner.vocabulary().size()];
    for &word in words {
        learner.next(&mut next);
        assert_abs_diff_eq!(next.iter().sum::<f64>(), 1.0, epsilon = 1e-6);
        assert_abs_diff_eq!(
            learner.observe(word),
            math::bits(next[word.index()]),
            epsilon = 1e-5
        );
    }
}

#[test]
fn an_automaton_that_could_slip_through_anything_still_reports_its_escapes() {
    let wrong = read_language("%automaton\n%words 'a' 'c'\nS -> 'b' T\nT -> ε").unwrap();
    let text = corpus(wrong.vocabulary(), &["a c a c a a c"; 30]);
    let mut learner = with_offering(vec![wrong], true);
    hear(&mut learner, text.sentences());
    assert!(learner.best_language().unwrap().escaped_sentences > 20.0);
}

#[test]
fn a_sentence_too_long_to_parse_is_left_to_the_context_model() {
    let ambiguous = read_language("S -> S S [0.4] | 'a' [0.6]").unwrap();
    let paragraph = "a ".repeat(30_000);
    let text = corpus(ambiguous.vocabulary(), &["a a", &paragraph, "a a a"]);
    let mut learner = with_offering(vec![ambiguous], true);
    assert_pays_what_it_predicts(&mut learner, text.words());
    let ledger = learner.ledger();
    assert_abs_diff_eq!(
        ledger.loss_bits,
        ledger.code_bits + ledger.search_debt_bits,
        epsilon = 1e-6
    );
    learner.conclude();
    assert!(learner.best_language().unwrap().total_bits().is_finite());
}

#[test]
fn the_escape_caps_a_surprise_and_a_frozen_learner_does_not_learn_from_it() {
    let text = text("nested", 2000);
    let mut learner = Learner::new(text.vocabulary(), &settings(LearnerKind::Mixture)).unwrap();
    hear(&mut learner, text.sentences());
    assert!(learner.best_language().unwrap().leads);
    let mut backwards = text.sentences().next().unwrap().to_vec();
    backwards.reverse();
    backwards.truncate(2);
    let mut frozen = learner.reader();
    let first = frozen.observe_sentence(&backwards);
    assert!((10.0..70.0).contains(&first), "{first}");
    assert_eq!(frozen.observe_sentence(&backwards), first);
    assert!(
        learner
            .best_reader()
            .observe_sentence(&backwards)
            .is_infinite()
    );
}

#[test]
fn a_cut_or_newer_file_is_refused_with_its_cause() {
    let text = text("dyck", 200);
    let mut learner = Learner::new(text.vocabulary(), &settings(LearnerKind::Mixture)).unwrap();
    hear(&mut learner, text.sentences());
    let bytes = saved(&learner);
    for length in (20..bytes.len() - 2).step_by(bytes.len() / 40) {
        assert!(Learner::is_saved(&bytes[..length]));
        assert!(matches!(
            Learner::load(&bytes[..length]),
            Err(LearnError::Damaged(_))
        ));
    }
    let newer = br#"{"format": "idealect learner", "version": 99, "contents": "unforeseen"}"#;
    assert!(matches!(
        Learner::load(newer),
        Err(LearnError::Newer { found: 99, .. })
    ));
}
