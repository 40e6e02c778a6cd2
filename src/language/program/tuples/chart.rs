//! Incremental parsing with exact prefix probabilities.
//!
//! It is Earley's algorithm over a grammar that grows, after Angelov's parser for these grammars.
//! Having found one string of a nonterminal, it makes a category of just those derivations that
//! give this string, and looks for the nonterminal's other strings among them alone. A string that
//! has been found before is a copy, and is compared word by word.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::equations::Equations;
use super::{Children, Part, Tables};
use crate::language::wide::{Weight, Wide};
use crate::text::Word;

/// The call that looks for a whole sentence.
pub(super) const ROOT: usize = 0;

/// The derivations of a nonterminal in which some of its strings are given stretches of the input.
#[derive(Clone)]
pub(super) struct Category {
    /// By component: where it starts and ends, once found.
    pub spans: SmallVec<[Option<(u32, u32)>; 4]>,
    pub productions: SmallVec<[Production; 1]>,
    /// The total probability of its derivations.
    pub inside: Wide,
}

/// A rule over categories.
#[derive(Clone)]
pub(super) struct Production {
    pub rule: u32,
    pub children: Children,
}

/// A search for one string of a category, from one position on.
#[derive(Clone)]
pub(super) struct Call {
    pub category: u32,
    component: u32,
    start: u32,
    /// The total probability of all that surrounds the category, where the input leads here.
    forward: Wide,
    pub waiting: SmallVec<[Item; 1]>,
    /// The last position at which a string ended, and the category of those that did.
    found: Option<(u32, u32)>,
}

/// A production part of the way through the string that its call looks for.
#[derive(Clone)]
pub(super) struct Item {
    pub call: u32,
    dot: u32,
    /// How many words of a copy at the dot have been read.
    copied: u32,
    pub production: Production,
}

/// A way to read a word next, with its probability together with the words so far.
#[derive(Clone)]
pub(super) struct Offer {
    pub word: Word,
    pub mass: Wide,
    /// As it will be after the word.
    pub item: Item,
}

#[derive(Clone)]
pub(super) struct Chart {
    /// The plain nonterminals come first, until a sweep.
    pub categories: Vec<Category>,
    pub calls: Vec<Call>,
    pub offers: Vec<Offer>,
    pub words: Vec<Word>,
    /// The productions that ambiguity has added to its categories since the last sweep, or that
    /// the sweep kept.
    pub rivals: usize,
}

/// Space that reading a word needs, and that holds nothing between words.
#[derive(Default)]
pub(super) struct Scratch {
    agenda: Vec<Item>,
    /// The calls that start here, by category and component.
    opened: FxHashMap<(u32, u32), u32>,
    equations: Equations,
}

impl Chart {
    /// The chart before the first word.
    pub fn new(tables: &Tables, scratch: &mut Scratch) -> Chart {
        let production = |rule: usize| Production {
            rule: rule as u32,
            children: tables.recipes[rule].children.clone(),
        };
        let nonterminals = tables.rules.iter().zip(&tables.arities);
        let categories = nonterminals.map(|(rules, &arity)| Category {
            spans: smallvec![None; arity],
            productions: (rules.clone().filter(|&rule| tables.weights[rule] > 0.0))
                .map(production)
                .collect(),
            inside: Wide::ONE,
        });
        let mut chart = Chart {
            categories: categories.collect(),
            calls: Vec::new(),
            offers: Vec::new(),
            words: Vec::new(),
            rivals: 0,
        };
        chart.open(0, 0, scratch);
        chart.settle(tables, ROOT, scratch);
        chart
    }

    /// Moves past a word that is not the end of the sentence.
    pub fn read(&mut self, word: Word, tables: &Tables, scratch: &mut Scratch) {
        self.words.push(word);
        let taken = self.offers.drain(..).filter(|offer| offer.word == word);
        scratch.agenda.extend(taken.map(|offer| offer.item));
        self.settle(tables, self.calls.len(), scratch);
    }

    /// The category of the derivations whose sentence is the words so far.
    pub fn sentence(&self) -> Option<&Category> {
        self.found_here(ROOT)
            .map(|category| &self.categories[category as usize])
    }

    /// The probability of all of a production's derivations.
    pub fn inside(&self, production: &Production, tables: &Tables) -> Wide {
        let weight = Wide::from(tables.weights[production.rule as usize]);
        let children = production.children.iter();
        children.fold(weight, |product, &child| {
            product * self.categories[child as usize].inside
        })
    }

    pub fn found_here(&self, call: usize) -> Option<u32> {
        let (end, category) = self.calls[call].found?;
        (end == self.position()).then_some(category)
    }

    fn position(&self) -> u32 {
        self.words.len() as u32
    }

    /// Works off the agenda, then weighs all that is new.
    fn settle(&mut self, tables: &Tables, first_call: usize, scratch: &mut Scratch) {
        let first_category = self.categories.len();
        while let Some(item) = scratch.agenda.pop() {
            self.advance(item, tables, scratch);
        }
        scratch.opened.clear();
        self.weigh_categories(first_category, tables, &mut scratch.equations);
        self.weigh_calls(first_call, tables, &mut scratch.equations);
        for index in 0..self.offers.len() {
            let item = &self.offers[index].item;
            let forward = self.calls[item.call as usize].forward;
            self.offers[index].mass = forward * self.inside(&item.production, tables);
        }
    }

    fn part(&self, item: &Item, tables: &Tables) -> Option<Part> {
        let components = &tables.recipes[item.production.rule as usize].components;
        let parts = &components[self.calls[item.call as usize].component as usize];
        parts.get(item.dot as usize).copied()
    }

