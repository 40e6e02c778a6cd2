//! The DOT language, as far as it describes nodes and edges.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{consumed, map, opt, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use rustc_hash::FxBuildHasher;

use super::MAX_ARCS;
use crate::format::problem::{Fault, Parsed, expect};

/// Subgraphs are read by recursion, which must not outgrow the stack.
const MAX_NESTING: usize = 100;
const CHECK_SYNTAX: &str = "check the file with Graphviz's dot";

/// An identifier, without its quotes but with its backslashes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Id<'a> {
    pub at: &'a str,
    pub raw: &'a str,
}

impl<'a> Id<'a> {
    /// Its text, with each break between lines as a newline.
    pub fn text(self) -> Cow<'a, str> {
        if !self.raw.contains('\\') {
            return self.raw.into();
        }
        let (mut text, mut characters) = (String::new(), self.raw.chars());
        while let Some(c) = characters.next() {
            match (c == '\\').then(|| characters.next()).flatten() {
                None => text.push(c),
                Some('\n') => {}
                Some('n' | 'l' | 'r') => text.push('\n'),
                Some(escaped) => text.push(escaped),
            }
        }
        text.into()
    }
}

/// The attributes that bear on an automaton. A later one overrides an earlier.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attributes<'a> {
    pub label: Option<Id<'a>>,
    pub word: Option<Id<'a>>,
    pub probability: Option<Id<'a>>,
    pub shape: &'a str,
    pub is_double: bool,
    pub is_invisible: bool,
}

impl<'a> Attributes<'a> {
    fn set(&mut self, key: &str, value: Id<'a>) {
        match key {
            "label" => self.label = Some(value),
            "word" => self.word = Some(value),
            "probability" => self.probability = Some(value),
            "shape" => self.shape = value.raw,
            "peripheries" => self.is_double = value.raw == "2",
            "style" => self.is_invisible = value.raw.contains("invis"),
            _ => {}
        }
    }
}

#[derive(Debug)]
pub(super) struct Edge<'a> {
    pub at: &'a str,
    pub from: usize,
    pub to: usize,
    pub attributes: Attributes<'a>,
}

#[derive(Debug, Default)]
pub(super) struct Graph<'a> {
    pub nodes: IndexMap<Cow<'a, str>, Attributes<'a>, FxBuildHasher>,
    pub edges: Vec<Edge<'a>>,
    /// The graph's `alphabet` attribute.
    pub alphabet: Option<Id<'a>>,
}

type Nodes = IndexSet<usize, FxBuildHasher>;

/// The defaults in force within a pair of braces.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    node: Attributes<'a>,
    edge: Attributes<'a>,
    depth: usize,
}

fn gap(input: &str) -> Parsed<'_, ()> {
    let input = input.trim_start();
    if !input.starts_with(['/', '#']) {
        return Ok((input, ()));
    }
    let line = preceded(alt((tag("//"), tag("#"))), take_till(|c| c == '\n'));
    let block = preceded(tag("/*"), terminated(take_until("*/"), tag("*/")));
    value(
        (),
        many0_count((alt((line, block)), take_while(char::is_whitespace))),
    )
    .parse(input)
}

fn mark<'a>(text: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = Fault<'a>> {
    terminated(tag(text), gap)
}

/// The text between double quotes, or between angle brackets that nest.
fn enclosed(input: &str) -> Parsed<'_, &str> {
    let (rest, opening) = one_of("\"<").parse(input)?;
    let (mut depth, mut is_escaped) = (1, false);
    let end = rest.bytes().position(|byte| {
        if opening == '<' {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            return depth == 0;
        }
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    match end {
        Some(end) => Ok((&rest[end + 1..], &rest[..end])),
        None => Fault::new(
            &input[..1],
            "this is never closed",
            "check that the file is whole",
        )
        .stop(),
    }
}

fn id(input: &str) -> Parsed<'_, Id<'_>> {
    let is_plain = |c: char| {
        c.is_ascii_alphanumeric() || c == '_' || c == '.' || !c.is_ascii() && !c.is_whitespace()
    };
    let plain = recognize((opt(char('-')), take_while1(is_plain)));
    map(
        terminated(consumed(alt((plain, enclosed))), gap),
        |(at, raw)| Id { at, raw },
    )
    .parse(input)
}

fn keyword<'a>(word: &'static str) -> impl Parser<&'a str, Output = Id<'a>, Error = Fault<'a>> {
    verify(id, move |id: &Id| id.at.eq_ignore_ascii_case(word))
}

/// Any lists of attributes in square brackets.
fn attribute_lists<'a>(mut input: &'a str, mut set: impl FnMut(&'a str, Id<'a>)) -> Parsed<'a, ()> {
    while let (mut rest, Some(_)) = opt(mark("[")).parse(input)? {
        while let (after, Some(key)) = opt(id).parse(rest)? {
            let assigned = expect(
                preceded(mark("="), id),
                "expected = and a value",
                CHECK_SYNTAX,
            );
            let (after, value) =
                terminated(assigned, opt(alt((mark(","), mark(";"))))).parse(after)?;
            set(key.raw, value);
            rest = after;
        }
        (input, _) = expect(mark("]"), "expected an attribute or ]", CHECK_SYNTAX).parse(rest)?;
    }
    Ok((input, ()))
}

