//! Ways out of a local optimum. Each makes a draft worse, for the next descent to mend otherwise.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::climb::Climber;
use super::draft::{Draft, Rule, Token};
use super::fit::{Excused, Fit};
use super::latent;
use super::moves::{Move, Scope};
use super::sample::Sample;
use super::sprout::sprouts;
use super::treebank::{Fate, Place, Treebank};
use crate::learn::sets::{Set, only, set_of};
use crate::random::Random;

/// A new parse may still save this much, so a draft this far above the bar is worth one.
const HOPE_BITS: f64 = 40.0;
/// A relabelled draft may be twice as large as before, and this many symbols more.
const MOST_GROWTH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kick {
    /// Splits all the nonterminals in two, or a connected few, and keeps the splits that pay.
    SplitAll,
    SplitSome,
    /// Gives one place its own copy of a nonterminal.
    Copy,
    /// Spells out the nonterminal in one place.
    Unfold,
    /// Takes a few nonterminals out of the parses, so that their brackets are chosen anew.
    Flatten,
    /// Makes two symbols one.
    Conflate,
    /// Makes a few moves that lose.
    Stumble,
    /// Drops a few rules, or a nonterminal, and repairs the sentences that needed them.
    DropRules,
    DropNonterminal,
    /// Adds a few recursive rules that nothing needs, which may prove better than those in use.
    /// No other kick makes a grammar ambiguous on purpose.
    Sprout,
    /// Drops rare rules and puts their sentences down to noise.
    Forgive,
    /// Writes rules for sentences that were put down to noise.
    Explain,
}

/// How often each kick is tried.
pub const KICKS: [(Kick, f64); 12] = [
    (Kick::SplitAll, 1.0),
    (Kick::SplitSome, 1.0),
    (Kick::Copy, 1.5),
    (Kick::Unfold, 1.5),
    (Kick::Flatten, 1.0),
    (Kick::Conflate, 0.7),
    (Kick::Stumble, 0.8),
    (Kick::DropRules, 1.0),
    (Kick::DropNonterminal, 0.7),
    (Kick::Sprout, 1.2),
    (Kick::Forgive, 0.3),
    (Kick::Explain, 1.0),
];

impl Kick {
    /// What its usual frequency is multiplied by.
    pub fn relevance(self, from: &Fit, sample: &Sample) -> f64 {
        match self {
            Kick::Explain if from.misfits.is_empty() => 0.0,
            Kick::Forgive if sample.presumed_noisy || from.noise > 0.0 => 6.0,
            _ => 1.0,
        }
    }

    /// Where this kick leads from `from`, unless that is nowhere new or far above `bar` bits.
    pub fn try_out(
        self,
        from: &Fit,
        treebank: &Treebank,
        climber: &mut Climber,
        bar: f64,
    ) -> Option<Fit> {
        let hope_bits = bar + HOPE_BITS;
        let usual = Excused::These(&from.misfits);
        let random = &mut *climber.random;
        climber.work.spend(60.0 * treebank.trees.len() as f64);
        let fit = match self {
            Kick::DropRules => {
                let draft = without_rules(&from.draft, random)?;
                climber.fit(&draft, usual, 2)?
            }
            Kick::DropNonterminal => {
                let draft = without_nonterminal(&from.draft, random)?;
                climber.fit(&draft, usual, 2)?
            }
            Kick::Sprout => {
                let sprouts = sprouts(treebank, random);
                let draft = Draft::new(from.draft.rules().iter().cloned().chain(sprouts).collect());
                let fit = climber.fit(&draft, usual, 0)?;
                climber.is_new(&fit.draft).then_some(fit)?
            }
            Kick::Forgive => {
                let draft = without_rare_rules(&from.draft, random)?;
                climber.fit(&draft, Excused::All, 0)?
            }
            Kick::Explain => {
                let explained: Vec<usize> = (0..1 << random.random_range(0..3))
                    .map(|_| from.misfits.choose(random).copied())
                    .collect::<Option<_>>()?;
                let still: Vec<usize> = from
                    .misfits
                    .iter()
                    .copied()
                    .filter(|misfit| !explained.contains(misfit))
                    .collect();
                climber.fit(&from.draft, Excused::These(&still), 2)?
            }
            _ => {
                let (draft, count_bits) = self.descend(from, treebank, climber)?;
                (count_bits + from.extra_bits < hope_bits && climber.is_new(&draft))
                    .then_some(())?;
                climber.fit(&draft, usual, 1)?
            }
        };
        Some(climber.climb(fit, hope_bits))
    }

