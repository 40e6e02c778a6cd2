//! JFLAP's finite automata, which are XML.

use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::Sketch;
use crate::format::native::write::distinct;
use crate::format::problem::{Fault, mention};
use crate::language::Automaton;

pub(in crate::format) fn read<'a>(
    text: &'a str,
    warnings: &mut Vec<Fault<'a>>,
) -> Result<Automaton, Fault<'a>> {
    let text = text.trim_start();
    let document = Document::parse(text).map_err(|error| {
        Fault::whole(
            format!("this is not well-formed XML: {error}"),
            "save it again from JFLAP",
        )
    })?;
    let named = |name: &'static str| {
        document
            .descendants()
            .filter(move |node| node.has_tag_name(name))
    };
    let kind = named("type")
        .next()
        .and_then(|node| node.text())
        .unwrap_or("")
        .trim();
    if kind != "fa" {
        return Err(Fault::whole(
            format!("this JFLAP file's type is {}, not `fa`", mention(kind)),
            "only finite automata are read",
        ));
    }
    let mut sketch = Sketch::default();
    let mut states = FxHashMap::default();
    let names = named("state").map(|node| {
        node.attribute("name")
            .or(node.attribute("id"))
            .unwrap_or("")
            .to_owned()
    });
    for (node, name) in named("state").zip(distinct(names)) {
        let state = sketch.state(&name);
        states.insert(node.attribute("id").unwrap_or(""), state);
        child(node, "initial")
            .into_iter()
            .for_each(|_| sketch.start(state, None));
        child(node, "final")
            .into_iter()
            .for_each(|_| sketch.stop(state, None));
    }
    if sketch.starts.is_empty() {
        return Err(Fault::whole(
            "no state is marked as the start",
            "make one initial in JFLAP",
        ));
    }
    for node in named("transition") {
        let at = &text[node.range()];
        let field = |name| {
            child(node, name)
                .and_then(|node| node.text())
                .unwrap_or("")
                .trim()
        };
        let state = |name| {
            let missing = || {
                Fault::new(
                    at,
                    format!("this transition's <{name}> is not the id of a state"),
                    "save the file again from JFLAP",
                )
            };
            states.get(field(name)).copied().ok_or_else(missing)
        };
        let word = sketch.label(field("read"), at)?;
        sketch.arc(state("from")?, word, state("to")?, None);
    }
    if let Some(long) = sketch.words.iter().find(|word| word.chars().count() > 1) {
        let message = format!("a label such as {} is read as one word", mention(long));
        warnings.push(Fault::whole(
            message,
            "use a transition for each character if it means several",
        ));
    }
    sketch.finish()
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|child| child.has_tag_name(name))
}
