//! Automata in Graphviz's DOT, by the conventions of AALpy and LearnLib.
//!
//! Those have no weights, so ours go in a `probability` attribute that other tools pass over.

use super::dot_syntax::{Attributes, Edge, Graph};
use super::{Sketch, is_silent};
use crate::format::problem::Fault;
use crate::format::weight;
use crate::language::{Automaton, Dfa, Model, Step};
use crate::text::{Vocabulary, Word};

pub(in crate::format) fn read(text: &str) -> Result<Automaton, Fault<'_>> {
    let graph = Graph::parse(text)?;
    let is_marker = start_markers(&graph);
    check_conventions(&graph, &is_marker)?;
    let mut sketch = Sketch::default();
    let state = |(name, &is_marker): (&std::borrow::Cow<str>, _)| {
        if is_marker {
            usize::MAX
        } else {
            sketch.state(name)
        }
    };
    let states: Vec<usize> = graph.nodes.keys().zip(&is_marker).map(state).collect();
    for (node, &state) in graph
        .nodes
        .values()
        .zip(&states)
        .filter(|(node, state)| is_accepting(node) && **state != usize::MAX)
    {
        sketch.stop(state, probability(node)?);
    }
    for edge in graph.edges.iter().filter(|edge| !is_layout(edge)) {
        let weight = probability(&edge.attributes)?;
        if is_marker[edge.from] {
            sketch.start(states[edge.to], weight);
            continue;
        }
        for word in words(edge, &mut sketch)? {
            sketch.arc(states[edge.from], word, states[edge.to], weight);
        }
        sketch.check_size()?;
    }
    if let Some(alphabet) = graph.alphabet {
        alphabet
            .text()
            .split_whitespace()
            .try_for_each(|word| sketch.word(word, alphabet.at).map(drop))?;
    }
    sketch.finish()
}

fn is_accepting(node: &Attributes) -> bool {
    node.is_double || node.shape.starts_with("double")
}

fn is_layout(edge: &Edge) -> bool {
    edge.attributes.is_invisible && edge.attributes.label.is_none()
}

fn probability<'a>(attributes: &Attributes<'a>) -> Result<Option<f64>, Fault<'a>> {
    attributes
        .probability
        .map(|id| weight::weight(id.raw))
        .transpose()
}

/// By node, whether it is only the tail of an arrow that points at a start.
fn start_markers(graph: &Graph) -> Vec<bool> {
    let looks_like_one = |(name, node): (&std::borrow::Cow<str>, &Attributes)| {
        name.starts_with("__start")
            || node.is_invisible
            || ["none", "point", "plaintext", "plain"].contains(&node.shape)
    };
    let mut markers: Vec<bool> = graph.nodes.iter().map(looks_like_one).collect();
    for edge in &graph.edges {
        markers[edge.to] = false;
    }
    markers
}

fn check_conventions<'a>(graph: &Graph<'a>, is_marker: &[bool]) -> Result<(), Fault<'a>> {
    let edges = graph.edges.iter().filter(|edge| !is_layout(edge));
    let arcs = edges.clone().filter(|edge| !is_marker[edge.from]);
    let has_output = |edge: &Edge| {
        edge.attributes
            .label
            .is_some_and(|label| label.raw.contains('/'))
    };
    if let Some(first) = arcs.clone().next()
        && arcs.clone().all(has_output)
        && !graph.nodes.values().any(is_accepting)
    {
        let remedy =
            "use an acceptor, with one word on each arc and shape=doublecircle on accepting states";
        return Err(Fault::new(
            first.at,
            "this is a Mealy machine: its arcs have outputs, and no state accepts",
            remedy,
        ));
    }
    if !edges.clone().any(|edge| is_marker[edge.from]) {
        return Err(Fault::whole(
            "no state is marked as the start",
            "add an arrow to it, as in __start0 -> s0",
        ));
    }
    let mut weighted = vec![false; graph.nodes.len()];
    for edge in edges.clone() {
        weighted[edge.from] |= edge.attributes.probability.is_some();
    }
    let is_partial = |edge: &&Edge| {
        let node = &graph.nodes[edge.from];
        let has_weight = edge.attributes.probability.is_some();
        has_weight != weighted[edge.from]
            || is_accepting(node) && has_weight != node.probability.is_some()
    };
    edges.clone().find(is_partial).map_or(Ok(()), |edge| {
        let remedy =
            "give a probability to each of its arcs and, if it accepts, to the state; or to none";
        Err(Fault::new(
            edge.at,
            "only some choices of this state have a probability, which is ambiguous",
            remedy,
        ))
    })
}

