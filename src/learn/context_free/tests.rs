//! Each fast part of the search against a slow twin, on random drafts.

use approx::assert_abs_diff_eq;
use rand::RngExt;

use super::cost::Cost;
use super::draft::{Draft, Rule, Token};
use super::fit::{Excused, Reading};
use super::garble::garbling;
use super::latent;
use super::parser::{Failure, Parser};
use super::repair::repair;
use super::sample::Sample;
use super::suggest::{Moves, suggest};
use super::treebank::{Fate, Treebank};
use super::workbench::Workbench;
use crate::learn::{HeardSentence, Work};
use crate::math;
use crate::random::{self, Random};
use crate::text::Word;

const WORDS: usize = 2;
const VOCABULARY: usize = WORDS + 1;

fn random_drafts() -> impl Iterator<Item = (Draft, Random)> {
    let drafts = (0..120).map(|seed| {
        let mut random = random::stream(seed, "draft", 0);
        let nonterminals = random.random_range(1..=4);
        let rules = (0..random.random_range(3..12)).map(|_| {
            let token = |random: &mut Random| match random.random_bool(0.5) {
                true => Token::nonterminal(random.random_range(0..nonterminals)),
                false => Token::word(Word::new(random.random_range(1..=WORDS))),
            };
            let right = (0..random.random_range(1..=3))
                .map(|_| token(&mut random))
                .collect();
            Rule {
                left: random.random_range(0..nonterminals),
                right,
                count: f64::from(random.random_range(1..20)),
            }
        });
        (Draft::new(rules.collect()), random)
    });
    drafts.filter(|(draft, _)| draft.rules().len() > 2)
}

/// Every sentence of one to five words.
fn all_sentences() -> Vec<Vec<Word>> {
    let spell = |length: usize| {
        (0..1 << length).map(move |bits: usize| {
            (0..length)
                .map(|place| Word::new(1 + (bits >> place & 1)))
                .collect()
        })
    };
    (1..=5).flat_map(spell).collect()
}

/// Every way in which `tokens` derive `words`, as the rules used.
fn derivations(draft: &Draft, tokens: &[Token], words: &[Word]) -> Vec<Vec<usize>> {
    let Some((first, rest)) = tokens.split_first().filter(|_| tokens.len() <= words.len()) else {
        return vec![Vec::new(); usize::from(tokens.is_empty() && words.is_empty())];
    };
    if let Some(word) = first.as_word() {
        return if word == words[0] {
            derivations(draft, rest, &words[1..])
        } else {
            Vec::new()
        };
    }
    let rules = draft
        .rules()
        .iter()
        .enumerate()
        .filter(|(_, rule)| rule.left == first.index());
    let expand = |(number, rule): (usize, &Rule)| {
        let below = derivations(draft, &[&rule.right, rest].concat(), words);
        below
            .into_iter()
            .map(move |used| [vec![number], used].concat())
    };
    rules.flat_map(expand).collect()
}

fn derive(draft: &Draft, words: &[Word]) -> Vec<Vec<usize>> {
    derivations(draft, &[Token::nonterminal(0)], words)
}

fn probability(draft: &Draft, words: &[Word]) -> f64 {
    let weights = draft.mean_weights();
    let product = |used: Vec<usize>| used.iter().map(|&rule| weights[rule]).product::<f64>();
    derive(draft, words).into_iter().map(product).sum()
}

fn parses(draft: &Draft, words: &[Word]) -> bool {
    Parser::new(draft, VOCABULARY).parse(words, &[]).is_ok()
}

fn sample_of<'a>(draft: &Draft, sentences: &'a [Vec<Word>]) -> Sample<'a> {
    let possible = sentences.iter().filter(|words| parses(draft, words));
    Sample::new(
        possible.map(|words| HeardSentence {
            words,
            count: 2.0,
            escape_bits: 0.0,
        }),
        VOCABULARY,
    )
}

fn read(draft: &Draft, sample: &Sample) -> Reading {
    Reading::new(
        draft,
        sample,
        Excused::NONE,
        usize::MAX,
        &mut Work::default(),
    )
    .unwrap()
}

#[test]
fn the_parser_sums_over_every_derivation() {
    for (draft, _) in random_drafts() {
        let (weights, mut parser) = (draft.mean_weights(), Parser::new(&draft, VOCABULARY));
        for words in all_sentences() {
            let expected = probability(&draft, &words);
            let found = parser
                .parse(&words, &[])
                .map_or(0.0, |root| parser.probability(root, &weights));
            assert_abs_diff_eq!(found, expected, epsilon = 1e-12);
        }
    }
}

