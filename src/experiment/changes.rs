//! What a user may change in a source before anybody hears it.

use serde::Serialize;

use crate::language::{Language, LanguageError, Source};

/// Changes to a source, made in the order of these fields. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Changes {
    /// Labels, without their `@`, and the probability of their rules.
    pub shares: Vec<(String, f64)>,
    /// Whether derivations that may not end are conditioned on ending, or else refused.
    /// A greatest length implies it.
    pub condition_on_termination: bool,
    pub noise: Option<f64>,
    pub max_length: Option<usize>,
}

/// Why a source cannot be heard as asked.
#[derive(Debug, thiserror::Error)]
pub enum ChangeError {
    #[error(transparent)]
    Language(#[from] LanguageError),
    #[error(
        "with these weights a derivation terminates with probability only {probability}; {remedy}, or use --condition-on-termination"
    )]
    Endless { probability: String, remedy: String },
}

impl Changes {
    /// The source with just its weights changed. Its derivations may not end.
    pub fn reweighted(&self, source: Source) -> Result<Source, LanguageError> {
        let mut shares = self.shares.iter();
        shares.try_fold(source, |source, (label, share)| {
            source.with_label_share(label, *share)
        })
    }

    /// The changed source, whose derivations all end.
    pub fn apply(&self, source: Source) -> Result<Source, ChangeError> {
        let mut source = self.reweighted(source)?;
        let mut languages = source.languages().iter();
        if let Some(leaking) = languages.find(|language| language.termination() < 1.0) {
            let conditioned = source.map_languages(Language::conditioned_on_termination)?;
            let is_bounded = self.max_length.or(source.max_length()).is_some();
            if !(self.condition_on_termination || is_bounded) {
                return Err(refusal(leaking));
            }
            source = conditioned;
        }
        if let Some(rate) = self.noise {
            source = source.with_noise(rate)?;
        }
        if let Some(length) = self.max_length {
            source = source.with_max_length(length)?;
        }
        Ok(source)
    }
}

fn refusal(language: &Language) -> ChangeError {
    let names = language
        .names()
        .iter()
        .zip(language.productive())
        .zip(language.reachable());
    let dead_end = names
        .filter(|((_, productive), reachable)| !productive && *reachable)
        .map(|((name, _), _)| name)
        .next();
    let remedy = match dead_end {
        Some(name) => format!("`{name}` is unproductive, so give it a way to end"),
        None => "lower the weights of the recursive rules".to_owned(),
    };
    let termination = language.termination();
    let probability = match termination {
        0.9999.. => format!("1 - {:.2e}", 1.0 - termination),
        0.001.. => format!("{termination:.6}"),
        _ => format!("{termination:.3e}"),
    };
    ChangeError::Endless {
        probability,
        remedy,
    }
}
