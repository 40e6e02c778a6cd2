//! Weights as people type them.

use super::problem::{Fault, mention};

/// The value of a count, a decimal with a point or a comma, a fraction or a percentage.
pub(super) fn number(text: &str) -> Option<f64> {
    let decimal = |text: &str| {
        let text = text.trim();
        let is_numeric = text.starts_with(|c: char| c.is_ascii_digit() || "+-.,".contains(c));
        let value = text
            .parse()
            .or_else(|_| text.replace(',', ".").parse::<f64>());
        value.ok().filter(|_| is_numeric)
    };
    if let Some(percentage) = text.trim().strip_suffix('%') {
        return Some(decimal(percentage)? / 100.0);
    }
    match text.split_once(['/', '⁄']) {
        Some((numerator, denominator)) => Some(decimal(numerator)? / decimal(denominator)?),
        None => decimal(text),
    }
}

/// The value of a whole number, which may be written as `2.0` or `1E+03`.
pub(super) fn count(text: &str) -> Option<f64> {
    // In 1.000 the point could stand for thousands.
    let decimals = text.trim().rsplit_once('.').map(|(_, decimals)| decimals);
    let is_unclear =
        decimals.is_some_and(|it| it.len() == 3 && it.bytes().all(|c| c.is_ascii_digit()));
    let value = text.trim().parse::<f64>().ok()?;
    (!is_unclear && value >= 0.0 && value.fract() == 0.0).then_some(value)
}

/// A weight, which is finite and not negative.
pub(super) fn weight(text: &str) -> Result<f64, Fault<'_>> {
    let remedy = "write a number that is not negative, such as 0.25, 1/4 or 12";
    let fault = |what| {
        Err(Fault::new(
            text,
            format!("the weight {} {what}", mention(text)),
            remedy,
        ))
    };
    let digits = text.split(['e', 'E', '/', '⁄']).next().unwrap_or(text);
    match number(text) {
        None => fault("is not a number"),
        Some(value) if value < 0.0 => fault("is negative"),
        Some(value) if !value.is_finite() => fault("is not finite"),
        Some(value) if value == 0.0 && digits.contains(|c| ('1'..='9').contains(&c)) => {
            fault("is too small to hold")
        }
        Some(value) => Ok(value.abs()),
    }
}

/// Refuses a weight such as `1,200`, unless another shows that the file's commas are decimal.
pub(super) fn check_commas<'a>(weights: impl Iterator<Item = &'a str>) -> Result<(), Fault<'a>> {
    let could_be_thousands = |weight: &&str| {
        weight.split_once(',').is_some_and(|(before, after)| {
            before.len() <= 3 && after.len() == 3 && !before.starts_with('0') && !before.is_empty()
        })
    };
    let commas: Vec<_> = weights
        .map(str::trim)
        .filter(|weight| weight.contains(','))
        .collect();
    match commas.first() {
        Some(first) if commas.iter().all(could_be_thousands) => Err(Fault::new(
            first,
            format!(
                "the comma in {} could mark decimals or thousands",
                mention(first)
            ),
            "use a point for decimals, and nothing between thousands",
        )),
        _ => Ok(()),
    }
}

/// The shortest text that reads back as exactly this number.
pub(super) fn spell(weight: f64) -> String {
    if weight != 0.0 && !(1e-5..1e15).contains(&weight.abs()) {
        format!("{weight:e}")
    } else {
        format!("{weight}")
    }
}
