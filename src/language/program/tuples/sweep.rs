//! Dropping what no continuation can need, which keeps a chart's memory near that of its input.

use super::chart::{Chart, Item, Production, ROOT};

const UNSEEN: u32 = u32::MAX;

/// The entries of one list that are still needed, numbered in the order in which they were met.
struct Survivors {
    numbers: Vec<u32>,
    order: Vec<usize>,
}

impl Survivors {
    fn new(entries: usize) -> Survivors {
        Survivors {
            numbers: vec![UNSEEN; entries],
            order: Vec::new(),
        }
    }

    /// Keeps an entry, and replaces its old number by its new one.
    fn keep(&mut self, entry: &mut u32) {
        let number = &mut self.numbers[*entry as usize];
        if *number == UNSEEN {
            *number = self.order.len() as u32;
            self.order.push(*entry as usize);
        }
        *entry = *number;
    }

    fn keep_children(&mut self, production: &mut Production) {
        production
            .children
            .iter_mut()
            .for_each(|child| self.keep(child));
    }
}

impl Chart {
    /// The number of its categories, calls and rival productions.
    pub fn size(&self) -> usize {
        self.categories.len() + self.calls.len() + self.rivals
    }

    /// Keeps only what the offers lead to. It then no longer knows if the sentence could end here.
    pub fn sweep(&mut self) {
        let mut calls = Survivors::new(self.calls.len());
        let mut categories = Survivors::new(self.categories.len());
        let keep = |item: &mut Item, calls: &mut Survivors, categories: &mut Survivors| {
            calls.keep(&mut item.call);
            categories.keep_children(&mut item.production);
        };
        calls.keep(&mut (ROOT as u32));
        for offer in &mut self.offers {
            keep(&mut offer.item, &mut calls, &mut categories);
        }
        let mut kept_calls = Vec::new();
        while let Some(&old) = calls.order.get(kept_calls.len()) {
            let mut call = self.calls[old].clone();
            categories.keep(&mut call.category);
            for item in &mut call.waiting {
                keep(item, &mut calls, &mut categories);
            }
            kept_calls.push(call);
        }
        let mut kept_categories = Vec::new();
        while let Some(&old) = categories.order.get(kept_categories.len()) {
            let mut category = self.categories[old].clone();
            if category.spans.iter().all(Option::is_some) {
                category.productions.clear();
            }
            for production in &mut category.productions {
                categories.keep_children(production);
            }
            kept_categories.push(category);
        }
        let found = kept_categories
            .iter()
            .filter(|category| category.spans.iter().any(Option::is_some));
        self.rivals = found
            .map(|category| category.productions.len().saturating_sub(1))
            .sum();
        (self.calls, self.categories) = (kept_calls, kept_categories);
    }
}