/// All up to the first brace.
fn header(input: &str) -> Parsed<'_, Id<'_>> {
    let kind = preceded(
        (gap, opt(keyword("strict"))),
        alt((keyword("digraph"), keyword("graph"))),
    );
    terminated(kind, (opt(id), mark("{"))).parse(input)
}

pub(in crate::format) fn is_dot(text: &str) -> bool {
    header(text).is_ok()
}

impl<'a> Graph<'a> {
    pub fn parse(text: &'a str) -> Result<Graph<'a>, Fault<'a>> {
        let (rest, kind) =
            expect(header, "this is not a DOT file", "begin it with digraph {").parse(text)?;
        if kind.raw.eq_ignore_ascii_case("graph") {
            return Err(Fault::new(
                kind.at,
                "this graph's edges have no direction",
                "use a digraph",
            ));
        }
        let mut graph = Graph::default();
        let (rest, _) = graph.statements(rest, Scope::default())?;
        match rest.is_empty() {
            true => Ok(graph),
            false => Err(Fault::new(
                rest,
                "there is more after the graph",
                "keep one graph in a file",
            )),
        }
    }

    /// Reads up to and past a closing brace, and returns the nodes named on the way, once each.
    fn statements(&mut self, mut input: &'a str, mut scope: Scope<'a>) -> Parsed<'a, Vec<usize>> {
        let mut named = Nodes::default();
        loop {
            if let (rest, Some(_)) = opt(mark("}")).parse(input)? {
                return Ok((rest, named.into_iter().collect()));
            }
            let (rest, first) = opt(id).parse(input)?;
            let is = |word: &str| first.is_some_and(|id| id.at.eq_ignore_ascii_case(word));
            let mut set_on_graph = |key: &str, value| {
                self.alphabet = (key == "alphabet").then_some(value).or(self.alphabet)
            };
            (input, ()) = match first {
                _ if is("node") => attribute_lists(rest, |key, value| scope.node.set(key, value))?,
                _ if is("edge") => attribute_lists(rest, |key, value| scope.edge.set(key, value))?,
                _ if is("graph") => attribute_lists(rest, set_on_graph)?,
                Some(key) if rest.starts_with('=') => map(
                    preceded(mark("="), expect(id, "expected a value", CHECK_SYNTAX)),
                    |value| set_on_graph(key.raw, value),
                )
                .parse(rest)?,
                _ => self.path(input, scope, &mut named)?,
            };
            (input, _) = many0_count(alt((mark(";"), mark(",")))).parse(input)?;
        }
    }

    /// Nodes, or several sets of them joined by arrows, with attributes.
    fn path(&mut self, input: &'a str, scope: Scope<'a>, named: &mut Nodes) -> Parsed<'a, ()> {
        let (mut rest, mut tails) = self.nodes_at(input, scope)?;
        let mut pairs = Vec::new();
        named.extend(tails.iter().filter(|_| scope.depth > 0));
        while let (after, Some(arrow)) = opt(mark("->")).parse(rest)? {
            let (after, heads) = self.nodes_at(after, scope)?;
            if self.edges.len() + pairs.len() + tails.len() * heads.len() > MAX_ARCS {
                return Fault::new(
                    arrow,
                    format!("there are more than the limit of {MAX_ARCS} arcs"),
                    "use a smaller automaton",
                )
                .stop();
            }
            pairs.extend(
                tails
                    .iter()
                    .flat_map(|&from| heads.iter().map(move |&to| (arrow, from, to))),
            );
            named.extend(heads.iter().filter(|_| scope.depth > 0));
            (rest, tails) = (after, heads);
        }
        if pairs.is_empty() {
            return attribute_lists(rest, |key, value| {
                tails
                    .iter()
                    .for_each(|&node| self.nodes[node].set(key, value))
            });
        }
        let mut attributes = scope.edge;
        let (rest, ()) = attribute_lists(rest, |key, value| attributes.set(key, value))?;
        self.edges
            .extend(pairs.into_iter().map(|(at, from, to)| Edge {
                at,
                from,
                to,
                attributes,
            }));
        Ok((rest, ()))
    }

    /// A subgraph, or nodes with commas between them.
    fn nodes_at(&mut self, input: &'a str, scope: Scope<'a>) -> Parsed<'a, Vec<usize>> {
        if let (rest, Some(brace)) =
            opt(preceded(opt((keyword("subgraph"), opt(id))), mark("{"))).parse(input)?
        {
            if scope.depth == MAX_NESTING {
                return Fault::new(
                    brace,
                    format!("subgraphs nest deeper than the limit of {MAX_NESTING}"),
                    "flatten them",
                )
                .stop();
            }
            return self.statements(
                rest,
                Scope {
                    depth: scope.depth + 1,
                    ..scope
                },
            );
        }
        let (mut rest, mut nodes) = (input, Vec::new());
        loop {
            let node = terminated(id, many0_count((mark(":"), id)));
            let (after, name) = expect(node, "expected a node or }", CHECK_SYNTAX).parse(rest)?;
            let entry = self.nodes.entry(name.text());
            nodes.push(entry.index());
            entry.or_insert(scope.node);
            match opt(mark(",")).parse(after)? {
                (next, Some(_)) => rest = next,
                (_, None) => return Ok((after, nodes)),
            }
        }
    }
}
