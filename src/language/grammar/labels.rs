//! Constructions: the rules that share a label.

use std::collections::BTreeMap;

use super::{Grammar, Rule};
use crate::language::LanguageError;

impl Grammar {
    /// For each label, how often its rules are used in a sentence, on average.
    pub fn label_uses(&self) -> BTreeMap<&str, f64> {
        let mut uses = BTreeMap::new();
        for (rule, mean) in self.shape().rules.iter().zip(self.mean_uses()) {
            if let Some(label) = &rule.label {
                *uses.entry(label.as_str()).or_default() += mean;
            }
        }
        uses
    }

    /// The grammar in which the rules with this label have probability `share` in all, at each left
    /// side that has others too. A share of 0 withholds them, with any rule that cannot do without.
    pub fn with_label_share(&self, label: &str, share: f64) -> Result<Grammar, LanguageError> {
        if !(0.0..=1.0).contains(&share) {
            return Err(LanguageError::Malformed(format!(
                "the weight of a label is {share}; use a probability from 0 to 1"
            )));
        }
        let is_labelled = |rule: &Rule| rule.label.as_deref() == Some(label);
        let mut weights = Vec::new();
        for rules in self
            .rules()
            .chunk_by(|first, second| first.left == second.left)
        {
            // The number and the weight of the other rules, then of the labelled ones.
            let mut sides = [(0, 0.0); 2];
            for rule in rules {
                let (count, total) = &mut sides[usize::from(is_labelled(rule))];
                (*count, *total) = (*count + 1, *total + rule.weight);
            }
            weights.extend(rules.iter().map(|rule| {
                let (count, total) = sides[usize::from(is_labelled(rule))];
                let wanted = match is_labelled(rule) {
                    true => share,
                    false if count == rules.len() => 1.0,
                    false => 1.0 - share,
                };
                match total > 0.0 {
                    true => wanted * (rule.weight / total),
                    false => wanted * (1.0 / count as f64),
                }
            }));
        }
        Ok(self.with_weights(&weights)?.without_dead_ends())
    }
}