/// What an edge reads. One label can list several words, with commas or on separate lines.
fn words<'a>(edge: &Edge<'a>, sketch: &mut Sketch) -> Result<Vec<Option<usize>>, Fault<'a>> {
    if let Some(word) = edge.attributes.word.filter(|word| !word.raw.is_empty()) {
        return Ok(vec![Some(sketch.word(&word.text(), word.at)?)]);
    }
    let Some(label) = edge.attributes.label else {
        return Err(Fault::new(
            edge.at,
            "this arc has no label",
            "give it [label=\"word\"], or [label=\"ε\"] if it reads nothing",
        ));
    };
    let text = label.text();
    let parts = text.split([',', '\n']).map(str::trim);
    if text.contains(['(', '[', '{']) || parts.clone().any(str::is_empty) {
        return Ok(vec![sketch.label(text.trim(), label.at)?]);
    }
    parts.map(|part| sketch.label(part, label.at)).collect()
}

/// An automaton as a DOT file that reads back with the same distribution.
pub fn write_dot(automaton: &Automaton) -> String {
    let mut picture = Picture::new(automaton.vocabulary());
    for (state, name) in automaton.states().zip(automaton.names()) {
        let stops = automaton
            .transitions_from(state)
            .iter()
            .filter(|arc| arc.step == Step::Stop);
        let stop = stops
            .map(|arc| arc.weight)
            .reduce(|sum, weight| sum + weight);
        picture.state(state.index(), name, stop.is_some(), stop);
    }
    for arc in automaton.transitions() {
        if let Some(to) = arc.step.target() {
            picture.arc(
                arc.from.index(),
                arc.step.word(),
                to.index(),
                Some(arc.weight),
            );
        }
    }
    picture.finish()
}

/// A set of sentences as a DOT file, with no probabilities.
pub fn write_dfa_dot(dfa: &Dfa) -> String {
    let mut picture = Picture::new(dfa.vocabulary());
    for state in dfa.states() {
        picture.state(
            state.index(),
            &format!("s{}", state.index()),
            dfa.is_accepting(state),
            None,
        );
    }
    for state in dfa.states() {
        for &(word, to) in dfa.arcs(state) {
            picture.arc(state.index(), Some(word), to.index(), None);
        }
    }
    picture.finish()
}

struct Picture<'a> {
    text: String,
    vocabulary: &'a Vocabulary,
    is_used: Vec<bool>,
}

impl<'a> Picture<'a> {
    fn new(vocabulary: &'a Vocabulary) -> Picture<'a> {
        Picture {
            text: "digraph automaton {\n".to_owned(),
            vocabulary,
            is_used: vec![false; vocabulary.size()],
        }
    }

    fn state(&mut self, state: usize, name: &str, accepts: bool, stop: Option<f64>) {
        let shape = if accepts { "doublecircle" } else { "circle" };
        self.text += &format!(
            "s{state} [label={}, shape={shape}{}];\n",
            label(name),
            probability_attribute(stop)
        );
    }

    fn arc(&mut self, from: usize, word: Option<Word>, to: usize, probability: Option<f64>) {
        let mut attributes = "label=\"ε\"".to_owned();
        if let Some(word) = word {
            self.is_used[word.index()] = true;
            let spelling = self.vocabulary.spelling(word);
            attributes = format!("label={}", label(spelling));
            if is_silent(spelling)
                || spelling.contains(|c: char| c.is_whitespace() || ",&".contains(c))
            {
                attributes += &format!(", word={}", quote(spelling));
            }
        }
        self.text += &format!(
            "s{from} -> s{to} [{attributes}{}];\n",
            probability_attribute(probability)
        );
    }

    fn finish(mut self) -> String {
        if self.is_used[1..].contains(&false) {
            let words: Vec<_> = self.vocabulary.spellings().collect();
            self.text += &format!("alphabet={};\n", quote(&words.join(" ")));
        }
        self.text + "__start0 [shape=none, label=\"\"];\n__start0 -> s0 [label=\"\"];\n}\n"
    }
}

fn probability_attribute(probability: Option<f64>) -> String {
    probability.map_or_else(String::new, |value| {
        format!(", probability=\"{}\"", weight::spell(value))
    })
}

fn quote(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n")
    )
}

/// Graphviz reads entities in a label.
fn label(text: &str) -> String {
    quote(&text.replace('&', "&amp;"))
}
