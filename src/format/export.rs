//! Grammars for other tools, in notations narrower than ours.

use super::native::token::{ARROWS, is_epsilon};
use super::native::write::{distinct, is_stable};
use super::problem::mention;
use super::{Problem, weight};
use crate::language::{Grammar, Model, Rule, Symbol};

/// A grammar for NLTK's `PCFG.fromstring`. Names that it would refuse are respelled.
pub fn write_nltk(grammar: &Grammar) -> Result<String, Problem> {
    let respell = |name: &String| {
        let keeps = |(index, c): (usize, char)| {
            c.is_ascii_alphanumeric()
                || c.is_alphabetic()
                || c == '/'
                || index > 0 && "^-".contains(c)
        };
        let name: String = name
            .char_indices()
            .map(|letter| if keeps(letter) { letter.1 } else { '_' })
            .collect();
        if name.is_empty() {
            "_".to_owned()
        } else {
            name
        }
    };
    let names = distinct(grammar.names().iter().map(respell));
    let quote = |word: &str| {
        let quote = ['\'', '"'].into_iter().find(|&quote| !word.contains(quote));
        quote
            .filter(|_| !word.contains(['\n', '\r']))
            .map(|quote| format!("{quote}{word}{quote}"))
            .ok_or_else(|| unwritable(word, "NLTK's"))
    };
    // NLTK reads no exponents, and a float's plain form is exact.
    let line = |rule: &Rule| {
        Ok(format!(
            "{} -> {} [{}]\n",
            names[rule.left.index()],
            right(grammar, rule, &names, quote)?,
            rule.weight
        ))
    };
    used_rules(grammar).map(line).collect()
}

/// A grammar in Eisner's notation, where `ROOT` starts and no name is also a word.
pub fn write_weight_first(grammar: &Grammar) -> Result<String, Problem> {
    let words = grammar.vocabulary().spellings().map(str::to_owned);
    let respell = |name: &String| {
        let name = name.replace(|c: char| c.is_whitespace() || c == '#', "_");
        let name = ARROWS
            .iter()
            .fold(name, |name, arrow| name.replace(arrow, "_"));
        match name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            true => name,
            false => format!("_{name}"),
        }
    };
    let own = grammar.names()[1..].iter().map(respell);
    let names = distinct(words.chain(["ROOT".to_owned()]).chain(own))
        .split_off(grammar.vocabulary().size() - 1);
    let bare = |word: &str| {
        let is_special =
            word.starts_with('#') || word == "ROOT" || is_epsilon(word) || ARROWS.contains(&word);
        if is_special || !is_stable(word) {
            Err(unwritable(word, "the weight-first"))
        } else {
            Ok(word.to_owned())
        }
    };
    let line = |rule: &Rule| {
        let right = right(grammar, rule, &names, bare)?;
        Ok(format!(
            "{}\t{}\t{right}\n",
            weight::spell(rule.weight),
            names[rule.left.index()]
        ))
    };
    used_rules(grammar).map(line).collect()
}

/// Other notations have no way to name a nonterminal that has no rules.
fn used_rules(grammar: &Grammar) -> impl Iterator<Item = &Rule> {
    let productive = grammar.productive();
    let can_end = move |rule: &Rule| {
        rule.right
            .iter()
            .filter_map(|symbol| symbol.nonterminal())
            .all(|child| productive[child.index()])
    };
    grammar
        .rules()
        .iter()
        .filter(move |rule| rule.weight > 0.0 && can_end(rule))
}

fn right(
    grammar: &Grammar,
    rule: &Rule,
    names: &[String],
    spell: impl Fn(&str) -> Result<String, Problem>,
) -> Result<String, Problem> {
    let symbols = rule.right.iter().map(|symbol| match *symbol {
        Symbol::Word(word) => spell(grammar.vocabulary().spelling(word)),
        Symbol::Nonterminal(child) => Ok(names[child.index()].clone()),
    });
    Ok(symbols.collect::<Result<Vec<_>, _>>()?.join(" "))
}

fn unwritable(word: &str, notation: &str) -> Problem {
    Problem::new(
        format!(
            "{notation} notation cannot spell the word {}",
            mention(word)
        ),
        "rename it, or use the native notation",
    )
}