    /// The kicks that keep every derivation, after which a descent needs no new parse.
    fn descend(
        self,
        from: &Fit,
        treebank: &Treebank,
        climber: &mut Climber,
    ) -> Option<(Draft, f64)> {
        let random = &mut *climber.random;
        let taboo = from.bits - from.extra_bits;
        let relabelled = match self {
            Kick::SplitAll => latent::split(
                treebank,
                all_but_perhaps_start(&from.draft, random),
                random,
                climber.work,
            )?,
            Kick::SplitSome => latent::split(
                treebank,
                neighbourhood(&from.draft, random),
                random,
                climber.work,
            )?,
            Kick::Copy => {
                let (place, deep) = (telling_place(treebank, random)?, random.random_bool(0.5));
                let copied = treebank.draft.rules()[place.rule]
                    .children()
                    .nth(place.child)?;
                treebank.read_off(|branch| {
                    match branch.place == place
                        || (deep && branch.under_copy && branch.nonterminal == copied)
                    {
                        true => Fate::Copied,
                        false => Fate::Kept,
                    }
                })
            }
            Kick::Unfold => {
                let place = telling_place(treebank, random)?;
                treebank.read_off(|branch| {
                    if branch.place == place {
                        Fate::Spliced
                    } else {
                        Fate::Kept
                    }
                })
            }
            Kick::Flatten => {
                let flattened = flattenable(&from.draft, random)?;
                treebank.read_off(|branch| {
                    if flattened & only(branch.nonterminal) != 0 {
                        Fate::Spliced
                    } else {
                        Fate::Kept
                    }
                })
            }
            Kick::Conflate => {
                let edit = conflation(&from.draft, random)?;
                let mut descent = climber.descent(&from.draft);
                descent.force(&edit).then_some(())?;
                return Some(descent.run(taboo));
            }
            _ => {
                let stumbles = random.random_range(1..=3);
                let mut descent = climber.descent(&from.draft);
                (0..stumbles).for_each(|_| descent.stumble());
                return Some(descent.run(taboo));
            }
        };
        (relabelled.size() < from.draft.size() * 2 + MOST_GROWTH).then_some(())?;
        Some(climber.descent(&relabelled).run(taboo))
    }
}

fn all_but_perhaps_start(draft: &Draft, random: &mut Random) -> Set {
    set_of(usize::from(random.random_bool(0.5))..draft.nonterminals())
}

/// The nonterminals of a few rules that touch one another.
fn neighbourhood(draft: &Draft, random: &mut Random) -> Set {
    let mut set = only(random.random_range(0..draft.nonterminals()));
    let symbols = |rule: &Rule| only(rule.left) | rule.needs();
    for _ in 0..random.random_range(0..5) {
        let touching: Vec<Set> = draft
            .rules()
            .iter()
            .map(symbols)
            .filter(|&symbols| symbols & set != 0 && symbols & !set != 0)
            .collect();
        set |= touching.choose(random).copied().unwrap_or(0);
    }
    set
}

fn telling_place(treebank: &Treebank, random: &mut Random) -> Option<Place> {
    treebank
        .telling_places()
        .choose_weighted(random, |&(_, bits)| bits + 0.3)
        .ok()
        .map(|&(place, _)| place)
}

