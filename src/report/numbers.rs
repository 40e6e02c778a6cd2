//! Numbers as people read them. CSV and JSON files keep every digit instead.

use crate::evaluate::Estimate;

/// What stands where there is no value.
pub(super) const MISSING: &str = "–";

/// A whole number with its thousands separated.
pub fn count(value: usize) -> String {
    indicatif::HumanCount(value as u64).to_string()
}

/// A number with its noun.
pub(super) fn counted(number: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(number),
        if number == 1 { "" } else { "s" }
    )
}

/// Three significant digits, or all those before the point. NaN is a dash.
pub fn number(value: f64) -> String {
    let size = value.abs();
    let digits = match size {
        _ if value.is_nan() => return MISSING.to_owned(),
        f64::INFINITY => "∞".to_owned(),
        0.0 => "0".to_owned(),
        ..0.001 | 1e15.. => format!("{size:.1e}"),
        99.95.. => count(size.round() as usize),
        _ => format!("{size:.*}", decimals(size)),
    };
    if value < 0.0 {
        format!("−{digits}")
    } else {
        digits
    }
}

/// How many decimals show three significant digits, once rounded.
fn decimals(size: f64) -> usize {
    (2.0 - libm::log10(size / 0.9995).floor()) as usize
}

/// A share between 0 and 1 as a percentage.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The mean of independent values with its 95% margin, or a dash if there are none.
pub fn interval(values: impl IntoIterator<Item = f64>) -> String {
    let Some(Estimate { mean, margin }) = Estimate::of(values) else {
        return MISSING.to_owned();
    };
    // The margin gets no digit that the mean lacks, and is left out if that leaves it none.
    let places = decimals(mean.abs());
    let margin = match margin {
        Some(margin) if margin >= 99.5 || (margin > 0.0 && mean.abs() < 0.001) => number(margin),
        Some(margin) if mean != 0.0 && margin * libm::exp10(places as f64) > 0.5 => {
            format!("{margin:.places$}")
        }
        _ => return number(mean),
    };
    format!("{} ± {margin}", number(mean))
}