    /// The number of the child for which an item waits.
    fn awaited(&self, item: &Item, tables: &Tables) -> usize {
        match self.part(item, tables) {
            Some(Part::String { child, .. }) => child as usize,
            _ => unreachable!("items wait only for the strings of children"),
        }
    }

    fn advance(&mut self, mut item: Item, tables: &Tables, scratch: &mut Scratch) {
        let word = match self.part(&item, tables) {
            None => return self.complete(item, tables, scratch),
            Some(Part::Word(word)) => {
                item.dot += 1;
                word
            }
            Some(Part::String { child, component }) => {
                let category = item.production.children[child as usize];
                match self.categories[category as usize].spans[component as usize] {
                    None => return self.predict(item, category, component, tables, scratch),
                    Some((start, end)) if start + item.copied == end => {
                        (item.dot, item.copied) = (item.dot + 1, 0);
                        return scratch.agenda.push(item);
                    }
                    Some((start, _)) => {
                        item.copied += 1;
                        self.words[(start + item.copied - 1) as usize]
                    }
                }
            }
        };
        self.offers.push(Offer {
            word,
            mass: Wide::ZERO,
            item,
        });
    }

    fn predict(
        &mut self,
        item: Item,
        category: u32,
        component: u32,
        tables: &Tables,
        scratch: &mut Scratch,
    ) {
        let call = self.open(category, component, scratch);
        if let Some(empty) = self.found_here(call) {
            scratch.agenda.push(self.resumed(&item, empty, tables));
        }
        self.calls[call].waiting.push(item);
    }

    /// The call for a string from here on, which is started unless it has been.
    fn open(&mut self, category: u32, component: u32, scratch: &mut Scratch) -> usize {
        let fresh = self.calls.len() as u32;
        let call = *scratch.opened.entry((category, component)).or_insert(fresh);
        if call == fresh {
            self.calls.push(Call {
                category,
                component,
                start: self.position(),
                forward: Wide::ZERO,
                waiting: SmallVec::new(),
                found: None,
            });
            let productions = self.categories[category as usize].productions.iter();
            let items = productions.map(|production| Item::new(call, production));
            scratch.agenda.extend(items);
        }
        call as usize
    }

    fn resumed(&self, waiting: &Item, found: u32, tables: &Tables) -> Item {
        let mut item = waiting.clone();
        item.production.children[self.awaited(waiting, tables)] = found;
        item.dot += 1;
        item
    }

    fn complete(&mut self, item: Item, tables: &Tables, scratch: &mut Scratch) {
        if let Some(found) = self.found_here(item.call as usize) {
            // The searches that have already begun in this category must try the newcomer too.
            let category = &mut self.categories[found as usize];
            let components = 0..category.spans.len() as u32;
            let calls = components.filter_map(|component| scratch.opened.get(&(found, component)));
            let items = calls.map(|&call| Item::new(call, &item.production));
            scratch.agenda.extend(items);
            self.rivals += 1;
            return category.productions.push(item.production);
        }
        let (end, found) = (self.position(), self.categories.len() as u32);
        self.calls[item.call as usize].found = Some((end, found));
        let call = &self.calls[item.call as usize];
        let mut spans = SmallVec::from_slice(&self.categories[call.category as usize].spans);
        spans[call.component as usize] = Some((call.start, end));
        self.categories.push(Category {
            spans,
            productions: smallvec![item.production],
            inside: Wide::ZERO,
        });
        for waiting in &call.waiting {
            scratch.agenda.push(self.resumed(waiting, found, tables));
        }
    }

    fn weigh_categories(&mut self, first: usize, tables: &Tables, equations: &mut Equations) {
        for category in &self.categories[first..] {
            for production in &category.productions {
                let mut coefficient = Wide::from(tables.weights[production.rule as usize]);
                for &child in &production.children {
                    match (child as usize).checked_sub(first) {
                        Some(unknown) => equations.add_factor(unknown),
                        None => coefficient = coefficient * self.categories[child as usize].inside,
                    }
                }
                equations.end_term(coefficient);
            }
            equations.end_equation();
        }
        for (category, inside) in self.categories[first..].iter_mut().zip(equations.solve()) {
            category.inside = inside;
        }
    }

    fn weigh_calls(&mut self, first: usize, tables: &Tables, equations: &mut Equations) {
        for (index, call) in self.calls.iter().enumerate().skip(first) {
            if index == ROOT {
                equations.end_term(Wide::ONE);
            }
            for item in &call.waiting {
                let mut coefficient = self.siblings(item, tables);
                match (item.call as usize).checked_sub(first) {
                    Some(unknown) => equations.add_factor(unknown),
                    None => coefficient = coefficient * self.calls[item.call as usize].forward,
                }
                equations.end_term(coefficient);
            }
            equations.end_equation();
        }
        for (call, forward) in self.calls[first..].iter_mut().zip(equations.solve()) {
            call.forward = forward;
        }
    }

    /// The probability of a waiting item's rule and of all its children but the one it waits for.
    fn siblings(&self, item: &Item, tables: &Tables) -> Wide {
        let awaited = self.awaited(item, tables);
        let weight = Wide::from(tables.weights[item.production.rule as usize]);
        let children = item.production.children.iter().enumerate();
        let others = children.filter(|&(child, _)| child != awaited);
        others.fold(weight, |product, (_, &child)| {
            product * self.categories[child as usize].inside
        })
    }
}

impl Item {
    fn new(call: u32, production: &Production) -> Item {
        Item {
            call,
            dot: 0,
            copied: 0,
            production: production.clone(),
        }
    }
}