#[test]
fn counts_entropy_and_dispensable_rules_match_enumeration() {
    let sentences = all_sentences();
    for (draft, _) in random_drafts() {
        let (sample, weights) = (sample_of(&draft, &sentences), draft.mean_weights());
        let (mut counts, mut entropy, mut needed) = (vec![0.0; weights.len()], 0.0, Vec::new());
        for sentence in &sample.sentences {
            let all = derive(&draft, sentence.words);
            let probability =
                |used: &Vec<usize>| used.iter().map(|&rule| weights[rule]).product::<f64>();
            let total: f64 = all.iter().map(probability).sum();
            for used in &all {
                let share = probability(used) / total;
                entropy += sentence.count * share * math::bits(share);
                used.iter()
                    .for_each(|&rule| counts[rule] += sentence.count * share);
            }
            needed.extend(
                (0..weights.len()).filter(|rule| all.iter().all(|used| used.contains(rule))),
            );
        }
        let forest = read(&draft, &sample).forest;
        let found = forest.expect(&weights).unwrap();
        assert_abs_diff_eq!(found.rules[..], counts[..], epsilon = 1e-9);
        assert_abs_diff_eq!(found.entropy, entropy, epsilon = 1e-8);
        let dispensable: Vec<usize> = (0..weights.len())
            .filter(|rule| !needed.contains(rule))
            .collect();
        assert_eq!(forest.dispensable(0..weights.len(), &weights), dispensable);
    }
}

#[test]
fn every_move_keeps_the_sentences_is_costed_exactly_and_can_be_undone() {
    let (sentences, mut applied) = (all_sentences(), 0);
    for (draft, _) in random_drafts() {
        let sample = sample_of(&draft, &sentences);
        let mut bench = Workbench::new(VOCABULARY);
        draft
            .rules()
            .iter()
            .for_each(|rule| bench.add(rule.clone()));
        let (mark, bits) = (bench.mark(), bench.bits());
        let mut moves = Moves::default();
        for rule in 0..draft.rules().len() {
            suggest(&bench, rule, &mut moves);
        }
        for edit in moves {
            applied += usize::from(edit.apply(&mut bench));
            let mut afresh = Cost::new(VOCABULARY);
            bench
                .since(0)
                .for_each(|rule| afresh.count(bench.rule(rule), 1));
            assert_abs_diff_eq!(bench.bits(), afresh.bits(), epsilon = 1e-6);
            assert_eq!(
                read(&bench.draft(), &sample).failures,
                [0; 0],
                "{edit:?} on {draft:?}"
            );
            bench.undo(mark);
            assert_abs_diff_eq!(bench.bits(), bits, epsilon = 1e-6);
            assert_eq!(bench.draft(), draft);
        }
    }
    assert!(applied > 500);
}

#[test]
fn the_cost_of_counts_is_their_dirichlet_code() {
    for (draft, _) in random_drafts() {
        let counts = |group: &[Rule]| {
            math::dirichlet_bits(&group.iter().map(|rule| rule.count).collect::<Vec<_>>())
        };
        let mut cost = Cost::of(&draft, VOCABULARY);
        assert_abs_diff_eq!(
            cost.bits() - cost.tally.bits(),
            draft.groups().map(counts).sum(),
            epsilon = 1e-6
        );
    }
}

#[test]
fn a_repair_makes_its_sentence_parse() {
    for (draft, mut random) in random_drafts() {
        for words in all_sentences()
            .into_iter()
            .filter(|words| !parses(&draft, words))
        {
            let novel = repair(&draft, &words, 1.0, &mut random, &mut Work::default());
            assert!(
                parses(&Draft::new([draft.rules(), &novel].concat()), &words),
                "{draft:?} {words:?}"
            );
        }
    }
}

#[test]
fn one_noise_word_is_summed_over_every_place_where_it_would_do() {
    for (draft, _) in random_drafts() {
        let mut parser = Parser::new(&draft, VOCABULARY);
        for words in all_sentences().into_iter().filter(|words| words.len() < 5) {
            let Err(Failure::At(failed_at)) = parser.parse(&words, &[]) else {
                continue;
            };
            let weights = draft.mean_weights();
            let mended = |place: usize| {
                let mut changed = words.clone();
                changed[place] = Word::new(VOCABULARY - changed[place].index());
                probability(&draft, &changed)
            };
            let total: f64 = (0..words.len()).map(mended).sum();
            match garbling(&mut parser, &weights, WORDS, &words, failed_at) {
                Some(garbled) => assert_abs_diff_eq!(
                    math::bits(mended(garbled.positions[0])) - garbled.saved_bits,
                    math::bits(total),
                    epsilon = 1e-9
                ),
                None => assert_eq!(total, 0.0),
            }
        }
    }
}

#[test]
fn relabelled_and_split_parses_still_derive_their_sentences() {
    let (sentences, mut splits) = (all_sentences(), 0);
    for (draft, mut random) in random_drafts() {
        let sample = sample_of(&draft, &sentences);
        let treebank = Treebank::new(&draft, &read(&draft, &sample).forest);
        let chosen = random.random_range(0..draft.nonterminals());
        let relabelled = [Fate::Kept, Fate::Copied, Fate::Spliced].map(|fate| {
            treebank.read_off(|branch| {
                if branch.nonterminal == chosen {
                    fate
                } else {
                    Fate::Kept
                }
            })
        });
        let split = latent::split(
            &treebank,
            (1 << draft.nonterminals()) - 1,
            &mut random,
            &mut Work::default(),
        );
        splits += usize::from(split.is_some());
        for changed in relabelled.iter().chain(&split) {
            assert_eq!(read(changed, &sample).failures, [0; 0]);
            let words = changed
                .rules()
                .iter()
                .map(|rule| rule.count * (rule.right.len() - rule.children().count()) as f64);
            assert_abs_diff_eq!(words.sum::<f64>(), sample.heard_words(), epsilon = 1e-6);
        }
    }
    assert!(splits > 5);
}
