//! Edits that keep every derivation, so that their worth follows from rule counts alone.

use smallvec::SmallVec;

use super::draft::{Phrase, Rule, Token};
use super::workbench::Workbench;
use crate::learn::sets::members;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Makes two nonterminals one.
    Merge(usize, usize),
    /// Puts a nonterminal's right sides in its place.
    Inline(usize),
    /// Puts `head`, or a new nonterminal, in place of `fillers`, which become its right sides.
    Substitute {
        head: Option<usize>,
        fillers: Fillers,
        scope: Scope,
    },
}

pub type Fillers = SmallVec<[Phrase; 2]>;

/// Where a substitution applies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Everywhere,
    /// Wherever two rules differ only in having the first filler or the second.
    SharedFrames,
    /// In the rules of `left` that have a filler between `before` and `after`.
    Frame {
        left: usize,
        before: Phrase,
        after: Phrase,
    },
}

/// A stretch of a rule's right side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    rule: usize,
    at: usize,
    length: usize,
}

type Sites = SmallVec<[Site; 16]>;

/// The most rules that inlining a nonterminal may leave in place of those that used it.
const MOST_INLINED: usize = 16;

impl Move {
    /// Makes the move and the simplifications that it leaves free. Returns whether it applied.
    pub fn apply(&self, bench: &mut Workbench) -> bool {
        bench.touched = 0;
        let applied = match *self {
            Move::Merge(first, second) => merge(bench, first.min(second), first.max(second)),
            Move::Inline(nonterminal) => inline(bench, nonterminal),
            Move::Substitute {
                head,
                ref fillers,
                ref scope,
            } => substitute(bench, head, fillers, scope),
        };
        while bench.touched != 0 {
            members(std::mem::take(&mut bench.touched))
                .for_each(|nonterminal| simplify(bench, nonterminal));
        }
        applied
    }
}

/// Removes a nonterminal that only renames something, or that one place alone could spell out.
pub fn simplify(bench: &mut Workbench, nonterminal: usize) {
    let only_rule = bench
        .rules_of(nonterminal)
        .next()
        .filter(|_| bench.rule_count(nonterminal) == 1);
    let only_use = bench
        .rules_using(Token::nonterminal(nonterminal))
        .next()
        .filter(|_| bench.use_count(nonterminal) == 1);
    let length = |rule: usize| bench.rule(rule).right.len();
    if nonterminal == 0 {
        if let Some(child) = only_rule.and_then(|rule| bench.rule(rule).unary()) {
            merge(bench, 0, child);
        }
    } else if only_rule.is_some_and(|rule| length(rule) == 1 || only_use.is_some()) {
        inline(bench, nonterminal);
    } else if let Some(parent) = only_use.filter(|&rule| length(rule) == 1) {
        merge(bench, bench.rule(parent).left, nonterminal);
    }
}

fn merge(bench: &mut Workbench, kept: usize, gone: usize) -> bool {
    if kept == gone || bench.rule_count(kept) == 0 || bench.rule_count(gone) == 0 {
        return false;
    }
    let (old, new) = (Token::nonterminal(gone), Token::nonterminal(kept));
    let users = bench
        .rules_using(old)
        .filter(|&rule| bench.rule(rule).left != gone);
    let affected: SmallVec<[usize; 16]> = bench.rules_of(gone).chain(users).collect();
    for number in affected {
        let mut rule = bench.remove(number);
        rule.left = if rule.left == gone { kept } else { rule.left };
        rule.right
            .iter_mut()
            .filter(|token| **token == old)
            .for_each(|token| *token = new);
        bench.add(rule);
    }
    true
}

