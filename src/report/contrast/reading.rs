//! What a contrast shows, in plain sentences.

use super::{ContrastReport, fine_percent};
use crate::experiment::contrast::{Ending, Entry, Evidence, School};
use crate::learn::LearnerKind;
use crate::report::count;
use crate::report::gold::VerdictReport;
use crate::report::numbers::counted;

impl ContrastReport<'_> {
    /// A few statements, each computed from the outcome.
    pub fn reading(&self) -> Vec<String> {
        let statements = [
            self.uncounted(),
            self.noise(),
            self.guessers_from_text(),
            self.simplicity(),
            self.prediction(),
            self.informed(),
            self.rigged_guessers(),
            self.rigged_prediction(),
        ];
        let excuses = self
            .entries(Evidence::Typical)
            .filter_map(|entry| match &entry.ending {
                Ending::Excused(reason) => {
                    Some(format!("{} has no result: {reason}.", entry.learner))
                }
                _ => None,
            });
        statements.into_iter().flatten().chain(excuses).collect()
    }

    /// The learners that ended with a guess, among those that `wanted` picks.
    fn verdicts(
        &self,
        evidence: Evidence,
        wanted: fn(School) -> bool,
    ) -> Vec<(&str, VerdictReport)> {
        let entries = self.entries(evidence).filter(|entry| wanted(entry.school));
        let verdicts = entries.filter_map(|entry| match &entry.ending {
            Ending::Guessed(verdict) => Some((entry.learner.as_str(), (&**verdict).into())),
            _ => None,
        });
        verdicts.collect()
    }

    fn predictor(&self, evidence: Evidence, kind: LearnerKind) -> Option<&Entry> {
        let mut entries = self.entries(evidence);
        entries.find(|entry| entry.school == School::Probabilistic && entry.learner == kind.name())
    }

    fn uncounted(&self) -> Option<String> {
        (!self.outcome.counts_a_sentence).then(|| format!(
            "Sets were counted up to {}, and the language has no sentence that short. So the errors as sets, \
             and the speech of learners that have only a set, say little.",
            counted(self.outcome.length, "word")
        ))
    }

    fn noise(&self) -> Option<String> {
        let verdicts = self.verdicts(Evidence::Typical, |school| school == School::Gold);
        let (_, verdict) = verdicts.first().filter(|(_, it)| it.mislabelled > 0)?;
        Some(format!(
            "Noise made {} of the {} ungrammatical. Gold's learners believe every sentence, so they cannot recover from it.",
            count(verdict.mislabelled),
            counted(verdict.sentences, "sentence")
        ))
    }

    fn guessers_from_text(&self) -> Option<String> {
        let verdicts = self.verdicts(Evidence::Typical, |school| school == School::Gold);
        let (right, wrong): (Vec<_>, Vec<_>) = verdicts.iter().partition(|(_, it)| it.identified);
        let right = right
            .iter()
            .map(|(name, it)| format!("{name} (from sentence {})", settled(it)));
        let right = match listed(right) {
            Some(names) => format!("{names} ended on the language"),
            None => "none of Gold's learners ended on the language".to_owned(),
        };
        let wrong = wrong
            .iter()
            .map(|(name, it)| format!("{name} {}", it.faults()));
        let wrong = wrong.collect::<Vec<_>>().join("; ");
        let wrong = if wrong.is_empty() {
            wrong
        } else {
            format!(" Where they err: {wrong}.")
        };
        Some(format!("On typical text, {right}.{wrong}"))
    }

    fn simplicity(&self) -> Option<String> {
        let verdicts = self.verdicts(Evidence::Typical, |school| school == School::Probabilistic);
        let (name, verdict) = verdicts.first()?;
        Some(match verdict.identified {
            true => format!(
                "The simplest account of the same text ({name}) was the language from sentence {} on, with no class of \
                 languages assumed and no correction. It is right on {}.",
                settled(verdict),
                verdict.coverage()
            ),
            false => format!(
                "The simplest account that {name} found in {} is not the language: it {}.",
                counted(verdict.sentences, "sentence"),
                verdict.faults()
            ),
        })
    }

    fn prediction(&self) -> Option<String> {
        let last = |kind| self.predictor(Evidence::Typical, kind)?.curve.last();
        let (mixture, ngram) = (last(LearnerKind::Mixture)?, last(LearnerKind::Ngram)?);
        Some(format!(
            "The mixture rules nothing out, so as a set {} of what it allows is ungrammatical. In samples of speech, \
             {} of what it says is ungrammatical and it underrates {} of what it hears (ngram: {} and {}). The \
             Prediction Theorem is about such weighted errors, and Gold's theorem about sets.",
            fine_percent(mixture.over_as_set),
            fine_percent(mixture.over_by_probability),
            fine_percent(mixture.under_by_probability),
            fine_percent(ngram.over_by_probability),
            fine_percent(ngram.under_by_probability),
        ))
    }

    fn informed(&self) -> Option<String> {
        let verdicts = self.verdicts(Evidence::Typical, |school| school == School::Informed);
        let mut clauses: Vec<_> = (verdicts.iter())
            .map(|(name, it)| match it.identified {
                true => format!("{name} had the language from example {} on", settled(it)),
                false => format!(
                    "{name} was still wrong after {}",
                    counted(it.sentences, "labelled string")
                ),
            })
            .collect();
        let taught = |evidence| {
            self.entries(evidence).find_map(|entry| match entry.ending {
                Ending::Taught {
                    counts, max_length, ..
                } => Some((count(counts.total()), max_length)),
                _ => None,
            })
        };
        if let Some((queries, max_length)) = taught(Evidence::Typical) {
            let learned = max_length.map_or("the language exactly".to_owned(), |length| {
                format!(
                    "the sentences of up to {length} words, which are all that its automaton holds,"
                )
            });
            let hindered = taught(Evidence::Rigged)
                .map(|it| format!(" ({} when the teacher tried to hinder it)", it.0));
            let hindered = hindered.unwrap_or_default();
            clauses.push(format!(
                "the query learner found {learned} in {queries} queries{hindered}"
            ));
        }
        Some(format!("With negative evidence, {}.", listed(clauses)?))
    }

    fn rigged_guessers(&self) -> Option<String> {
        let verdicts = self.verdicts(Evidence::Rigged, |_| true);
        let named = |wanted: fn(&VerdictReport) -> Option<String>| {
            listed(
                verdicts
                    .iter()
                    .filter_map(|(name, it)| Some(format!("{name} ({})", wanted(it)?))),
            )
        };
        let trapped = named(|it| {
            let told = counted(
                it.rigged.filter(|it| it.trapped)?.sentences_told,
                "sentence",
            );
            Some(format!(
                "{told}, {}",
                counted(it.mind_changes, "mind change")
            ))
        });
        let led = named(|it| {
            (!it.identified && !it.rigged?.trapped).then(|| counted(it.mind_changes, "mind change"))
        });
        let survived = named(|it| {
            it.identified
                .then(|| format!("from sentence {}", settled(it)))
        });
        let clauses = [
            trapped.map(|names| format!("{names} ended wrong about a finite language")),
            led.map(|names| format!("{names} never got beyond the sentences heard")),
            survived.map(|names| format!("{names} won, since the language is finite and the text ran out of new sentences")),
        ];
        let clauses: Vec<_> = clauses.into_iter().flatten().collect();
        if clauses.is_empty() {
            return Some(
                "No text could be rigged, since even the shortest sentence is too dear to find."
                    .to_owned(),
            );
        }
        Some(format!(
            "A rigged text repeats itself until the learner guesses just what it has heard, and only then goes on. On such a text, {}.",
            clauses.join("; ")
        ))
    }

    fn rigged_prediction(&self) -> Option<String> {
        let last = |evidence| self.predictor(evidence, LearnerKind::Mixture)?.curve.last();
        Some(format!(
            "On the text rigged against mdl, the mixture underrates {} of the grammar's speech, against {} on typical text. \
             The Prediction Theorem holds for the distribution that the text is drawn from, and a rigged text is not drawn from the grammar.",
            fine_percent(last(Evidence::Rigged)?.under_by_probability),
            fine_percent(last(Evidence::Typical)?.under_by_probability),
        ))
    }
}

/// The example from which the last guess stood.
fn settled(verdict: &VerdictReport) -> String {
    count(verdict.last_mind_change.unwrap_or(1))
}

/// "a, b and c", or `None` for no items.
fn listed(items: impl IntoIterator<Item = String>) -> Option<String> {
    let mut items: Vec<_> = items.into_iter().collect();
    let last = items.pop()?;
    Some(if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    })
}