/// One to three nonterminals that have phrases among their rules.
fn flattenable(draft: &Draft, random: &mut Random) -> Option<Set> {
    let is_phrasal = |group: &&[Rule]| {
        group
            .iter()
            .any(|rule| rule.right.len() > 1 || rule.unary().is_some())
    };
    let phrasal: Vec<usize> = draft
        .groups()
        .filter(is_phrasal)
        .map(|group| group[0].left)
        .collect();
    let count = [1, 1, 1, 2, 2, 3][random.random_range(0..6)];
    (0..count).try_fold(0, |set, _| Some(set | only(*phrasal.choose(random)?)))
}

/// Merges two symbols, preferring those that have a neighbour in common.
fn conflation(draft: &Draft, random: &mut Random) -> Option<Move> {
    let pairs: Vec<&[Token]> = draft
        .rules()
        .iter()
        .flat_map(|rule| rule.right.windows(2))
        .collect();
    let (pair, side) = (*pairs.choose(random)?, random.random_range(0..2));
    let alike: Vec<Token> = pairs
        .iter()
        .filter(|other| other[1 - side] == pair[1 - side] && other[side] != pair[side])
        .map(|other| other[side])
        .collect();
    let first = pair[side];
    let second = match alike.choose(random) {
        Some(&second) if random.random_bool(0.6) => second,
        _ => Token::nonterminal(random.random_range(0..draft.nonterminals())),
    };
    let everywhere = |head, tokens: &[Token]| Move::Substitute {
        head,
        fillers: tokens.iter().map(|&token| [token][..].into()).collect(),
        scope: Scope::Everywhere,
    };
    Some(match (first.as_nonterminal(), second.as_nonterminal()) {
        (Some(first), Some(second)) => Move::Merge(first, second),
        (None, None) => everywhere(None, &[first, second]),
        (head, _) => everywhere(head.or(second.as_nonterminal()), &[first.max(second)]),
    })
}

fn keeping(draft: &Draft, mut keep: impl FnMut(usize, &Rule) -> bool) -> Option<Draft> {
    let kept = draft
        .rules()
        .iter()
        .enumerate()
        .filter(|&(number, rule)| keep(number, rule));
    let kept = Draft::new(kept.map(|(_, rule)| rule.clone()).collect());
    (!kept.rules().is_empty() && kept.rules().len() < draft.rules().len()).then_some(kept)
}

/// Rare and long rules are the likeliest to go.
fn without_rules(draft: &Draft, random: &mut Random) -> Option<Draft> {
    let numbers: Vec<usize> = (0..draft.rules().len()).collect();
    let frailty = |&number: &usize| {
        (draft.rules()[number].right.len() as f64 - 0.7)
            / (1.0 + draft.rules()[number].count).sqrt()
    };
    let dropped: Vec<usize> = (0..random.random_range(1..=4))
        .filter_map(|_| numbers.choose_weighted(random, frailty).ok().copied())
        .collect();
    keeping(draft, |number, _| !dropped.contains(&number))
}

/// Either a nonterminal goes with all that uses it, or it keeps only its commonest rule.
fn without_nonterminal(draft: &Draft, random: &mut Random) -> Option<Draft> {
    let groups: Vec<&[Rule]> = draft.groups().collect();
    let group = groups.choose(random)?;
    let spared = group
        .iter()
        .max_by(|a, b| a.count.total_cmp(&b.count))
        .filter(|rule| rule.left == 0 || random.random_bool(0.3));
    keeping(draft, |_, rule| {
        rule.left != group[0].left || Some(rule) == spared
    })
}

fn without_rare_rules(draft: &Draft, random: &mut Random) -> Option<Draft> {
    let most = draft
        .rules()
        .iter()
        .map(|rule| rule.count)
        .fold(0.0, f64::max);
    let (bar, share) = (
        1.5 + most * 0.02 * random.random::<f64>() * random.random::<f64>(),
        random.random_range(0.3..2.0_f64).min(1.0),
    );
    keeping(draft, |_, rule| {
        rule.count > bar || !random.random_bool(share)
    })
}
