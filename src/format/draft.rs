//! Rules as written, in any notation, and the grammar or automaton that they make.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::automata::Sketch;
use super::problem::{Fault, mention, nearest};
use super::weight;
use crate::language::{Automaton, Grammar, MAX_RULE_LENGTH, Nonterminal, Rule, Symbol};
use crate::text::{END_OF_SENTENCE, Vocabulary};

/// After this many warnings of one kind, the rest would only hide them.
const MOST_SUSPECTS: usize = 5;

/// A word or a name.
#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    /// As it stands in the file.
    pub at: &'a str,
    pub text: Cow<'a, str>,
    /// A quoted token is a word. A bare one is a name if some rule rewrites it.
    pub quoted: bool,
}

impl<'a> Token<'a> {
    pub fn bare(at: &'a str) -> Token<'a> {
        Token {
            at,
            text: at.into(),
            quoted: false,
        }
    }
}

/// One right side of a rule.
#[derive(Clone, Debug)]
pub(super) struct Alternative<'a> {
    pub at: &'a str,
    pub left: Token<'a>,
    /// In a tuple grammar, what stands between the name and the arrow.
    pub arguments: Vec<Token<'a>>,
    pub right: Vec<Token<'a>>,
    pub weight: Option<&'a str>,
    pub label: Option<Cow<'a, str>>,
}

impl<'a> Alternative<'a> {
    pub fn weight(&self) -> Result<Option<f64>, Fault<'a>> {
        self.weight.map(weight::weight).transpose()
    }
}

#[derive(Debug, Default)]
pub(super) struct Draft<'a> {
    pub alternatives: Vec<Alternative<'a>>,
    pub start: Option<Token<'a>>,
    /// Names that come first, in this order, and need no rules.
    pub declared: Vec<Token<'a>>,
    /// Words of the vocabulary that no rule need use.
    pub words: Vec<Token<'a>>,
}

pub(super) type Names<'d> = IndexSet<&'d str, FxBuildHasher>;

impl<'a> Draft<'a> {
    /// The defined names, the start first.
    pub fn names(&self) -> Result<Names<'_>, Fault<'a>> {
        let lefts = self
            .alternatives
            .iter()
            .map(|alternative| &alternative.left);
        let mut names: Names = self
            .declared
            .iter()
            .chain(lefts)
            .map(|token| &*token.text)
            .collect();
        if names.is_empty() {
            return Err(Fault::whole(
                "there are no rules",
                "write one a line, as in S -> 'a' S | 'b'",
            ));
        }
        if let Some(start) = &self.start {
            let index = names
                .get_index_of(&*start.text)
                .ok_or_else(|| undefined(start, &names))?;
            names.move_index(index, 0);
        }
        Ok(names)
    }