/// Counts are shared out as if a nonterminal's choice did not depend on its place.
fn inline(bench: &mut Workbench, nonterminal: usize) -> bool {
    let token = Token::nonterminal(nonterminal);
    let hosts: SmallVec<[usize; 8]> = bench.rules_using(token).collect();
    let choices = bench.rule_count(nonterminal);
    let copies = |&host: &usize| {
        choices.saturating_pow(
            bench
                .rule(host)
                .right
                .iter()
                .filter(|&&used| used == token)
                .count() as u32,
        )
    };
    let too_many =
        choices > 1 && hosts.iter().map(copies).fold(0, usize::saturating_add) > MOST_INLINED;
    if nonterminal == 0
        || choices == 0
        || too_many
        || hosts
            .iter()
            .any(|&host| bench.rule(host).left == nonterminal)
    {
        return false;
    }
    let total = bench.total(nonterminal).max(f64::MIN_POSITIVE);
    let own: SmallVec<[usize; 8]> = bench.rules_of(nonterminal).collect();
    let bodies: SmallVec<[Rule; 4]> = own.into_iter().map(|rule| bench.remove(rule)).collect();
    let mut unfinished: SmallVec<[Rule; 8]> =
        hosts.into_iter().map(|host| bench.remove(host)).collect();
    while let Some(rule) = unfinished.pop() {
        let Some(at) = rule.right.iter().position(|&used| used == token) else {
            bench.add(rule);
            continue;
        };
        unfinished.extend(bodies.iter().map(|body| Rule {
            left: rule.left,
            right: framed(&rule.right[..at], &body.right, &rule.right[at + 1..]),
            count: rule.count * (body.count / total).min(1.0),
        }));
    }
    true
}

pub fn framed(before: &[Token], filler: &[Token], after: &[Token]) -> Phrase {
    let mut phrase = Phrase::from_slice(before);
    phrase.extend_from_slice(filler);
    phrase.extend_from_slice(after);
    phrase
}

fn substitute(
    bench: &mut Workbench,
    head: Option<usize>,
    fillers: &[Phrase],
    scope: &Scope,
) -> bool {
    let Some(target) = head
        .filter(|&head| bench.rule_count(head) > 0)
        .or_else(|| bench.unused_nonterminal().filter(|_| head.is_none()))
    else {
        return false;
    };
    let token = Token::nonterminal(target);
    let mut sites = sites(bench, fillers, scope);
    bench.steps += 4 + 2 * sites.len();
    sites.retain(|site| {
        let rule = bench.rule(site.rule);
        let own_definition = rule.left == target && site.length == rule.right.len();
        !own_definition && rule.right[site.at..site.at + site.length] != [token]
    });
    if sites.len() < 1 + usize::from(head.is_none()) {
        return false;
    }
    sites.sort_unstable_by_key(|site| (site.rule, site.at, usize::MAX - site.length));
    // All hosts go before any rule is added, or a new rule could join one that is about to go.
    let mut added: SmallVec<[Rule; 16]> = SmallVec::new();
    for sites in sites.chunk_by(|a, b| a.rule == b.rule) {
        let host = bench.remove(sites[0].rule);
        let (mut right, mut done) = (Phrase::new(), 0);
        for site in sites {
            if site.at >= done {
                right.extend_from_slice(&host.right[done..site.at]);
                right.push(token);
                done = site.at + site.length;
                added.push(Rule::new(target, &host.right[site.at..done], host.count));
            }
        }
        right.extend_from_slice(&host.right[done..]);
        added.push(Rule { right, ..host });
    }
    added.into_iter().for_each(|rule| bench.add(rule));
    true
}

fn sites(bench: &Workbench, fillers: &[Phrase], scope: &Scope) -> Sites {
    let mut sites = Sites::new();
    match scope {
        Scope::Everywhere => {
            for filler in fillers {
                sites.extend(bench.occurrences(filler).map(|(rule, at)| Site {
                    rule,
                    at,
                    length: filler.len(),
                }));
            }
        }
        Scope::SharedFrames => {
            let (first, second) = (&fillers[0], &fillers[1]);
            for (rule, at) in bench.occurrences(second) {
                let Rule { left, right, .. } = bench.rule(rule);
                let twin = bench.find(
                    *left,
                    &framed(&right[..at], first, &right[at + second.len()..]),
                );
                if let Some(twin) = twin.filter(|_| right.len() > second.len()) {
                    sites.extend([
                        Site {
                            rule,
                            at,
                            length: second.len(),
                        },
                        Site {
                            rule: twin,
                            at,
                            length: first.len(),
                        },
                    ]);
                }
            }
        }
        Scope::Frame {
            left,
            before,
            after,
        } => {
            for filler in fillers {
                let rule = bench.find(*left, &framed(before, filler, after));
                sites.extend(rule.map(|rule| Site {
                    rule,
                    at: before.len(),
                    length: filler.len(),
                }));
            }
        }
    }
    sites
}