    /// By name, whether its alternatives have weights. Either all do or none does.
    pub fn weighted(&self, names: &Names) -> Result<Vec<bool>, Fault<'a>> {
        weight::check_commas(
            self.alternatives
                .iter()
                .filter_map(|alternative| alternative.weight),
        )?;
        let mut weighted = vec![false; names.len()];
        let left =
            |alternative: &Alternative| names.get_index_of(&*alternative.left.text).unwrap_or(0);
        for alternative in &self.alternatives {
            weighted[left(alternative)] |= alternative.weight.is_some();
        }
        match self
            .alternatives
            .iter()
            .find(|alternative| alternative.weight.is_none() && weighted[left(alternative)])
        {
            None => Ok(weighted),
            Some(alternative) => Err(Fault::new(
                alternative.at,
                format!(
                    "only some alternatives of {} have weights, which is ambiguous",
                    mention(&alternative.left.text)
                ),
                "give this one a weight in square brackets too, or give none of them one",
            )),
        }
    }

    /// Puts a value for each alternative in the order that a grammar gives its rules.
    pub fn in_order_of_rules<T>(&self, values: Vec<T>) -> Result<Vec<T>, Fault<'a>> {
        let names = self.names()?;
        let lefts = self
            .alternatives
            .iter()
            .map(|alternative| names.get_index_of(&*alternative.left.text));
        let mut keyed: Vec<_> = lefts.zip(values).collect();
        keyed.sort_by_key(|&(left, _)| left);
        Ok(keyed.into_iter().map(|(_, value)| value).collect())
    }

    fn tokens(&self) -> impl Iterator<Item = &Token<'a>> + Clone {
        self.alternatives
            .iter()
            .flat_map(|alternative| &alternative.right)
    }

    /// Refuses bare names that nothing defines, in a file that quotes its words. In one that does
    /// not they are words, but some look like mistakes.
    pub fn check_bare_words(&self, warnings: &mut Vec<Fault<'a>>) -> Result<(), Fault<'a>> {
        let names = self.names()?;
        let mut unknown = self
            .tokens()
            .filter(|token| !token.quoted && !names.contains(&*token.text));
        if self.tokens().any(|token| token.quoted) {
            return unknown
                .next()
                .map_or(Ok(()), |token| Err(undefined(token, &names)));
        }
        let mut seen = FxHashSet::default();
        let distinct = unknown.filter(|token| seen.insert(&token.text));
        warnings.extend(
            distinct
                .filter_map(|token| suspect(token, &names))
                .take(MOST_SUSPECTS),
        );
        Ok(())
    }

    fn vocabulary(&self, names: &Names) -> Result<Vocabulary, Fault<'a>> {
        let words = self
            .tokens()
            .filter(|token| token.quoted || !names.contains(&*token.text));
        let words = words.chain(&self.words);
        if let Some(end) = words.clone().find(|token| token.text == END_OF_SENTENCE) {
            return Err(reserved_end(end.at));
        }
        let distinct: FxHashSet<&str> = words.map(|token| &*token.text).collect();
        Ok(Vocabulary::new(distinct))
    }

    /// A vocabulary that was made without this draft, with its extra words.
    pub fn widened(&self, vocabulary: &Vocabulary) -> Vocabulary {
        let extra = self.words.iter().map(|token| &*token.text);
        Vocabulary::new(vocabulary.spellings().chain(extra))
    }

    pub fn grammar(&self, warnings: &mut Vec<Fault<'a>>) -> Result<Grammar, Fault<'a>> {
        let names = self.names()?;
        let weighted = self.weighted(&names)?;
        let vocabulary = self.vocabulary(&names)?;
        let nonterminal = |token: &Token| {
            names
                .get_index_of(&*token.text)
                .filter(|_| !token.quoted)
                .map(Nonterminal::new)
        };
        let symbol = |token: &Token| {
            nonterminal(token)
                .map(Symbol::Nonterminal)
                .or_else(|| vocabulary.get(&token.text).map(Symbol::Word))
        };
        let rule = |alternative: &Alternative<'a>| {
            if alternative.right.len() > MAX_RULE_LENGTH {
                let message =
                    format!("this rule has more than the limit of {MAX_RULE_LENGTH} symbols");
                return Err(Fault::new(
                    alternative.at,
                    message,
                    "split it into shorter rules",
                ));
            }
            Ok(Rule {
                left: nonterminal(&alternative.left).unwrap_or(Nonterminal::START),
                right: alternative.right.iter().filter_map(symbol).collect(),
                weight: alternative.weight()?.unwrap_or(1.0),
                label: alternative.label.as_deref().map(str::to_owned),
            })
        };
        let rules = self
            .alternatives
            .iter()
            .map(rule)
            .collect::<Result<_, _>>()?;
        let grammar = Grammar::new(
            vocabulary,
            names.iter().map(|&name| name.to_owned()).collect(),
            rules,
        )?;
        let free = |left: Nonterminal| !weighted[left.index()];
        let Some(tamed) = grammar.with_finite_mean_length(free) else {
            return check_precision(grammar);
        };
        warnings.push(Fault::whole(
            "with equal weights some derivations never end or the mean length is infinite, so the rules to blame get less",
            "`convert --to native` shows the weights",
        ));
        check_precision(tamed)
    }

    pub fn automaton(&self) -> Result<Automaton, Fault<'a>> {
        let names = self.names()?;
        self.weighted(&names)?;
        let mut sketch = Sketch::default();
        for name in &names {
            sketch.state(name);
        }
        sketch.start(0, None);
        for token in &self.words {
            sketch.word(&token.text, token.at)?;
        }
        let state = |token: &Token| names.get_index_of(&*token.text).filter(|_| !token.quoted);
        for alternative in &self.alternatives {
            let (from, weight) = (state(&alternative.left).unwrap_or(0), alternative.weight()?);
            if alternative.label.is_some() {
                let remedy = "remove %automaton to read the same rules as a grammar";
                return Err(Fault::new(
                    alternative.at,
                    "the arcs of an automaton cannot have labels",
                    remedy,
                ));
            }
            match (
                &alternative.right[..],
                alternative.right.last().and_then(state),
            ) {
                ([], _) => sketch.stop(from, weight),
                ([_], Some(to)) => sketch.arc(from, None, to, weight),
                ([word, _], Some(to)) if state(word).is_none() => {
                    let word = sketch.word(&word.text, word.at)?;
                    sketch.arc(from, Some(word), to, weight);
                }
                _ => {
                    let remedy = "write a word and a state, a state alone, or ε to stop; or remove %automaton";
                    return Err(Fault::new(
                        alternative.at,
                        "this is not an arc of an automaton",
                        remedy,
                    ));
                }
            }
        }
        sketch.finish()
    }
}

fn check_precision<'a>(grammar: Grammar) -> Result<Grammar, Fault<'a>> {
    let Some(cycle) = grammar.nearly_endless_cycle() else {
        return Ok(grammar);
    };
    let name = mention(&grammar.names()[cycle.index()]);
    Err(Fault::whole(
        format!(
            "{name} begins with itself over ten million times on average, too often to compute exactly"
        ),
        "give more weight to its other rules",
    ))
}

pub(super) fn reserved_end(at: &str) -> Fault<'_> {
    Fault::new(
        at,
        format!("`{END_OF_SENTENCE}` is the end of a sentence, which is never written"),
        "remove it",
    )
}

pub(super) fn undefined<'a>(token: &Token<'a>, names: &Names) -> Fault<'a> {
    let name = &*token.text;
    let remedy =
        misspelling(name, names).unwrap_or_else(|| match nearest(name, names.iter().copied()) {
            Some(near) => format!("did you mean {}? If it is a word, quote it", mention(near)),
            None => "give it a rule or, if it is a word, quote it".to_owned(),
        });
    Fault::new(
        token.at,
        format!("no rule defines {}", mention(name)),
        remedy,
    )
}

/// The remedy for a bare word that is really another notation's way of saying something.
fn misspelling(word: &str, names: &Names) -> Option<String> {
    let core = word.trim_matches(|c| "(){}*+?,;.".contains(c));
    let is_name = |(index, c): (usize, char)| names.contains(&word[index..index + c.len_utf8()]);
    Some(
        if ["eps", "epsilon", "EPS", "EPSILON", "<eps>", "λ"].contains(&word) {
            "write ε, or nothing, for the empty string".to_owned()
        } else if core.contains(['.', ','])
            && weight::number(core).is_some_and(|value| value <= 1.0)
        {
            format!("a weight goes in square brackets: [{core}]")
        } else if names.contains(core) {
            format!(
                "put spaces between symbols, and write an optional or repeated {} as separate alternatives",
                mention(core)
            )
        } else if word
            .char_indices()
            .skip(1)
            .any(|letter| letter.1.is_uppercase() && is_name(letter))
        {
            "put spaces between symbols".to_owned()
        } else {
            return None;
        },
    )
}

fn suspect<'a>(token: &Token<'a>, names: &Names) -> Option<Fault<'a>> {
    let word = &*token.text;
    let remedy = misspelling(word, names).or_else(|| {
        let looks_like_a_name = word.starts_with(char::is_uppercase)
            && !word.contains(char::is_lowercase)
            && word.len() > 1;
        let near = nearest(
            word,
            names
                .iter()
                .copied()
                .take(if looks_like_a_name { 1_000 } else { 0 }),
        )?;
        Some(format!("did you mean {}?", mention(near)))
    })?;
    Some(Fault::new(
        token.at,
        format!("no rule defines {}, so it is read as a word", mention(word)),
        remedy,
    ))
}
